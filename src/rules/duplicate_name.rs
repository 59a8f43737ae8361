//! `duplicate-name`

use rustc_hash::FxHashSet;

use super::{Report, Settings, Severity, ToolList};

pub(super) fn check(list: &ToolList<'_>, _: &Settings, reports: &mut [Report]) {
    let mut seen = FxHashSet::default();
    let (severity, place) =
        if list.is_written_list { (Severity::Error, "list") } else { (Severity::Warning, "folder") };
    for (tool, report) in list.tools.iter().zip(reports) {
        if !seen.insert(tool.name()) {
            report.flag(severity, "/name", format!("an earlier tool in this {place} has the same name"));
        }
    }
}
