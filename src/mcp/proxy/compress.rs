//! Fixing a page of tools.

use serde_json::value::RawValue;

use super::event::Event;
use crate::formats::{Document, Syntax};
use crate::lint::{self, LintFile, Mode, Options};
use crate::mcp::message::{self, ToolPage};
use crate::text::pointer;
use crate::tokens::Counter;
use crate::tool;

/// Holds the place of a tool that stays as it came.
const BLANK: &str = "null";

/// The new text of each tool, as `--fix` would leave it in a file that holds this page.
pub(super) fn page<'a>(
    result: &'a RawValue,
    options: &Options,
    log: &dyn Fn(Event<'_>),
) -> Option<Vec<(&'a RawValue, String)>> {
    let originals = message::object::<ToolPage<'_>>(result.get())?.tools;
    // One tool that the linter cannot read, say for its depth, must not cost the others their fix.
    let unreadable = originals.iter().filter(|tool| !is_readable(tool));
    let blanks: Vec<_> = unreadable.map(|&tool| (tool, BLANK.to_owned())).collect();
    let text = message::splice(result.get(), &blanks);

    let document = Document::parse(&text, Syntax::Json).ok()?;
    let mut tools = tool::find(document.value());
    tools.retain(|tool| pointer::parent(tool.pointer()) == Some("/tools"));
    let file = LintFile { document: &document, tools: &tools, path: None };
    let outcome = lint::lint(&[file], options, &Counter::default(), Mode::Check).pop()?;
    log(Event::Compressed { outcome: &outcome, unreadable: blanks.len() });

    let fixed = message::object::<ToolPage<'_>>(outcome.fixed.as_deref()?)?.tools;
    let pairs = originals.into_iter().zip(fixed).filter(|(_, new)| new.get() != BLANK);
    Some(pairs.map(|(old, new)| (old, new.get().to_owned())).collect())
}

/// Whether the tool parses at the depth at which a page holds it.
fn is_readable(tool: &RawValue) -> bool {
    Document::parse(&format!("[[{tool}]]"), Syntax::Json).is_ok()
}
