//! Ranking by similarity of meaning.

use std::collections::BTreeSet;
use std::path::Path;

use candle_core::{Device, Tensor};
use rustc_hash::FxHashMap;

use super::error::Error;
use super::meaning::{MOST_PAST_QUERIES, Meaning, centres, summary};
use crate::model::{Embedder, ModelError, model_error};
use crate::registry::SearchText;

pub(super) struct Semantic {
    model: Embedder,
    /// A unit vector for each tool, one a row.
    vectors: Tensor,
}

impl Semantic {
    pub fn new(model: Embedder, entries: &[SearchText]) -> Result<Self, Error> {
        let summaries: Vec<String> = entries.iter().map(summary).collect();
        let texts = summaries.iter().map(String::as_str).chain(entries.iter().flat_map(examples));
        let texts = Vec::from_iter(texts.collect::<BTreeSet<_>>());
        let vector_of: FxHashMap<&str, Vec<f32>> = texts.iter().copied().zip(model.embed_all(&texts)?).collect();

        let meaning = |(entry, summary): (_, &String)| {
            Meaning::of(std::iter::once(summary.as_str()).chain(examples(entry)).map(|text| &vector_of[text][..]))
        };
        let (meanings, mut sums) = (Vec::from_iter(entries.iter().zip(&summaries).map(meaning)), Vec::new());
        meanings.iter().for_each(|meaning| meaning.add_to(&mut sums, 1.0));
        let centres = centres(&sums, entries.len());
        let rows = meanings.into_iter().flat_map(|meaning| meaning.centred(&centres));
        let vectors = Tensor::from_vec(rows.collect(), (entries.len(), ()), &Device::Cpu).map_err(model_error)?;
        Ok(Self { model, vectors })
    }

    /// The cosine between the query and each tool.
    pub fn score(&self, query: &str) -> Result<Vec<f32>, Error> {
        let query = self.model.embed(query)?;
        let cosines = || self.vectors.matmul(&Tensor::new(query, &Device::Cpu)?.unsqueeze(1)?)?.squeeze(1)?.to_vec1();
        Ok(cosines().map_err(model_error)?)
    }
}

fn examples<'a>(entry: &'a SearchText) -> impl Iterator<Item = &'a str> {
    entry.examples.iter().chain(entry.past_queries.iter().rev().take(MOST_PAST_QUERIES)).copied()
}

// The loaders are public, with the errors of selection.
impl Embedder {
    /// all-MiniLM-L6-v2 at a fixed revision, from `cache` or else downloaded into it (91 MB) from `$HF_ENDPOINT` or
    /// Hugging Face. With `shows_progress`, downloading and indexing draw a bar if stderr is a terminal.
    ///
    /// # Errors
    ///
    /// If a file cannot be downloaded or stored, or does not have its known checksum.
    pub fn fetch(cache: &Path, shows_progress: bool) -> Result<Self, Error> {
        Ok(Self::download(cache, shows_progress)?)
    }

    /// A BERT model with mean pooling, from the `config.json`, `tokenizer.json` and `model.safetensors` in `folder`.
    /// With `shows_progress`, indexing draws a bar if stderr is a terminal.
    ///
    /// # Errors
    ///
    /// If a file is missing or is not what its name says.
    pub fn from_folder(folder: &Path, shows_progress: bool) -> Result<Self, Error> {
        Ok(Self::read(folder, shows_progress)?)
    }
}

impl From<ModelError> for Error {
    fn from(error: ModelError) -> Self {
        match error {
            ModelError::Download { url, cause } => Self::Download { url, cause },
            ModelError::Model(cause) => Self::Model(cause),
        }
    }
}
