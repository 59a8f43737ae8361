//! Globs over paths, read as `.gitignore` reads them.

use std::path::{Path, PathBuf};

use globset::{GlobBuilder, GlobSet, GlobSetBuilder};

use super::failure::Failure;
use super::paths::absolute;

/// A glob without a slash matches at any depth, one with a slash starts at the root, and a folder covers what it holds.
#[derive(Clone, Default)]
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
