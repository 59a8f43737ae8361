//! `invalid-name`, as far as it holds for every provider

use super::finding::{Report, Severity};
use super::settings::RuleSettings;
use crate::tool::Inspected;

pub(super) fn check(inspected: &Inspected<'_>, settings: &RuleSettings, report: &mut Report) {
    let name = inspected.tool.name();
    let has_provider = inspected.tool.provider().is_some() || !settings.targets.is_empty();
    if name.is_empty() {
        report.flag(Severity::Error, "/name", "the name is empty");
    } else if !has_provider && name.contains(|c: char| c.is_whitespace() || !c.is_ascii()) {
        report.flag(Severity::Error, "/name", "no provider takes a name with spaces or letters outside ASCII");
    }
}
