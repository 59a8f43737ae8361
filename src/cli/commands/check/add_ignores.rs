//! `--add-ignores`: accepting today's findings by writing them into the configuration.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use toml_edit::{ArrayOfTables, DocumentMut, Item, Table, Value};

use super::project::Project;
use super::run::lint_by_folder;
use crate::cli::args::Global;
use crate::cli::config::FILE_NAME;
use crate::cli::patterns::{absolute, shown};
use crate::cli::source::read_text;
use crate::cli::status::{Failure, Status};
use crate::cli::{terminal, write};
use crate::compress::{Ignore, Ignores, Options};
use crate::lint::View;
use crate::report::escape;
use crate::report::style::counted;
use crate::tokens::Counter;

/// Ignoring one fix changes what later rules see, so the findings are gathered until no new one shows.
const MOST_PASSES: usize = 5;

pub(super) fn run(projects: &[Project], global: &Global) -> Result<Status, Failure> {
    for project in projects {
        let file = project.config.file.clone().unwrap_or_else(|| common_folder(project).join(FILE_NAME));
        let new = gather(project, &absolute(&file.join("..")));
        if !new.is_empty() {
            save(&file, &project.config.ignores, &new).map_err(|cause| Failure::about(shown(&file), cause))?;
        }
        if !global.quiet {
            terminal::eprint(&format!(
                "Added {} to {}.\n",
                counted(new.len(), "ignore"),
                escape::terminal(&shown(&file))
            ));
        }
    }
    Ok(Status::Clean)
}

/// The working folder if all files are below it, so that a new configuration is found from each of them.
fn common_folder(project: &Project) -> PathBuf {
    let files: Vec<_> = project.discovery.inputs.iter().map(|input| absolute(&input.path)).collect();
    let holds_all = |folder: &&Path| files.iter().all(|file| file.starts_with(folder));
    let nearest = || files.first()?.ancestors().skip(1).find(holds_all);
    Some(project.config.root.as_path()).filter(holds_all).or_else(nearest).unwrap_or(&project.config.root).to_owned()
}

fn gather(project: &Project, root: &Path) -> Vec<Ignore> {
    let mut new: Vec<Ignore> = Vec::new();
    for _ in 0..MOST_PASSES {
        let ignores = Arc::new(Ignores::new(root, &[&project.config.ignores[..], &new].concat()));
        let found = findings(project, &Options { ignores: Arc::clone(&ignores), ..project.options.clone() }, root);
        if found.is_empty() {
            let unused: std::collections::BTreeSet<_> = ignores.unused().collect();
            new.retain(|ignore| !unused.contains(ignore));
            break;
        }
        new.extend(found);
    }
    // Where tools share a name, the longest description decides.
    let by_place: BTreeMap<_, _> = new
        .into_iter()
        .collect::<std::collections::BTreeSet<_>>()
        .into_iter()
        .map(|ignore| (place(&ignore), ignore))
        .collect();
    by_place.into_values().collect()
}

fn findings(project: &Project, options: &Options, root: &Path) -> Vec<Ignore> {
    let batches = lint_by_folder(&project.discovery.inputs, options, &Counter::default(), View::Original);
    let mut ignores = Vec::new();
    for (source, outcome) in batches.iter().flat_map(|batch| &batch.files) {
        let file = source
            .location
            .strip_prefix(root)
            .unwrap_or(&source.location)
            .to_string_lossy()
            .replace(std::path::MAIN_SEPARATOR, "/");
        ignores.extend(outcome.found.iter().map(|located| Ignore {
            file: Some(file.clone()),
            tool: Some(located.tool.clone()),
            rule: Some(located.finding.rule),
            pointer: Some(located.pointer_in_tool().to_owned()),
            length: located.length,
        }));
    }
    ignores
}

fn place(ignore: &Ignore) -> Ignore {
    Ignore { length: None, ..ignore.clone() }
}

/// Appends the entries. One that is there with an outgrown length gets the new length instead.
fn save(file: &Path, present: &[Ignore], new: &[Ignore]) -> Result<(), Box<dyn std::error::Error>> {
    let (text, encoding) =
        if file.exists() { read_text(file).map_err(|error| error.message)? } else { Default::default() };
    let mut document: DocumentMut = text.parse()?;
    // Comments that end the file stay ahead of the first entry.
    let mut closing = String::new();
    if !document.contains_key("ignores") {
        closing = document.trailing().as_str().unwrap_or_default().to_owned();
        document.set_trailing("");
    }
    let entries = document.entry("ignores").or_insert(Item::ArrayOfTables(ArrayOfTables::new()));
    let positions: BTreeMap<_, usize> = present.iter().map(place).zip(0..).collect();
    for ignore in new {
        let mut table = table(ignore)?;
        let outgrown = positions.get(&place(ignore)).and_then(|index| entries.get_mut(*index)?.as_table_like_mut());
        let old_length = outgrown.and_then(|entry| entry.get_mut("length")?.as_value_mut());
        if let Some((old, new)) = old_length.zip(table.get_mut("length").and_then(Item::as_value_mut)) {
            *new.decor_mut() = old.decor().clone();
            std::mem::swap(old, new);
        } else if let Some(array) = entries.as_array_mut() {
            array.push_formatted(Value::from(table.into_inline_table()).decorated("\n  ", ""));
        } else if let Some(tables) = entries.as_array_of_tables_mut() {
            if !closing.is_empty() {
                table.decor_mut().set_prefix(std::mem::take(&mut closing) + "\n");
            }
            tables.push(table);
        }
    }
    let written = document.to_string();
    let written = if text.contains("\r\n") { written.replace("\r\n", "\n").replace('\n', "\r\n") } else { written };
    Ok(write::create(file, &encoding.encode(&written))?)
}

fn table(ignore: &Ignore) -> Result<Table, std::num::TryFromIntError> {
    let texts = [
        ("file", ignore.file.as_deref()),
        ("tool", ignore.tool.as_deref()),
        ("rule", ignore.rule.map(|rule| rule.name())),
        ("pointer", ignore.pointer.as_deref()),
    ];
    let mut table: Table = texts.into_iter().filter_map(|(key, text)| Some((key, text?))).collect();
    if let Some(length) = ignore.length {
        table["length"] = toml_edit::value(i64::try_from(length)?);
    }
    Ok(table)
}
