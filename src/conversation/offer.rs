//! The tool lists of a request.

use std::rc::Rc;
use std::sync::Arc;

use rustc_hash::FxHashMap;
use serde_json::Value;

use super::api::{Api, either, items, member};
use super::digest::{Digest, Unmarked};
use super::marker::Marks;
use crate::text::pointer;
use crate::tool::{self, Tool};

/// One element of a tool list: a function, a namespace of functions, or one of the provider's own tools.
#[derive(Clone, Debug)]
pub(crate) struct Offer<'a> {
    /// Its place in the tool list.
    pub entry: usize,
    /// On Gemini, the key of the list of declarations within that entry, and its place there.
    pub declaration: Option<(&'static str, usize)>,
    pub value: &'a Value,
    /// The name, or the type of a tool that has none.
    pub name: &'a str,
    /// The definitions with a schema that it holds. Their pointers start at the request.
    pub functions: Rc<[Tool<'a>]>,
    /// What is sent in place of `functions`, one value for each.
    pub replacement: Option<Arc<[Value]>>,
    /// The names of those of its functions that are to be deferred, and are not in the text.
    pub newly_deferred: Vec<&'a str>,
    pub marks: Marks,
    /// The entries that carry its markers in the text: its own or, on Bedrock, those after it.
    pub marker_entries: Vec<usize>,
    pub digest: Digest,
}

impl<'a> Offer<'a> {
    /// One of the provider's own tools.
    pub(crate) fn of_provider(entry: usize, value: &'a Value) -> Self {
        Self {
            entry,
            declaration: None,
            value,
            name: name_of(value),
            functions: Rc::default(),
            replacement: None,
            newly_deferred: Vec::new(),
            marks: Marks::on(value),
            marker_entries: Marks::on(value).any().then_some(entry).into_iter().collect(),
            digest: Digest::of(Unmarked(value)),
        }
    }

    /// Whether it stays out of the prompt until the model searches for it.
    pub(crate) fn is_deferred(&self) -> bool {
        self.value["defer_loading"] == true
            || self.value["function"]["defer_loading"] == true
            || is_deferred_toolset(self.value)
            || (!self.newly_deferred.is_empty() && self.is_function())
    }

    /// Whether one of its functions does.
    pub(crate) fn defers(&self, function: &Tool) -> bool {
        self.is_deferred()
            || function.is_deferred()
            || toolset_defers(self.value, function)
            || self.newly_deferred.contains(&function.name())
    }

    /// Whether it is one function, which the model calls by the offer's name.
    pub(crate) fn is_function(&self) -> bool {
        matches!(&*self.functions, [function] if function.name() == self.name) && self.value["type"] != "namespace"
    }

    /// The functions as the model is sent them.
    pub(crate) fn sent(&self) -> Vec<Tool<'_>> {
        match &self.replacement {
            Some(values) => self.functions.iter().zip(&**values).map(|(tool, value)| tool.with_value(value)).collect(),
            None => self.functions.to_vec(),
        }
    }
}

/// Whether an entry is an MCP toolset that defers this tool.
pub(crate) fn toolset_defers(entry: &Value, tool: &Tool) -> bool {
    defers(entry, &entry["configs"][tool.name()])
}

/// Whether an entry is an MCP toolset that defers all its tools.
pub(crate) fn is_deferred_toolset(entry: &Value) -> bool {
    let mut configs = entry["configs"].as_object().into_iter().flatten().map(|(_, config)| config);
    defers(entry, &Value::Null) && configs.all(|config| defers(entry, config))
}

fn defers(toolset: &Value, config: &Value) -> bool {
    let stated = config["defer_loading"].as_bool().or(toolset["default_config"]["defer_loading"].as_bool());
    toolset["type"] == "mcp_toolset" && stated == Some(true)
}

/// Where a request keeps its tools.
pub(super) fn list_pointer(api: Api, body: &Value) -> &'static str {
    match api {
        Api::Bedrock => "/toolConfig/tools",
        Api::Chat if items(&body["tools"]).is_empty() && body["functions"].is_array() => "/functions",
        Api::Responses if items(&body["tools"]).is_empty() && adds_tools(&body["input"][0]) => OPENING_LIST,
        _ => "/tools",
    }
}

