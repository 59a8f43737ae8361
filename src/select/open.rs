//! From a registry and settings to a selector.

use std::path::Path;

use super::builder::Builder;
use super::options::Run;
use super::selector::Selector;
use super::settings::SelectionSettings;
#[cfg(feature = "embeddings")]
use crate::model::Embedder;
use crate::project::Failure;
use crate::registry::Registry;

pub(crate) const GET_EMBEDDINGS: &str = "add `--features embeddings` to the `cargo install` command";

/// Ranks by meaning too, where the settings and this build allow. `warn` is told if vectors cannot be stored.
pub(crate) fn open_selector(
    registry: &Registry,
    runs: &[Run],
    settings: &SelectionSettings,
    shows_progress: bool,
    warn: impl FnOnce(String),
) -> Result<Selector, Failure> {
    let options = settings.options();
    let builder = registry.tools().fold(Builder::default(), |builder, (root, tool)| builder.and(root, [tool.clone()]));
    finish_selector(builder.options(&options).runs(runs), settings, shows_progress, warn)
}

/// As [`open_selector`], for tools that are in no file.
pub(crate) fn finish_selector(
    builder: Builder,
    settings: &SelectionSettings,
    shows_progress: bool,
    warn: impl FnOnce(String),
) -> Result<Selector, Failure> {
    if settings.lexical {
        return builder.build().map_err(Failure::new);
    }
    build_with_model(builder, settings.model_dir.as_deref(), shows_progress, warn)
}

#[cfg(feature = "embeddings")]
fn build_with_model(
    builder: Builder,
    folder: Option<&Path>,
    shows_progress: bool,
    warn: impl FnOnce(String),
) -> Result<Selector, Failure> {
    let without_model = |cause: &dyn std::fmt::Display| {
        Failure::new(format!("{cause}\n--lexical ranks without the model, and --model-dir reads it from a folder."))
    };
    let cache = Embedder::default_cache();
    let model = match (folder, &cache) {
        (Some(folder), _) => Embedder::from_folder(folder, shows_progress).map_err(Failure::new)?,
        (None, Some(cache)) => Embedder::fetch(cache, shows_progress).map_err(|error| without_model(&error))?,
        (None, None) => return Err(without_model(&"there is no cache folder for the model; set SCHEMACOMP_CACHE_DIR")),
    };
    let model = cache.iter().fold(model, |model, cache| model.cached_in(cache));
    let selector = builder.model(model.clone()).build().map_err(Failure::new)?;
    if let Some(fault) = model.cache_fault() {
        warn(format!("cannot store the vectors, so each run will compute them again: {fault}"));
    }
    Ok(selector)
}

#[cfg(not(feature = "embeddings"))]
fn build_with_model(
    builder: Builder,
    folder: Option<&Path>,
    _: bool,
    _: impl FnOnce(String),
) -> Result<Selector, Failure> {
    match folder {
        Some(_) => Err(Failure::new(format!(
            "this build cannot run a model; pass --lexical, or get one that can: {GET_EMBEDDINGS}"
        ))),
        None => builder.build().map_err(Failure::new),
    }
}
