//! Vectors on disk, one file for each text.
//!
//! A file is named by the checksum of its text, so processes never conflict, an interrupted run keeps its work, and
//! damage costs one vector. It holds little-endian `f32`s and then a checksum of its name and those bytes.

use std::fs;
use std::path::{Path, PathBuf};
use std::sync::{Arc, OnceLock};

use sha2::{Digest, Sha256};

use super::disk::{checksum, write_atomically};

/// Changes with the layout of a file, and with the way in which a text becomes a vector.
const FORMAT: &str = "v1";

#[derive(Clone)]
pub(super) struct VectorCache {
    folder: PathBuf,
    fault: Arc<OnceLock<String>>,
}

impl VectorCache {
    pub fn new(root: &Path, model_checksum: &str) -> Self {
        Self { folder: root.join("vectors").join(FORMAT).join(&model_checksum[..16]), fault: Arc::default() }
    }

    /// `None` if the vector is missing or damaged.
    pub fn get(&self, text: &str) -> Option<Vec<f32>> {
        let name = checksum(text);
        let bytes = fs::read(self.folder.join(&name)).ok()?;
        let (numbers, stored_seal) = bytes.split_last_chunk()?;
        let vector = numbers.as_chunks().0.iter().copied().map(f32::from_le_bytes);
        (seal(&name, numbers) == *stored_seal).then(|| vector.collect())
    }

    pub fn put(&self, text: &str, vector: &[f32]) {
        let name = checksum(text);
        let mut bytes: Vec<u8> = vector.iter().flat_map(|number| number.to_le_bytes()).collect();
        bytes.extend(seal(&name, &bytes));
        if let Err(error) = write_atomically(&self.folder, &name, &bytes) {
            self.fault.get_or_init(|| format!("{}: {error}", self.folder.display()));
        }
    }

    /// The first failure to write.
    pub fn fault(&self) -> Option<&str> {
        self.fault.get().map(String::as_str)
    }
}

fn seal(name: &str, numbers: &[u8]) -> [u8; 32] {
    Sha256::new().chain_update(name).chain_update(numbers).finalize().into()
}
