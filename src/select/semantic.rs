//! Ranking by similarity of meaning.

use std::collections::BTreeSet;

use candle_core::{Device, Tensor};
use rustc_hash::FxHashMap;

use super::error::Error;
use crate::model::{Embedder, ModelError, model_error, unit};
use crate::registry::SearchText;
use crate::text::identifier;

/// The mean of this many queries is steady, and each one more costs a pass of the model.
const MOST_PAST_QUERIES: usize = 64;
/// What a tool's own text counts for beside its usage, so that a tool with no examples can still win.
const OWN_TEXT: f32 = 0.5;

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

        let own: Vec<Vec<f32>> = summaries.iter().map(|summary| vector_of[summary.as_str()].clone()).collect();
        let with_usage = |(entry, own): (&SearchText, &Vec<f32>)| {
            unit(examples(entry).fold(own.clone(), |sum, example| add(sum, 1.0, &vector_of[example])))
        };
        let used = centred(entries.iter().zip(&own).map(with_usage).collect());
        let rows = used.into_iter().zip(centred(own)).flat_map(|(used, own)| unit(add(used, OWN_TEXT, &own)));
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

/// What is embedded of a tool. Parameters are only named: their descriptions would drown the tool's own.
fn summary(entry: &SearchText) -> String {
    let spelled = |name: &&str| identifier::words(name).join(" ");
    let parameters: Vec<String> = entry.parameter_names.iter().map(spelled).collect();
    let heading: Vec<String> = std::iter::once(&entry.name).chain(&entry.labels).map(spelled).collect();
    format!("{}: {} {}", heading.join(", "), entry.description, parameters.join(", "))
}

fn examples<'a>(entry: &'a SearchText) -> impl Iterator<Item = &'a str> {
    entry.examples.iter().chain(entry.past_queries.iter().rev().take(MOST_PAST_QUERIES)).copied()
}

/// Takes out what all tools share, such as their product's name, and leaves what sets each apart.
fn centred(vectors: Vec<Vec<f32>>) -> Vec<Vec<f32>> {
    let sum = vectors.iter().cloned().reduce(|sum, vector| add(sum, 1.0, &vector)).unwrap_or_default();
    // As if there were one more tool, so that a lone tool keeps its direction.
    let share = 1.0 / (vectors.len() + 1) as f32;
    vectors.into_iter().map(|vector| unit(add(vector, -share, &sum))).collect()
}

fn add(mut sum: Vec<f32>, factor: f32, other: &[f32]) -> Vec<f32> {
    sum.iter_mut().zip(other).for_each(|(sum, other)| *sum += factor * other);
    sum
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