/// Some clients of the Responses API send all their tools in the first item.
const OPENING_LIST: &str = "/input/0/tools";

fn adds_tools(item: &Value) -> bool {
    item["type"] == "additional_tools" && item["tools"].is_array()
}

/// Reads the main list of a request, and those in its conversation.
pub(super) struct Lists<'a> {
    body: &'a Value,
    main: &'static str,
    /// By the item of `input` that holds them; `None` for the main list.
    functions: FxHashMap<Option<usize>, Vec<Tool<'a>>>,
}

impl<'a> Lists<'a> {
    pub(super) fn of(api: Api, body: &'a Value) -> Self {
        let (main, mut functions) = (list_pointer(api, body), FxHashMap::<_, Vec<_>>::default());
        for tool in tool::find(body) {
            let item =
                tool.pointer().strip_prefix("/input/").and_then(|rest| rest.split_once("/tools/")?.0.parse().ok());
            if is_within(&tool, main) {
                functions.entry(None).or_default().push(tool);
            } else if item.is_some() {
                functions.entry(item).or_default().push(tool);
            }
        }
        Self { body, main, functions }
    }

    /// The offers in order, and the markers that follow none of them.
    pub(super) fn main(&mut self) -> (Vec<Offer<'a>>, Marks) {
        of_list(self.body, self.main, self.functions.remove(&None).unwrap_or_default())
    }

    /// What an item of the conversation offers beyond the main list; `None` if it is no list of tools.
    pub(super) fn added_by(&mut self, index: usize, item: &Value) -> Option<Vec<Offer<'a>>> {
        let list = adds_tools(item).then(|| format!("/input/{index}/tools"))?;
        let functions = self.functions.remove(&Some(index)).unwrap_or_default();
        Some(if list == self.main { Vec::new() } else { of_list(self.body, &list, functions).0 })
    }
}

fn of_list<'a>(body: &'a Value, list: &str, functions: Vec<Tool<'a>>) -> (Vec<Offer<'a>>, Marks) {
    let mut functions = functions.into_iter().peekable();
    let mut offer = |entry, declaration, value| {
        let pointer = match declaration {
            Some((key, index)) => format!("{list}/{entry}/{key}/{index}"),
            None => format!("{list}/{entry}"),
        };
        let functions = std::iter::from_fn(|| functions.next_if(|tool| is_within(tool, &pointer))).collect();
        Offer { declaration, functions, ..Offer::of_provider(entry, value) }
    };
    let (mut offers, mut stray_marks) = (Vec::<Offer>::new(), Marks::default());
    for (entry, value) in body.pointer(list).map_or(&[][..], items).iter().enumerate() {
        match member(value, &["functionDeclarations", "function_declarations"]) {
            Some((key, Value::Array(declarations))) if !declarations.is_empty() => {
                offers
                    .extend(declarations.iter().enumerate().map(|(index, one)| offer(entry, Some((key, index)), one)));
            }
            _ if value.get("cachePoint").is_some() => match offers.last_mut() {
                Some(covered) => {
                    covered.marks += Marks::on(value);
                    covered.marker_entries.push(entry);
                }
                None => stray_marks += Marks::on(value),
            },
            _ => offers.push(offer(entry, None, value)),
        }
    }
    (offers, stray_marks)
}

fn is_within(tool: &Tool, ancestor: &str) -> bool {
    pointer::is_within(tool.pointer(), ancestor)
}

fn name_of(offer: &Value) -> &str {
    let wrapped = either(offer, &["function", "custom", "toolSpec", "systemTool"]);
    let named = [&offer["name"], &wrapped["name"], &offer["server_label"], &offer["type"]];
    // Gemini's own tools are named by their key.
    let first_key = || offer.as_object()?.iter().find(|(_, value)| !value.is_null()).map(|(key, _)| key.as_str());
    named.into_iter().find_map(Value::as_str).or_else(first_key).unwrap_or_default()
}
