//! An embedding model that is made on the spot and costs nothing to run.

use std::collections::HashMap;
use std::fs;

use candle_core::{Device, Tensor};
use candle_nn::{VarBuilder, VarMap};
use candle_transformers::models::bert::{BertModel, DTYPE};
use serde_json::json;
use tempfile::{TempDir, tempdir};

/// A BERT of no layers, in which a text is the mean of its words' vectors. Any other word means nothing.
pub fn of_words(vectors: &[(&str, Vec<f32>)]) -> TempDir {
    let width = vectors[0].1.len();
    let words = [&[("[UNK]", vec![0.0; width])], vectors].concat();
    let vocabulary: HashMap<_, _> = words.iter().enumerate().map(|(id, (word, _))| (*word, id)).collect();
    let tokenizer = json!({"normalizer": {"type": "Lowercase"}, "pre_tokenizer": {"type": "Whitespace"},
        "model": {"type": "WordLevel", "vocab": vocabulary, "unk_token": "[UNK]"}});
    let config = json!({"vocab_size": words.len(), "hidden_size": width, "num_hidden_layers": 0,
        "num_attention_heads": 1, "intermediate_size": 1, "hidden_act": "gelu", "hidden_dropout_prob": 0,
        "max_position_embeddings": 256, "type_vocab_size": 1, "initializer_range": 0, "layer_norm_eps": 1e-12,
        "pad_token_id": 0});

    let mut weights = VarMap::new();
    let builder = VarBuilder::from_varmap(&weights, DTYPE, &Device::Cpu);
    BertModel::load(builder, &serde_json::from_value(config.clone()).unwrap()).unwrap();
    let rows = words.iter().flat_map(|(_, vector)| vector).copied();
    let tables = [
        ("word", Tensor::from_vec(rows.collect(), (words.len(), width), &Device::Cpu)),
        ("position", Tensor::zeros((256, width), DTYPE, &Device::Cpu)),
        ("token_type", Tensor::zeros((1, width), DTYPE, &Device::Cpu)),
    ];
    for (name, table) in tables {
        weights.set_one(format!("embeddings.{name}_embeddings.weight"), table.unwrap()).unwrap();
    }

    let folder = tempdir().unwrap();
    weights.save(folder.path().join("model.safetensors")).unwrap();
    fs::write(folder.path().join("config.json"), config.to_string()).unwrap();
    fs::write(folder.path().join("tokenizer.json"), tokenizer.to_string()).unwrap();
    folder
}
