//! Linting the discovered files, folder by folder, and writing the fixes.

use std::collections::{BTreeMap, HashMap, HashSet};
use std::path::{Path, PathBuf};

use rayon::prelude::*;

use super::checked::{Checked, CheckedFile};
use super::project::Project;
use super::request::CheckRequest;
use crate::lint::{self, Ignore, LintFile, Linted, Mode, Options};
use crate::project::source::Source;
use crate::project::{Failure, FileError, Input, Sources, absolute, no_tools, shown, write};
use crate::term::style::counted;
use crate::tokens::Counter;
use crate::tool;

/// Lints the projects, of which there is at least one, and writes what the request asks for.
pub(crate) fn run(request: &CheckRequest, projects: &mut [Project]) -> Result<Checked, Failure> {
    refuse_clashing_copies(request, projects)?;
    let counter = projects[0].config.counter(request.model.as_deref());
    let (files, without_tools, errors, notes, stdin) = Default::default();
    let mut checked = Checked { mode: request.mode, counter, files, without_tools, errors, notes, stdin };
    projects.iter().for_each(|project| add_project(&mut checked, project, request));
    if checked.files.is_empty() && checked.errors.is_empty() && !request.files.allow_empty {
        return Err(no_tools(checked.without_tools.len()));
    }
    Ok(checked)
}

fn add_project(checked: &mut Checked, project: &Project, request: &CheckRequest) {
    let mode = request.mode;
    let prints_stdin = mode == Mode::Fix && request.out.is_none();
    let mut files = Vec::new();
    checked.errors.extend(project.discovery.errors.iter().cloned());
    for batch in lint_by_folder(&project.discovery.inputs, &project.options, &checked.counter, mode) {
        files.extend(batch.files);
        checked.errors.extend(batch.errors);
        checked.without_tools.extend(batch.without_tools);
        checked.stdin = checked.stdin.take().or(batch.stdin.filter(|_| prints_stdin));
    }
    checked.notes.extend(unused_ignores(project, request, &files));

    let saved: Vec<_> =
        files.par_iter().map(|(source, outcome)| (mode == Mode::Fix).then(|| save(source, outcome, request))).collect();
    for ((source, outcome), saved) in files.into_iter().zip(saved) {
        if source.input.is_stdin && prints_stdin {
            checked.stdin = Some(source.encoding.encode(outcome.fixed.as_deref().unwrap_or(&source.text)));
        }
        let (name, mode) = match saved {
            Some(Ok(name)) => (name, Mode::Fix),
            Some(Err(error)) => {
                checked.errors.push(error);
                (source.name, Mode::Check)
            }
            None => (source.name, mode),
        };
        checked.files.push(CheckedFile {
            name,
            text: source.text,
            outcome,
            mode,
            input: source.input,
            encoding: source.encoding,
        });
    }
}

/// The files of one folder, linted.
#[derive(Default)]
pub(super) struct Batch {
    pub files: Vec<(Source, Linted)>,
    without_tools: Vec<String>,
    /// Stdin as it came, which a fix passes on if it holds no tools.
    stdin: Option<Vec<u8>>,
    errors: Vec<FileError>,
}

/// Each folder is parsed, linted and let go by itself, so memory holds few documents at a time.
pub(super) fn lint_by_folder(inputs: &[Input], options: &Options, counter: &Counter, mode: Mode) -> Vec<Batch> {
    let mut folders: BTreeMap<PathBuf, Vec<Input>> = BTreeMap::new();
    for input in inputs {
        folders.entry(absolute(&input.path.join(".."))).or_default().push(input.clone());
    }
    folders.into_par_iter().map(|(_, inputs)| lint_folder(&inputs, options, counter, mode)).collect()
}

fn lint_folder(inputs: &[Input], options: &Options, counter: &Counter, mode: Mode) -> Batch {
    let sources = Sources::read(inputs);
    let parsed = sources.parse_with(tool::has_nameless);
    let tools: Vec<_> = parsed.files.iter().map(|file| file.tools()).collect();
    let files = parsed.files.iter().zip(&tools);
    let files: Vec<_> = files
        .map(|(file, tools)| LintFile { document: &file.document, tools, path: Some(&file.source.location) })
        .collect();
    let outcomes = lint::lint(&files, options, counter, mode);
    let files = parsed.files.iter().map(|file| file.source.clone()).zip(outcomes).collect();
    Batch {
        files,
        without_tools: parsed.without_tools,
        stdin: sources.stdin().map(|stdin| stdin.encoding.encode(&stdin.text)),
        errors: parsed.errors,
    }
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
fn unused_ignores(project: &Project, request: &CheckRequest, files: &[(Source, Linted)]) -> Vec<String> {
    let config = &project.config;
    let linted: HashSet<&Path> = files.iter().map(|(source, _)| source.location.as_path()).collect();
    let saw_everything =
        request.files.paths.is_empty() || request.files.paths.iter().any(|path| absolute(path) == config.root);
    let would_have_met = |ignore: &&Ignore| {
        let file =
            ignore.file.as_ref().filter(|file| !file.contains('*')).map(|file| absolute(&config.root.join(file)));
        let is_in_view = file.map_or_else(
            || saw_everything || request.files.paths.iter().all(|path| path.is_dir()),
            |file| linted.contains(file.as_path()) || !file.exists() || (file.is_dir() && saw_everything),
        );
        is_in_view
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
