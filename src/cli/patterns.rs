//! Globs over paths, read as `.gitignore` reads them.

use std::path::{Component, Path, PathBuf};

use globset::{GlobBuilder, GlobSet, GlobSetBuilder};

use super::status::Failure;

/// A glob without a slash matches at any depth, one with a slash starts at the root, and a folder covers what it holds.
#[derive(Default)]
pub(crate) struct Patterns {
    root: PathBuf,
    globs: GlobSet,
}

impl Patterns {
    pub fn new(root: &Path, patterns: &[String]) -> Result<Self, Failure> {
        let mut globs = GlobSetBuilder::new();
        for pattern in patterns {
            let pattern = pattern.trim_end_matches('/');
            let within_root = Path::new(pattern).strip_prefix(root).map_or(pattern.into(), Path::to_string_lossy);
            let anchor = if pattern.contains('/') { "" } else { "**/" };
            let body = within_root.trim_start_matches("./").trim_start_matches('/');
            for glob in [format!("{anchor}{body}"), format!("{anchor}{body}/**")] {
                globs.add(GlobBuilder::new(&glob).literal_separator(true).build().map_err(Failure::new)?);
            }
        }
        Ok(Self { root: root.to_owned(), globs: globs.build().map_err(Failure::new)? })
    }

    pub fn matches(&self, path: &Path) -> bool {
        if self.globs.is_empty() {
            return false;
        }
        let path = absolute(path);
        self.globs.is_match(path.strip_prefix(&self.root).unwrap_or(&path))
    }
}

/// The path from the root of the file system, with `.` and `..` folded away and symlinks left as they are.
pub(crate) fn absolute(path: &Path) -> PathBuf {
    let mut folded = PathBuf::new();
    for component in std::path::absolute(Path::new(".").join(path)).unwrap_or_else(|_| path.to_owned()).components() {
        if component == Component::ParentDir {
            folded.pop();
        } else {
            folded.push(component);
        }
    }
    folded
}

/// The path as reports show it: from the working folder where it lies below that, with forward slashes.
pub(crate) fn shown(path: &Path) -> String {
    let below_here = path.is_absolute().then(|| path.strip_prefix(absolute(Path::new(""))).ok()).flatten();
    let path = below_here.unwrap_or_else(|| path.strip_prefix(".").unwrap_or(path));
    if path.as_os_str().is_empty() {
        ".".into()
    } else {
        path.to_string_lossy().replace(std::path::MAIN_SEPARATOR, "/")
    }
}
