//! The kinds of check that a rule can make.

use super::context::Context;
use super::finding::Report;
use super::settings::RuleSettings;
use crate::tool::listing::Listing;
use crate::tool::{Inspected, Level, Tool};

pub(crate) enum Pass {
    /// Applies the rewrites file, which the engine does before and after the other fixes.
    Reword,
    /// Proposes fixes, from this level up.
    Fix(Level, fn(&Context<'_>, &mut Report)),
    /// Looks at one tool.
    Tool(fn(&Inspected<'_>, &RuleSettings, &mut Report)),
    /// Looks at the tools that are sent together, and reports on each by its index.
    List(fn(&ToolList<'_>, &RuleSettings, &mut [Report])),
    /// Looks at a list as it is written, and reports on each entry by its index, be it a tool or not.
    Entries(fn(&Listing<'_>, &RuleSettings, &mut [Report])),
}

pub(crate) struct ToolList<'a> {
    pub tools: Vec<&'a Tool<'a>>,
    /// False for single-tool files that merely share a folder.
    pub is_written_list: bool,
}
