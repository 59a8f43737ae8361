//! What a fix leaves over its cap, and what it makes of the rewrites so far.

use std::collections::HashMap;
use std::sync::Arc;

use serde_json::{Map, Value, json};

use crate::lint::{self, Diagnostic, LintFile, Mode, Options, Tokens};
use crate::project::LoadedFile;
use crate::prose;
use crate::rules::{Rule, subject};
use crate::statements::Vocabulary;
use crate::term::escape;
use crate::text::pointer;
use crate::tokens::Counter;
use crate::tool::{Description, Draft, Inspected, Level, Tool, dotted_name, parameter_at};

/// Keeps a line readable, and the file's size in proportion to the tools'.
const MOST_ITEMS: usize = 40;
const LONGEST_CONTEXT: usize = 400;

/// A description that needs a rewrite.
pub(super) struct Long {
    pub tool: String,
    pub parameter: Option<String>,
    pub cap: usize,
    pub old: String,
    /// What a rewrite has to beat.
    pub tokens_after_fix: usize,
    /// The keywords beside the description, or the names of a tool's parameters.
    pub schema: Value,
    /// For a tool's own description, what its parameters' say.
    pub parameters: Map<String, Value>,
    pub definition: Arc<Value>,
}

#[derive(Default)]
pub(crate) struct Survey {
    pub(super) long: Vec<Long>,
    /// The texts of the descriptions, by tool.
    pub(super) texts: HashMap<String, Vec<String>>,
    /// The findings about lines that apply or are refused.
    pub(super) findings: Vec<Diagnostic>,
    /// The files that hold a long description.
    pub(super) files: Vec<String>,
    pub(super) tokens: Tokens,
}

impl Long {
    pub fn name(&self) -> String {
        dotted_name(&self.tool, self.parameter.as_deref())
    }
}

impl Survey {
    pub fn of(loaded: &[LoadedFile<'_>], options: &Options) -> Self {
        // An unsafe fix leaves nothing over its cap.
        let options = &options.clone().level(Level::Standard);
        let tools: Vec<_> = loaded.iter().map(LoadedFile::tools).collect();
        let files = loaded.iter().zip(&tools);
        let files: Vec<_> = files
            .map(|(file, tools)| LintFile { document: &file.document, tools, path: Some(&file.source.location) })
            .collect();
        let mut survey = Self::default();
        let outcomes = lint::lint(&files, options, &Counter::default(), Mode::Check);
        for ((file, outcome), loaded) in files.iter().zip(outcomes).zip(loaded) {
            let caps = outcome.found.iter().filter_map(|finding| Some((&*finding.pointer, finding.over_cap?.cap)));
            let (caps, before): (HashMap<_, _>, _) = (caps.collect(), survey.long.len());
            for (tool, draft) in file.tools.iter().zip(lint::drafts(file.document, file.tools, options, file.path)) {
                let texts = tool.descriptions().into_iter().map(|description| description.text.to_owned());
                survey.texts.entry(tool.name().to_owned()).or_default().extend(texts);
                survey.long.extend(long_descriptions(tool, &draft, &caps, options));
            }
            survey.files.extend((survey.long.len() > before).then(|| loaded.source.name.clone()));
            survey.tokens += outcome.tokens;
            let is_about_a_line =
                |finding: &Diagnostic| matches!(finding.rule, Rule::PendingRewrite | Rule::BadRewrite);
            survey.findings.extend(outcome.found.into_iter().filter(is_about_a_line));
        }
        survey
    }
}

/// `caps` has the original place of each description that the fix leaves too long.
fn long_descriptions(tool: &Tool<'_>, draft: &Draft, caps: &HashMap<&str, usize>, options: &Options) -> Vec<Long> {
    let (fixed, definition) = (tool.with_value(draft.value()), Arc::new(tool.value().clone()));
    let descriptions = fixed.descriptions();
    let long = |left: &Description<'_>| {
        let origin = lint::origin(draft, &left.pointer);
        let (cap, place) = (*caps.get(&*origin)?, origin.strip_prefix(tool.pointer())?);
        let source = pointer::get(tool.value(), place).and_then(Value::as_str);
        // A rewrite of the source would undo a move, such as that of an `Args:` line to its parameter.
        let (old, parameter) = match source.filter(|source| !is_moved(tool, place, source, left.text)) {
            Some(source) => (source, parameter_at(place)),
            None => (left.text, parameter_at(&left.pointer)),
        };
        if options.settings.rewrites.find(old, tool.name(), || parameter.clone()).is_some() {
            return None;
        }
        let said = |other: &Description<'_>| {
            Some((parameter_at(&other.pointer)?, escape::clipped(other.text, LONGEST_CONTEXT).into()))
        };
        let (holder, parameters) = match parameter {
            Some(_) => (pointer::get(draft.value(), pointer::parent(&left.pointer)?), Map::new()),
            None => (fixed.schema(), descriptions.iter().filter_map(said).take(MOST_ITEMS).collect()),
        };
        Some(Long {
            tool: tool.name().to_owned(),
            parameter,
            cap,
            old: old.to_owned(),
            tokens_after_fix: crate::tokens::count(left.text),
            schema: holder.map_or_else(|| json!({}), outline),
            parameters,
            definition: Arc::clone(&definition),
        })
    };
    descriptions.iter().filter_map(long).collect()
}

/// Whether the fix moves text into this description, or out of it.
fn is_moved(tool: &Tool<'_>, place: &str, source: &str, left: &str) -> bool {
    let gives_some = || {
        let moved = prose::move_arguments(source, &subject::of_tool(&Inspected::new(tool.clone(), &[])));
        moved.is_some_and(|moved| !moved.descriptions.is_empty())
    };
    Vocabulary::of(source).lacks(left).next().is_some() || (place == tool.description_pointer() && gives_some())
}

/// A schema without its descriptions, and with only the names of its properties.
fn outline(schema: &Value) -> Value {
    let keyword = |(key, value): (&String, &Value)| match (key.as_str(), value) {
        ("description" | "$defs" | "definitions", _) => None,
        ("properties", Value::Object(properties)) => {
            Some((key.clone(), properties.keys().take(MOST_ITEMS).cloned().collect()))
        }
        ("default" | "const", _) => Some((key.clone(), value.clone())),
        _ => Some((key.clone(), outline(value))),
    };
    match schema {
        Value::Object(members) => members.iter().filter_map(keyword).collect(),
        Value::Array(items) => items.iter().take(MOST_ITEMS).map(outline).collect(),
        plain => plain.clone(),
    }
}
