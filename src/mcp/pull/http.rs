//! Listing a server's tools over streamable HTTP.

use std::collections::HashMap;
use std::io;
use std::sync::Arc;
use std::time::Duration;

use futures::{Stream, StreamExt, TryStreamExt};
use reqwest::header::{ACCEPT, CONTENT_TYPE, HeaderName, HeaderValue};
use reqwest::{Response, StatusCode, Url, redirect};
use rmcp::model::{ClientJsonRpcMessage, ClientRequest, JsonRpcMessage};
use rmcp::transport::StreamableHttpClientTransport;
use rmcp::transport::common::http_header::{EVENT_STREAM_MIME_TYPE, HEADER_SESSION_ID, JSON_MIME_TYPE};
use rmcp::transport::streamable_http_client::{
    SseError, StreamableHttpClient, StreamableHttpClientTransportConfig, StreamableHttpPostResponse,
};
use sse_stream::{Sse, SseStream};
use tokio::time::{Instant, timeout_at};

use super::headers::Headers;
use super::http_error::{HttpError, describe};
use super::listing::{self, Handshake};
use super::outcome::{PullError, PulledTools, quote};
use crate::mcp::{message, process};
use crate::text::MAX_BYTES;

/// How long the server gets to delete its session.
const FAREWELL: Duration = Duration::from_secs(1);

type HeaderValues = HashMap<HeaderName, HeaderValue>;
type Events = futures::stream::BoxStream<'static, Result<Sse, SseError>>;

pub(crate) fn from_url(url: &str, headers: &[String], limit: Duration) -> Result<PulledTools, PullError> {
    let headers = Headers::parse(headers)?;
    let client = http_client(url)?;
    match process::block_on(list(client, url, &headers, limit)) {
        Ok(list) => Ok(PulledTools { json: headers.hide_in_tools(list.json), ..list }),
        Err(error) => Err(PullError::Other(quote(&headers.hide_in_message(error.to_string())))),
    }
}

/// A client for the server at `url`.
pub(in crate::mcp) fn http_client(url: &str) -> Result<reqwest::Client, PullError> {
    if !Url::parse(url).is_ok_and(|url| matches!(url.scheme(), "http" | "https")) {
        return Err(PullError::Other("--url takes an address that starts with http:// or https://".to_owned()));
    }
    reqwest::Client::builder()
        .user_agent(concat!(env!("CARGO_PKG_NAME"), "/", env!("CARGO_PKG_VERSION")))
        .redirect(within_origin())
        .build()
        .map_err(|error| PullError::Other(describe(&error.into())))
}

async fn list(
    client: reqwest::Client,
    url: &str,
    headers: &Headers,
    limit: Duration,
) -> Result<PulledTools, PullError> {
    let deadline = Instant::now() + limit;
    let config = StreamableHttpClientTransportConfig::with_uri(url).custom_headers(headers.0.clone());
    let transport = || StreamableHttpClientTransport::with_client(SealingClient(client.clone()), config.clone());
    let connecting = async {
        match listing::connect(transport(), Handshake::Either).await {
            // Some older servers meet a method that they do not know with status 500, or with nonsense.
            Err(first @ PullError::Other(_)) => {
                listing::connect(transport(), Handshake::Initialize).await.or(Err(first))
            }
            outcome => outcome,
        }
    };
    let session = timeout_at(deadline, connecting).await.map_err(|_| PullError::TimedOut(limit))??;
    let outcome = timeout_at(deadline, listing::list(&session)).await.map_err(|_| PullError::TimedOut(limit))?;
    let _ = timeout_at(deadline.min(Instant::now() + FAREWELL), session.cancel()).await;
    outcome
}

/// Follows `/mcp` to `/mcp/`, but takes the headers to no other host, and never turns a POST into a GET.
fn within_origin() -> redirect::Policy {
    redirect::Policy::custom(|attempt| {
        let keeps_body = matches!(attempt.status(), StatusCode::TEMPORARY_REDIRECT | StatusCode::PERMANENT_REDIRECT);
        let keeps_origin = attempt.previous().iter().all(|url| url.origin() == attempt.url().origin());
        if keeps_body && keeps_origin { redirect::Policy::default().redirect(attempt) } else { attempt.stop() }
    })
}

