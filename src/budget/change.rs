//! What each tool gained or lost since an earlier revision.

use std::cmp::Reverse;
use std::collections::BTreeMap;

use super::inventory::Inventory;

#[derive(Debug)]
pub(crate) struct Changes {
    /// The revision as the user named it.
    pub since: String,
    /// The tools whose count changed, largest gain first.
    pub tools: Vec<WeightChange>,
}

#[derive(Debug, PartialEq, Eq)]
pub(crate) struct WeightChange {
    pub name: String,
    /// `None` for a tool that is new.
    pub before: Option<usize>,
    /// `None` for a tool that is gone.
    pub now: Option<usize>,
}

impl Changes {
    /// Tools are matched by name alone, so that moving one to another file is no change.
    pub fn between(since: String, before: &Inventory, now: &Inventory) -> Self {
        let (before, now) = (tokens_by_name(before), tokens_by_name(now));
        let names = before.keys().chain(now.keys());
        let counts: BTreeMap<_, _> =
            names.map(|&name| (name, (before.get(name).copied(), now.get(name).copied()))).collect();
        let changed = counts.into_iter().filter(|(_, (before, now))| before != now);
        let mut tools: Vec<_> =
            changed.map(|(name, (before, now))| WeightChange { name: name.to_owned(), before, now }).collect();
        tools.sort_by_key(|change| Reverse(change.gain()));
        Self { since, tools }
    }

    pub fn gain(&self) -> i64 {
        self.tools.iter().map(WeightChange::gain).sum()
    }
}

/// Namesakes in one call count together, and the call in which they weigh most stands for the others.
fn tokens_by_name(inventory: &Inventory) -> BTreeMap<&str, usize> {
    let (mut by_call, mut by_name) = (BTreeMap::new(), BTreeMap::new());
    for tool in inventory.tools.iter().chain(&inventory.instructions) {
        let in_call = by_call.entry((tool.request, &tool.name)).or_insert(0);
        *in_call += tool.tokens;
        let most = by_name.entry(tool.name.as_str()).or_insert(0);
        *most = usize::max(*most, *in_call);
    }
    by_name
}

impl WeightChange {
    pub fn gain(&self) -> i64 {
        self.now.unwrap_or(0) as i64 - self.before.unwrap_or(0) as i64
    }
}
