//! The embedding model that a shared registry is bound to.

use crate::project::Failure;
use crate::registry::postgres::Session;
use crate::select::settings::SelectionSettings;

/// An embedding model, which not every build has.
pub(super) trait Embed: Sync {
    fn checksum(&self) -> &str;
    fn query(&self, text: &str) -> Result<Vec<f32>, Failure>;
    fn texts(&self, texts: &[&str]) -> Result<Vec<Vec<f32>>, Failure>;
}

#[cfg(feature = "embeddings")]
impl Embed for crate::model::Embedder {
    fn checksum(&self) -> &str {
        self.identity()
    }

    fn query(&self, text: &str) -> Result<Vec<f32>, Failure> {
        self.embed(text).map_err(Failure::new)
    }

    fn texts(&self, texts: &[&str]) -> Result<Vec<Vec<f32>>, Failure> {
        self.embed_all(texts).map_err(Failure::new)
    }
}

/// `None` if the settings or this build rank by words alone.
pub(super) fn open(settings: &SelectionSettings, shows_progress: bool) -> Result<Option<Box<dyn Embed>>, Failure> {
    let model = crate::select::open::open_model(settings, shows_progress)?;
    #[cfg(feature = "embeddings")]
    return Ok(model.map(|model| Box::new(model) as _));
    #[cfg(not(feature = "embeddings"))]
    Ok(model.map(|never| match never {}))
}

/// Vectors of two models cannot be compared.
pub(super) fn check(session: &Session, stored: &str, model: &dyn Embed) -> Result<(), Failure> {
    if stored == model.checksum() {
        return Ok(());
    }
    Err(session.failure(format!(
        "the registry's vectors come from another embedding model ({stored:.12}, not {:.12})\n\
         Name that model with --model-dir, or leave the flag out if it is the default. \
         `schemacomp registry push --reindex` moves the registry to this one.",
        model.checksum()
    )))
}
