//! Tool lists as they are written, with the entries that are no tools and the request around them.

use std::collections::BTreeSet;

use rustc_hash::{FxHashMap, FxHashSet};
use serde_json::Value;

use super::apis::ApiShape;
use super::definition::Tool;
use super::envelope::Envelope;
use super::file::ToolFile;
use super::find::survey;
use crate::text::pointer::{self, ancestry};

pub(crate) struct Listing<'a> {
    pub entries: Vec<ListEntry<'a>>,
    /// The envelope of the first tool among the entries.
    pub envelope: Option<Envelope>,
    /// The records of JSON Lines or the documents of a YAML file, which need not all be tools.
    pub is_stream: bool,
    pub request: Option<EnclosingRequest<'a>>,
}

pub(crate) struct ListEntry<'a> {
    pub value: &'a Value,
    pub kind: EntryKind,
    /// What findings and ignores know the entry by. Unless it is a tool, only its name and place mean anything.
    pub tool: Tool<'a>,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum EntryKind {
    Tool,
    /// It would be a tool if it had a name.
    Nameless,
    /// It holds tools further in, as a namespace does.
    Group,
    Other,
}

#[derive(Clone, Copy)]
pub(crate) struct EnclosingRequest<'a> {
    pub api: &'static ApiShape,
    pub body: &'a Value,
    /// Whether the list is one that the conversation adds, and not the request's own.
    pub is_addition: bool,
}

impl<'a> Listing<'a> {
    /// Every array that holds a tool, and the tool list of every request that holds one further in.
    pub fn all(document: &'a dyn ToolFile) -> Vec<Self> {
        let root = document.value();
        let found = survey(root);
        let tools = found.tools.iter().map(|tool| (tool.entry_pointer(), (EntryKind::Tool, tool)));
        let nameless = found.nameless.iter().map(|tool| (tool.entry_pointer(), (EntryKind::Nameless, tool)));
        let known: FxHashMap<_, _> = tools.chain(nameless).collect();
        let lists: BTreeSet<&str> = known.keys().filter_map(|entry| pointer::parent(entry)).collect();
        let groups: FxHashSet<&str> = lists.iter().flat_map(|list| ancestry(list)).collect();
        let requests: FxHashMap<&str, _> = groups.iter().filter_map(|&at| Some((at, request_at(root, at)?))).collect();
        let own_lists = requests.iter().map(|(at, (api, _))| format!("{at}{}", api.list));

        let listing = |list: String| {
            let entry = |(index, value)| {
                let at = format!("{list}/{index}");
                let (kind, tool) = match known.get(at.as_str()) {
                    Some((kind, tool)) => (*kind, Tool::clone(tool)),
                    None if groups.contains(at.as_str()) => (EntryKind::Group, Tool::stand_in(value, at)),
                    None => (EntryKind::Other, Tool::stand_in(value, at)),
                };
                ListEntry { value, kind, tool }
            };
            let entries: Vec<_> = pointer::get(root, &list)?.as_array()?.iter().enumerate().map(entry).collect();
            let request = ancestry(&list).find_map(|at| {
                let &(api, body) = requests.get(at)?;
                let is_own = pointer::is_within(&list[at.len()..], &api.list);
                let is_addition = ancestry(&list).any(|at| pointer::get(root, at).is_some_and(adds_tools));
                (is_own || is_addition).then_some(EnclosingRequest { api, body, is_addition })
            });
            let envelope =
                entries.iter().find(|entry| entry.kind == EntryKind::Tool).map(|entry| entry.tool.envelope());
            Some(Self { entries, envelope, is_stream: list.is_empty() && document.is_stream(), request })
        };
        let all: BTreeSet<String> = lists.iter().map(|&list| list.to_owned()).chain(own_lists).collect();
        all.into_iter().filter_map(listing).collect()
    }
}

impl EnclosingRequest<'_> {
    /// Whether the request offers the built-in tool of this type.
    pub fn offers(&self, kind: &str) -> bool {
        let added = self.body["input"].as_array().into_iter().flatten().filter(|item| adds_tools(item));
        let lists = pointer::get(self.body, &self.api.list).into_iter().chain(added.map(|item| &item["tools"]));
        lists.filter_map(Value::as_array).flatten().any(|entry| entry["type"] == kind)
    }
}

fn request_at<'a>(root: &'a Value, at: &str) -> Option<(&'static ApiShape, &'a Value)> {
    let body = pointer::get(root, at)?;
    Some((ApiShape::of(body.as_object()?)?, body))
}

fn adds_tools(item: &Value) -> bool {
    item["type"] == "additional_tools"
}
