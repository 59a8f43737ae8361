//! `--add-ignores`: accepting today's findings by writing them into the configuration.

use std::collections::{BTreeMap, BTreeSet, HashSet};
use std::error::Error;
use std::path::Path;
use std::sync::Arc;

use super::batches::lint_in_batches;
use super::config_file::ConfigFile;
use super::project::Project;
use crate::lint::{Ignore, Ignores, Linted, Mode, Options};
use crate::project::source::Source;
use crate::project::{Failure, absolute, shown};
use crate::rules::Rule;
use crate::servers::Review;
use crate::term::style::counted;
use crate::tokens::Counter;

/// Ignoring one fix changes what later rules see, so the findings are gathered until no new one shows.
const MOST_PASSES: usize = 5;

/// By file and place.
type Lengths = BTreeMap<(String, String), usize>;

/// Returns the configuration's name, and what changed in it, in words.
pub(crate) fn add_ignores(project: &Project) -> Result<(String, String), Failure> {
    let file = project.config.file_to_write(project.discovery.inputs.iter().map(|input| &input.path));
    let done = update(project, &file).map_err(|cause| Failure::about(shown(&file), cause))?;
    Ok((shown(&file), done))
}

/// Returns what changed, in words.
fn update(project: &Project, path: &Path) -> Result<String, Box<dyn Error>> {
    let (root, mut file) = (absolute(&path.join("..")), ConfigFile::open(path)?);
    let present = project.config.all_ignores();

    // The lengths in the files that this run reads are measured anew, which drops the stale ones.
    let read =
        if project.judges_lengths_as_configured() { Some(findings(project, &present, &root)?.read) } else { None };
    let is_measured_anew = |(index, ignore): &(usize, &Ignore)| {
        let is_in_view =
            |name: &str| read.as_ref().is_some_and(|read| read.contains(name) || !project.config.has(&root.join(name)));
        ignore.as_accepted_length().is_some_and(|(name, ..)| is_in_view(name))
            && (ignore.is_accepted_length || file.is_plain_entry(*index))
    };
    let (replaced, standing): (Vec<_>, Vec<_>) = present.iter().enumerate().partition(is_measured_anew);
    let found = gather(project, standing.into_iter().map(|(_, ignore)| ignore.clone()).collect(), &root)?;

    let (old, new) = (lengths(replaced.iter().map(|(_, ignore)| *ignore)), lengths(&found));
    let stale: Vec<_> = old.keys().filter(|key| !new.contains_key(*key)).collect();
    let others: Vec<_> = found.iter().filter(|ignore| ignore.length.is_none()).collect();
    file.remove_ignores(&replaced.iter().map(|(index, _)| *index).collect());
    others.iter().for_each(|ignore| file.add_ignore(ignore));
    new.iter().try_for_each(|((name, place), length)| file.accept_length(name, place, *length))?;
    stale.iter().for_each(|(name, place)| file.remove_length(name, place));
    file.save()?;

    let accepted = new.iter().filter(|(key, length)| old.get(*key) != Some(*length)).count();
    let moved = replaced.iter().filter(|(_, ignore)| !ignore.is_accepted_length).count();
    let changes = [
        ("added", others.len(), "ignore"),
        ("accepted", accepted, "length"),
        ("removed", stale.len(), "stale length"),
        ("compacted", moved, "ignore"),
    ];
    let made = changes.into_iter().filter(|(_, count, _)| *count > 0);
    let phrases: Vec<_> = made.map(|(verb, count, noun)| format!("{verb} {}", counted(count, noun))).collect();
    Ok(if phrases.is_empty() { "nothing to change".to_owned() } else { phrases.join(", ") })
}

/// Where tools share a name, the longest description decides.
fn lengths<'a>(ignores: impl IntoIterator<Item = &'a Ignore>) -> Lengths {
    let mut lengths = Lengths::new();
    for (file, place, length) in ignores.into_iter().filter_map(Ignore::as_accepted_length) {
        let longest = lengths.entry((file.to_owned(), place)).or_default();
        *longest = length.max(*longest);
    }
    lengths
}

/// The entries that hide what `standing` does not.
fn gather(project: &Project, standing: Vec<Ignore>, root: &Path) -> Result<BTreeSet<Ignore>, Failure> {
    let mut new = BTreeSet::new();
    for _ in 0..MOST_PASSES {
        let pass = findings(project, &standing.iter().chain(&new).cloned().collect::<Vec<_>>(), root)?;
        if pass.found.is_empty() {
            for unused in pass.ignores.unused() {
                new.remove(unused);
            }
            break;
        }
        new.extend(pass.found);
    }
    Ok(new)
}

/// One run of the linter.
struct Sweep {
    ignores: Arc<Ignores>,
    /// The files with tools, as the configuration names them.
    read: HashSet<String>,
    found: Vec<Ignore>,
}

fn findings(project: &Project, ignores: &[Ignore], root: &Path) -> Result<Sweep, Failure> {
    let mut pass = Sweep { ignores: Arc::new(Ignores::new(root, ignores)), read: HashSet::new(), found: Vec::new() };
    let options = Options { ignores: Arc::clone(&pass.ignores), ..project.options.clone() };
    let mut note = |source: &Source, outcome: &Linted| {
        let file = source
            .location
            .strip_prefix(root)
            .unwrap_or(&source.location)
            .to_string_lossy()
            .replace(std::path::MAIN_SEPARATOR, "/");
        // Accepting a description's length does not stop a client from cutting it.
        let acceptable = outcome.found.iter().filter(|finding| finding.rule != Rule::CutDescription);
        pass.found.extend(acceptable.map(|finding| Ignore {
            file: Some(file.clone()),
            tool: Some(finding.tool.clone()),
            rule: Some(finding.rule),
            pointer: Some(finding.pointer_in_tool().to_owned()),
            length: finding.length,
            is_accepted_length: false,
        }));
        pass.read.insert(file);
    };
    let (inputs, counter) = (&project.discovery.inputs, Counter::default());
    Review::of(inputs, &options, &counter)?.servers.iter().for_each(|server| note(&server.source, &server.outcome));
    lint_in_batches(inputs, &options, &counter, Mode::Check, |batch| {
        batch.files.iter().for_each(|(source, outcome)| note(source, outcome));
    });
    Ok(pass)
}
