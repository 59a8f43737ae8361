//! The reasons why a call misses the cache.

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Cause {
    Timestamp,
    RequestId,
    ReorderedTools,
    ReorderedKeys,
    ChangedToolSet,
    ChangedTool,
    ChangedSystemPrompt,
    ChangedModel,
    ChangedSetting,
    RewrittenHistory,
    NoMarker,
    UnderMinimum,
    WriteNeverRead,
    Expired,
}
