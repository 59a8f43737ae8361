//! Paths as they are compared, and as reports show them.

use std::path::{Component, Path, PathBuf};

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
