//! The source code below a server's `sources`.

use std::path::{Path, PathBuf};

use super::discover::discover;
use super::failure::FileError;
use super::paths::shown;
use super::scope::{FileQuery, Scope};
use crate::formats::code::Language;

/// Walks folders as for tool files, but leaves out tests, which repeat descriptions and define none.
pub(crate) fn code_files(sources: &[PathBuf], within: &Scope) -> Result<Vec<PathBuf>, FileError> {
    let mut files = Vec::new();
    for source in sources {
        if source.metadata().map_err(|cause| FileError::new(shown(source), cause))?.is_dir() {
            let query = FileQuery { paths: vec![source.clone()], ..FileQuery::default() };
            let mut walk = discover(&Scope { query, ..within.clone() });
            walk.errors.pop().map_or(Ok(()), Err)?;
            let is_wanted =
                |path: &PathBuf| Language::of_path(path).is_some() && !path.strip_prefix(source).is_ok_and(is_test);
            files.extend(walk.other_files.into_values().flatten().filter(is_wanted));
        } else if Language::of_path(source).is_some() {
            files.push(source.clone());
        } else {
            return Err(FileError::new(shown(source), "not Python, TypeScript or JavaScript"));
        }
    }
    Ok(files)
}

fn is_test(path: &Path) -> bool {
    let name = path.file_name().unwrap_or_default().to_string_lossy();
    path.iter().any(|folder| ["test", "tests", "__tests__"].iter().any(|name| folder == *name))
        || [".test.", ".spec.", "_test.py", ".d.ts"].iter().any(|mark| name.contains(mark))
        || (name.starts_with("test_") && name.ends_with(".py"))
}
