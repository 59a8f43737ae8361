//! The conversation with a server, over any transport: the handshake, then page after page.

use std::collections::HashSet;

use rmcp::model::{
    ClientCapabilities, ClientConfig, ClientRequest, CustomResult, ErrorCode, ErrorData, Implementation,
    ListToolsRequest, PaginatedRequestParams, ProtocolVersion, ServerResult,
};
use rmcp::service::{ClientInitializeError, ClientLifecycleMode, ClientServiceExt, RunningService, ServiceError};
use rmcp::transport::{DynamicTransportError, Transport};
use rmcp::{Peer, RoleClient};
use serde_json::Value;

#[cfg(feature = "http")]
use super::http_error::describe;
use super::outcome::{PullError, PulledTools};
use super::pretty;
use crate::mcp::message::{self, Message, ToolPage};
use crate::text::MAX_BYTES;

pub(super) type Session = RunningService<RoleClient, ClientConfig>;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Handshake {
    /// `server/discover`, and `initialize` if the server does not know that.
    Either,
    Discover,
    Initialize,
}

pub(super) async fn connect(
    transport: impl Transport<RoleClient> + 'static,
    handshake: Handshake,
) -> Result<Session, PullError> {
    let preferred_versions = vec![ProtocolVersion::LATEST];
    let lifecycle = match handshake {
        Handshake::Either => ClientLifecycleMode::Auto { preferred_versions, legacy_version: None },
        Handshake::Discover => ClientLifecycleMode::Discover { preferred_versions },
        Handshake::Initialize => ClientLifecycleMode::Initialize,
    };
    let client = Implementation::new(env!("CARGO_PKG_NAME"), env!("CARGO_PKG_VERSION"));
    let config = ClientConfig::new(ClientCapabilities::default(), client)
        .with_protocol_version(ProtocolVersion::LATEST_WITH_INITIALIZE);
    config.serve_with_lifecycle(transport, lifecycle).await.map_err(handshake_error)
}

/// The same message with its result as one string, if that is a page of tools.
///
/// `rmcp` would drop the fields that it does not know and round big numbers. A string passes through it untouched.
pub(super) fn seal_page(text: &str) -> Option<String> {
    let result = message::object::<Message<'_>>(text)?.result?;
    message::object::<ToolPage<'_>>(result.get())?;
    Some(message::splice(text, &[(result, Value::from(result.get()).to_string())]))
}

/// Every page, from a transport that seals them.
pub(super) async fn list(server: &Peer<RoleClient>) -> Result<PulledTools, PullError> {
    let (mut tools, mut cursors, mut bytes) = (Vec::<String>::new(), HashSet::new(), 0);
    let mut cursor: Option<String> = None;
    loop {
        // The empty cursor is valid, but some servers end their list with it. They then refuse it, or start again.
        let may_have_ended = cursor.as_deref() == Some("");
        let text = match request_page(server, cursor).await {
            Err(PullError::Refused { code, .. }) if may_have_ended && code == ErrorCode::INVALID_PARAMS.0 => break,
            text => text?,
        };
        bytes += text.len();
        if bytes > MAX_BYTES {
            return Err(PullError::TooLarge);
        }
        let page: ToolPage<'_> = message::object(&text).ok_or(PullError::NoList)?;
        let known: HashSet<String> =
            if may_have_ended { tools.iter().map(|tool| identity(tool)).collect() } else { HashSet::new() };
        let listed = tools.len();
        let texts = page.tools.iter().map(|tool| tool.get());
        tools.extend(texts.filter(|tool| known.is_empty() || !known.contains(&identity(tool))).map(str::to_owned));
        let has_started_again = tools.len() == listed && !page.tools.is_empty();
        let Some(next) = page.next_cursor.map(|next| next.get()).filter(|_| !has_started_again) else { break };
        if !cursors.insert(next.to_owned()) {
            if next == r#""""# {
                break;
            }
            return Err(PullError::RepeatedCursor(next.to_owned()));
        }
        let not_a_string = |_| PullError::Other(format!("the server's cursor {next} is not a string"));
        cursor = Some(serde_json::from_str(next).map_err(not_a_string)?);
    }
    let instructions = server.peer_info().and_then(|info| info.instructions.clone()).filter(|text| !text.is_empty());
    let instructions = instructions.map(|text| format!(r#""instructions":{},"#, Value::from(text))).unwrap_or_default();
    let json = pretty::indent(&format!(r#"{{{instructions}"tools":[{}]}}"#, tools.join(",")))?;
    Ok(PulledTools { json, tools: tools.len() })
}

/// A tool's name, or the text of one that has none.
fn identity(tool: &str) -> String {
    let name = serde_json::from_str::<Value>(tool).ok().and_then(|mut tool| Some(tool.get_mut("name")?.take()));
    name.map_or_else(|| tool.to_owned(), |name| name.to_string())
}

async fn request_page(server: &Peer<RoleClient>, cursor: Option<String>) -> Result<String, PullError> {
    let request = ListToolsRequest::with_param(PaginatedRequestParams::default().with_cursor(cursor));
    match server.send_request(ClientRequest::ListToolsRequest(request)).await {
        Ok(ServerResult::CustomResult(CustomResult(Value::String(page)))) => Ok(page),
        Ok(_) => Err(PullError::NoList),
        Err(ServiceError::McpError(error)) => Err(refusal("tools/list", error)),
        Err(ServiceError::TransportClosed) => Err(PullError::Closed),
        Err(ServiceError::TransportSend(error)) => Err(transport_error(&error)),
        Err(other) => Err(PullError::Other(other.to_string())),
    }
}

fn handshake_error(error: ClientInitializeError) -> PullError {
    match error {
        ClientInitializeError::LegacyFallbackFailed { fallback, .. } => handshake_error(*fallback),
        ClientInitializeError::ConnectionClosed(_) => PullError::Closed,
        ClientInitializeError::JsonRpcError(error) => refusal("the handshake", error),
        ClientInitializeError::TransportError { error, .. } => transport_error(&error),
        ClientInitializeError::NoCompatibleProtocolVersion { server_supported, .. } => {
            let versions: Vec<_> = server_supported.iter().map(ProtocolVersion::as_str).collect();
            PullError::Other(format!("the server speaks no known revision of MCP, only: {}", versions.join(", ")))
        }
        other => PullError::Other(format!("the handshake failed: {other}")),
    }
}

fn refusal(what: &'static str, error: ErrorData) -> PullError {
    PullError::Refused { what, code: error.code.0, message: error.message.into_owned() }
}

fn transport_error(error: &DynamicTransportError) -> PullError {
    #[cfg(feature = "http")]
    if let Some(error) = error.error.downcast_ref() {
        return PullError::Other(describe(error));
    }
    // A pipe fails only when its other end is gone.
    if error.error.is::<std::io::Error>() { PullError::Closed } else { PullError::Other(error.error.to_string()) }
}
