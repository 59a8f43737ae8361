//! What a fixing rule is given.

use std::cell::RefCell;

use rustc_hash::FxHashSet;

use super::finding::{Fix, Report};
use super::settings::RuleSettings;
use crate::schema::Node;
use crate::tool::{Inspected, Level};

/// What a fixing rule works from.
pub(crate) struct Context<'a> {
    pub inspected: &'a Inspected<'a>,
    pub settings: &'a RuleSettings,
    /// The most that a fix may change in this round.
    pub level: Level,
    /// Whether the engine would apply this rule's fix at a pointer, for a fix that relies on another.
    pub would_fix: &'a dyn Fn(&str) -> bool,
    /// Whether the file can take a fix, for a rule that has another to fall back on.
    pub can_write: &'a dyn Fn(&Fix) -> bool,
    pub rival: Rival<'a>,
    pub memo: &'a RefCell<DescriptionMemo>,
}

impl Context<'_> {
    /// Whether a keyword has to stay because a reference may lead into it, which is then noted in the report.
    pub(super) fn keeps_as_target(&self, node: &Node<'_>, keyword: &str, report: &mut Report) -> bool {
        let outline = &self.inspected.outline;
        let is_target = outline.references().reach_into(node, keyword);
        if is_target {
            report.keep(outline.pointer_to(node, keyword), "a `$ref` points into it");
        }
        is_target
    }
}

/// What earlier rounds found out about one tool's descriptions, each under the hash of its text and its subject.
#[derive(Default)]
pub(crate) struct DescriptionMemo {
    pub(super) free_of_echoes: FxHashSet<u64>,
    /// Those that are as short as they get.
    pub(super) held_over_cap: FxHashSet<u64>,
}

/// Another tool's description, which this tool's must not come to equal.
#[derive(Clone, Copy, Default)]
pub(crate) enum Rival<'a> {
    #[default]
    None,
    Text(&'a str),
    /// No shorter text keeps the two apart.
    TooClose,
}
