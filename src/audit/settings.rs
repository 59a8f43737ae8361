//! The targets of the health metrics: the `[audit]` table.

use serde::Deserialize;

/// Shares are in percent.
#[derive(Clone, Copy, Debug, Deserialize)]
#[serde(default, deny_unknown_fields, rename_all = "kebab-case")]
pub(crate) struct AuditSettings {
    pub max_schema_share: Percent,
    pub min_tool_utilisation: Percent,
    pub min_cache_hit_rate: Percent,
    pub min_selection_accuracy: Percent,
    pub min_tools_per_call: usize,
    pub max_tools_per_call: usize,
}

impl Default for AuditSettings {
    fn default() -> Self {
        Self {
            max_schema_share: Percent(20.0),
            min_tool_utilisation: Percent(60.0),
            min_cache_hit_rate: Percent(70.0),
            min_selection_accuracy: Percent(95.0),
            min_tools_per_call: 3,
            max_tools_per_call: 6,
        }
    }
}

#[derive(Clone, Copy, Debug, Deserialize)]
#[serde(try_from = "f64")]
pub(crate) struct Percent(pub f64);

impl TryFrom<f64> for Percent {
    type Error = &'static str;

    fn try_from(percent: f64) -> Result<Self, Self::Error> {
        if (0.0..=100.0).contains(&percent) { Ok(Self(percent)) } else { Err("expected a percentage from 0 to 100") }
    }
}
