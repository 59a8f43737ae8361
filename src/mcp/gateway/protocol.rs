//! What the two generations of MCP call things.
//!
//! The older begins with `initialize`, and lets a server send requests. In the newer, each request says in its `_meta`
//! what `initialize` did, a server asks by a result that needs input, and changes are told only to a subscriber.

pub(super) use rmcp::model::ErrorCode;
use rmcp::model::ProtocolVersion;

use crate::mcp::object::{Object, object};

pub(super) const NEWER: ProtocolVersion = ProtocolVersion::V_2026_07_28;
pub(super) const OLDER: ProtocolVersion = ProtocolVersion::LATEST_WITH_INITIALIZE;

pub(super) const VERSION: &str = "io.modelcontextprotocol/protocolVersion";
pub(super) const CAPABILITIES: &str = "io.modelcontextprotocol/clientCapabilities";
pub(super) const CLIENT_INFO: &str = "io.modelcontextprotocol/clientInfo";
pub(super) const LOG_LEVEL: &str = "io.modelcontextprotocol/logLevel";
pub(super) const SERVER_INFO: &str = "io.modelcontextprotocol/serverInfo";
pub(super) const SUBSCRIPTION: &str = "io.modelcontextprotocol/subscriptionId";

pub(super) const LISTEN: &str = "subscriptions/listen";
pub(super) const ACKNOWLEDGED: &str = "notifications/subscriptions/acknowledged";
pub(super) const CANCELLED: &str = "notifications/cancelled";
pub(super) const INITIALIZED: &str = "notifications/initialized";
pub(super) const PROGRESS: &str = "notifications/progress";
pub(super) const TOOLS_CHANGED: &str = "notifications/tools/list_changed";

/// Each list that can change: its capability, its notification, and the key that subscribes to that.
pub(super) const CHANGING_LISTS: [[&str; 3]; 3] = [
    ["tools", TOOLS_CHANGED, "toolsListChanged"],
    ["prompts", "notifications/prompts/list_changed", "promptsListChanged"],
    ["resources", "notifications/resources/list_changed", "resourcesListChanged"],
];

pub(super) fn own_info() -> Object {
    object! {"name": env!("CARGO_PKG_NAME"), "version": env!("CARGO_PKG_VERSION")}
}

/// The revision to agree on with a peer that names this one in `initialize`.
pub(super) fn older_version(named: Option<String>) -> String {
    let is_known = |named: &String| ProtocolVersion::KNOWN_VERSIONS.iter().any(|known| known.as_str() == named);
    named.filter(|named| is_known(named) && named.as_str() <= OLDER.as_str()).unwrap_or_else(|| OLDER.to_string())
}
