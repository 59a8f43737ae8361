//! The tools as they were at a git revision, read without touching the working tree.

use std::collections::{HashMap, HashSet};
use std::io::{BufRead, Seek, Write};
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};

use rayon::prelude::*;

use super::config::Config;
use super::discover::{Discovery, FileArgs};
use super::patterns::{Patterns, absolute, shown};
use super::status::Failure;
use super::terminal;
use crate::budget::{Inventory, weigh};
use crate::document::{self, Document, MAX_BYTES, Syntax};
use crate::tokens::Counter;
use crate::tool;

/// The tools that the same paths held where the current branch left `revision`.
pub(super) fn tools_at(revision: &str, scope: &Scope, counter: &Counter) -> Result<Inventory, Failure> {
    let repository = Repository::around(&scope.roots)?;
    let mut blobs = repository.blobs(&repository.fork_point(revision)?)?;
    blobs.retain(|blob| scope.covers(&blob.path));
    let contents = repository.read(&blobs)?;
    let files = blobs.par_iter().zip(contents).map(|(blob, bytes)| {
        tools_in(&blob.path, &bytes, counter).unwrap_or_else(|| {
            if tool::mentions_schema_key(&String::from_utf8_lossy(&bytes)) {
                terminal::warning(format!(
                    "{} was malformed at {revision}, so its tools count as new",
                    shown(&blob.path)
                ));
            }
            Inventory::default()
        })
    });
    let mut inventory = Inventory::default();
    files.collect::<Vec<_>>().into_iter().for_each(|file| inventory.add(file));
    Ok(inventory)
}

fn tools_in(path: &Path, bytes: &[u8], counter: &Counter) -> Option<Inventory> {
    let (text, _) = document::decode(bytes).ok()?;
    let document = Document::parse(&text, Syntax::of_path(path).unwrap_or_else(|| Syntax::of_text(&text))).ok()?;
    Some(match tool::find(document.value()).as_slice() {
        [] => Inventory::default(),
        tools => weigh(&shown(path), &document, tools, counter, |_| None),
    })
}

/// Which files of an earlier revision to read: those that are read today, and deleted ones that would be.
pub(super) struct Scope {
    /// The paths that were asked for. Git resolves symlinks, so each is keyed by its real path.
    roots: HashMap<PathBuf, PathBuf>,
    inputs: HashSet<PathBuf>,
    include: Patterns,
    exclude: [Patterns; 2],
}

impl Scope {
    pub fn new(roots: &[PathBuf], discovery: &Discovery, files: &FileArgs, config: &Config) -> Result<Self, Failure> {
        if discovery.inputs.iter().any(|input| input.is_stdin) {
            return Err(Failure::new("--since needs files in a git repository, not stdin"));
        }
        Ok(Self {
            roots: roots.iter().filter_map(|root| Some((root.canonicalize().ok()?, root.clone()))).collect(),
            inputs: discovery.inputs.iter().filter_map(|input| input.path.canonicalize().ok()).collect(),
            include: Patterns::new(&config.root, &config.include)?,
            exclude: [
                Patterns::new(&config.root, &config.exclude)?,
                Patterns::new(&absolute(Path::new(".")), &files.exclude)?,
            ],
        })
    }

    fn covers(&self, real: &Path) -> bool {
        let as_asked =
            || real.ancestors().find_map(|root| Some(self.roots.get(root)?.join(real.strip_prefix(root).ok()?)));
        let would_be_read = |path: PathBuf| {
            (Syntax::of_path(&path).is_some() || self.include.matches(&path))
                && !self.exclude.iter().any(|patterns| patterns.matches(&path))
        };
        self.inputs.contains(real) || (as_asked().is_some_and(would_be_read) && !real.exists())
    }
}

struct Repository {
    top: PathBuf,
}

/// A regular file of a commit.
struct Blob {
    id: String,
    size: usize,
    path: PathBuf,
}

impl Repository {
    fn around(roots: &HashMap<PathBuf, PathBuf>) -> Result<Self, Failure> {
        let folder = roots.keys().min().and_then(|root| root.ancestors().find(|path| path.is_dir()));
        let within = Self { top: folder.unwrap_or(Path::new(".")).to_owned() };
        let top = Path::new(&within.ask(&["rev-parse", "--show-toplevel"])?).canonicalize()?;
        match roots.keys().filter(|root| !root.starts_with(&top)).min() {
            Some(outside) => Err(Failure::new(format!("--since: {} is outside {}", shown(outside), top.display()))),
            None => Ok(Self { top }),
        }
    }

    /// What `revision` gained since the branches parted is not this branch's doing. A shallow clone may not know where
    /// that was, and then `revision` itself is the best there is.
    fn fork_point(&self, revision: &str) -> Result<String, Failure> {
        let commit = self
            .ask(&["rev-parse", "--verify", "--end-of-options", &format!("{revision}^{{commit}}")])
            .map_err(|_| {
                Failure::new(format!(
                    "--since: git knows no commit {revision:?}; a shallow clone has to fetch it first"
                ))
            })?;
        Ok(self.ask(&["merge-base", &commit, "HEAD"]).unwrap_or(commit))
    }

    fn blobs(&self, commit: &str) -> Result<Vec<Blob>, Failure> {
        let blob = |entry: &str| {
            let (facts, path) = entry.split_once('\t')?;
            let [mode, _, id, size] = facts.split_whitespace().collect::<Vec<_>>()[..] else { return None };
            let size = size.parse().ok().filter(|&size| size <= MAX_BYTES)?;
            mode.starts_with("100").then(|| Blob { id: id.to_owned(), size, path: self.top.join(path) })
        };
        Ok(self.ask(&["ls-tree", "-r", "-l", "-z", commit])?.split('\0').filter_map(blob).collect())
    }

    fn read(&self, blobs: &[Blob]) -> Result<Vec<Vec<u8>>, Failure> {
        // Through a file: git answers while it reads, so two pipes could both fill up.
        let mut ids = tempfile::tempfile()?;
        blobs.iter().try_for_each(|blob| writeln!(ids, "{}", blob.id))?;
        ids.rewind()?;
        let output = self.run(&["cat-file", "--batch"], ids.into())?;
        let mut rest = output.as_slice();
        let contents = blobs.iter().map(|blob| {
            rest.skip_until(b'\n').ok()?;
            Some(rest.split_off(..=blob.size)?[..blob.size].to_vec())
        });
        contents.collect::<Option<_>>().ok_or_else(|| Failure::new("--since: git could not read a file of that commit"))
    }

    fn ask(&self, arguments: &[&str]) -> Result<String, Failure> {
        Ok(String::from_utf8_lossy(&self.run(arguments, Stdio::null())?).trim_end_matches('\n').to_owned())
    }

    fn run(&self, arguments: &[&str], input: Stdio) -> Result<Vec<u8>, Failure> {
        let mut git = Command::new("git");
        // A commit hook sets these, and git would then take any folder that it runs in for the top.
        git.env_remove("GIT_DIR").env_remove("GIT_WORK_TREE").arg("-C").arg(&self.top).args(arguments).stdin(input);
        let output = git.output().map_err(|error| Failure::about("--since: cannot run git", error))?;
        if output.status.success() {
            Ok(output.stdout)
        } else {
            Err(Failure::about("--since", String::from_utf8_lossy(&output.stderr).trim().trim_start_matches("fatal: ")))
        }
    }
}
