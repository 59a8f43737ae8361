//! The sentence embedding model, run in process.

use std::fs;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use candle_core::{Device, Tensor};
use candle_nn::VarBuilder;
use candle_transformers::models::bert::{BertModel, Config, DTYPE};
use rayon::prelude::*;
use tokenizers::{Tokenizer, TruncationParams};

use super::cache::VectorCache;
use super::disk::{checksum, default_cache};
use super::download::{FILES, Hub};
use super::error::{ModelError, model_error};
use super::progress::progress_bar;
use super::vector::unit;

/// The `max_seq_length` that sentence-transformers gives all-MiniLM-L6-v2.
const MOST_TOKENS: usize = 256;
/// Ample for [`MOST_TOKENS`]. The tokenizer would read all of a text before it cuts.
const MOST_BYTES: usize = 16 << 10;

/// A sentence embedding model, for [`Builder::model`](crate::select::Builder::model). Clones share the weights.
///
/// ```no_run
/// use schemacomp::select::{Model, Selector};
///
/// # let tools = serde_json::json!([]);
/// let cache = Model::default_cache().expect("the user has a cache folder");
/// let model = Model::fetch(&cache, false)?.cached_in(&cache);
/// let selector = Selector::builder(&tools).model(model).build()?;
/// # Ok::<(), schemacomp::select::Error>(())
/// ```
#[derive(Clone)]
pub struct Embedder {
    network: Arc<Network>,
    cache: Option<VectorCache>,
    shows_progress: bool,
}

struct Network {
    bert: BertModel,
    tokenizer: Tokenizer,
    /// Of the model's files, so that no other model's vectors are taken for its own.
    checksum: String,
}

impl Embedder {
    /// `$SCHEMACOMP_CACHE_DIR`, else `schemacomp` in the user's cache folder.
    pub fn default_cache() -> Option<PathBuf> {
        default_cache()
    }

    pub(crate) fn download(cache: &Path, shows_progress: bool) -> Result<Self, ModelError> {
        let hub = Hub::from_environment(shows_progress);
        let [config, tokenizer, weights] = FILES;
        let files = [hub.fetch(config, cache)?, hub.fetch(tokenizer, cache)?, hub.fetch(weights, cache)?];
        let network = Network::load(files, FILES.map(|file| file.checksum.to_owned()))?;
        Ok(Self { network: Arc::new(network), cache: None, shows_progress })
    }

    pub(crate) fn read(folder: &Path, shows_progress: bool) -> Result<Self, ModelError> {
        let read = |path: PathBuf| fs::read(&path).map_err(|error| model_error(format!("{}: {error}", path.display())));
        let [config, tokenizer, weights] = FILES.map(|file| read(folder.join(file.name)));
        let files = [config?, tokenizer?, weights?];
        let checksums = files.each_ref().map(checksum);
        Ok(Self { network: Arc::new(Network::load(files, checksums)?), cache: None, shows_progress })
    }

    /// Keeps the vectors of tools and past runs under `cache`, so that each text is embedded once.
    #[must_use]
    pub fn cached_in(self, cache: &Path) -> Self {
        Self { cache: Some(VectorCache::new(cache, &self.network.checksum)), ..self }
    }

    /// The checksum of the model's files.
    #[cfg(feature = "postgres")]
    pub(crate) fn identity(&self) -> &str {
        &self.network.checksum
    }

    /// Why a vector could not be stored, if one could not. That costs time and nothing else.
    pub(crate) fn cache_fault(&self) -> Option<&str> {
        self.cache.as_ref()?.fault()
    }

    /// The unit vector of a text. Each text has a pass of its own, so its vector never depends on its neighbours.
    pub(crate) fn embed(&self, text: &str) -> Result<Vec<f32>, ModelError> {
        let text = &text[..text.floor_char_boundary(MOST_BYTES)];
        let tokens = self.network.tokenizer.encode_fast(text, true).map_err(model_error)?;
        let mean_of_tokens = || {
            let ids = Tensor::new(tokens.get_ids(), &Device::Cpu)?.unsqueeze(0)?;
            self.network.bert.forward(&ids, &ids.zeros_like()?, None)?.squeeze(0)?.mean(0)?.to_vec1()
        };
        mean_of_tokens().map(unit).map_err(model_error)
    }

    /// As [`Self::embed`], through the cache.
    pub(crate) fn embed_all(&self, texts: &[&str]) -> Result<Vec<Vec<f32>>, ModelError> {
        let stored: Vec<_> = texts.par_iter().map(|text| self.cache.as_ref()?.get(text)).collect();
        let missing = stored.iter().filter(|vector| vector.is_none()).count() as u64;
        let bar = progress_bar(self.shows_progress && missing > 0, "Indexing".to_owned(), missing, "{pos}/{len} texts");
        let embed_and_store = |text| {
            let vector = self.embed(text)?;
            self.cache.iter().for_each(|cache| cache.put(text, &vector));
            bar.inc(1);
            Ok(vector)
        };
        texts.par_iter().zip(stored).map(|(text, stored)| stored.map_or_else(|| embed_and_store(text), Ok)).collect()
    }
}

impl Network {
    fn load([config, tokenizer, weights]: [Vec<u8>; 3], checksums: [String; 3]) -> Result<Self, ModelError> {
        let fault = |file: usize, cause: &dyn std::fmt::Display| model_error(format!("{}: {cause}", FILES[file].name));
        let config: Config = serde_json::from_slice(&config).map_err(|error| fault(0, &error))?;
        let mut tokenizer = Tokenizer::from_bytes(tokenizer).map_err(|error| fault(1, &error))?;
        // The file asks for padding and a cut at 128 tokens; sentence-transformers overrides both.
        let cut = TruncationParams { max_length: MOST_TOKENS, ..TruncationParams::default() };
        tokenizer.with_padding(None).with_truncation(Some(cut)).map_err(|error| fault(1, &error))?;
        let bert = VarBuilder::from_buffered_safetensors(weights, DTYPE, &Device::Cpu)
            .and_then(|weights| BertModel::load(weights, &config))
            .map_err(|error| fault(2, &error))?;
        Ok(Self { bert, tokenizer, checksum: checksum(checksums.concat()) })
    }
}
