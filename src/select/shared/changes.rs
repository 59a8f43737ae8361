//! `registry push`, `remove` and `record`.

use std::collections::{BTreeMap, BTreeSet};

use rayon::prelude::*;

use super::changed::Changed;
use super::indexed::Stems;
use super::writer::{Access, Row, Writer};
use crate::model::checksum;
use crate::project::Failure;
use crate::registry::Registry;
use crate::registry::postgres::{Id, is_storable_name};
use crate::select::builder::Builder;
use crate::select::companions::Tally;
use crate::select::names::Names;
use crate::select::options::Run;
use crate::select::report::some_names;

#[derive(Clone, Copy)]
pub(crate) struct Push {
    /// Whether to remove the tools that are not pushed.
    pub prunes: bool,
    /// Whether to make all vectors again, with the model of the settings or with none.
    pub reindexes: bool,
}

/// Adds the tools that are new, and replaces those that differ.
pub(crate) fn push(access: &Access, registry: &Registry, Push { prunes, reindexes }: Push) -> Result<Changed, Failure> {
    let options = access.settings.options();
    let entries = Builder::of_registry(registry).options(&options).search_texts();
    let unfit = BTreeSet::from_iter(entries.iter().map(|entry| entry.name).filter(|name| !is_storable_name(name)));
    if !unfit.is_empty() {
        return Err(Failure::new(format!("rename what is too long a name or holds a NUL: {}", some_names(unfit))));
    }
    let tools = Vec::from_iter(registry.tools());
    let with_text = |(at, entry): (usize, _)| (entry, registry.sent(at), registry.counter.tool(tools[at].1));
    let pushed: Vec<_> = entries.par_iter().enumerate().map(with_text).collect();
    let checksums: Vec<String> =
        pushed.par_iter().map(|tool| checksum(serde_json::to_vec(tool).expect("it has only string keys"))).collect();

    let mut writer = Writer::begin(access, true)?;
    if writer.is_new || reindexes {
        writer.replace_model(access)?
    } else {
        writer.keep_model(access)?
    }
    let required = entries.iter().flat_map(|entry| &entry.requires).copied().filter(|_| !prunes);
    let stored = writer.session.find(entries.iter().map(|entry| entry.name).chain(required))?;
    let mut ids = BTreeMap::from_iter(stored.iter().map(|(name, (id, _))| (name.as_str(), *id)));
    let (mut changed, mut places) = (Changed::default(), BTreeMap::new());
    for (place, entry) in entries.iter().enumerate() {
        match stored.get(entry.name) {
            Some((_, checksum)) if *checksum == checksums[place] => changed.unchanged += 1,
            Some(&(id, _)) => {
                changed.changed += 1;
                places.insert(id, place);
            }
            None => {
                changed.added += 1;
                writer.totals.last_id += 1;
                ids.insert(entry.name, writer.totals.last_id);
                places.insert(writer.totals.last_id, place);
            }
        }
    }
    let names = Names::new(ids.iter().map(|(&name, &id)| (name, id as usize)), false);
    let requires = entries.iter().map(|entry| names.required_by(entry)).collect::<Result<Vec<_>, _>>();
    let requires = requires.map_err(Failure::new)?;

    let mut stems = Stems::default();
    writer.edit(&Vec::from_iter(places.keys().copied()), |id, old| {
        let place = places[&id];
        let (entry, sent, tokens) = pushed[place];
        let mut indexed = old.map(|row| row.indexed).unwrap_or_default();
        indexed.rewrite(entry, tokens, &mut stems);
        let (name, checksum) = (entry.name.to_owned(), checksums[place].clone());
        let requires = requires[place].iter().map(|&id| id as Id).collect();
        Some(Row { id, name, checksum, requires, sent: sent.clone(), indexed, embedded: Vec::new() })
    })?;
    if prunes {
        let kept = BTreeSet::from_iter(ids.into_values());
        let gone = Vec::from_iter(writer.all_ids()?.into_iter().filter(|id| !kept.contains(id)));
        writer.edit(&gone, |_, _| None)?;
        changed.removed = gone.len();
    }
    writer.commit(changed)
}

/// Removes all of the tools, with what was learned of them, or else none.
pub(crate) fn remove(access: &Access, names: &[String]) -> Result<Changed, Failure> {
    let mut writer = Writer::begin(access, false)?;
    let stored = writer.session.find(names.iter().map(String::as_str))?;
    let unknown = BTreeSet::from_iter(names.iter().map(String::as_str).filter(|&name| !stored.contains_key(name)));
    if !unknown.is_empty() {
        return Err(Failure::new(format!("not in the registry, so nothing was removed: {}", some_names(unknown))));
    }
    let ids = Vec::from_iter(stored.into_values().map(|(id, _)| id));
    if let Some((dependent, required)) = writer.session.dependent(&ids)? {
        return Err(Failure::new(format!(
            "`{dependent}` requires `{required}`, so nothing was removed\nRemove both, or first push `{dependent}` without it."
        )));
    }
    writer.edit(&ids, |_, _| None)?;
    writer.commit(Changed { removed: ids.len(), ..Changed::default() })
}

/// Learns from runs, oldest first. Also returns the names in them that no tool has.
pub(crate) fn record<'r>(access: &Access, runs: &'r [Run]) -> Result<(Changed, BTreeSet<&'r str>), Failure> {
    let mut writer = Writer::begin(access, false)?;
    writer.keep_model(access)?;
    let mut unknown = BTreeSet::from_iter(runs.iter().flat_map(|run| &run.tools).map(String::as_str));
    let stored = writer.session.find(unknown.iter().copied())?;
    unknown.retain(|&name| !stored.contains_key(name));
    let names = Names::new(stored.iter().map(|(name, (id, _))| (name.as_str(), *id as usize)), false);
    let called = Vec::from_iter(runs.iter().map(|run| names.known(&run.tools)));

    let mut queries: BTreeMap<Id, Vec<&str>> = BTreeMap::new();
    for (run, tools) in runs.iter().zip(&called) {
        let Some(query) = run.learned_query() else { continue };
        tools.iter().for_each(|&id| queries.entry(id as Id).or_default().push(query));
    }
    let mut stems = Stems::default();
    writer.edit(&Vec::from_iter(queries.keys().copied()), |id, mut row| {
        row.as_mut()?.indexed.learn(&queries[&id], &mut stems);
        row
    })?;
    let Tally { calls, pairs } = Tally::of(&called);
    writer.session.add_calls(calls.into_iter().map(|(tool, runs)| (tool as Id, runs)))?;
    writer.session.add_pairs(pairs.into_iter().map(|((tool, other), runs)| (tool as Id, other as Id, runs)))?;
    let runs = called.iter().filter(|tools| !tools.is_empty()).count();
    Ok((writer.commit(Changed { runs, ..Changed::default() })?, unknown))
}
