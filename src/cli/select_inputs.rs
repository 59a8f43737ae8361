//! Reading tools and runs, for `select`, `registry` and `enrich`.

use std::path::PathBuf;

use super::file_args::FileArgs;
use super::status::{Status, report_errors};
use super::{json_lines, terminal};
use crate::config::Config;
use crate::lint::Options;
use crate::project::{Failure, Sources, discover, no_tools};
use crate::registry::Registry;
use crate::select::report::some_names;
use crate::select::{History, Run};
use crate::tokens::Counter;

/// Gives `job` the files' tools, if there are any, and how reading them went. The run ends with the worse status.
pub(super) fn with_registry(
    files: &FileArgs,
    config: &Config,
    fix: Option<&Options>,
    counter: Counter,
    job: impl FnOnce(&Registry, Status) -> Result<Status, Failure>,
) -> Result<Status, Failure> {
    let found = discover(&config.scope(files.query())?);
    let sources = Sources::read(&found.inputs);
    let read = sources.parse();
    let status = report_errors(found.errors.iter().chain(&read.errors));
    let registry = Registry::of(&read.files, fix, counter);
    registry.counter.fallback_note().into_iter().for_each(terminal::note);
    if !registry.shadowed.is_empty() {
        let names = some_names(registry.shadowed.clone());
        terminal::warning(format!("different tools share a name, and only the first is used: {names}"));
    }
    if registry.is_empty() {
        let is_explained = files.allow_empty || status == Status::Failed;
        return if is_explained { Ok(status) } else { Err(no_tools(found.inputs.len())) };
    }
    Ok(job(&registry, status)?.max(status))
}

pub(super) fn read_runs(paths: &[PathBuf]) -> Result<(Vec<Run>, Status), Failure> {
    let (mut history, mut status) = (History::default(), Status::Clean);
    for path in paths {
        status = status.max(json_lines::open(path)?.read(|_, line| history.add(line), |_| Ok(()))?);
    }
    let runs = history.into_runs();
    if runs.is_empty() && !paths.is_empty() {
        terminal::warning("the runs hold no query with a tool call, so nothing was learned from them");
    }
    Ok((runs, status))
}
