//! `missing-description`

use super::finding::{Report, Severity};
use super::settings::RuleSettings;
use crate::tool::Inspected;
use crate::tool::limits::Check;

pub(super) fn check(inspected: &Inspected<'_>, _: &RuleSettings, report: &mut Report) {
    let tool = &inspected.tool;
    match tool.description() {
        Some("") if inspected.must_pass(&Check::DescriptionNotEmpty) => {
            report.flag(Severity::Error, tool.description_pointer(), "an empty description is refused by Bedrock");
        }
        Some(text) if text.trim().is_empty() => {
            report.flag(Severity::Warning, tool.description_pointer(), "the tool's description is empty");
        }
        Some(_) => {}
        // One of another type is `malformed-tool`'s.
        None if tool.provider().is_some() && !tool.value()["description"].is_null() => {}
        None => report.flag(Severity::Warning, "/name", "the tool has no description to choose it by"),
    }
}
