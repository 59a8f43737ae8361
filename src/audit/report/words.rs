//! What the reports call things: a stable key for JSON, and words for people.

use crate::audit::cause::Cause;
use crate::audit::cuts::Cut;
use crate::audit::health::{HealthTarget, Measure};
use crate::audit::spending::Shares;

/// The key, the label and the tokens of each part of the input.
pub(super) fn parts(shares: &Shares) -> [(&'static str, &'static str, f64); 7] {
    [
        ("tools", "tool schemas", shares.tools),
        ("system", "system prompt", shares.system),
        ("history", "history", shares.history),
        ("tool_results", "tool results", shares.results),
        ("overhead", "provider overhead", shares.overhead),
        ("unseen", "not in the request", shares.unseen),
        ("no_request", "request not logged", shares.unlogged),
    ]
}

/// The key and the label.
pub(super) fn measure(measure: Measure) -> (&'static str, &'static str) {
    match measure {
        Measure::SchemaShare => ("schema_share", "schema share"),
        Measure::ToolUtilisation => ("tool_utilisation", "tool utilisation"),
        Measure::CacheHitRate => ("cache_hit_rate", "cache hit rate"),
        Measure::SelectionAccuracy => ("selection_accuracy", "selection accuracy"),
        Measure::ToolsPerCall => ("tools_per_call", "tools a call"),
    }
}

pub(super) fn target(target: HealthTarget) -> String {
    match target {
        HealthTarget::Under(percent) => format!("under {percent}%"),
        HealthTarget::Over(percent) => format!("over {percent}%"),
        HealthTarget::Between(least, most) => format!("{least} to {most}"),
    }
}

/// The key and the label.
pub(super) fn cut(cut: Cut) -> (&'static str, &'static str) {
    match cut {
        Cut::Cache => ("cache", "sort tools, mark cache"),
        Cut::Compress => ("compress", "compress tools"),
        Cut::Truncate => ("truncate", "truncate results"),
        Cut::Prune => ("prune", "prune old results"),
        Cut::Select => ("top-k", "select tools"),
    }
}

/// The flag that keeps `trim` from making a cut.
pub(super) fn way_to_skip(cut: Cut) -> &'static str {
    match cut {
        Cut::Cache => "--no-cache-markers",
        Cut::Compress => "--no-compress",
        Cut::Truncate => "--no-truncate",
        Cut::Prune => "--no-prune",
        Cut::Select => "no --top-k",
    }
}

/// The key, the label and the remedy.
pub(super) fn cause(cause: Cause) -> (&'static str, &'static str, &'static str) {
    match cause {
        Cause::Timestamp => ("timestamp", "a timestamp", "Move it to the newest message, or round it to the day."),
        Cause::RequestId => ("request-id", "a request id", "Move it to the newest message, or to the metadata."),
        Cause::ReorderedTools => ("reordered-tools", "reordered tools", "`schemacomp trim` sorts them."),
        Cause::ReorderedKeys => ("reordered-keys", "reordered keys", "Serialise with a fixed order of keys."),
        Cause::ChangedToolSet => {
            ("changed-tool-set", "a changed tool set", "Send the same tools throughout, or defer the rare ones.")
        }
        Cause::ChangedTool => ("changed-tool", "a changed tool definition", "Keep what varies out of definitions."),
        Cause::ChangedSystemPrompt => {
            ("changed-system-prompt", "a changed system prompt", "Put what varies in the newest message.")
        }
        Cause::ChangedModel => ("changed-model", "a change of model", "Each model has a cache of its own."),
        Cause::ChangedSetting => ("changed-setting", "a changed setting", "Keep it the same from call to call."),
        Cause::RewrittenHistory => {
            ("rewritten-history", "rewritten history", "Only append, or rewrite at few, fixed points.")
        }
        Cause::NoMarker => {
            ("no-marker", "no cache marker", "This API caches only up to one; `schemacomp trim` adds them.")
        }
        Cause::UnderMinimum => {
            ("under-minimum", "a prefix under the model's minimum", "The provider does not cache so short a prefix.")
        }
        Cause::WriteNeverRead => (
            "write-never-read",
            "a cache write that was never read",
            "That is 25% dearer than no caching, and more for an hour. Mark only what is sent again.",
        ),
        Cause::Expired => {
            ("expired", "a gap past the cache's lifetime", "Ask for a longer lifetime where the API has one.")
        }
    }
}
