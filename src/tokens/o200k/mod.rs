//! The `o200k_base` tokenizer, reduced to counting. `build.rs` bakes its tables, so it starts at once.

mod layout;
mod merge;
mod split;
#[cfg(test)]
mod tests;

use std::cell::RefCell;

use merge::Merger;

/// Counts the `o200k_base` tokens of `text`, exactly and offline.
///
/// Text that spells a special token, such as `<|endoftext|>`, counts as ordinary text.
///
/// ```
/// assert_eq!(schemacomp::count_tokens("Get the weather in a city."), 7);
/// ```
pub fn count(text: &str) -> usize {
    thread_local!(static CACHE: RefCell<PieceCache> = RefCell::new(PieceCache::new()));
    CACHE.with_borrow_mut(|cache| {
        let (mut rest, mut total, mut merger) = (text, 0, Merger::default());
        while !rest.is_empty() {
            let length = split::piece_length(rest);
            total += cache.count(rest.as_bytes(), length, &mut merger);
            rest = &rest[length..];
        }
        total
    })
}

/// Counts of recent short pieces. Schemas repeat a few hundred of them, and this table, unlike the vocabulary, fits
/// the processor's cache. An entry holds a piece's bytes, then its length and its count in four bits each.
struct PieceCache(Vec<u128>);

impl PieceCache {
    const ENTRIES: usize = 1 << 12;
    const LONGEST_PIECE: usize = 15;
    const LENGTH_SHIFT: u32 = 120;
    const COUNT_SHIFT: u32 = 124;

    fn new() -> Self {
        // No text holds these bytes. Zeroed pages would fault twice, when read and again when written.
        Self(vec![u128::MAX; Self::ENTRIES])
    }

    /// Counts the piece `text[..length]`. Seeing past its end lets the key be read in one load.
    fn count(&mut self, text: &[u8], length: usize, merger: &mut Merger) -> usize {
        let piece = &text[..length];
        if length > Self::LONGEST_PIECE {
            return merger.count(piece);
        }
        let bytes = match text.first_chunk() {
            Some(&window) => u128::from_le_bytes(window) & ((1 << (8 * length)) - 1),
            None => piece.iter().rfold(0, |bytes, &byte| bytes << 8 | u128::from(byte)),
        };
        let key = bytes | (length as u128) << Self::LENGTH_SHIFT;
        let hash = (key as u64 ^ (key >> 64) as u64).wrapping_mul(layout::MIXER);
        let entry = &mut self.0[(hash >> (u64::BITS - Self::ENTRIES.ilog2())) as usize];
        if *entry & ((1 << Self::COUNT_SHIFT) - 1) != key {
            *entry = key | (merger.count(piece) as u128) << Self::COUNT_SHIFT;
        }
        (*entry >> Self::COUNT_SHIFT) as usize
    }
}
