//! `dangling-ref`

use super::finding::{Report, Severity};
use super::settings::RuleSettings;
use crate::tool::Inspected;

pub(super) fn check(inspected: &Inspected<'_>, _: &RuleSettings, report: &mut Report) {
    check_schema(inspected, report);
    inspected.output().inspect(|output| check_schema(output, report));
}

fn check_schema(inspected: &Inspected<'_>, report: &mut Report) {
    let outline = &inspected.outline;
    let mut dangling = outline.references().dangling().peekable();
    // Anchors and addresses are left to the compiler, which does not say where it met them.
    if dangling.peek().is_none()
        && let Err(fault) = inspected.validity()
        && fault.is_reference
    {
        let culprit = outline.references().links.iter().find(|link| !link.text.starts_with("#/") && !link.is_mention);
        let pointer = culprit.map_or(inspected.tool.schema_pointer().to_owned(), |link| {
            outline.pointer_to(&outline.nodes[link.from], "$ref")
        });
        report.flag(
            Severity::Error,
            pointer,
            format!("a reference leads to nothing in this schema: {}", fault.message),
        );
    }
    for link in dangling {
        let pointer = outline.pointer_to(&outline.nodes[link.from], "$ref");
        report.flag(Severity::Error, pointer, format!("`{}` leads to nothing", link.text));
    }
}
