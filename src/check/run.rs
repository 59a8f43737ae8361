//! Linting the discovered files, and writing the fixes.

use std::borrow::Cow;
use std::collections::{HashMap, HashSet};
use std::path::{Path, PathBuf};

use rayon::prelude::*;

use super::batches::{lint_in_batches, lint_together};
use super::checked::Checked;
use super::project::Project;
use super::request::{CheckRequest, ShownDiff};
use super::served::lint_servers;
use crate::lint::{Ignore, Linted, Mode};
use crate::project::source::Source;
use crate::project::{Failure, FileError, Input, LoadedFile, absolute, no_tools, shown, write};
use crate::term::diff::{self, Audience, Rewrite};
use crate::term::style::counted;
use crate::text::Encoding;
use crate::tokens::Counter;

/// Lints the projects, of which there is at least one, and writes what the request asks for.
pub(crate) fn run(request: &CheckRequest, projects: &mut [Project]) -> Result<Checked, Failure> {
    refuse_clashing_copies(request, projects)?;
    let counter = projects[0].config.counter(request.model.as_deref());
    let mut checked = Checked::new(request.mode, counter, request.needs);
    projects.iter().try_for_each(|project| add_project(&mut checked, project, request))?;
    if checked.files.is_empty() && checked.errors.is_empty() && !request.files.allow_empty {
        return Err(projects[0]
            .config
            .unasked_servers()
            .map_or_else(|| no_tools(checked.without_tools.len()), Failure::new));
    }
    if !request.files.servers && request.files.paths.is_empty() {
        checked.notes.extend(projects[0].config.unasked_servers());
    }
    Ok(checked)
}

fn add_project(checked: &mut Checked, project: &Project, request: &CheckRequest) -> Result<(), Failure> {
    let (mode, counter, mut linted) = (request.mode, checked.counter.clone(), HashSet::new());
    checked.errors.extend(project.discovery.errors.iter().cloned());
    if request.files.servers {
        for (source, outcome) in lint_servers(project, &counter, mode, &mut checked.notes)? {
            if let ShownDiff::Patch(audience) = request.needs.diff {
                checked.diff.extend(patch(&source, &outcome, audience));
            }
            linted.insert(source.location);
            checked.add(source.name, &source.text, source.encoding, outcome, mode);
        }
    }
    let mut unwritten = Vec::new();
    lint_in_batches(&project.discovery.inputs, &project.options, &counter, mode, |batch| {
        checked.errors.extend(batch.errors);
        checked.without_tools.extend(batch.without_tools);
        if let Some(stdin) = batch.stdin.filter(|_| mode == Mode::Fix && request.out.is_none()) {
            let fixed =
                batch.files.iter().find(|(source, _)| source.input.is_stdin).and_then(|(_, own)| own.fixed.as_ref());
            checked.stdin = Some(stdin.encoding.encode(fixed.unwrap_or(&stdin.text)).into_owned());
        }
        let finish = |(source, outcome): &(&Source, Linted)| match request.needs.diff {
            _ if mode == Mode::Fix => (Some(save(source, outcome, request)), None),
            ShownDiff::Patch(audience) => (None, patch(source, outcome, audience)),
            _ => (None, None),
        };
        let finished: Vec<_> = batch.files.par_iter().map(finish).collect();
        for ((source, outcome), (saved, patch)) in batch.files.into_iter().zip(finished) {
            linted.insert(source.location.clone());
            checked.diff.extend(patch);
            match saved.unwrap_or_else(|| Ok(source.name.clone())) {
                Ok(name) => checked.add(name, &source.text, source.encoding, outcome, mode),
                Err(error) => {
                    unwritten.push(error);
                    let outcome = with_all_found(source, outcome, project, &counter);
                    checked.add(source.name.clone(), &source.text, source.encoding, outcome, Mode::Check);
                }
            }
        }
    });
    checked.errors.extend(unwritten);
    checked.notes.extend(unused_ignores(project, request, &linted));
    Ok(())
}

/// A fix may only have counted what it found, all of which is left if it cannot be written.
fn with_all_found(source: &Source, outcome: Linted, project: &Project, counter: &Counter) -> Linted {
    let is_partial = outcome.found.len() < outcome.by_rule.total().findings;
    let file = is_partial.then(|| source.parse(true).ok()?).flatten().map(|document| LoadedFile { source, document });
    lint_together(file.as_slice(), &project.options, counter, Mode::Check).pop().unwrap_or(outcome)
}

