//! `invalid-schema`

use super::{Report, Settings, Severity};
use crate::tool::Inspected;

pub(super) fn check(inspected: &Inspected<'_>, _: &Settings, report: &mut Report) {
    let base = inspected.tool.schema_pointer();
    if inspected.tool.schema().is_some_and(|schema| !schema.is_object()) {
        report.flag(Severity::Error, base, "the input schema is not an object");
    } else if inspected.is_parameter_map() {
        report.flag(
            Severity::Error,
            base,
            "the input schema lists parameters without `type` and `properties` around them",
        );
    } else if let Err(fault) = inspected.validity()
        && !fault.is_reference
    {
        report.flag(Severity::Error, format!("{base}{}", fault.pointer), &fault.message);
    }
}
