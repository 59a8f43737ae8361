//! Content hashes, and a bounded table keyed by them. Every call of a conversation repeats the one before, so nearly
//! all work on a log has been done already.

use std::hash::{BuildHasher, Hash, Hasher, RandomState};
use std::sync::LazyLock;

use rustc_hash::{FxBuildHasher, FxHashMap};
use serde_json::Value;

use super::marker::{MARKER_KEYS, NESTING_KEYS};

/// Stands for a piece of content within one process.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub(crate) struct Digest(u64);

impl Digest {
    /// Keyed at random, so that no tool's output can be made to pass for another's.
    pub(crate) fn of(content: impl Hash) -> Self {
        static KEY: LazyLock<RandomState> = LazyLock::new(RandomState::new);
        Self(KEY.hash_one(content))
    }

    /// The digest of this content followed by `next`.
    pub(crate) fn then(self, next: Self) -> Self {
        Self(FxBuildHasher.hash_one((self, next)))
    }
}

impl FromIterator<Digest> for Digest {
    fn from_iter<I: IntoIterator<Item = Digest>>(digests: I) -> Self {
        digests.into_iter().fold(Self::default(), Self::then)
    }
}

/// Hashes a value as a prompt cache sees it: the order of keys counts.
pub(crate) struct InOrder<'a>(pub &'a Value);

impl Hash for InOrder<'_> {
    fn hash<H: Hasher>(&self, state: &mut H) {
        hash_in_order(self.0, &[], state);
    }
}

/// Like [`InOrder`], leaving out the cache markers of the object and of the blocks inside it.
pub(crate) struct Unmarked<'a>(pub &'a Value);

impl Hash for Unmarked<'_> {
    fn hash<H: Hasher>(&self, state: &mut H) {
        hash_in_order(self.0, &MARKER_KEYS, state);
    }
}

fn hash_in_order<H: Hasher>(value: &Value, skipped: &[&str], state: &mut H) {
    match value {
        Value::Object(members) => {
            state.write_u8(b'{');
            for (key, member) in members.iter().filter(|(key, _)| !skipped.contains(&key.as_str())) {
                key.hash(state);
                let holds_blocks = NESTING_KEYS.contains(&key.as_str());
                hash_in_order(member, if holds_blocks { skipped } else { &[] }, state);
            }
            state.write_u8(b'}');
        }
        Value::Array(items) => {
            state.write_u8(b'[');
            items.iter().for_each(|item| hash_in_order(item, skipped, state));
            state.write_u8(b']');
        }
        scalar => scalar.hash(state),
    }
}

/// Remembers what was used lately, in at most about twice `budget` bytes.
///
/// Entries live in two generations. When the young one is full the old one is dropped, and using an entry makes it
/// young again.
#[derive(Debug)]
pub(crate) struct Memo<V> {
    young: FxHashMap<Digest, (V, usize)>,
    old: FxHashMap<Digest, (V, usize)>,
    young_bytes: usize,
    budget: usize,
}

impl<V: Clone> Memo<V> {
    pub(crate) fn with_megabytes(megabytes: usize) -> Self {
        Self { young: FxHashMap::default(), old: FxHashMap::default(), young_bytes: 0, budget: megabytes << 20 }
    }

    pub(crate) fn get(&mut self, key: Digest) -> Option<V> {
        if let Some((value, _)) = self.young.get(&key) {
            return Some(value.clone());
        }
        let (value, heap_bytes) = self.old.remove(&key)?;
        self.insert(key, value.clone(), heap_bytes);
        Some(value)
    }

    /// `heap_bytes` is what the value owns beyond its own size.
    pub(crate) fn insert(&mut self, key: Digest, value: V, heap_bytes: usize) {
        if self.young_bytes > self.budget {
            self.old = std::mem::take(&mut self.young);
            self.young_bytes = 0;
        }
        // A hash table is between half and entirely full.
        let slot_bytes = 2 * size_of::<(Digest, V, usize)>();
        let replaced = self.young.insert(key, (value, heap_bytes));
        self.young_bytes += heap_bytes + slot_bytes;
        self.young_bytes -= replaced.map_or(0, |(_, heap_bytes)| heap_bytes + slot_bytes);
    }

    /// The remembered value, or else what `make` returns along with its heap bytes.
    pub(crate) fn get_or_make(&mut self, key: Digest, make: impl FnOnce() -> (V, usize)) -> V {
        self.get(key).unwrap_or_else(|| {
            let (value, heap_bytes) = make();
            self.insert(key, value.clone(), heap_bytes);
            value
        })
    }
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::*;

    #[test]
    fn key_order_counts_and_a_marker_does_not() {
        let digest = |value: Value| Digest::of(Unmarked(&value));
        assert_ne!(digest(json!({"a": 1, "b": 2})), digest(json!({"b": 2, "a": 1})));
        assert_eq!(digest(json!({"a": 1})), digest(json!({"a": 1, "cache_control": {"type": "ephemeral"}})));
        assert_eq!(digest(json!({"content": [{}]})), digest(json!({"content": [{"cache_control": {}}]})));
        assert_ne!(digest(json!({"properties": {}})), digest(json!({"properties": {"cache_control": {}}})));
    }

    #[test]
    fn a_memo_keeps_what_is_in_use_and_forgets_the_rest() {
        let mut memo = Memo::with_megabytes(1);
        for number in 0..100 {
            memo.insert(Digest::of(number), number, 100_000);
            assert_eq!(memo.get(Digest::of(0)), Some(0));
        }
        assert_eq!(memo.get(Digest::of(1)), None);
        assert_eq!(memo.get(Digest::of(99)), Some(99));
    }
}
