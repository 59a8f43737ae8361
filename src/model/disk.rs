//! The cache folder, and how files in it are named and written.

use std::io::{self, Write};
use std::path::{Path, PathBuf};
use std::{env, fs};

use sha2::{Digest, Sha256};

/// `$SCHEMACOMP_CACHE_DIR`, else `schemacomp` in the user's cache folder.
pub(crate) fn default_cache() -> Option<PathBuf> {
    let chosen = env::var_os("SCHEMACOMP_CACHE_DIR").filter(|folder| !folder.is_empty());
    chosen.map(PathBuf::from).or_else(|| Some(dirs::cache_dir()?.join("schemacomp")))
}

/// SHA-256 in hexadecimal.
pub(crate) fn checksum(bytes: impl AsRef<[u8]>) -> String {
    Sha256::digest(bytes).iter().map(|byte| format!("{byte:02x}")).collect()
}

pub(super) fn write_atomically(folder: &Path, name: &str, bytes: &[u8]) -> io::Result<()> {
    fs::create_dir_all(folder)?;
    // An ordinary file, not a private one: an image is often built by one user and run by another.
    let mut file = tempfile::Builder::new().make_in(folder, |path| fs::File::create_new(path))?;
    file.write_all(bytes)?;
    file.persist(folder.join(name))?;
    Ok(())
}
