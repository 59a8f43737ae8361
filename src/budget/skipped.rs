//! What a walk left out, so that a count of tools can say what it does not cover.

use std::collections::HashSet;
use std::fs;
use std::path::{Path, PathBuf};

use super::inventory::Uncounted;
use crate::project::{Discovery, shown};

/// The files under `roots` that were never opened.
pub(super) fn passed_over(roots: &[PathBuf], discovery: &Discovery) -> Uncounted {
    let names = |paths: &[PathBuf]| paths.iter().map(|path| shown(path)).collect();
    let by_extension = discovery.other_files.iter().map(|(extension, paths)| (extension.clone(), names(paths)));
    Uncounted {
        excluded: names(&discovery.excluded),
        ignored: names(&unseen(roots, discovery)),
        by_extension: by_extension.collect(),
        ..Uncounted::default()
    }
}

/// The walk says nothing of what `.gitignore` hides or a link leads to, and generated tools often sit just there.
/// A folder of which it saw nothing is named whole and not entered.
fn unseen(roots: &[PathBuf], discovery: &Discovery) -> Vec<PathBuf> {
    let inputs = discovery.inputs.iter().map(|input| &input.path);
    let seen: HashSet<&Path> = inputs
        .chain(discovery.other_files.values().flatten())
        .chain(&discovery.excluded)
        .map(PathBuf::as_path)
        .collect();
    let entered: HashSet<&Path> = seen.iter().flat_map(|path| path.ancestors().skip(1)).collect();

    let (mut folders, mut unseen) = (roots.to_vec(), Vec::new());
    while let Some(folder) = folders.pop() {
        for path in entries(&folder).filter(|path| !seen.contains(path.as_path()) && !path.ends_with(".git")) {
            if entered.contains(path.as_path()) {
                folders.push(path);
            } else if path.is_file() || entries(&path).next().is_some() {
                unseen.push(path);
            }
        }
    }
    unseen.sort();
    unseen.dedup();
    unseen
}

/// Nothing for a file, or for a folder that cannot be read: the walk has reported that.
fn entries(folder: &Path) -> impl Iterator<Item = PathBuf> + use<> {
    fs::read_dir(folder).into_iter().flatten().flatten().map(|entry| entry.path())
}
