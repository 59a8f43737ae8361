//! What a selector can be told besides the tools.

use std::collections::BTreeMap;

use serde::Deserialize;

use crate::registry::Enrichment;

/// How much of a past query is learned. A pasted document would drown the words of the tools that it led to.
const MOST_QUERY_BYTES: usize = 2000;

/// What to send besides the best tools, and what is known of each.
#[derive(Clone, Debug, Default, Deserialize)]
#[serde(default, deny_unknown_fields, rename_all = "kebab-case")]
#[non_exhaustive]
pub struct Options {
    /// The tools to send with every query, on top of K.
    pub always: Vec<String>,
    /// How many tools to add on top of K because past runs call them with the best ones.
    pub expand: usize,
    /// Enrichment by tool name. It adds to what the tool itself carries.
    pub tools: BTreeMap<String, Enrichment>,
}

/// A query and the tools that it took.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Run {
    /// What the user asked.
    pub query: String,
    /// The names of the tools that were called.
    pub tools: Vec<String>,
}

impl Run {
    /// A run in which `query` led to calls of `tools`.
    pub fn new(query: impl Into<String>, tools: impl IntoIterator<Item = impl Into<String>>) -> Self {
        Self { query: query.into(), tools: tools.into_iter().map(Into::into).collect() }
    }

    /// What is indexed of the query, unless it is blank.
    pub(super) fn learned_query(&self) -> Option<&str> {
        (!self.query.trim().is_empty()).then(|| &self.query[..self.query.floor_char_boundary(MOST_QUERY_BYTES)])
    }
}
