//! Warnings about what a selection was given.

use std::collections::BTreeSet;

use rustc_hash::FxHashSet;

use super::options::{Options, Run};
use super::report::some_names;
use super::store::Store;
use crate::project::Failure;
use crate::registry::Registry;
use crate::term::style::thousands;

pub(crate) fn warn_of_what_has_no_effect(
    registry: &Registry,
    runs: &[Run],
    options: &Options,
    mut warn: impl FnMut(String),
) {
    let mut check = |place: &str, names: &mut dyn Iterator<Item = &String>| {
        let unknown: BTreeSet<&str> = names.map(String::as_str).filter(|name| !registry.has(name)).collect();
        if !unknown.is_empty() {
            warn(format!("{place} but not among the tools, so ignored: {}", some_names(unknown)));
        }
    };
    check("in [selection.tools]", &mut options.tools.keys());
    check("in the runs", &mut runs.iter().flat_map(|run| &run.tools));
    if options.expand > 0 && runs.is_empty() {
        warn("--expand adds nothing without --runs".to_owned());
    }
}

pub(crate) fn warn_of_doubtful_labels(
    store: &dyn Store,
    labelled: &[Run],
    runs: &[Run],
    mut warn: impl FnMut(String),
) -> Result<(), Failure> {
    let needed = labelled.iter().flat_map(|run| &run.tools).map(String::as_str);
    let unknown = store.unknown(needed.collect())?;
    if !unknown.is_empty() {
        warn(format!("needed but not among the tools, so always missed: {}", some_names(unknown)));
    }
    let learned: FxHashSet<&str> = runs.iter().map(|run| run.query.as_str()).collect();
    let seen = labelled.iter().filter(|run| learned.contains(run.query.as_str())).count();
    if seen > 0 {
        let (seen, all) = (thousands(seen), thousands(labelled.len()));
        warn(format!("the runs also hold {seen} of the {all} queries, which flatters the hit rate"));
    }
    Ok(())
}
