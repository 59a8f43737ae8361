//! Fits the model to descriptions whose facts are labelled.

mod network;
mod random;
mod sample;

use super::model::{self, Feature, ONE, Slot, WIDTH};
use network::{DENSE, Network};
use random::Random;
pub(crate) use sample::Labelled;
use sample::{Sample, Vocabulary};

const EPOCHS: usize = 8;
/// The gradients of this many tokens make one step.
const BATCH_TOKENS: usize = 2400;
const LEARNING_RATE: f32 = 0.005;
const WARM_UP_STEPS: f32 = 50.0;

/// The bytes of `weights.bin`.
pub(crate) fn train(descriptions: &[Labelled]) -> Vec<u8> {
    let vocabulary = Vocabulary::of(descriptions);
    let mut samples: Vec<_> = descriptions.iter().flat_map(|labelled| Sample::all_of(labelled, &vocabulary)).collect();
    let mut random = Random(1);
    let mut network = Network::new(vocabulary.features.len(), &mut random);
    let steps = EPOCHS * samples.iter().map(|sample| sample.targets.len()).sum::<usize>() / BATCH_TOKENS + 1;
    let (mut step, mut tokens) = (0, 0);
    for _ in 0..EPOCHS {
        (1..samples.len()).for_each(|at| samples.swap(at, (random.share() * at as f32) as usize));
        for sample in &samples {
            network.learn(sample, &mut random);
            tokens += sample.targets.len();
            if tokens > (step + 1) * BATCH_TOKENS {
                step += 1;
                let pace = f32::min(step as f32 / WARM_UP_STEPS, 1.0 - step as f32 / steps as f32);
                network.step(step, LEARNING_RATE * pace);
            }
        }
    }
    file(&network.weights, &vocabulary.features)
}

fn file(weights: &[f32], features: &[Feature]) -> Vec<u8> {
    let mut bytes: Vec<_> =
        weights.iter().map(|weight| ((weight * ONE as f32).round() as i8).cast_unsigned()).collect();
    let mut slots: Vec<Slot> = vec![[0; _]; (features.len() * 4 / 3 + 1).next_power_of_two()];
    for (&feature, vector) in features.iter().zip(bytes.split_off(DENSE).chunks(WIDTH)) {
        let place = model::place(&slots, feature);
        slots[place].copy_from_slice(&[&model::check(feature), vector].concat());
    }
    [bytes, slots.into_flattened()].concat()
}