fn patch(source: &Source, outcome: &Linted, audience: Audience) -> Option<String> {
    let Source { input, encoding, text, .. } = source;
    // A patch cannot go through a symlink or `..`.
    let real_name = (!input.is_stdin).then(|| shown(&input.identity)).filter(|name| Path::new(name).is_relative());
    let texts = [text, outcome.fixed.as_ref()?];
    let [old, new] = texts.map(|text| match encoding {
        Encoding::Utf8WithBom => Cow::Owned(format!("\u{FEFF}{text}")),
        _ => Cow::Borrowed(text.as_str()),
    });
    let rewrite = Rewrite { old: &old, new: &new, tools: &outcome.changes };
    Some(diff::unified(real_name.as_ref().unwrap_or(&source.name), rewrite, audience))
}

/// Returns the name under which the fixed text is now found.
fn save(source: &Source, outcome: &Linted, request: &CheckRequest) -> Result<String, FileError> {
    let encode = |text| source.encoding.encode(text);
    let (name, written) = match (&request.out, &outcome.fixed) {
        (Some(folder), fixed) => {
            let copy = copy_path(folder, &source.input);
            let original = (!source.input.is_stdin).then_some(&*source.input.path);
            (shown(&copy), write::copy(original, &copy, &encode(fixed.as_ref().unwrap_or(&source.text))))
        }
        (None, Some(fixed)) if !source.input.is_stdin => {
            (source.name.clone(), write::replace(&source.input.path, &encode(&source.text), &encode(fixed)))
        }
        _ => (source.name.clone(), Ok(())),
    };
    match written {
        Ok(()) => Ok(name),
        Err(error) => Err(FileError::new(name, format!("not written: {error}"))),
    }
}

fn copy_path(folder: &Path, input: &Input) -> PathBuf {
    if input.is_stdin { folder.join(input.path.file_name().unwrap_or_default()) } else { folder.join(&input.relative) }
}

/// With `--out`, leaves out earlier copies that a walk met, and makes sure that no copy lands on a source or on another.
fn refuse_clashing_copies(request: &CheckRequest, projects: &mut [Project]) -> Result<(), Failure> {
    let Some(folder) = &request.out else { return Ok(()) };
    let real = |path: &Path| path.canonicalize().unwrap_or_else(|_| absolute(path));
    let is_earlier_copy = |input: &Input| {
        let given = input.path.ancestors().nth(input.relative.components().count()).unwrap_or(&input.path);
        absolute(&input.path).starts_with(absolute(folder)) && !absolute(given).starts_with(absolute(folder))
    };
    projects.iter_mut().for_each(|project| project.discovery.inputs.retain(|input| !is_earlier_copy(input)));

    let inputs = || projects.iter().flat_map(|project| &project.discovery.inputs);
    let sources: HashSet<PathBuf> = inputs().filter(|input| !input.is_stdin).map(|input| real(&input.path)).collect();
    let mut copies = HashMap::new();
    for input in inputs() {
        let copy = copy_path(folder, input);
        if input.path == Path::new("-") {
            return Err(Failure::new("--out needs --stdin-filename to name the copy of stdin"));
        } else if sources.contains(&real(&copy)) {
            return Err(Failure::new(format!(
                "--out would overwrite the source {}; --fix rewrites in place",
                shown(&copy)
            )));
        } else if let Some(other) = copies.insert(copy.clone(), &input.path) {
            let (other, this, copy) = (shown(other), shown(&input.path), shown(&copy));
            return Err(Failure::new(format!(
                "--out would write both {other} and {this} to {copy}; give their common folder"
            )));
        }
    }
    Ok(())
}

/// A hook sees a few files at a time, so an entry counts as unused only if this run would have met it.
fn unused_ignores(project: &Project, request: &CheckRequest, linted: &HashSet<PathBuf>) -> Vec<String> {
    let config = &project.config;
    let saw_everything =
        request.files.paths.is_empty() || request.files.paths.iter().any(|path| absolute(path) == config.root);
    let would_have_met = |ignore: &&Ignore| {
        let file =
            ignore.file.as_ref().filter(|file| !file.contains('*')).map(|file| absolute(&config.root.join(file)));
        let is_in_view = file.map_or_else(
            || saw_everything || request.files.paths.iter().all(|path| path.is_dir()),
            |file| linted.contains(file.as_path()) || !config.has(&file) || (file.is_dir() && saw_everything),
        );
        is_in_view
            && (request.files.servers || config.servers.is_empty() || ignore.file.is_some())
            && project.options.level == config.level
            && ignore.rule.is_none_or(|rule| project.options.reports(rule))
    };
    let (lengths, others): (Vec<&Ignore>, Vec<_>) =
        project.options.ignores.unused().filter(would_have_met).partition(|ignore| ignore.is_accepted_length);
    let mut notes: Vec<_> = others
        .iter()
        .map(|ignore| format!("{}: the ignore for {ignore} matches nothing in this run", config.name()))
        .collect();
    if !lengths.is_empty() && !request.add_ignores && project.judges_lengths_as_configured() {
        let stale = counted(lengths.len(), "stale accepted length");
        notes.push(format!("{}: --add-ignores would remove {stale}", config.name()));
    }
    notes
}
