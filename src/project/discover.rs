//! From the paths that a user gave to the files to read.

use std::collections::{BTreeMap, HashSet};
use std::path::{Path, PathBuf};
use std::sync::Arc;

use super::failure::FileError;
use super::paths::shown;
use super::scope::Scope;
use super::served::{HOW_TO_CONFIGURE, Served};
use crate::formats::code::Language;

/// Other people's files, whether or not a `.gitignore` says so.
const NEVER_WALKED: &[&str] = &[".git", ".hg", ".svn", ".venv", "node_modules", "site-packages"];

/// A file to read.
#[derive(Clone, Default)]
pub(crate) struct Input {
    pub path: PathBuf,
    /// The part of the path below the folder that was given, or the name of a file that was given.
    pub relative: PathBuf,
    /// The same for every way to name the file.
    pub identity: PathBuf,
    pub is_stdin: bool,
    /// Whether the user vouched for the file by naming it, so that it is an error if it does not parse.
    pub must_parse: bool,
    /// Stdin under an excluded name is still read, since a fix has to pass it on.
    pub is_excluded: bool,
    /// A server's answer, which stands for the file's text. The path is then only what ignores know it by.
    pub served: Option<Arc<Served>>,
}

#[derive(Default)]
pub(crate) struct Discovery {
    pub inputs: Vec<Input>,
    /// The files that a walk passed over, by extension (empty for none).
    pub other_files: BTreeMap<String, Vec<PathBuf>>,
    pub excluded: Vec<PathBuf>,
    pub errors: Vec<FileError>,
}

/// Finds each file once, in a stable order.
pub(crate) fn discover(scope: &Scope) -> Discovery {
    let is_stdin = scope.query.paths.is_empty() && scope.query.stdin_filename.is_some();
    let mut finder = Finder { scope, seen: HashSet::new(), found: Discovery::default() };
    for path in if is_stdin { vec!["-".into()] } else { scope.roots() } {
        finder.add(&path);
    }
    for served in &scope.served {
        let (path, served) = (scope.root.join(served.label()), Some(Arc::clone(served)));
        finder.push(Input { identity: path.clone(), path, must_parse: true, served, ..Input::default() });
    }
    finder.found
}

struct Finder<'a> {
    scope: &'a Scope,
    seen: HashSet<PathBuf>,
    found: Discovery,
}

impl Finder<'_> {
    fn add(&mut self, path: &Path) {
        if path == Path::new("-") {
            let path = self.scope.query.stdin_filename.clone().unwrap_or_else(|| path.to_owned());
            let is_excluded = self.scope.query.stdin_filename.is_some() && self.scope.forces_out(&path);
            let input = Input {
                relative: path.clone(),
                path,
                identity: PathBuf::new(),
                is_stdin: true,
                must_parse: !self.scope.query.allow_empty,
                is_excluded,
                served: None,
            };
            self.push(input);
        } else if path.is_dir() {
            self.walk(path);
        } else if self.scope.forces_out(path) {
            self.found.excluded.push(path.to_owned());
        } else if Language::of_path(path).is_some() && !self.scope.includes(path) {
            // With `--servers`, code is read through the servers' `sources`.
            if !self.scope.query.servers {
                self.found.errors.push(FileError::new(shown(path), format!("this is source code\n{HOW_TO_CONFIGURE}")));
            }
        } else {
            self.add_file(path, path.file_name().unwrap_or_default().as_ref(), !self.scope.query.allow_empty);
        }
    }

    fn walk(&mut self, folder: &Path) {
        let (pruned, excluded) = std::sync::mpsc::channel();
        let exclude = Arc::clone(&self.scope.exclude);
        let walk = ignore::WalkBuilder::new(folder)
            .hidden(false)
            .require_git(false)
            // A laptop and CI should agree, so nothing outside the repository counts.
            .git_global(false)
            .sort_by_file_name(Ord::cmp)
            .filter_entry(move |entry| {
                let is_excluded = exclude.iter().any(|patterns| patterns.matches(entry.path()));
                if is_excluded {
                    let _ = pruned.send(entry.path().to_owned());
                }
                !is_excluded && !NEVER_WALKED.iter().any(|name| entry.file_name() == *name)
            })
            .build();
        for entry in walk {
            match entry {
                Ok(entry) if entry.file_type().is_some_and(|kind| kind.is_file()) => {
                    self.add_walked(entry.path(), folder)
                }
                Ok(entry) if entry.path_is_symlink() && is_file_or_broken(entry.path()) => {
                    self.add_walked(entry.path(), folder);
                }
                Ok(_) => {}
                Err(error) => self.found.errors.push(FileError::new(shown(folder), error)),
            }
        }
        self.found.excluded.extend(excluded.try_iter());
    }

    fn add_walked(&mut self, path: &Path, folder: &Path) {
        if self.scope.includes(path) {
            self.add_file(path, path.strip_prefix(folder).unwrap_or(path), false);
        } else {
            let extension = path.extension().unwrap_or_default().to_string_lossy().to_lowercase();
            self.found.other_files.entry(extension).or_default().push(path.to_owned());
        }
    }

    fn add_file(&mut self, path: &Path, relative: &Path, must_parse: bool) {
        let identity = path.canonicalize().unwrap_or_else(|_| path.to_owned());
        let (path, relative) = (path.to_owned(), relative.to_owned());
        self.push(Input { path, relative, identity, must_parse, ..Input::default() });
    }

    fn push(&mut self, input: Input) {
        if self.seen.insert(input.identity.clone()) {
            self.found.inputs.push(input);
        }
    }
}

/// A broken link is kept so that reading it reports the cause, unless it is hidden, as an editor's lock `.#tools.json`
/// is. Links to folders are not followed.
fn is_file_or_broken(link: &Path) -> bool {
    let is_hidden = link.file_name().is_some_and(|name| name.as_encoded_bytes().starts_with(b"."));
    link.metadata().map_or(!is_hidden, |target| target.is_file())
}
