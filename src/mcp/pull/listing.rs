//! The conversation with a server, over any transport: the handshake, then page after page.

use rmcp::model::{
    ClientCapabilities, ClientConfig, ClientRequest, CustomResult, ErrorData, Implementation, ListToolsRequest,
    PaginatedRequestParams, ProtocolVersion, ServerResult,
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
use crate::mcp::pages::{self, PageError};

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
    let page = async |cursor| {
        request_page(server, cursor).await.map_err(|cause| match cause {
            PullError::Refused { code, .. } => PageError { code: Some(code), cause },
            _ => PageError { code: None, cause },
        })
    };
    let tools = pages::all("tools", page, PullError::List).await?;
    let instructions = server.peer_info().and_then(|info| info.instructions.clone()).filter(|text| !text.is_empty());
    let instructions = instructions.map(|text| format!(r#""instructions":{},"#, Value::from(text))).unwrap_or_default();
    let json = pretty::indent(&format!(r#"{{{instructions}"tools":[{}]}}"#, tools.join(",")))?;
    Ok(PulledTools { json, tools: tools.len() })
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
