//! `cut-description`

use super::finding::{Report, Severity};
use super::settings::RuleSettings;
use crate::tool::{Inspected, limits};

pub(super) fn check(inspected: &Inspected<'_>, _: &RuleSettings, report: &mut Report) {
    let (tool, most) = (&inspected.tool, limits::description_cut_at());
    let length = tool.description().map_or(0, |text| text.chars().count());
    if length > most {
        let message = format!("the description has {length} characters, and some clients cut it after {most}");
        report.flag(Severity::Warning, tool.description_pointer(), message);
    }
}
