//! The model in floating point, with its gradients and the AdamW steps that follow them.

use super::random::Random;
use super::sample::{Sample, Target};
use crate::prose::score::model::{HIDDEN, PRIOR, ROW, WIDTH, WINDOW};

/// The share of features that each lesson hides, so that the network leans on none.
const HIDDEN_FEATURES: f32 = 0.4;
const DECAY: f32 = 0.2;
/// What [`Target::inside`] counts for, beside the share.
const SIDE_WORTH: f32 = 0.5;
/// The weights of the rows. After them come the features' vectors, and last the output of [`Target::inside`].
pub(super) const DENSE: usize = HIDDEN * ROW;

type Vector = [f32; WIDTH];

pub(super) struct Network {
    pub weights: Vec<f32>,
    gradients: Vec<f32>,
    /// The running means of each gradient and of its square.
    moments: Vec<[f32; 2]>,
}

impl Network {
    pub fn new(features: usize, random: &mut Random) -> Self {
        let count = DENSE + features * WIDTH + HIDDEN;
        let weights = (0..count).map(|_| (random.share() - 0.5) / 6.0).collect();
        Self { weights, gradients: vec![0.0; count], moments: vec![[0.0; 2]; count] }
    }

    /// Adds the gradients of the cross-entropy on one sentence.
    pub fn learn(&mut self, sample: &Sample, random: &mut Random) {
        let vector = |feature: usize| DENSE + feature * WIDTH..DENSE + (feature + 1) * WIDTH;
        let boost = 1.0 / (1.0 - HIDDEN_FEATURES);
        // Token `at` stands at `at + 1`, between two empty ones.
        let mut tokens = vec![[0.0; WIDTH]; sample.targets.len() + 2];
        let (mut sums, mut shown) = (Vec::<Vector>::new(), Vec::new());
        for (index, group) in sample.groups.iter().enumerate() {
            let mut sum = group.within.map_or([0.0; WIDTH], |outer| sums[outer]);
            for &feature in group.features.iter().filter(|_| random.share() >= HIDDEN_FEATURES) {
                add(&mut sum, &self.weights[vector(feature)], boost);
                shown.push((index, feature));
            }
            group.token.inspect(|at| tokens[at + 1] = sum.map(|value| value.max(0.0)));
            sums.push(sum);
        }
        let by_token = self.learn_rows(sample, &tokens);
        let mut by_group = vec![[0.0; WIDTH]; sums.len()];
        for (index, group) in sample.groups.iter().enumerate().rev() {
            let flows =
                |at: usize| std::array::from_fn(|i| if sums[index][i] > 0.0 { by_token[at + 1][i] } else { 0.0 });
            let own = group.token.map_or(by_group[index], flows);
            by_group[index] = own;
            group.within.inspect(|&outer| add(&mut by_group[outer], &own, 1.0));
        }
        for (group, feature) in shown {
            add(&mut self.gradients[vector(feature)], &by_group[group], boost);
        }
    }

    /// Returns the gradients of the tokens' vectors.
    fn learn_rows(&mut self, sample: &Sample, tokens: &[Vector]) -> Vec<Vector> {
        let mut by_token = vec![[0.0; WIDTH]; tokens.len()];
        let (own, part) = (1..=sample.targets.len(), 1.0 / sample.targets.len() as f32);
        let (mut mean, mut by_mean) = ([0.0; WIDTH], [0.0; WIDTH]);
        tokens[own.clone()].iter().for_each(|token| add(&mut mean, token, part));
        for (at, target) in sample.targets.iter().enumerate().filter_map(|(at, target)| Some((at, (*target)?))) {
            let by_input = self.learn_token(&[tokens[at..at + WINDOW].as_flattened(), &mean].concat(), target);
            add(by_token[at..at + WINDOW].as_flattened_mut(), &by_input, 1.0);
            add(&mut by_mean, &by_input[WINDOW * WIDTH..], 1.0);
        }
        by_token[own].iter_mut().for_each(|token| add(token, &by_mean, part));
        by_token
    }

    /// Returns the gradients of the input.
    fn learn_token(&mut self, input: &[f32], target: Target) -> [f32; ROW - 1] {
        let side = self.weights.len() - HIDDEN;
        let (row, outputs) = (|at: usize| at * ROW..(at + 1) * ROW - 1, |at: usize| [(at + 1) * ROW - 1, side + at]);
        let sum = |at: usize| input.iter().zip(&self.weights[row(at)]).map(|(value, weight)| value * weight).sum();
        let hidden: [f32; HIDDEN] = std::array::from_fn(|at| f32::max(sum(at), 0.0));
        let chance = |output: usize, prior: f32| {
            let doublings: f32 = (0..HIDDEN).map(|at| hidden[at] * self.weights[outputs(at)[output]]).sum();
            1.0 / (1.0 + (-prior - doublings).exp2())
        };
        let errors = [chance(0, PRIOR as f32) - target.share, SIDE_WORTH * (chance(1, -1.0) - target.inside)];
        let mut by_input = [0.0; ROW - 1];
        for at in (0..HIDDEN).filter(|&at| hidden[at] > 0.0) {
            let mut by_hidden = 0.0;
            for (place, error) in outputs(at).into_iter().zip(errors) {
                by_hidden += error * self.weights[place];
                self.gradients[place] += error * hidden[at];
            }
            add(&mut self.gradients[row(at)], input, by_hidden);
            add(&mut by_input, &self.weights[row(at)], by_hidden);
        }
        by_input
    }

    /// Step `number`, counted from 1. No weight outgrows the byte that will hold it.
    pub fn step(&mut self, number: usize, rate: f32) {
        let [first, second] = [0.9_f32, 0.999].map(|memory| 1.0 - memory.powf(number as f32));
        for ((weight, gradient), [mean, square]) in self.weights.iter_mut().zip(&self.gradients).zip(&mut self.moments)
        {
            // The small term keeps the means of an absent feature from the slow, tiniest numbers.
            *mean = 0.9 * *mean + 0.1 * gradient + 1e-20;
            *square = 0.999 * *square + 0.001 * gradient * gradient;
            let change = *mean / first / ((*square / second).sqrt() + 1e-5) + DECAY * *weight;
            *weight = (*weight - rate * change).clamp(-1.98, 1.98);
        }
        self.gradients.fill(0.0);
    }
}

fn add(sum: &mut [f32], values: &[f32], factor: f32) {
    sum.iter_mut().zip(values).for_each(|(sum, value)| *sum += factor * value);
}
