//! `invalid-schema`

use super::finding::{Report, Severity};
use super::settings::RuleSettings;
use crate::tool::{Envelope, Inspected};

pub(super) fn check(inspected: &Inspected<'_>, _: &RuleSettings, report: &mut Report) {
    let base = inspected.tool.schema_pointer();
    let needs_schema = matches!(inspected.tool.envelope(), Envelope::Mcp | Envelope::Anthropic | Envelope::Bedrock);
    if inspected.tool.schema().map_or(needs_schema, |schema| !schema.is_object()) {
        report.flag(Severity::Error, base, "the input schema is not an object");
    } else if inspected.is_parameter_map() {
        report.flag(
            Severity::Error,
            base,
            "the input schema lists parameters without `type` and `properties` around them",
        );
    } else {
        check_validity(inspected, report);
    }
    inspected.output().inspect(|output| check_validity(output, report));
}

fn check_validity(inspected: &Inspected<'_>, report: &mut Report) {
    if let Err(fault) = inspected.validity()
        && !fault.is_reference
    {
        let severity = if fault.is_pattern { Severity::Warning } else { Severity::Error };
        report.flag(severity, format!("{}{}", inspected.tool.schema_pointer(), fault.pointer), &fault.message);
    }
}
