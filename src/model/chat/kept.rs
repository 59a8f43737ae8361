//! Answers on disk, one file for each, so that a run that was cut short pays for nothing twice.

use std::fs;
use std::path::{Path, PathBuf};
use std::sync::OnceLock;

use serde_json::json;

use super::endpoint::Endpoint;
use super::exchange::{Answer, Prompt};
use crate::model::disk::{checksum, write_atomically};

pub(super) struct KeptAnswers {
    folder: Option<PathBuf>,
    fault: OnceLock<String>,
}

impl KeptAnswers {
    pub fn new(cache: Option<&Path>) -> Self {
        Self { folder: cache.map(|cache| cache.join("answers")), fault: OnceLock::new() }
    }

    pub fn name(endpoint: &Endpoint, prompt: &Prompt<'_>) -> String {
        let question = match endpoint {
            Endpoint::Api(api) => json!([api.place(), api.wire.request(&api.model, api.is_hosted, prompt)]),
            Endpoint::Command(command) => json!([command, prompt]),
        };
        checksum(question.to_string())
    }

    pub fn get(&self, name: &str) -> Option<Answer> {
        serde_json::from_slice(&fs::read(self.folder.as_ref()?.join(name)).ok()?).ok()
    }

    pub fn put(&self, name: &str, answer: &Answer) {
        let fault = match &self.folder {
            Some(folder) => write_atomically(folder, name, json!(answer).to_string().as_bytes())
                .map_err(|error| format!("{}: {error}", folder.display())),
            None => Err("there is no cache folder; set SCHEMACOMP_CACHE_DIR".to_owned()),
        };
        if let Err(fault) = fault {
            self.fault.get_or_init(|| fault);
        }
    }

    pub fn remove(&self, name: &str) {
        if let Some(folder) = &self.folder {
            let _ = fs::remove_file(folder.join(name));
        }
    }

    /// The first failure to write.
    pub fn fault(&self) -> Option<&str> {
        self.fault.get().map(String::as_str)
    }
}
