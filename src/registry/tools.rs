//! The tools to choose from, and their text as it is sent.

use std::collections::BTreeSet;
use std::path::Path;
use std::sync::OnceLock;

use rustc_hash::FxHashMap;
use serde_json::{Map, Value};

use super::search_text::is_enrichment;
use super::sent::SentTool;
use crate::formats::{Document, minify};
use crate::lint::{self, Options};
use crate::project::LoadedFile;
use crate::text::pointer;
use crate::tokens::Counter;
use crate::tool::{self, Draft, Edit, Tool};

pub(crate) struct Registry<'a> {
    members: Vec<Member<'a>>,
    indices: FxHashMap<&'a str, usize>,
    pub counter: Counter,
    /// Of all the tools as they are written.
    pub tokens: usize,
    /// The names under which a different tool was left out.
    pub shadowed: BTreeSet<&'a str>,
}

struct Member<'a> {
    document: &'a Document<'a>,
    tool: Tool<'a>,
    compressed: Option<Draft>,
    /// Made on demand, since most tools are never chosen.
    sent: OnceLock<SentTool>,
}

impl<'a> Registry<'a> {
    /// Keeps the first tool of each name, since no provider takes two. With `fix`, tools are sent as it leaves them.
    pub fn of(files: &'a [LoadedFile<'a>], fix: Option<&Options>, counter: Counter) -> Self {
        Self::of_documents(files.iter().map(|file| (&file.document, Some(&*file.source.location))), fix, counter)
    }

    /// As [`Self::of`]. A document that came from a file has its absolute path beside it, for ignores.
    pub fn of_documents(
        documents: impl IntoIterator<Item = (&'a Document<'a>, Option<&'a Path>)>,
        fix: Option<&Options>,
        counter: Counter,
    ) -> Self {
        let mut registry =
            Self { members: Vec::new(), indices: FxHashMap::default(), counter, tokens: 0, shadowed: BTreeSet::new() };
        for member in documents.into_iter().flat_map(|(document, path)| Member::all_in(document, path, fix)) {
            let name = member.tool.name();
            let index = *registry.indices.entry(name).or_insert(registry.members.len());
            if let Some(first) = registry.members.get(index) {
                registry.shadowed.extend((first.tool.value() != member.tool.value()).then_some(name));
            } else {
                registry.tokens += registry.counter.tool(&member.tool);
                registry.members.push(member);
            }
        }
        registry
    }

    pub fn len(&self) -> usize {
        self.members.len()
    }

    pub fn is_empty(&self) -> bool {
        self.members.is_empty()
    }

    pub fn has(&self, name: &str) -> bool {
        self.indices.contains_key(name)
    }

    /// Each tool, with the value in which it was found.
    pub fn tools(&self) -> impl Iterator<Item = (&'a Value, &Tool<'a>)> {
        self.members.iter().map(|member| (member.document.value(), &member.tool))
    }

    pub fn sent(&self, index: usize) -> &SentTool {
        let member = &self.members[index];
        member.sent.get_or_init(|| {
            let value = member.compressed.as_ref().map_or(member.tool.value(), Draft::value);
            let json = minify(&member.document.excerpt(&member.element()));
            let tokens = self.counter.tool(&member.tool.with_value(value));
            SentTool { json, tokens, group: member.group(), provider: member.tool.provider() }
        })
    }
}

impl<'a> Member<'a> {
    fn all_in(document: &'a Document<'a>, path: Option<&Path>, fix: Option<&Options>) -> impl Iterator<Item = Self> {
        let tools = tool::find(document.value());
        let drafts = fix.map(|options| lint::drafts(document, &tools, options, path));
        let mut drafts = drafts.into_iter().flatten();
        tools.into_iter().map(move |tool| Self { document, tool, compressed: drafts.next(), sent: OnceLock::new() })
    }

    /// The tool's element of a tool list, as it is sent.
    fn element(&self) -> Draft {
        let base = self.tool.entry_pointer();
        let element = self.document.value().pointer(base).expect("the tool was found in this document");
        let holders = [("", element), (&self.tool.pointer()[base.len()..], self.tool.value())];
        let mut pointers = BTreeSet::new();
        for (at, holder) in holders {
            let keys = holder.as_object().into_iter().flat_map(Map::keys);
            pointers.extend(keys.filter(|key| is_enrichment(key)).map(|key| pointer::child(at, key)));
        }
        let mut draft = Draft::new(base, element);
        if let Some(compressed) = &self.compressed {
            draft.graft(compressed.clone()).expect("a tool lies within its element");
        }
        draft.apply(&Vec::from_iter(pointers.into_iter().map(Edit::Remove))).expect("each key was just seen");
        draft
    }

    /// Where the API wants the tool in a list inside the tool array, the JSON that comes before that list:
    /// Gemini's declarations, or a namespace of OpenAI Responses.
    fn group(&self) -> Option<String> {
        let list = self.tool.list_pointer()?;
        let holder = self.document.value().pointer(pointer::parent(list)?)?;
        match &*pointer::last(list)? {
            key @ ("functionDeclarations" | "function_declarations") => Some(format!(r#"{{"{key}":"#)),
            "tools" if holder["type"] == "namespace" => {
                let members = holder.as_object()?.iter().filter(|(key, _)| *key != "tools");
                let members: String = members.map(|(key, value)| format!("{}:{value},", Value::from(&**key))).collect();
                Some(format!(r#"{{{members}"tools":"#))
            }
            _ => None,
        }
    }
}
