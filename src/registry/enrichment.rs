//! What a user adds to a tool so that it is found.

use serde::Deserialize;

/// What helps to find a tool and is never sent to the model.
///
/// A definition may carry the same keys beside its name, with `useCases` for `use-cases`.
#[derive(Clone, Debug, Default, Deserialize)]
#[serde(default, deny_unknown_fields, rename_all = "kebab-case")]
#[non_exhaustive]
pub struct Enrichment {
    /// Keywords.
    pub tags: Vec<String>,
    /// The group that it belongs to.
    pub category: Option<String>,
    /// The jobs that it is for.
    #[serde(alias = "useCases", alias = "use_cases")]
    pub use_cases: Vec<String>,
    /// Ways in which a user might ask for it.
    pub phrasings: Vec<String>,
    /// Checksums of the tool and the phrasings as `enrich` last saw them.
    pub(crate) generated: Option<String>,
    /// The tools that are sent whenever this one is.
    pub requires: Vec<String>,
}
