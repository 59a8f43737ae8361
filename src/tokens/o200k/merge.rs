//! Byte-pair encoding of one piece, in O(n log n).

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use super::layout::{OFFSET_MASK, SLOT_COUNT, slot_and_tag};

static TOKENS: &[u8] = include_bytes!(concat!(env!("OUT_DIR"), "/tokens.bin"));
static SLOTS: &[u8; SLOT_COUNT * 4] = include_bytes!(concat!(env!("OUT_DIR"), "/slots.bin"));

/// A number that sorts as the rank of these bytes does, if they are a token.
fn rank(bytes: &[u8]) -> Option<u32> {
    let (slots, _) = SLOTS.as_chunks();
    let (mut slot, tag) = slot_and_tag(bytes);
    loop {
        let entry = u32::from_le_bytes(slots[slot]);
        if entry == 0 {
            return None;
        }
        let offset = entry & OFFSET_MASK;
        if entry & !OFFSET_MASK == tag && token_at(offset as usize) == bytes {
            return Some(offset);
        }
        slot = (slot + 1) % SLOT_COUNT;
    }
}

fn token_at(offset: usize) -> &'static [u8] {
    &TOKENS[offset + 1..][..usize::from(TOKENS[offset])]
}

/// The token that starts at one byte of a piece. A token is at most 255 bytes long.
#[derive(Clone, Copy)]
struct Part {
    length: u8,
    previous_length: u8,
    /// The rank of this token joined to the next.
    pair: Option<u32>,
}

/// Scratch space, kept between pieces to spare the allocations.
#[derive(Default)]
pub(super) struct Merger {
    parts: Vec<Part>,
    /// Rank and start of candidate pairs, lowest and leftmost first. Those that a merge made stale stay in.
    queue: BinaryHeap<Reverse<(u32, usize)>>,
}

impl Merger {
    pub(super) fn count(&mut self, piece: &[u8]) -> usize {
        if rank(piece).is_some() {
            return 1;
        }
        self.parts.clear();
        self.parts.resize(piece.len(), Part { length: 1, previous_length: 1, pair: None });
        (0..piece.len()).for_each(|start| self.offer_pair(piece, start));

        let mut count = piece.len();
        while let Some(Reverse((rank, start))) = self.queue.pop() {
            if self.parts[start].pair == Some(rank) {
                self.join(piece, start);
                count -= 1;
            }
        }
        count
    }

    fn join(&mut self, piece: &[u8], start: usize) {
        let Part { length, previous_length, .. } = self.parts[start];
        let absorbed = &mut self.parts[start + usize::from(length)];
        absorbed.pair = None;
        let length = length + absorbed.length;
        self.parts[start].length = length;
        if let Some(next) = self.parts.get_mut(start + usize::from(length)) {
            next.previous_length = length;
        }
        self.offer_pair(piece, start);
        if start > 0 {
            self.offer_pair(piece, start - usize::from(previous_length));
        }
    }

    fn offer_pair(&mut self, piece: &[u8], start: usize) {
        let middle = start + usize::from(self.parts[start].length);
        let pair = self.parts.get(middle).and_then(|next| rank(&piece[start..middle + usize::from(next.length)]));
        self.parts[start].pair = pair;
        self.queue.extend(pair.map(|rank| Reverse((rank, start))));
    }
}
