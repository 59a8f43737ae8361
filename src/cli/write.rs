//! Writing a file so that it is whole at every moment.

use std::fs;
use std::io::{self, Write};
use std::path::Path;

/// Replaces a file that still holds `expected`, through any symlink and with its permissions.
pub(super) fn replace(path: &Path, expected: &[u8], new: &[u8]) -> io::Result<()> {
    let target = path.canonicalize()?;
    let metadata = target.metadata()?;
    if !metadata.is_file() {
        return Err(io::Error::other("not a regular file"));
    }
    // A rename would succeed all the same.
    if metadata.permissions().readonly() {
        return Err(io::Error::other("the file is read-only"));
    }
    let staged = stage(&target, new)?;
    #[cfg(unix)]
    {
        use std::os::unix::fs::{MetadataExt, fchown};
        // Only root may give a file away, and only root's run would otherwise take it over.
        let _ = fchown(staged.as_file(), Some(metadata.uid()), Some(metadata.gid()));
    }
    staged.as_file().set_permissions(metadata.permissions())?;
    if fs::read(&target)? != expected {
        return Err(io::Error::other("someone else changed the file during the run"));
    }
    staged.persist(&target).map(drop).map_err(|error| error.error)
}

/// Writes a file that may or may not exist, with its folders.
pub(super) fn create(path: &Path, new: &[u8]) -> io::Result<()> {
    match fs::read(path) {
        Ok(present) if present == new => Ok(()),
        Ok(present) => replace(path, &present, new),
        Err(error) if error.kind() == io::ErrorKind::NotFound => {
            let path = std::path::absolute(path)?;
            path.parent().map_or(Ok(()), fs::create_dir_all)?;
            stage(&path, new)?.persist(&path).map(drop).map_err(|error| error.error)
        }
        Err(error) => Err(error),
    }
}

/// The bytes, on disk beside `target` under a name that no walk picks up.
fn stage(target: &Path, bytes: &[u8]) -> io::Result<tempfile::NamedTempFile> {
    let mut builder = tempfile::Builder::new();
    builder.prefix(".schemacomp-").suffix(".tmp");
    // A new file gets what the umask allows. A replacement stays private until it has the original's permissions.
    #[cfg(unix)]
    if !target.exists() {
        builder.permissions(std::os::unix::fs::PermissionsExt::from_mode(0o666));
    }
    let mut staged = builder.tempfile_in(target.parent().unwrap_or(target))?;
    staged.as_file_mut().write_all(bytes)?;
    staged.as_file().sync_data()?;
    Ok(staged)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn leaves_a_file_that_changed_since_it_was_read() {
        let folder = tempfile::tempdir().unwrap();
        let path = folder.path().join("tools.json");
        fs::write(&path, "theirs").unwrap();
        let error = replace(&path, b"what we read", b"ours").unwrap_err();
        assert_eq!(error.to_string(), "someone else changed the file during the run");
        assert_eq!(fs::read_to_string(&path).unwrap(), "theirs");
        assert_eq!(fs::read_dir(folder.path()).unwrap().count(), 1);
    }
}
