//! Fits the model to descriptions whose facts are labelled.

use std::ops::Range;

use rustc_hash::FxHashMap;

use super::features::{Reader, is_scored, word_feature};
use super::model::{Feature, Model, WEIGHT_UNIT, check, damping};
use crate::prose::cue::Cue;
use crate::prose::segment::Segments;
use crate::prose::subject::Subject;
use crate::prose::token::Token;

/// A feature that fewer servers have says more about them than about descriptions.
const LEAST_SERVERS: usize = 2;
const EPOCHS: usize = 8;
/// The result is the mean of the weights at this many points in each later epoch, since the last steps alone are noisy.
const POINTS_AN_EPOCH: usize = 16;
const LEARNING_RATE: f32 = 0.15;
/// Added to a feature's squared gradients, so that a rare feature moves slowly.
const INERTIA: f32 = 0.3;
/// A feature that at most this many servers have is hidden in some steps, so that the model does not lean on it.
const RARE_SERVERS: usize = 100;
const HIDDEN_PERCENT: usize = 50;
/// What a fact counts for if the text has had all its words before.
const REPEATED_FACT: f32 = 0.3;
/// Smaller weights are left out of the file.
const LEAST_WEIGHT: i16 = 6;

pub(crate) struct Labelled<'a> {
    /// The descriptions of one server must come together.
    pub server: usize,
    pub text: &'a str,
    pub subject: Subject<'a>,
    /// Where each fact stands in the text, in bytes.
    pub facts: Vec<Range<usize>>,
}

/// A unit: the features that its words share, with their values, and each word's own with its share of a fact.
#[derive(Clone)]
struct Sample {
    shared: Vec<(usize, f32)>,
    words: Vec<(Vec<usize>, f32)>,
}

#[derive(Default)]
struct Weight {
    feature: Feature,
    servers: usize,
    last_server: Option<usize>,
    is_word: bool,
    value: f32,
    mean: f32,
    squared_gradients: f32,
}

#[derive(Default)]
struct Weights {
    places: FxHashMap<Feature, usize>,
    all: Vec<Weight>,
}

/// The bytes of `weights.bin`.
pub(crate) fn train(descriptions: &[Labelled]) -> Vec<u8> {
    let mut weights = Weights::default();
    let mut samples: Vec<_> = descriptions.iter().flat_map(|labelled| weights.samples(labelled)).collect();
    let mut state = 1_u64;
    let mut random = |below: usize| {
        state = state.wrapping_mul(6_364_136_223_846_793_005).wrapping_add(1);
        (state >> 33) as usize % below
    };
    let mut points = 0.0;
    for epoch in 0..EPOCHS {
        (1..samples.len()).for_each(|at| samples.swap(at, random(at + 1)));
        for (number, sample) in samples.iter().enumerate() {
            let mut is_shown =
                |place: usize| weights.all[place].servers > RARE_SERVERS || random(100) >= HIDDEN_PERCENT;
            let mut shown = sample.clone();
            shown.shared.retain(|&(place, _)| is_shown(place));
            shown.words.iter_mut().for_each(|(features, _)| features.retain(|&place| is_shown(place)));
            weights.learn(&shown);
            if epoch >= EPOCHS / 2 && number % samples.len().div_ceil(POINTS_AN_EPOCH) == 0 {
                points += 1.0;
                weights.all.iter_mut().for_each(|weight| weight.mean += (weight.value - weight.mean) / points);
            }
        }
    }
    weights.table()
}

impl Weights {
    fn note(&mut self, server: usize, fill: impl FnOnce(&mut Vec<Feature>)) -> Vec<usize> {
        let mut features = Vec::new();
        fill(&mut features);
        let place = |feature| {
            let place = *self.places.entry(feature).or_insert(self.all.len());
            if place == self.all.len() {
                self.all.push(Weight { feature, ..Weight::default() });
            }
            let weight = &mut self.all[place];
            weight.servers += usize::from(weight.last_server.replace(server) != Some(server));
            place
        };
        features.into_iter().map(place).collect()
    }

    fn samples(&mut self, labelled: &Labelled) -> Vec<Sample> {
        let (segments, server) = (Segments::new(labelled.text, &labelled.subject), labelled.server);
        let reader = Reader::new(&segments, &labelled.subject);
        let mut samples = Vec::new();
        for (index, unit) in segments.units.iter().enumerate() {
            let own: Vec<_> = segments.own_tokens(index).filter(|(_, token)| is_scored(token)).collect();
            let mut words = Vec::new();
            for &(at, token) in &own {
                let known = self.note(server, |out| out.push(word_feature(token)))[0];
                self.all[known].is_word = true;
                words.push((self.note(server, |out| reader.word(at, out)), 0.0));
            }
            for fact in &labelled.facts {
                let holders =
                    (0..own.len()).filter(|&word| own[word].1.start < fact.end && fact.start < own[word].1.end());
                let earlier = &segments.outline.tokens[..unit.tokens.start];
                let is_old =
                    |word: &Token| word.has(Cue::Function) || earlier.iter().any(|other| other.key == word.key);
                let worth = if holders.clone().all(|word| is_old(own[word].1)) { REPEATED_FACT } else { 1.0 };
                let share = worth / holders.clone().count() as f32;
                holders.for_each(|word| words[word].1 = f32::min(words[word].1 + share, 1.0));
            }
            let context = self.note(server, |out| reader.context(unit.sentence, out));
            let value = 1.0 / damping(context.len()) as f32;
            let whole = self.note(server, |out| {
                reader.sentence(unit.sentence, out);
                reader.unit(index, out);
            });
            let shared =
                whole.into_iter().map(|place| (place, 1.0)).chain(context.into_iter().map(|place| (place, value)));
            samples.push(Sample { shared: shared.collect(), words });
        }
        samples
    }

    /// One step of AdaGrad on the cross-entropy.
    fn learn(&mut self, sample: &Sample) {
        let shared: f32 = sample.shared.iter().map(|&(place, value)| self.all[place].value * value).sum();
        let mut total = 0.0;
        for (features, share) in &sample.words {
            let doublings = shared + features.iter().map(|&place| self.all[place].value).sum::<f32>();
            let error = 1.0 / (1.0 + (-doublings).exp2()) - share;
            features.iter().for_each(|&place| self.all[place].step(error));
            total += error;
        }
        sample.shared.iter().for_each(|&(place, value)| self.all[place].step(total * value));
    }

    fn table(&self) -> Vec<u8> {
        let rounded = |weight: &Weight| (weight.mean * WEIGHT_UNIT as f32).round() as i16;
        let is_kept = |weight: &&Weight| {
            weight.servers >= LEAST_SERVERS && (weight.is_word || rounded(weight).abs() >= LEAST_WEIGHT)
        };
        let kept: Vec<_> = self.all.iter().filter(is_kept).collect();
        let mut slots = vec![[0; 4]; (kept.len() * 3 / 2 + 1).next_power_of_two()];
        for weight in kept {
            let (slot, [a, b], [c, d]) =
                (Model(&slots).slot(weight.feature), check(weight.feature), rounded(weight).to_le_bytes());
            slots[slot] = [a, b, c, d];
        }
        slots.into_flattened()
    }
}

impl Weight {
    fn step(&mut self, gradient: f32) {
        if self.servers >= LEAST_SERVERS {
            self.squared_gradients += gradient * gradient;
            self.value -= LEARNING_RATE * gradient / (INERTIA + self.squared_gradients).sqrt();
        }
    }
}
