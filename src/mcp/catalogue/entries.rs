//! The permitted tools of all servers at one moment. A denied tool never enters, so nothing can show or call it.

use std::collections::HashMap;
use std::sync::{Arc, OnceLock};

use serde_json::value::RawValue;
use serde_json::{Value, json};

use super::call::{CALL_ANY, CALL_READ, Call, FIND, Route};
use super::list::{Listed, ToolList};
use super::names::Names;
use super::policy::{Policy, ToolName};
use super::search::{self, Indexed};
use crate::formats::minify;
use crate::mcp::object::{Json, Object};
use crate::select::Selector;

const NEAR_NAMES: usize = 3;
/// The least Jaro-Winkler similarity of a name that is suggested.
const NEAR: f64 = 0.75;

/// One server's part.
pub(in crate::mcp) struct Shelf {
    pub server: String,
    pub tools: Arc<ToolList>,
    pub has_ended: bool,
}

pub(in crate::mcp) struct Catalogue {
    pub(super) shelves: Vec<Shelf>,
    pub(super) policy: Arc<Policy>,
    entries: Vec<Entry>,
    indices: HashMap<String, usize>,
    /// `None` without tools.
    selector: OnceLock<Option<Selector>>,
}

pub(in crate::mcp) struct Entry {
    pub name: String,
    pub shelf: usize,
    pub(super) is_pinned: bool,
    list: Arc<ToolList>,
    index: usize,
}

impl Catalogue {
    pub fn new(shelves: Vec<Shelf>, names: &mut Names, policy: Arc<Policy>) -> Self {
        let places: Vec<_> =
            shelves.iter().enumerate().flat_map(|(at, it)| (0..it.tools.tools.len()).map(move |i| (at, i))).collect();
        let own = |&(at, index): &(usize, usize)| (&*shelves[at].server, &*shelves[at].tools.tools[index].name);
        let owned: Vec<_> = places.iter().map(own).collect();
        let shown = names.assign(&owned);
        let all: Vec<_> =
            owned.iter().zip(&shown).map(|(&(server, own), shown)| ToolName { server, own, shown }).collect();
        if !all.is_empty() {
            policy.warn_of_idle_patterns(&all);
        }
        let entry = |(name, (shelf, index)): (ToolName<'_>, (usize, usize))| Entry {
            name: name.shown.to_owned(),
            shelf,
            is_pinned: policy.lazy.as_ref().is_some_and(|lazy| lazy.always.matches(name)),
            list: Arc::clone(&shelves[shelf].tools),
            index,
        };
        let entries: Vec<_> =
            all.into_iter().zip(places).filter(|(name, _)| policy.permits(*name)).map(entry).collect();
        let indices = entries.iter().enumerate().map(|(index, entry)| (entry.name.clone(), index)).collect();
        Self { shelves, policy, entries, indices, selector: OnceLock::new() }
    }

    pub fn is_of(&self, shelves: &[Shelf]) -> bool {
        let is_same = |(a, b): (&Shelf, &Shelf)| Arc::ptr_eq(&a.tools, &b.tools) && a.has_ended == b.has_ended;
        self.shelves.iter().zip(shelves).all(is_same)
    }

    pub fn entry(&self, name: &str) -> Option<&Entry> {
        self.indices.get(name).map(|&index| &self.entries[index])
    }

    /// The tools whose server still runs.
    pub(super) fn live(&self) -> impl Iterator<Item = &Entry> {
        self.entries.iter().filter(|entry| !self.shelves[entry.shelf].has_ended)
    }

    /// Every tool, compressed.
    pub fn list(&self) -> Vec<Json> {
        self.live().map(|entry| self.listed(entry)).collect()
    }

    pub(super) fn listed(&self, entry: &Entry) -> Json {
        let text = entry.compressed(&self.policy);
        match RawValue::from_string(text.to_owned()) {
            Ok(tool) if entry.name == entry.own_name() => tool,
            _ => Object::parse(text).unwrap_or_default().with("name", &entry.name).json(),
        }
    }

