//! Writing a file so that it is whole at every moment.

#[cfg(unix)]
mod access;
mod staging;

use std::io::BufRead;
use std::path::Path;
use std::{fs, io};

#[cfg(unix)]
use access::{narrow, permissions_of_new_file};
use staging::Staged;

/// Replaces a file that still holds `expected`, through any symlink. Who may read and write it stays the same.
pub(crate) fn replace(path: &Path, expected: &[u8], new: &[u8]) -> io::Result<()> {
    let target = path.canonicalize()?;
    let metadata = target.metadata()?;
    if !metadata.is_file() {
        return Err(io::Error::other("not a regular file"));
    }
    // A rename would succeed all the same.
    if metadata.permissions().readonly() {
        return Err(io::Error::other("the file is read-only"));
    }
    // It stays private until it has the original's permissions.
    let mut staged = Staged::beside(&target, None)?;
    staged.write(new)?;
    #[cfg(unix)]
    access::take_over(&target, &metadata, staged.file())?;
    staged.file().set_permissions(metadata.permissions())?;
    if !holds(&target, expected)? {
        return Err(io::Error::other("someone else changed the file during the run"));
    }
    staged.rename_to(&target)
}

/// Compares piece by piece, since a second copy of a large file would set the run's peak of memory.
fn holds(path: &Path, mut expected: &[u8]) -> io::Result<bool> {
    let mut file = io::BufReader::with_capacity(1 << 16, fs::File::open(path)?);
    while let piece @ [_, ..] = file.fill_buf()? {
        let (length, Some(rest)) = (piece.len(), expected.strip_prefix(piece)) else { return Ok(false) };
        expected = rest;
        file.consume(length);
    }
    Ok(expected.is_empty())
}

/// Writes a file that may or may not exist, with its folders.
pub(crate) fn create(path: &Path, new: &[u8]) -> io::Result<()> {
    copy(None, path, new)
}

/// As [`create`], for a text that nobody may read who cannot read `source`.
pub(crate) fn copy(source: Option<&Path>, path: &Path, new: &[u8]) -> io::Result<()> {
    let source = source.filter(|source| source.is_file());
    match fs::read(path) {
        Ok(present) => {
            narrow(&fs::File::open(path)?, source)?;
            if present == new { Ok(()) } else { replace(path, &present, new) }
        }
        Err(error) if error.kind() == io::ErrorKind::NotFound => {
            let path = std::path::absolute(path)?;
            path.parent().map_or(Ok(()), fs::create_dir_all)?;
            let mut staged = Staged::beside(&path, permissions_of_new_file(source)?)?;
            narrow(staged.file(), source)?;
            staged.write(new)?;
            staged.rename_to(&path)
        }
        Err(error) => Err(error),
    }
}

#[cfg(not(unix))]
fn narrow(_: &fs::File, _: Option<&Path>) -> io::Result<()> {
    Ok(())
}

#[cfg(not(unix))]
fn permissions_of_new_file(_: Option<&Path>) -> io::Result<Option<fs::Permissions>> {
    Ok(None)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn leaves_a_file_that_changed_since_it_was_read() {
        let folder = tempfile::tempdir().unwrap();
        let path = folder.path().join("tools.json");
        fs::write(&path, "theirs").unwrap();
        for read in ["what we read", "their", "theirs and more"] {
            let error = replace(&path, read.as_bytes(), b"ours").unwrap_err();
            assert_eq!(error.to_string(), "someone else changed the file during the run");
        }
        assert_eq!(fs::read_to_string(&path).unwrap(), "theirs");
        assert_eq!(fs::read_dir(folder.path()).unwrap().count(), 1);
    }
}
