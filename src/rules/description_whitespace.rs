//! `description-whitespace`

use super::context::Context;
use super::finding::{Fix, Report};
use crate::prose;

pub(super) fn check(cx: &Context<'_>, report: &mut Report) {
    let (tool, outline) = (&cx.inspected.tool, &cx.inspected.outline);
    let mut propose = |pointer: String, tidied: String| {
        let fix = Fix::rewrite("Remove it", &pointer, tidied);
        report.fix(pointer, "the description has indentation or blank runs", fix);
    };
    // Bedrock refuses an empty description.
    if let Some(tidied) = tool.description().and_then(prose::tidy).filter(|tidied| !tidied.is_empty()) {
        propose(tool.description_pointer().to_owned(), tidied);
    }
    for node in &outline.nodes {
        if let Some(tidied) = node.text("description").and_then(prose::tidy) {
            propose(outline.pointer_to(node, "description"), tidied);
        }
    }
}
