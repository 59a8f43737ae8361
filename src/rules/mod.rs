//! The rules. Each sees one tool, or one list of tools, and proposes edits that only the engine applies.

mod abbreviated_name;
mod additional_properties;
mod ambiguous_tools;
mod conflicting_default;
mod cut_description;
mod dangling_ref;
mod default;
mod default_claims;
mod description_whitespace;
mod duplicate_name;
mod echo_description;
mod examples;
mod finding;
mod generated_constraint;
mod invalid_name;
mod invalid_schema;
mod long_description;
mod malformed_tool;
mod merge;
mod missing_description;
mod no_op_keyword;
mod provider_limits;
mod redundant_union;
mod registry;
mod schema_uri;
mod sentence;
mod settings;
mod single_use_definition;
pub(crate) mod subject;
mod title;
mod undeclared_required;
mod unused_definition;

pub(crate) use default::{is_default_stated, shown_default};
pub(crate) use finding::{Finding, Fix, Kept, Report, Severity, SideEffect};
pub use registry::UnknownRule;
pub(crate) use registry::{Pass, Rule, RuleSet, ToolList};
pub use settings::Level;
pub(crate) use settings::Settings;

use std::cell::RefCell;

use rustc_hash::FxHashSet;

use crate::schema::Node;
use crate::tool::Inspected;

/// What a fixing rule works from.
pub(crate) struct Context<'a> {
    pub inspected: &'a Inspected<'a>,
    pub settings: &'a Settings,
    /// The most that a fix may change in this round.
    pub level: Level,
    /// Whether the engine would apply the named rule's fix at a pointer, for a fix that relies on another.
    pub would_fix: &'a dyn Fn(&str, &str) -> bool,
    pub rival: Rival<'a>,
    pub memo: &'a RefCell<Memo>,
}

/// What earlier rounds found out about one tool's descriptions, each under the hash of its text and its subject.
#[derive(Default)]
pub(crate) struct Memo {
    free_of_echoes: FxHashSet<u64>,
    /// Those that are as short as they get.
    held_over_cap: FxHashSet<u64>,
}

impl Context<'_> {
    /// Whether a keyword has to stay because a reference may lead into it, which is then noted in the report.
    fn keeps_as_target(&self, node: &Node<'_>, keyword: &str, report: &mut Report) -> bool {
        let outline = &self.inspected.outline;
        let is_target = outline.references().reach_into(node, keyword);
        if is_target {
            report.keep(outline.pointer_to(node, keyword), "a `$ref` points into it");
        }
        is_target
    }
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
