//! The `[budget]` table of `schemacomp.toml`.

use std::collections::BTreeMap;
use std::num::NonZeroUsize;
use std::path::PathBuf;

use serde::{Deserialize, Deserializer};

use super::share::Share;
use crate::project::Failure;
use crate::servers::Servers;

/// One layer of settings: the flags, a named set, or the table itself.
#[derive(Clone, Debug, Default, Deserialize)]
#[serde(default, deny_unknown_fields, rename_all = "kebab-case")]
pub(crate) struct BudgetSettings {
    #[serde(deserialize_with = "one_or_many")]
    pub paths: Vec<PathBuf>,
    /// For a set, the names of its servers.
    pub servers: Vec<String>,
    pub model: Option<String>,
    pub max_share: Option<Share>,
    pub max_tokens: Option<usize>,
    pub per_call: Option<NonZeroUsize>,
    pub prompt_tokens: Option<usize>,
    #[serde(deserialize_with = "one_or_many")]
    pub prompt: Vec<PathBuf>,
    pub usage: Option<PathBuf>,
    pub sets: BTreeMap<String, BudgetSettings>,
}

impl BudgetSettings {
    /// These settings, completed by those of a lower layer. The three sources of the rest count as one setting.
    pub fn or(&self, lower: &Self) -> Self {
        let rest = if self.rest_sources() > 0 { self } else { lower };
        Self {
            paths: if self.paths.is_empty() { &lower.paths } else { &self.paths }.clone(),
            servers: self.servers.clone(),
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
    pub fn validate(&self, servers: &Servers) -> Result<(), String> {
        const ONE_SOURCE: &str = "takes only one of `prompt-tokens`, `prompt` and `usage`";
        if self.rest_sources() > 1 {
            return Err(format!("[budget] {ONE_SOURCE}"));
        }
        if !self.servers.is_empty() {
            return Err("[budget] counts all servers; only a set takes `servers`".to_owned());
        }
        for (name, set) in &self.sets {
            let faults = [
                (set.rest_sources() > 1, ONE_SOURCE),
                (set.paths.is_empty() && set.servers.is_empty(), "needs `paths` or `servers`"),
                (set.servers.iter().any(|name| !servers.contains_key(name)), "names a server that is not configured"),
                (!set.sets.is_empty(), "cannot have sets of its own"),
            ];
            if let Some((_, fault)) = faults.iter().find(|(applies, _)| *applies) {
                return Err(format!("[budget.sets.{name}] {fault}"));
            }
        }
        Ok(())
    }

    /// The sets of this table that are `wanted`, or all, each under `flags`. Paths in `flags` are one set without a name.
    ///
    /// A server that is in no set is a set of its own, so that none escapes the gate.
    pub fn chosen_sets<'a>(
        &'a self,
        flags: &Self,
        wanted: &[String],
        servers: &'a Servers,
    ) -> Result<Vec<(Option<&'a str>, Self)>, Failure> {
        if let Some(unknown) = wanted.iter().find(|name| !self.sets.contains_key(*name)) {
            let known = self.sets.keys().map(String::as_str).collect::<Vec<_>>().join(", ");
            let known = if known.is_empty() { "none" } else { &known };
            return Err(Failure::new(format!("there is no [budget.sets.{unknown}]; the configured sets are: {known}")));
        }
        if self.sets.is_empty() || !flags.paths.is_empty() {
            return Ok(vec![(None, Self { servers: servers.keys().cloned().collect(), ..flags.or(self) })]);
        }
        let chosen = self.sets.iter().filter(|(name, _)| wanted.is_empty() || wanted.contains(name));
        let chosen = chosen.map(|(name, set)| (name, set.clone()));
        let is_left = |name: &&String| wanted.is_empty() && !self.sets.values().any(|set| set.servers.contains(name));
        let left =
            servers.keys().filter(is_left).map(|name| (name, Self { servers: vec![name.clone()], ..Self::default() }));
        let complete =
            |set: Self| Self { paths: set.paths.clone(), servers: set.servers.clone(), ..flags.or(&set).or(self) };
        Ok(chosen.chain(left).map(|(name, set)| (Some(name.as_str()), complete(set))).collect())
    }

    /// Every path in the table and its sets.
    pub fn paths_mut(&mut self) -> Vec<&mut PathBuf> {
        let own = self.paths.iter_mut().chain(&mut self.prompt).chain(&mut self.usage);
        own.chain(self.sets.values_mut().flat_map(Self::paths_mut)).collect()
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
