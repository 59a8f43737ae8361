//! The `[selection]` table of `schemacomp.toml`.

use std::collections::BTreeMap;
use std::num::NonZeroUsize;
use std::path::PathBuf;

use super::options::Options;
use crate::registry::Enrichment;

const DEFAULT_K: usize = 5;

/// The `[selection]` table.
#[derive(Default, serde::Deserialize)]
#[serde(default, deny_unknown_fields, rename_all = "kebab-case")]
pub(crate) struct SelectionSettings {
    pub top_k: Option<NonZeroUsize>,
    pub always: Vec<String>,
    pub runs: Vec<PathBuf>,
    pub expand: Option<usize>,
    pub lexical: bool,
    pub model_dir: Option<PathBuf>,
    pub tools: BTreeMap<String, Enrichment>,
}

impl SelectionSettings {
    /// These settings, completed by those of a lower layer. Pins add up.
    pub(crate) fn or(self, lower: &Self) -> Self {
        Self {
            top_k: self.top_k.or(lower.top_k),
            always: [&lower.always[..], &self.always].concat(),
            runs: if self.runs.is_empty() { lower.runs.clone() } else { self.runs },
            expand: self.expand.or(lower.expand),
            lexical: self.lexical || (lower.lexical && self.model_dir.is_none()),
            model_dir: self.model_dir.or_else(|| lower.model_dir.clone()),
            tools: lower.tools.clone().into_iter().chain(self.tools).collect(),
        }
    }

    pub(crate) fn k(&self) -> usize {
        self.top_k.map_or(DEFAULT_K, NonZeroUsize::get)
    }

    pub(crate) fn options(&self) -> Options {
        Options { always: self.always.clone(), expand: self.expand.unwrap_or(0), tools: self.tools.clone() }
    }
}
