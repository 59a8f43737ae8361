//! The switches and sizes of `trim`: the `[trim]` table.

use std::collections::BTreeMap;
use std::num::NonZeroUsize;

use serde::Deserialize;

use super::{Limits, Step};
use crate::tokens::Models;
use crate::{compress, select};

/// Which steps [`Trimmer`](super::Trimmer) takes, and how far. Keep them the same for a whole conversation.
#[derive(Clone, Debug, Deserialize)]
#[serde(default, deny_unknown_fields, rename_all = "kebab-case")]
#[non_exhaustive]
pub struct Options {
    /// Compress the tool definitions.
    pub compress: bool,
    /// Cut the middle out of long tool results.
    pub truncate: bool,
    /// The characters kept at the start of a result.
    pub head: usize,
    /// The characters kept at the end of a result.
    pub tail: usize,
    /// Reduce old tool results to one line.
    pub prune: bool,
    /// The latest model replies, whose results are never pruned.
    pub keep_turns: usize,
    /// The turns between two prunings. Each pruning costs the cache of everything after it.
    pub prune_every: NonZeroUsize,
    /// Send only the tools that rank this high for some user message.
    pub top_k: Option<NonZeroUsize>,
    /// Put the tools in order of name.
    pub sort_tools: bool,
    /// Add cache markers where the API has them.
    pub cache_markers: bool,
    /// The model of requests that name none, as is usual on Gemini and Bedrock.
    #[serde(skip)]
    pub model: Option<String>,
    /// Exceptions for the results of single tools, by name.
    pub tools: BTreeMap<String, ToolOptions>,
    /// How the tool definitions are compressed.
    #[serde(skip)]
    pub compression: compress::Options,
    /// Pinned tools and enrichment, for `top_k`.
    #[serde(skip)]
    pub selection: select::Options,
    #[serde(skip)]
    pub(crate) models: Models,
}

/// How one tool's results are treated. What is unset follows [`Options`].
#[derive(Clone, Copy, Debug, Default, Deserialize)]
#[serde(default, deny_unknown_fields, rename_all = "kebab-case")]
#[non_exhaustive]
pub struct ToolOptions {
    /// The characters kept at the start of a result.
    pub head: Option<usize>,
    /// The characters kept at the end of a result.
    pub tail: Option<usize>,
    /// `false` exempts the tool from truncation.
    pub truncate: Option<bool>,
    /// `false` exempts the tool from pruning.
    pub prune: Option<bool>,
}

impl Default for Options {
    fn default() -> Self {
        Self {
            compress: true,
            truncate: true,
            head: 600,
            tail: 200,
            prune: true,
            keep_turns: 3,
            prune_every: const { NonZeroUsize::new(4).unwrap() },
            top_k: None,
            sort_tools: true,
            cache_markers: true,
            model: None,
            tools: BTreeMap::new(),
            compression: compress::Options::default(),
            selection: select::Options::default(),
            models: Models::default(),
        }
    }
}

impl Options {
    /// The steps that are switched on.
    pub(crate) fn steps(&self) -> Vec<Step> {
        let is_on = |step: &Step| match step {
            Step::Compress => self.compress,
            Step::Select => self.top_k.is_some(),
            Step::Truncate => self.truncate,
            Step::Prune => self.prune,
            Step::Sort => self.sort_tools,
            Step::Mark => self.cache_markers,
        };
        Step::ALL.into_iter().filter(is_on).collect()
    }

    /// How much of a tool's results is kept; `None` if they are exempt.
    pub(crate) fn limits(&self, tool: Option<&str>) -> Option<Limits> {
        let own = self.of_tool(tool);
        let limits = Limits { head: own.head.unwrap_or(self.head), tail: own.tail.unwrap_or(self.tail) };
        (own.truncate != Some(false)).then_some(limits)
    }

    pub(super) fn prunes(&self, tool: Option<&str>) -> bool {
        self.of_tool(tool).prune != Some(false)
    }

    fn of_tool(&self, tool: Option<&str>) -> ToolOptions {
        tool.and_then(|name| self.tools.get(name)).copied().unwrap_or_default()
    }
}
