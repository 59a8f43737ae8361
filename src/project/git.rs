//! The tools as they were at a git revision, read without touching the working tree.

use std::collections::{HashMap, HashSet};
use std::io::{BufRead, Seek, Write};
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};

use rayon::prelude::*;

use super::discover::Input;
use super::failure::Failure;
use super::load::Sources;
use super::paths::shown;
use super::scope::Scope;
use super::source::Source;
use crate::text::MAX_BYTES;

/// The files of `scope` where the current branch left `revision`: those that are read today, and deleted ones that
/// would be.
pub(crate) fn sources_at(revision: &str, scope: &Scope, today: &[Input]) -> Result<Sources, Failure> {
    if today.iter().any(|input| input.is_stdin) {
        return Err(Failure::new("--since needs files in a git repository, not stdin"));
    }
    if today.iter().any(|input| input.served.is_some()) {
        return Err(Failure::new("--since cannot go with --servers: a server can only be asked as it is now"));
    }
    // Git resolves symlinks, so each root is keyed by its real path.
    let roots: HashMap<_, _> =
        scope.roots().into_iter().filter_map(|root| Some((root.canonicalize().ok()?, root))).collect();
    let inputs: HashSet<_> = today.iter().filter_map(|input| input.path.canonicalize().ok()).collect();
    let would_be_read = |real: &Path| {
        let as_asked = real.ancestors().find_map(|root| Some(roots.get(root)?.join(real.strip_prefix(root).ok()?)));
        as_asked.is_some_and(|path| scope.includes(&path) && !scope.excludes(&path))
    };

    let repository = Repository::around(&roots)?;
    let mut blobs = repository.blobs(&repository.fork_point(revision)?)?;
    blobs.retain(|blob| inputs.contains(&blob.path) || (would_be_read(&blob.path) && !blob.path.exists()));
    let contents = repository.read(&blobs)?;
    let decode = |(blob, bytes): (Blob, Vec<u8>)| {
        (shown(&blob.path), Source::decode(&Input { path: blob.path, ..Input::default() }, &bytes))
    };
    Ok(Sources(blobs.into_par_iter().zip(contents).map(decode).collect()))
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
