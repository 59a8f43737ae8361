//! Fetching the files of all-MiniLM-L6-v2.

use std::io::Read;
use std::path::Path;
use std::time::Duration;
use std::{env, fs};

use ureq::Agent;

use super::disk::{checksum, write_atomically};
use super::error::{ModelError, model_error};
use super::http;
use super::progress::progress_bar;

const HUGGING_FACE: &str = "https://huggingface.co";
const REPOSITORY: &str = "sentence-transformers/all-MiniLM-L6-v2";
const REVISION: &str = "1110a243fdf4706b3f48f1d95db1a4f5529b4d41";
const PATIENCE: Duration = Duration::from_secs(30);

#[derive(Clone, Copy)]
pub(super) struct ModelFile<'a> {
    pub name: &'a str,
    pub size: u64,
    pub checksum: &'a str,
}

pub(super) const FILES: [ModelFile; 3] = [
    ModelFile {
        name: "config.json",
        size: 612,
        checksum: "953f9c0d463486b10a6871cc2fd59f223b2c70184f49815e7efbcab5d8908b41",
    },
    ModelFile {
        name: "tokenizer.json",
        size: 466_247,
        checksum: "be50c3628f2bf5bb5e3a7f17b1f74611b2561a3a27eeab05e5aa30f411572037",
    },
    ModelFile {
        name: "model.safetensors",
        size: 90_868_376,
        checksum: "53aa51172d142c89d9012cce15ae4d6cc0ca6895895114379cacb4fab128d9db",
    },
];

/// Where the model comes from.
pub(super) struct Hub {
    pub endpoint: String,
    pub agent: Agent,
    pub shows_progress: bool,
}

impl Hub {
    /// Honours `$HF_ENDPOINT` as Hugging Face's own clients do.
    pub fn from_environment(shows_progress: bool) -> Self {
        let mirror = env::var("HF_ENDPOINT").ok().filter(|endpoint| !endpoint.is_empty());
        Self {
            endpoint: mirror.unwrap_or_else(|| HUGGING_FACE.to_owned()),
            agent: http::client(PATIENCE),
            shows_progress,
        }
    }

    /// The file's bytes, from the cache unless it is missing or damaged there.
    pub fn fetch(&self, file: ModelFile, cache: &Path) -> Result<Vec<u8>, ModelError> {
        let folder = cache.join("models").join(REPOSITORY).join(REVISION);
        if let Ok(bytes) = fs::read(folder.join(file.name))
            && checksum(&bytes) == file.checksum
        {
            return Ok(bytes);
        }
        let url = format!("{}/{REPOSITORY}/resolve/{REVISION}/{}", self.endpoint.trim_end_matches('/'), file.name);
        let bytes =
            self.download(file, &url).map_err(|cause| ModelError::Download { url, cause: cause.to_string() })?;
        write_atomically(&folder, file.name, &bytes)
            .map_err(|error| model_error(format!("{}: {error}", folder.display())))?;
        Ok(bytes)
    }

    fn download(&self, file: ModelFile, url: &str) -> Result<Vec<u8>, Box<dyn std::error::Error>> {
        let body = self.agent.get(url).call()?.into_body().into_reader();
        let bar =
            progress_bar(self.shows_progress, format!("Downloading {}", file.name), file.size, "{bytes}/{total_bytes}");
        let mut bytes = Vec::with_capacity(file.size as usize);
        bar.wrap_read(body.take(file.size)).read_to_end(&mut bytes)?;
        if checksum(&bytes) != file.checksum {
            return Err("what arrived has the wrong checksum".into());
        }
        Ok(bytes)
    }
}
