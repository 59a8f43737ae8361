//! The five health metrics, against their targets.

use super::bill::Bill;
use super::settings::AuditSettings;
use super::spending::Spending;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Measure {
    SchemaShare,
    ToolUtilisation,
    CacheHitRate,
    SelectionAccuracy,
    ToolsPerCall,
}

#[derive(Clone, Copy, Debug)]
pub(crate) enum HealthTarget {
    /// Percent.
    Under(f64),
    /// Percent. A target of 0 cannot be missed, and one of 100 can be met.
    Over(f64),
    Between(usize, usize),
}

#[derive(Clone, Copy, Debug)]
pub(crate) struct Metric {
    pub measure: Measure,
    /// `None` if the log does not hold what it takes.
    pub value: Option<f64>,
    pub target: HealthTarget,
}

impl Metric {
    pub(crate) fn is_met(&self) -> Option<bool> {
        self.value.map(|value| match self.target {
            HealthTarget::Under(limit) => value < limit || limit == 100.0,
            HealthTarget::Over(limit) => value > limit || limit == 0.0 || value == 100.0,
            HealthTarget::Between(least, most) => (least as f64..=most as f64).contains(&value),
        })
    }
}

pub(super) fn measure(bill: &Bill, spending: &Spending, options: &AuditSettings) -> [Metric; 5] {
    let percent = |part: f64, whole: f64| (whole > 0.0).then(|| 100.0 * part / whole);
    let of_counts = |part: usize, whole: usize| percent(part as f64, whole as f64);
    let offered = spending.offered.len();
    let metric = |measure, value, target| Metric { measure, value, target };
    [
        metric(
            Measure::SchemaShare,
            percent(spending.shares.tools, bill.usage.input as f64 - spending.shares.unlogged),
            HealthTarget::Under(options.max_schema_share.0),
        ),
        metric(
            Measure::ToolUtilisation,
            of_counts(offered - spending.never_called().count(), offered),
            HealthTarget::Over(options.min_tool_utilisation.0),
        ),
        metric(
            Measure::CacheHitRate,
            of_counts(bill.usage.cache_read, bill.usage.input),
            HealthTarget::Over(options.min_cache_hit_rate.0),
        ),
        metric(
            Measure::SelectionAccuracy,
            of_counts(spending.well_served_calls, spending.labelled_calls),
            HealthTarget::Over(options.min_selection_accuracy.0),
        ),
        metric(
            Measure::ToolsPerCall,
            (spending.requests > 0).then(|| spending.tools_sent as f64 / spending.requests as f64),
            HealthTarget::Between(options.min_tools_per_call, options.max_tools_per_call),
        ),
    ]
}
