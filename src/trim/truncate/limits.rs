//! How much of a result is kept, and the note on what is not.

/// No note of what is missing is longer, with the quotes and brackets around it.
pub(super) const NOTE_ROOM: usize = 64;

/// Says what is missing, such as 12 `lines` of 340 characters in all.
pub(super) fn note(count: usize, units: &str, characters: usize) -> String {
    match count {
        0 | 1 => format!("[... {characters} characters omitted ...]"),
        _ => format!("[... {count} {units}, {characters} characters omitted ...]"),
    }
}

/// The most characters kept at each end of a result. Errors from the middle take up to half of the head's room.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Limits {
    pub head: usize,
    pub tail: usize,
}

impl Limits {
    /// Leaves a result whole up to 20,000 characters.
    pub(crate) const WIDE: Self = Self { head: 15_000, tail: 5_000 - NOTE_ROOM };
    /// Fills in the size that a user who gives only one leaves out.
    pub(crate) const TIGHT: Self = Self { head: 600, tail: 200 };

    /// The most characters in a result, cut or not.
    pub(crate) fn total(self) -> usize {
        self.head.saturating_add(self.tail).saturating_add(NOTE_ROOM)
    }

    /// Limits in the same proportion whose total is `total`, or just a note if that is more.
    pub(super) fn scaled_to(self, total: usize) -> Self {
        let ends = total.saturating_sub(NOTE_ROOM);
        let tail = ends.saturating_mul(self.tail) / (self.total() - NOTE_ROOM).max(1);
        Self { head: ends - tail, tail }
    }
}
