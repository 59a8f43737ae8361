//! What was worked out for recent texts. Tools share descriptions, and one text is read by several rules and rounds.

use std::cell::RefCell;
use std::hash::BuildHasher;

use rustc_hash::FxBuildHasher;

use super::Subject;

const SLOTS: usize = 256;
/// With [`SLOTS`], this bounds the memory that a long-lived thread holds.
const MAX_BYTES: usize = 4096;

/// The answers of one pure function, for one thread.
pub(super) struct Recent<T>(RefCell<Vec<Option<Answer<T>>>>);

#[derive(Clone)]
struct Answer<T> {
    text: String,
    hash: u64,
    value: T,
}

impl<T: Clone> Recent<T> {
    pub fn new() -> Self {
        Self(RefCell::new(vec![None; SLOTS]))
    }

    /// `work_out` may depend on nothing but `text` and `subject`.
    pub fn get(&self, text: &str, subject: &Subject, work_out: impl FnOnce() -> T) -> T {
        if text.len() > MAX_BYTES {
            return work_out();
        }
        let hash = FxBuildHasher.hash_one((text, subject));
        let slot = hash as usize % SLOTS;
        if let Some(known) = self.0.borrow()[slot].as_ref().filter(|known| known.hash == hash && known.text == text) {
            return known.value.clone();
        }
        let value = work_out();
        self.0.borrow_mut()[slot] = Some(Answer { text: text.to_owned(), hash, value: value.clone() });
        value
    }
}
