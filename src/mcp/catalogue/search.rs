//! The index that `find_tools` searches.

use std::collections::HashMap;

use serde_json::Value;

use super::names::prefixed;
use super::policy::Policy;
use crate::registry::Enrichment;
use crate::select::{Builder, Options, SelectionSettings, Selector, finish_selector};
use crate::tool;

pub(super) struct Indexed {
    pub server: String,
    pub shown: String,
    /// The original definition.
    pub value: Value,
}

/// Ranks as `select` does. With `names_servers`, a server's name finds its tools too.
pub(super) fn index(mut tools: Vec<Indexed>, names_servers: bool, policy: &Policy) -> Option<Selector> {
    let lazy = policy.lazy.as_ref().filter(|_| !tools.is_empty())?;
    let own_name = |tool: &Indexed| tool.value["name"].as_str().unwrap_or_default().to_owned();
    let shown: HashMap<_, _> =
        tools.iter().map(|tool| ((tool.server.clone(), own_name(tool)), tool.shown.clone())).collect();
    let mut options = Options { expand: lazy.selection.expand.unwrap_or(0), ..Options::default() };
    for tool in &mut tools {
        let own = own_name(tool);
        let mut enrichment = enrichment(&lazy.selection, &tool.server, &own).cloned().unwrap_or_default();
        enrichment.tags.extend(names_servers.then(|| tool.server.clone()));
        let requires = tool.value["requires"].as_array().into_iter().flatten().chain([&tool.value["requires"]]);
        enrichment.requires.extend(requires.filter_map(Value::as_str).map(str::to_owned));
        // A name means the tool of the same server, if that has one.
        for name in &mut enrichment.requires {
            *name = shown.get(&(tool.server.clone(), name.clone())).unwrap_or(name).clone();
        }
        options.tools.insert(tool.shown.clone(), enrichment);
        tool.value["name"] = tool.shown.as_str().into();
    }
    let builder = || {
        let builder = tools.iter().fold(Builder::default(), |all, it| all.and(&it.value, tool::find(&it.value)));
        builder.options(&options).runs(&lazy.runs).lenient()
    };
    finish_selector(builder(), &lazy.selection, false, |warning| policy.warn(&warning))
        .inspect_err(|failure| policy.warn(&format!("ranking by words only: {failure}")))
        .or_else(|_| builder().build())
        .ok()
}

/// A tool's entry in `[selection.tools]`, under its name with or without the server's prefix.
pub(super) fn enrichment<'a>(settings: &'a SelectionSettings, server: &str, own: &str) -> Option<&'a Enrichment> {
    settings.tools.get(&prefixed(server, own)).or_else(|| settings.tools.get(own))
}
