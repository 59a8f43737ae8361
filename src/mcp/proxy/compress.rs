//! Fixing a page of tools.

use serde_json::value::RawValue;

use super::Event;
use crate::compress::Options;
use crate::document::{Document, Syntax};
use crate::lint::{self, File, View};
use crate::mcp::message::{self, Page};
use crate::tokens::Counter;
use crate::tool;

/// The new text of each tool that `--fix` would change in a file that holds this page's tools.
pub(super) fn page<'a>(
    result: &'a RawValue,
    options: &Options,
    log: &dyn Fn(Event<'_>),
) -> Option<Vec<(&'a RawValue, String)>> {
    let tools = message::object::<Page<'_>>(result.get())?.tools;
    // One tool that the linter cannot read, say for its depth, must not cost the others their fix.
    let readable: Vec<_> = tools.iter().map(|tool| Some(tool.get()).filter(|tool| is_readable(tool))).collect();
    let text = as_file(&readable.iter().map(|tool| tool.unwrap_or("null")).collect::<Vec<_>>().join(","));
    let document = Document::parse(&text, Syntax::Json).ok()?;
    let file = File { document: &document, tools: &tool::find(document.value()), path: None };
    let outcome = lint::lint(&[file], options, &Counter::default(), View::Original).pop()?;
    log(Event::Compressed { outcome: &outcome, unreadable: readable.iter().filter(|tool| tool.is_none()).count() });

    let fixed = message::object::<Page<'_>>(outcome.fixed.as_deref()?)?.tools;
    let changed = tools.into_iter().zip(readable).zip(fixed).filter(|((_, readable), _)| readable.is_some());
    Some(changed.map(|((old, _), new)| (old, new.get().to_owned())).collect())
}

fn is_readable(tool: &str) -> bool {
    Document::parse(&as_file(tool), Syntax::Json).is_ok()
}

/// The shape that `pull` prints, so that an ignore's pointer means the same here.
fn as_file(tools: &str) -> String {
    format!(r#"{{"tools":[{tools}]}}"#)
}
