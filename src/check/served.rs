//! The servers' part of a run.

use super::project::Project;
use crate::lint::{Linted, Mode};
use crate::project::Failure;
use crate::project::source::Source;
use crate::servers::{self, Review};
use crate::tokens::Counter;

/// Each answer and each source file with its outcome. In [`Mode::Fix`] the files are written already.
pub(super) fn lint_servers(
    project: &Project,
    counter: &Counter,
    mode: Mode,
    notes: &mut Vec<String>,
) -> Result<Vec<(Source, Linted)>, Failure> {
    let before = Review::of(&project.discovery.inputs, &project.options, counter)?;
    notes.extend(before.unreadable().iter().map(|error| format!("{error}; it is left alone")));
    if mode != Mode::Fix {
        return Ok(servers::by_file(&before, None));
    }
    let after = servers::fix(&before, &project.config.servers, &project.options, counter)?;
    Ok(servers::by_file(&before, Some(after.as_ref().unwrap_or(&before))))
}
