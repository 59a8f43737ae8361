//! What `schemacomp registry` prints.

use serde::Serialize;

use crate::registry::postgres::Address;
use crate::select::report::VERSION;
use crate::term::escape;
use crate::term::style::{counted, thousands};

/// What a command did, in tools unless it says otherwise.
#[derive(Default, Serialize)]
pub(crate) struct Changed {
    pub added: usize,
    pub changed: usize,
    pub unchanged: usize,
    pub removed: usize,
    pub runs: usize,
    pub texts_embedded: usize,
    /// In the registry afterwards.
    pub tools: usize,
    pub has_vectors: bool,
}

#[derive(Serialize)]
struct ChangedJson<'a> {
    version: u32,
    #[serde(flatten)]
    changed: &'a Changed,
}

impl Changed {
    pub fn json(&self) -> impl Serialize {
        ChangedJson { version: VERSION, changed: self }
    }

    pub fn text(&self, address: &Address) -> String {
        let Self { added, changed, unchanged, removed, runs, texts_embedded, tools, has_vectors } = *self;
        let of_tools = [(added, "added"), (changed, "changed"), (unchanged, "unchanged"), (removed, "removed")];
        let mut parts = Vec::new();
        for (count, verb) in of_tools.into_iter().filter(|(count, _)| *count > 0) {
            parts.push(format!("{} {verb}", if parts.is_empty() { counted(count, "tool") } else { thousands(count) }));
        }
        if parts.is_empty() {
            parts.push(format!("{} recorded", counted(runs, "run")));
        }
        parts.extend((texts_embedded > 0).then(|| format!("{} embedded", counted(texts_embedded, "text"))));
        let (place, tools) = (address.to_string(), counted(tools, "tool"));
        let index = if has_vectors { "words and meaning" } else { "words only" };
        format!("{}. {} holds {tools}, indexed by {index}.\n", parts.join(", "), escape::terminal(&place))
    }
}
