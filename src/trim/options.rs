//! The switches and sizes of `trim`: the `[trim]` table.

use std::collections::BTreeMap;
use std::num::NonZeroUsize;

use serde::Deserialize;

use super::outcome::Step;
use super::truncate::Limits;
use crate::tokens::Models;
use crate::tool::Level;
use crate::{lint, select};

/// Which steps [`Trimmer`](super::Trimmer) takes, and how far. Keep them the same for a whole conversation.
#[derive(Clone, Debug, Deserialize)]
#[serde(default, deny_unknown_fields, rename_all = "kebab-case")]
#[non_exhaustive]
pub struct Options {
    /// Compress the tool definitions.
    pub compress: bool,
    /// Cut long tool results down to whole lines or rows.
    pub truncate: bool,
    /// The most characters kept at the start of a result, or [`Self::UNSET`].
    pub head: usize,
    /// The most characters kept at the end of a result, or [`Self::UNSET`].
    pub tail: usize,
    /// Reduce old tool results to one line.
    pub prune: bool,
    /// The latest model replies, whose results are never pruned.
    pub keep_turns: usize,
    /// The turns between two prunings. Each pruning costs the cache of everything after it.
    pub prune_every: NonZeroUsize,
    /// Send only the tools that rank this high for some user message.
    pub top_k: Option<NonZeroUsize>,
    /// Leave all but the pinned tools to the provider's tool search, where it has one.
    pub defer: bool,
    /// Put the tools in order of name.
    pub sort_tools: bool,
    /// Add cache markers where the API has them.
    pub cache_markers: bool,
    /// The model of requests that name none, as is usual on Gemini and Bedrock.
    #[serde(skip)]
    pub model: Option<String>,
    /// Exceptions for the results of single tools, by name.
    pub tools: BTreeMap<String, ToolOptions>,
    /// How the tool definitions are compressed. At the lossless level, no step drops anything.
    #[serde(skip)]
    pub compression: lint::Options,
    /// Pinned tools and enrichment, for `top_k` and `defer`.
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
            head: Self::UNSET,
            tail: Self::UNSET,
            prune: true,
            keep_turns: 3,
            prune_every: const { NonZeroUsize::new(4).unwrap() },
            top_k: None,
            defer: false,
            sort_tools: true,
            cache_markers: true,
            model: None,
            tools: BTreeMap::new(),
            compression: lint::Options::default(),
            selection: select::Options::default(),
            models: Models::default(),
        }
    }
}

impl Options {
    /// The default of `head` and `tail`. While both have it, a result stays whole up to 20,000 characters. Once one is
    /// set, it stands for a head of 600 or a tail of 200.
    pub const UNSET: usize = usize::MAX - 1;

    /// The steps that are switched on.
    pub(crate) fn steps(&self) -> Vec<Step> {
        let is_on = |step: &Step| match step {
            Step::Compress => self.compress,
            Step::Defer => self.defer,
            Step::Select => self.top_k.is_some(),
            // A size that is set and has no effect is worth a note, which `apply` gives.
            Step::Truncate => self.truncate && (!self.forbids(*step) || self.sizes() != (None, None)),
            Step::Prune => self.prune && !self.forbids(*step),
            Step::Sort => self.sort_tools,
            Step::Mark => self.cache_markers,
        };
        Step::ALL.into_iter().filter(is_on).collect()
    }

    pub(super) fn forbids(&self, step: Step) -> bool {
        self.compression.level == Level::Lossless && matches!(step, Step::Select | Step::Truncate | Step::Prune)
    }

    /// How much of a tool's results is kept; `None` if they are exempt.
    pub(crate) fn limits(&self, tool: Option<&str>) -> Option<Limits> {
        let own = tool.and_then(|name| self.tools.get(name)).copied().unwrap_or_default();
        let (head, tail) = self.sizes();
        let limits = match (own.head.or(head), own.tail.or(tail)) {
            (None, None) => Limits::WIDE,
            (head, tail) => {
                Limits { head: head.unwrap_or(Limits::TIGHT.head), tail: tail.unwrap_or(Limits::TIGHT.tail) }
            }
        };
        (!self.exempts(tool, |own| own.truncate)).then_some(limits)
    }

    pub(super) fn prunes(&self, tool: Option<&str>) -> bool {
        !self.exempts(tool, |own| own.prune)
    }

    fn sizes(&self) -> (Option<usize>, Option<usize>) {
        [self.head, self.tail].map(|size| (size != Self::UNSET).then_some(size)).into()
    }

    /// A result whose call is not in the request may be from any tool.
    fn exempts(&self, tool: Option<&str>, switch: fn(&ToolOptions) -> Option<bool>) -> bool {
        let is_off = |own| switch(own) == Some(false);
        tool.map_or_else(|| self.tools.values().any(is_off), |name| self.tools.get(name).is_some_and(is_off))
    }
}
