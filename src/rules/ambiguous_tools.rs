//! `ambiguous-tools`

use rustc_hash::FxHashMap;

use super::finding::{Report, Severity};
use super::pass::ToolList;
use super::settings::RuleSettings;

pub(super) fn check(list: &ToolList<'_>, _: &RuleSettings, reports: &mut [Report]) {
    let mut first_with = FxHashMap::default();
    for (tool, report) in list.tools.iter().zip(reports) {
        let Some(description) = tool.description().map(str::trim).filter(|text| !text.is_empty()) else { continue };
        let first = *first_with.entry(description).or_insert(tool.name());
        if first != tool.name() {
            report.flag(Severity::Warning, tool.description_pointer(), format!("`{first}` has the same description"));
        }
    }
}
