//! The learned network. All arithmetic is on integers, so every machine makes the same cuts.
//!
//! Each feature has a vector. A token's vector is the sum over its features, without the negative parts. One hidden
//! layer reads it with those of its two neighbours and the mean of its sentence, and gives the token's chance.

/// The hash of something that the model can notice, such as a word.
pub(super) type Feature = u64;
pub(super) type Vector = [i16; WIDTH];

pub(super) const WIDTH: usize = 32;
pub(super) const HIDDEN: usize = 16;
/// A token and its neighbours.
pub(super) const WINDOW: usize = 3;
/// For each hidden value: its weights for the window, then for the sentence, then its own in the output.
pub(super) const ROW: usize = (WINDOW + 1) * WIDTH + 1;
/// A weight of 1 as it is stored, in one signed byte.
pub(super) const ONE: i32 = 64;
/// How often a token's odds are doubled before the network has its say.
pub(super) const PRIOR: i32 = -4;
/// The sum of more vectors could overflow.
const MOST_SUMMED: usize = 1 << 16;
const DOUBLING: i64 = 256;
/// The loss of one fact.
pub(crate) const FACT: u64 = 1 << 16;

/// Two bytes that check the feature, zero if there is none, and its vector.
pub(super) type Slot = [u8; 2 + WIDTH];

pub(super) struct Model<'a> {
    rows: [[i16; ROW]; HIDDEN],
    /// A hash table with linear probing, a power of two long and never full.
    slots: &'a [Slot],
}

pub(super) static BUILT_IN: Model<'static> = Model::new(include_bytes!("weights.bin"));

impl<'a> Model<'a> {
    /// The bytes hold the rows, then the slots.
    pub const fn new(bytes: &'a [u8]) -> Self {
        let (mut rows, mut at) = ([[0; ROW]; HIDDEN], 0);
        while at < ROW * HIDDEN {
            rows[at / ROW][at % ROW] = bytes[at].cast_signed() as i16;
            at += 1;
        }
        Self { rows, slots: bytes.split_at(at).1.as_chunks().0 }
    }

    pub fn knows(&self, feature: Feature) -> bool {
        self.slots[place(self.slots, feature)][..2] != [0, 0]
    }

    pub fn add(&self, features: &[Feature], mut sum: Vector) -> Vector {
        for &feature in features {
            let [_, _, own @ ..] = &self.slots[place(self.slots, feature)];
            sum = std::array::from_fn(|at| sum[at].wrapping_add(own[at].cast_signed().into()));
        }
        sum
    }

    /// What a sentence adds to each hidden value.
    pub fn context(&self, sentence: &[Vector]) -> [i32; HIDDEN] {
        let (sentence, mut sum) = (&sentence[..sentence.len().min(MOST_SUMMED)], [0_i32; WIDTH]);
        for token in sentence {
            sum.iter_mut().zip(token).for_each(|(sum, &value)| *sum += i32::from(value));
        }
        let mean = sum.map(|sum| (sum / sentence.len() as i32) as i16);
        self.rows.each_ref().map(|row| dot(&mean, &row.as_chunks().0[WINDOW]))
    }

    /// The chance, in parts of a [`FACT`], that the token in the middle of the window carries one.
    pub fn chance(&self, window: &[Vector; WINDOW], context: &[i32; HIDDEN]) -> u64 {
        let hidden = |(row, shared): (&[i16; ROW], &i32)| {
            let own: i32 = window.iter().zip(row.as_chunks().0).map(|(token, weights)| dot(token, weights)).sum();
            i64::from((shared + own).max(0)) * i64::from(row[ROW - 1])
        };
        let output: i64 = self.rows.iter().zip(context).map(hidden).sum();
        logistic(i64::from(PRIOR) * DOUBLING + output * DOUBLING / i64::from(ONE).pow(3))
    }
}

/// One vector at a time, since a longer loop compiles to twice the instructions.
fn dot(values: &Vector, weights: &Vector) -> i32 {
    (0..WIDTH).map(|at| i32::from(values[at]) * i32::from(weights[at])).sum()
}

/// Where a feature stands, or would.
pub(super) fn place(slots: &[Slot], feature: Feature) -> usize {
    let (mask, check) = (slots.len() - 1, check(feature));
    let mut place = (feature >> 32) as usize & mask;
    while slots[place][..2] != check && slots[place][..2] != [0, 0] {
        place = (place + 1) & mask;
    }
    place
}

pub(super) fn check(feature: Feature) -> [u8; 2] {
    ((feature >> 16) as u16).max(1).to_le_bytes()
}

fn logistic(weight: i64) -> u64 {
    let doublings = (weight + 16 * DOUBLING).clamp(0, 24 * DOUBLING);
    let odds = ((DOUBLING + doublings % DOUBLING) as u64) << (doublings / DOUBLING) >> DOUBLING.ilog2();
    odds * FACT / (odds + FACT)
}
