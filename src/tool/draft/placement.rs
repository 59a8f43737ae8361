//! Where the members that one fix adds to an object end up.

use std::collections::{HashMap, HashSet};
use std::mem;

use serde_json::{Map, Value};

use super::trace::Trace;

/// The members that came and went in one object. Until it is settled, those that went are still in it, marked
/// vacant, and those that came are at its end. So any number of edits costs one pass over the object.
#[derive(Debug, Default)]
pub(super) struct Turnover {
    pub(super) vacated: Vec<String>,
    /// Each new key, with the member that its value was moved out of.
    pub(super) added: Vec<(String, Option<String>)>,
}

impl Turnover {
    /// Drops the vacant members. A new one takes the place of the one it came out of, else of the first to go.
    pub(super) fn settle(mut self, members: &mut Map<String, Value>, trace: &mut Trace) {
        self.vacated.retain(|key| trace.is_vacant(key));
        for key in &self.vacated {
            trace.members.remove(key);
        }
        let vacant: HashSet<&str> = self.vacated.iter().map(String::as_str).collect();
        let added: HashSet<&str> = self.added.iter().map(|(key, _)| key.as_str()).collect();
        let is_free = |key: &&str| vacant.contains(key) && !added.contains(key);
        let first_free = self.vacated.iter().map(String::as_str).find(is_free);
        let Some(first_free) = first_free.filter(|_| !added.is_empty()) else {
            match self.vacated.as_slice() {
                [] => {}
                [key] => drop(members.shift_remove(key)),
                _ => members.retain(|key, _| !vacant.contains(key.as_str())),
            }
            return;
        };

        let mut heirs: HashMap<&str, Vec<(String, Value)>> = HashMap::new();
        for (key, source) in self.added.iter().filter(|(key, _)| !vacant.contains(key.as_str())) {
            let place = source.as_deref().filter(is_free).unwrap_or(first_free);
            heirs.entry(place).or_default().push((key.clone(), members[key].take()));
        }
        for (key, value) in mem::replace(members, Map::with_capacity(members.len())) {
            if vacant.contains(key.as_str()) {
                members.extend(heirs.remove(key.as_str()).into_iter().flatten());
            } else if !added.contains(key.as_str()) {
                members.insert(key, value);
            }
        }
    }
}
