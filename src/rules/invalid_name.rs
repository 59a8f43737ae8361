//! `invalid-name`, as far as it holds for every provider

use super::{Report, Settings, Severity};
use crate::tool::Inspected;

pub(super) fn check(inspected: &Inspected<'_>, settings: &Settings, report: &mut Report) {
    let name = inspected.tool.name();
    let has_provider = inspected.tool.provider().is_some() || !settings.targets.is_empty();
    if name.is_empty() {
        report.flag(Severity::Error, "/name", "the name is empty");
    } else if !has_provider && name.contains(|c: char| c.is_whitespace() || !c.is_ascii()) {
        report.flag(Severity::Error, "/name", "no provider takes a name with spaces or letters outside ASCII");
    }
}
