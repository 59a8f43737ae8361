//! Which files a run is about.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use super::paths::absolute;
use super::patterns::Patterns;
use super::served::Served;
use crate::formats::Syntax;

/// The files that a caller asks for.
#[derive(Clone, Default)]
pub(crate) struct FileQuery {
    /// Files or folders, or `-` for stdin. Without any, the configured paths or else the working folder.
    pub paths: Vec<PathBuf>,
    pub exclude: Vec<String>,
    /// Whether the exclusions and the configured paths also apply to files that are named outright.
    pub force_exclude: bool,
    pub allow_empty: bool,
    pub stdin_filename: Option<PathBuf>,
    /// Whether to run the configured servers, and take their tools too.
    pub servers: bool,
    /// Narrows the run to these servers and `paths`, either of which may be empty.
    pub only_servers: Option<Vec<String>>,
}

/// A query under a configuration.
#[derive(Clone)]
pub(crate) struct Scope {
    pub query: FileQuery,
    /// The configuration's own paths, absolute.
    pub configured: Vec<PathBuf>,
    pub include: Patterns,
    /// The configuration's and the query's.
    pub exclude: Arc<[Patterns; 2]>,
    /// The configuration's folder.
    pub root: PathBuf,
    pub served: Vec<Arc<Served>>,
}

impl Scope {
    /// The paths from which the search for files starts.
    pub fn roots(&self) -> Vec<PathBuf> {
        if self.query.only_servers.is_some() {
            return self.query.paths.clone();
        }
        let given = [&self.query.paths, &self.configured].into_iter().find(|paths| !paths.is_empty());
        given.cloned().unwrap_or(vec![".".into()])
    }

    /// Whether a walk reads a file of this name.
    pub fn includes(&self, path: &Path) -> bool {
        Syntax::of_path(path).is_some() || self.include.matches(path)
    }

    pub fn excludes(&self, path: &Path) -> bool {
        self.exclude.iter().any(|patterns| patterns.matches(path))
    }

    /// Whether a file that was named outright is left out all the same.
    pub(super) fn forces_out(&self, path: &Path) -> bool {
        let is_configured = || self.configured.iter().any(|scope| absolute(path).starts_with(scope));
        self.query.force_exclude && (self.excludes(path) || !(self.configured.is_empty() || is_configured()))
    }
}
