//! The layout of the baked tables. `build.rs` includes this file, so writer and reader cannot drift apart.
//!
//! - `tokens.bin`: one unused byte, then each token as its length and its bytes, in rank order. A token's offset
//!   therefore sorts as its rank does, and stands in for it.
//! - `slots.bin`: a linearly probed hash table of little-endian `u32`: a tag above the token's offset, or 0 if empty.
//! - `transitions.bin`: the automaton that splits text. Each state has a row of little-endian `u16`, one for each
//!   byte: the next state, plus [`ACCEPTS`] if a piece may end there.

pub const SLOT_COUNT: usize = 1 << 19;
pub const OFFSET_MASK: u32 = (1 << 21) - 1;

pub const ROW_LENGTH: usize = 256;
pub const DEAD: u16 = 0;
pub const START: u16 = 1;
pub const ACCEPTS: u16 = 1 << 15;

/// The first slot to probe for a token, and the tag that its entry carries.
pub fn slot_and_tag(token: &[u8]) -> (usize, u32) {
    let hash = token.iter().fold(1_u64, |hash, &byte| (hash.rotate_left(8) ^ u64::from(byte)).wrapping_mul(MIXER));
    ((hash >> (u64::BITS - SLOT_COUNT.ilog2())) as usize, (hash >> 12) as u32 & !OFFSET_MASK)
}

/// 2^64 divided by the golden ratio: multiplying by it spreads a key over the high bits.
pub const MIXER: u64 = 0x9e37_79b9_7f4a_7c15;
