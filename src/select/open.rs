//! From a registry and settings to a selector.

#[cfg(not(feature = "embeddings"))]
use std::convert::Infallible;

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
    finish_selector(Builder::of_registry(registry).options(&options).runs(runs), settings, shows_progress, warn)
}

/// As [`open_selector`], for tools that are in no file.
pub(crate) fn finish_selector(
    builder: Builder,
    settings: &SelectionSettings,
    shows_progress: bool,
    warn: impl FnOnce(String),
) -> Result<Selector, Failure> {
    match open_model(settings, shows_progress)? {
        Some(model) => build_with_model(builder, &model, warn),
        None => builder.build().map_err(Failure::new),
    }
}

#[cfg(feature = "embeddings")]
fn build_with_model(builder: Builder, model: &Embedder, warn: impl FnOnce(String)) -> Result<Selector, Failure> {
    let selector = builder.model(model.clone()).build().map_err(Failure::new)?;
    if let Some(fault) = model.cache_fault() {
        warn(format!("cannot store the vectors, so each run will compute them again: {fault}"));
    }
    Ok(selector)
}

#[cfg(not(feature = "embeddings"))]
fn build_with_model(_: Builder, model: &Infallible, _: impl FnOnce(String)) -> Result<Selector, Failure> {
    match *model {}
}

/// `None` if the settings or this build rank by words alone.
#[cfg(feature = "embeddings")]
pub(super) fn open_model(settings: &SelectionSettings, shows_progress: bool) -> Result<Option<Embedder>, Failure> {
    let without_model = |cause: &dyn std::fmt::Display| {
        Failure::new(format!("{cause}\n--lexical ranks without the model, and --model-dir reads it from a folder."))
    };
    let cache = Embedder::default_cache();
    let model = match (&settings.model_dir, &cache) {
        _ if settings.lexical => return Ok(None),
        (Some(folder), _) => Embedder::from_folder(folder, shows_progress).map_err(Failure::new)?,
        (None, Some(cache)) => Embedder::fetch(cache, shows_progress).map_err(|error| without_model(&error))?,
        (None, None) => return Err(without_model(&"there is no cache folder for the model; set SCHEMACOMP_CACHE_DIR")),
    };
    Ok(Some(cache.iter().fold(model, |model, cache| model.cached_in(cache))))
}

#[cfg(not(feature = "embeddings"))]
pub(super) fn open_model(settings: &SelectionSettings, _: bool) -> Result<Option<Infallible>, Failure> {
    match settings.model_dir {
        Some(_) if !settings.lexical => Err(Failure::new(format!(
            "this build cannot run a model; pass --lexical, or get one that can: {GET_EMBEDDINGS}"
        ))),
        _ => Ok(None),
    }
}
