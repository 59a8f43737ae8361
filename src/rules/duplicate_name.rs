//! `duplicate-name`

use rustc_hash::FxHashSet;

use super::finding::{Report, Severity};
use super::pass::ToolList;
use super::settings::RuleSettings;
use crate::tool::listing::{EntryKind, ListEntry, Listing};

pub(super) fn check(list: &ToolList<'_>, _: &RuleSettings, reports: &mut [Report]) {
    let mut seen = FxHashSet::default();
    let (severity, place) =
        if list.is_written_list { (Severity::Error, "list") } else { (Severity::Warning, "folder") };
    for (tool, report) in list.tools.iter().zip(reports) {
        if !seen.insert(tool.name()) {
            report.flag(severity, "/name", format!("an earlier tool in this {place} has the same name"));
        }
    }
}

/// Built-in and free-text tools have no schema, but take up a name all the same.
pub(super) fn check_built_in(listing: &Listing<'_>, _: &RuleSettings, reports: &mut [Report]) {
    if listing.is_stream {
        return;
    }
    let mut taken = FxHashSet::default();
    for (entry, report) in listing.entries.iter().zip(reports.iter_mut()) {
        if built_in_name(entry).is_some_and(|name| !taken.insert(name)) {
            report.flag(Severity::Error, "/name", "an earlier tool in this list has the same name");
        }
    }
    for (entry, report) in listing.entries.iter().zip(reports) {
        if entry.kind == EntryKind::Tool && taken.contains(entry.tool.name()) {
            report.flag(Severity::Error, "/name", "a built-in or free-text tool in this list has the same name");
        }
    }
}

fn built_in_name<'a>(entry: &ListEntry<'a>) -> Option<&'a str> {
    let value = entry.value;
    let is_typed = value["type"].as_str().is_some_and(|kind| !matches!(kind, "function" | "namespace"));
    let holders = is_typed.then_some(value).into_iter().chain([&value["custom"], &value["systemTool"]]);
    holders.filter(|_| entry.kind == EntryKind::Other).find_map(|holder| holder["name"].as_str())
}