    pub(super) fn selector(&self) -> Option<&Selector> {
        let indexed = |entry: &'_ Entry| Indexed {
            server: self.shelves[entry.shelf].server.clone(),
            shown: entry.name.clone(),
            value: entry.tool().value.clone(),
        };
        let build = || search::index(self.live().map(indexed).collect(), self.shelves.len() > 1, &self.policy);
        self.selector.get_or_init(build).as_ref()
    }

    /// Does what the first search would wait for.
    pub fn warm_up(&self) {
        self.live().for_each(|entry| _ = entry.compressed(&self.policy));
        self.selector();
        crate::schema::warm_up();
    }

    /// The tool that the call may reach. The error is for the model.
    pub fn admit(&self, call: &Call) -> Result<&Entry, String> {
        let entry = self.entry(&call.name).ok_or_else(|| self.unknown(&call.name))?;
        let (name, shelf) = (&entry.name, &self.shelves[entry.shelf]);
        match call.route {
            _ if shelf.has_ended => Err(format!("{name} cannot be called: its server, {}, has ended.", shelf.server)),
            _ if self.policy.lazy.is_none() => Ok(entry),
            Route::Direct if !entry.is_pinned => Err(format!("Call {name} through {}.", entry.caller())),
            Route::Read if !entry.tool().is_read_only => {
                Err(format!("{name} is not marked read-only, so it did not run. Call it through {CALL_ANY}."))
            }
            _ => match entry.faults(call.arguments.as_deref()).as_slice() {
                [] => Ok(entry),
                faults => Err(format!(
                    "{name} did not run, as its arguments are wrong:\n- {}\nIts definition: {}",
                    faults.join("\n- "),
                    entry.in_full()
                )),
            },
        }
    }

    fn unknown(&self, name: &str) -> String {
        // No provider takes a longer name, and the similarity costs the product of the lengths.
        let plain = |name: &str| name[..name.floor_char_boundary(128)].to_lowercase();
        let similarity = |other: &str| strsim::jaro_winkler(&plain(name), &plain(other));
        let scored = self.live().map(|entry| (similarity(&entry.name).max(similarity(entry.own_name())), &*entry.name));
        let mut near: Vec<_> = scored.filter(|(similarity, _)| *similarity >= NEAR).collect();
        near.sort_by(|a, b| b.0.total_cmp(&a.0));
        let near: Vec<_> = near.into_iter().take(NEAR_NAMES).map(|(_, name)| name).collect();
        let mut message = "No tool has that name.".to_owned();
        message.extend((!near.is_empty()).then(|| format!(" Near names: {}.", near.join(", "))));
        message.extend(self.policy.lazy.as_ref().map(|_| format!(" Search with {FIND}.")));
        message
    }
}

impl Entry {
    pub(super) fn tool(&self) -> &Listed {
        &self.list.tools[self.index]
    }

    pub fn own_name(&self) -> &str {
        &self.tool().name
    }

    fn compressed(&self, policy: &Policy) -> &str {
        self.list.compressed(self.tool(), &policy.treatment)
    }

    fn caller(&self) -> &'static str {
        if self.tool().is_read_only { CALL_READ } else { CALL_ANY }
    }

    fn faults(&self, arguments: Option<&RawValue>) -> Vec<String> {
        match arguments.map_or(Ok(json!({})), |arguments| serde_json::from_str::<Value>(arguments.get())) {
            Ok(arguments) if arguments.is_object() => self.tool().faults(&arguments),
            Ok(_) => vec!["`arguments` must be a JSON object".to_owned()],
            Err(error) => vec![format!("they cannot be read: {error}")],
        }
    }

    /// The compressed definition, for a search's result.
    pub(super) fn in_brief(&self, policy: &Policy) -> String {
        self.definition(self.compressed(policy), &["description", "inputSchema"])
    }

    /// The definition with its original text. Icons and `_meta` are not for a model.
    pub(super) fn in_full(&self) -> String {
        self.definition(self.list.original(self.tool()), &["description", "inputSchema", "outputSchema", "annotations"])
    }

    fn definition(&self, text: &str, keys: &[&str]) -> String {
        let tool = Object::parse(text).unwrap_or_default();
        let members: String =
            keys.iter().filter_map(|key| Some(format!(r#","{key}":{}"#, minify(tool.raw(key)?.get())))).collect();
        format!(r#"{{"name":{},"callWith":"{}"{members}}}"#, json!(self.name), self.caller())
    }
}
