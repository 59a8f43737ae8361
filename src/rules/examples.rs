//! `examples`

use super::{Context, Report};

pub(super) fn check(cx: &Context<'_>, report: &mut Report) {
    let outline = &cx.inspected.outline;
    for node in &outline.nodes {
        for keyword in node.keywords().filter(|keyword| matches!(*keyword, "examples" | "example")) {
            if !cx.keeps_as_target(node, keyword, report) {
                report.remove(outline.pointer_to(node, keyword), format!("`{keyword}` is sent with every call"));
            }
        }
    }
}
