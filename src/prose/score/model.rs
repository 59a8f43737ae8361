//! The learned weights. All arithmetic is on integers, so every machine makes the same cuts.

/// The hash of something that the model can notice, such as a word after another.
pub(super) type Feature = u64;

/// A weight of this much doubles the odds.
pub(super) const WEIGHT_UNIT: i32 = 256;
/// Below this sum, chances fall faster: else the many small ones of an empty sentence add up to a reason to keep it.
const UNLIKELY: i32 = -9 * WEIGHT_UNIT / 2;
/// The loss of one fact.
pub(crate) const FACT: u64 = 1 << 16;

/// A hash table with linear probing, a power of two long and never full. A slot is two little-endian 16-bit numbers:
/// a check of the feature, 0 if there is none, and its weight.
#[derive(Clone, Copy)]
pub(super) struct Model<'a>(pub &'a [[u8; 4]]);

impl Model<'_> {
    pub const BUILT_IN: Model<'static> = Model(include_bytes!("weights.bin").as_chunks().0);

    pub(super) fn get(self, feature: Feature) -> Option<i32> {
        match self.0[self.slot(feature)] {
            [0, 0, ..] => None,
            [_, _, low, high] => Some(i16::from_le_bytes([low, high]).into()),
        }
    }

    pub(super) fn sum(self, features: &[Feature]) -> i32 {
        features.iter().filter_map(|&feature| self.get(feature)).sum()
    }

    /// Where a feature stands, or would.
    pub(super) fn slot(self, feature: Feature) -> usize {
        let (mask, check) = (self.0.len() - 1, check(feature));
        let mut slot = (feature >> 32) as usize & mask;
        while self.0[slot][..2] != check && self.0[slot][..2] != [0, 0] {
            slot = (slot + 1) & mask;
        }
        slot
    }
}

pub(super) fn check(feature: Feature) -> [u8; 2] {
    ((feature >> 16) as u16).max(1).to_le_bytes()
}

/// The chance, in parts of a [`FACT`], that a sum of weights stands for.
pub(super) fn chance(weight: i32) -> u64 {
    let weight = if weight < UNLIKELY { UNLIKELY + (weight - UNLIKELY) * 3 / 2 } else { weight };
    let doublings = (weight + 16 * WEIGHT_UNIT).clamp(0, 24 * WEIGHT_UNIT);
    let odds = ((WEIGHT_UNIT + doublings % WEIGHT_UNIT) as u64) << (doublings / WEIGHT_UNIT) >> WEIGHT_UNIT.ilog2();
    odds * FACT / (odds + FACT)
}

/// What the sum over a sentence's words is divided by.
pub(super) fn damping(words: usize) -> i32 {
    words.max(1).isqrt() as i32
}
