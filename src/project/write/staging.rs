//! The temporary file that a write goes through.

use std::collections::BTreeSet;
use std::fs::{self, File, Permissions};
use std::io::{self, Write};
use std::path::{Path, PathBuf};
use std::sync::{Mutex, PoisonError};
use std::time::Duration;

use tempfile::NamedTempFile;

/// No walk picks up such a name.
const PREFIX: &str = ".schemacomp-";
const SUFFIX: &str = ".tmp";
const RANDOM_CHARACTERS: usize = 6;
/// An empty file that is younger than this may belong to a run that is about to lock it.
const TIME_TO_LOCK: Duration = Duration::from_secs(10);

/// It is locked for as long as its process lives, which tells it from one that a killed run left behind.
pub(super) struct Staged(NamedTempFile);

impl Staged {
    /// The umask narrows `permissions`. Without any, the file is private.
    pub fn beside(target: &Path, permissions: Option<Permissions>) -> io::Result<Self> {
        let folder = target.parent().unwrap_or(target);
        remove_leftovers(folder);
        let mut builder = tempfile::Builder::new();
        builder.prefix(PREFIX).rand_bytes(RANDOM_CHARACTERS).suffix(SUFFIX);
        if let Some(permissions) = permissions {
            builder.permissions(permissions);
        }
        let file = builder.tempfile_in(folder)?;
        // Where a file system has no locks, no other run can take one either, and the file is left alone.
        let _ = file.as_file().lock();
        Ok(Self(file))
    }

    pub fn file(&self) -> &File {
        self.0.as_file()
    }

    pub fn write(&mut self, bytes: &[u8]) -> io::Result<()> {
        self.0.as_file_mut().write_all(bytes)?;
        self.file().sync_data()
    }

    pub fn rename_to(self, target: &Path) -> io::Result<()> {
        self.0.persist(target).map(drop).map_err(|error| error.error)
    }
}

/// Looks at each folder once in a run. A leftover that cannot be removed is no reason to fail the write.
fn remove_leftovers(folder: &Path) {
    static SEEN: Mutex<BTreeSet<PathBuf>> = Mutex::new(BTreeSet::new());
    if SEEN.lock().unwrap_or_else(PoisonError::into_inner).insert(folder.to_owned()) {
        for entry in fs::read_dir(folder).into_iter().flatten().flatten().filter(is_leftover) {
            let _ = fs::remove_file(entry.path());
        }
    }
}

fn is_leftover(entry: &fs::DirEntry) -> bool {
    let name = entry.file_name();
    let random = name.to_str().and_then(|name| name.strip_prefix(PREFIX)?.strip_suffix(SUFFIX));
    let is_settled = |metadata: fs::Metadata| {
        let age = metadata.modified().ok().and_then(|time| time.elapsed().ok());
        metadata.is_file() && (metadata.len() > 0 || age > Some(TIME_TO_LOCK))
    };
    random.is_some_and(|random| random.len() == RANDOM_CHARACTERS && random.bytes().all(|c| c.is_ascii_alphanumeric()))
        && entry.metadata().is_ok_and(is_settled)
        && File::open(entry.path()).is_ok_and(|file| file.try_lock().is_ok())
}