/// `rmcp`'s client, except that pages of tools are sealed before it parses them.
#[derive(Clone)]
struct SealingClient(reqwest::Client);

impl StreamableHttpClient for SealingClient {
    type Error = reqwest::Error;

    async fn post_message(
        &self,
        url: Arc<str>,
        message: ClientJsonRpcMessage,
        session: Option<Arc<str>>,
        token: Option<String>,
        headers: HeaderValues,
    ) -> Result<StreamableHttpPostResponse, HttpError> {
        let lists_tools = matches!(&message, JsonRpcMessage::Request(request)
            if matches!(request.request, ClientRequest::ListToolsRequest(_)));
        if !lists_tools {
            return self.0.post_message(url, message, session, token, headers).await;
        }
        let mut request = self.0.post(&*url).headers(headers.into_iter().collect()).json(&message);
        if let Some(session) = &session {
            request = request.header(HEADER_SESSION_ID, &**session);
        }
        let response = request.header(ACCEPT, format!("{JSON_MIME_TYPE}, {EVENT_STREAM_MIME_TYPE}")).send().await?;
        if response.status() == StatusCode::NOT_FOUND && session.is_some() {
            return Err(HttpError::SessionExpired);
        }
        read_page(response).await
    }

    /// A server may close the stream of a POST, and send the page when the client resumes it.
    async fn get_stream(
        &self,
        url: Arc<str>,
        session: Option<Arc<str>>,
        last_event: Option<String>,
        token: Option<String>,
        headers: HeaderValues,
    ) -> Result<Events, HttpError> {
        Ok(self.0.get_stream(url, session, last_event, token, headers).await?.map_ok(seal_event).boxed())
    }

    async fn delete_session(
        &self,
        url: Arc<str>,
        session: Arc<str>,
        token: Option<String>,
        headers: HeaderValues,
    ) -> Result<(), HttpError> {
        self.0.delete_session(url, session, token, headers).await
    }
}

async fn read_page(response: Response) -> Result<StreamableHttpPostResponse, HttpError> {
    let status = response.status();
    let kind = response.headers().get(CONTENT_TYPE).and_then(|kind| kind.to_str().ok()).unwrap_or_default();
    if status.is_success() && kind.to_ascii_lowercase().starts_with(EVENT_STREAM_MIME_TYPE) {
        let events = SseStream::from_bytes_stream(bounded_body(response).map_ok(io::Cursor::new));
        return Ok(StreamableHttpPostResponse::Sse(events.map_ok(seal_event).boxed(), None));
    }
    let body = bounded_body(response).try_concat().await?;
    let parse = |text| serde_json::from_str(listing::seal_page(text).as_deref().unwrap_or(text)).ok();
    match str::from_utf8(&body).ok().filter(|_| status.is_success()).map(message::without_bom).and_then(parse) {
        Some(message) => Ok(StreamableHttpPostResponse::Json(message, None)),
        None => Err(HttpError::UnexpectedServerResponse(
            format!("HTTP {status}: {}", String::from_utf8_lossy(&body)).into(),
        )),
    }
}

pub(in crate::mcp) fn bounded_body(response: Response) -> impl Stream<Item = io::Result<Vec<u8>>> {
    let mut bytes = 0;
    response.bytes_stream().map(move |chunk| {
        let chunk = chunk.map_err(|error| io::Error::other(describe(&error.into())))?;
        bytes += chunk.len();
        if bytes > MAX_BYTES { Err(io::Error::other(PullError::TooLarge)) } else { Ok(chunk.into()) }
    })
}

fn seal_event(event: Sse) -> Sse {
    Sse { data: event.data.as_deref().and_then(listing::seal_page).or(event.data), ..event }
}
