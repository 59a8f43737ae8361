//! What each tool gained or lost since an earlier revision.

use std::cmp::Reverse;
use std::collections::BTreeMap;

use super::Weight;

#[derive(Debug)]
pub(crate) struct Changes {
    /// The revision as the user named it.
    pub since: String,
    /// The tools whose count changed, largest gain first.
    pub tools: Vec<Change>,
}

#[derive(Debug, PartialEq, Eq)]
pub(crate) struct Change {
    pub name: String,
    /// `None` for a tool that is new.
    pub before: Option<usize>,
    /// `None` for a tool that is gone.
    pub now: Option<usize>,
}

impl Changes {
    /// Tools are matched by name alone, so that moving one to another file is no change. Namesakes count together.
    pub fn between(since: String, before: &[(String, usize)], now: &[Weight]) -> Self {
        let mut counts: BTreeMap<&str, (Option<usize>, Option<usize>)> = BTreeMap::new();
        for (name, tokens) in before {
            *counts.entry(name).or_default().0.get_or_insert(0) += tokens;
        }
        for tool in now {
            *counts.entry(&tool.name).or_default().1.get_or_insert(0) += tool.tokens;
        }
        let changed = counts.into_iter().filter(|(_, (before, now))| before != now);
        let mut tools: Vec<_> =
            changed.map(|(name, (before, now))| Change { name: name.to_owned(), before, now }).collect();
        tools.sort_by_key(|change| Reverse(change.gain()));
        Self { since, tools }
    }

    pub fn gain(&self) -> i64 {
        self.tools.iter().map(Change::gain).sum()
    }
}

impl Change {
    pub fn gain(&self) -> i64 {
        self.now.unwrap_or(0) as i64 - self.before.unwrap_or(0) as i64
    }
}
