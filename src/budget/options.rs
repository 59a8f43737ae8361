//! The `[budget]` table of `schemacomp.toml`.

use std::collections::BTreeMap;
use std::num::NonZeroUsize;
use std::path::PathBuf;

use serde::{Deserialize, Deserializer};

use super::Share;

/// One layer of settings: the flags, a named set, or the table itself.
#[derive(Clone, Debug, Default, Deserialize)]
#[serde(default, deny_unknown_fields, rename_all = "kebab-case")]
pub(crate) struct Options {
    #[serde(deserialize_with = "one_or_many")]
    pub paths: Vec<PathBuf>,
    pub model: Option<String>,
    pub max_share: Option<Share>,
    pub max_tokens: Option<usize>,
    pub per_call: Option<NonZeroUsize>,
    pub prompt_tokens: Option<usize>,
    #[serde(deserialize_with = "one_or_many")]
    pub prompt: Vec<PathBuf>,
    pub usage: Option<PathBuf>,
    pub sets: BTreeMap<String, Options>,
}

impl Options {
    /// These settings, completed by those of a lower layer. The three sources of the rest count as one setting.
    pub fn or(&self, lower: &Self) -> Self {
        let rest = if self.rest_sources() > 0 { self } else { lower };
        Self {
            paths: if self.paths.is_empty() { &lower.paths } else { &self.paths }.clone(),
            model: self.model.clone().or_else(|| lower.model.clone()),
            max_share: self.max_share.or(lower.max_share),
            max_tokens: self.max_tokens.or(lower.max_tokens),
            per_call: self.per_call.or(lower.per_call),
            prompt_tokens: rest.prompt_tokens,
            prompt: rest.prompt.clone(),
            usage: rest.usage.clone(),
            sets: BTreeMap::new(),
        }
    }

    /// Finds what is contradictory or missing in the table and its sets.
    pub fn validate(&self) -> Result<(), String> {
        const ONE_SOURCE: &str = "takes only one of `prompt-tokens`, `prompt` and `usage`";
        if self.rest_sources() > 1 {
            return Err(format!("[budget] {ONE_SOURCE}"));
        }
        for (name, set) in &self.sets {
            let faults = [
                (set.rest_sources() > 1, ONE_SOURCE),
                (set.paths.is_empty(), "needs `paths`"),
                (!set.sets.is_empty(), "cannot have sets of its own"),
            ];
            if let Some((_, fault)) = faults.iter().find(|(applies, _)| *applies) {
                return Err(format!("[budget.sets.{name}] {fault}"));
            }
        }
        Ok(())
    }

    fn rest_sources(&self) -> usize {
        [self.prompt_tokens.is_some(), !self.prompt.is_empty(), self.usage.is_some()].map(usize::from).iter().sum()
    }
}

fn one_or_many<'de, D: Deserializer<'de>>(deserializer: D) -> Result<Vec<PathBuf>, D::Error> {
    #[derive(Deserialize)]
    #[serde(untagged, expecting = "expected a path or a list of paths")]
    enum Paths {
        One(PathBuf),
        Many(Vec<PathBuf>),
    }
    Ok(match Paths::deserialize(deserializer)? {
        Paths::One(path) => vec![path],
        Paths::Many(paths) => paths,
    })
}
