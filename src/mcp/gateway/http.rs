//! Messages to and from a server on streamable HTTP.
//!
//! `rmcp`'s transport parses each message into its own types, which drops unknown fields and rounds big numbers.

use std::cell::{Cell, RefCell};
use std::collections::HashMap;
use std::io;
use std::pin::pin;
use std::rc::Rc;
use std::time::Duration;

use futures::{StreamExt, TryStreamExt};
use reqwest::header::{ACCEPT, CONTENT_TYPE};
use reqwest::{Method, RequestBuilder, Response, StatusCode};
use rmcp::transport::common::http_header::{
    EVENT_STREAM_MIME_TYPE, HEADER_LAST_EVENT_ID, HEADER_MCP_PROTOCOL_VERSION, HEADER_SESSION_ID, JSON_MIME_TYPE,
};
use sse_stream::SseStream;
use tokio::sync::Mutex;
use tokio::task::{AbortHandle, spawn_local};
use tokio::time::{sleep, timeout};

use super::mirrored;
use super::peer::Fault;
use super::protocol::{CANCELLED, INITIALIZED, VERSION};
use super::upstream::{Outbox, RETRY_PAUSE, Upstream};
use crate::mcp::object::{Object, object};
use crate::mcp::proxy::{GRACE, ProxyError};
use crate::mcp::pull::{Headers, bounded_body, describe, http_client, quote};

/// The longest that a notification holds up what follows it.
const ORDER_WAIT: Duration = Duration::from_secs(5);

struct Link {
    server: Rc<Upstream>,
    http: reqwest::Client,
    url: String,
    headers: Headers,
    /// The `initialize` request, to repeat when the session expires.
    hello: RefCell<String>,
    session: RefCell<Option<String>>,
    renewal: Mutex<()>,
    /// The task that reads what an older server sends unasked.
    listener: Cell<Option<AbortHandle>>,
}

/// Serves until the server's peer is ended.
pub(super) async fn run(
    server: Rc<Upstream>,
    url: &str,
    headers: &[String],
    mut outbox: Outbox,
) -> Result<(), ProxyError> {
    let other = |error: &dyn std::fmt::Display| io::Error::other(error.to_string());
    let (headers, http) =
        (Headers::parse(headers).map_err(|error| other(&error))?, http_client(url).map_err(|error| other(&error))?);
    let (hello, session, renewal, listener) = Default::default();
    let link = Rc::new(Link { server, http, url: url.to_owned(), headers, hello, session, renewal, listener });
    let mut requests: HashMap<u64, AbortHandle> = HashMap::new();
    while let Some(line) = outbox.recv().await {
        let message = Object::parse(&line).unwrap_or_default();
        let method = message.text("method");
        let cancelled = message.object("params").get("requestId").filter(|_| method.as_deref() == Some(CANCELLED));
        let id = message.get("id").filter(|_| method.is_some());
        let sending = spawn_local(Rc::clone(&link).send(line, message, id));
        if let Some(id) = id {
            requests.retain(|_, request| !request.is_finished());
            requests.insert(id, sending.abort_handle());
        } else {
            let _ = timeout(ORDER_WAIT, sending).await;
        }
        // A newer server takes the end of the stream for the cancellation.
        cancelled.and_then(|id| requests.remove(&id)).inspect(|request| request.abort());
        if method.as_deref() == Some(INITIALIZED) {
            link.listen();
        }
    }
    if link.session.borrow().is_some() {
        let _ = timeout(GRACE, link.request(Method::DELETE).send()).await;
    }
    Ok(())
}

impl Link {
    fn request(&self, method: Method) -> RequestBuilder {
        let mut request = self.http.request(method, &self.url).headers(self.headers.0.clone().into_iter().collect());
        let version = self.server.greeting.get().and_then(|greeting| greeting.text("protocolVersion"));
        for (name, value) in
            [(HEADER_MCP_PROTOCOL_VERSION, version), (HEADER_SESSION_ID, self.session.borrow().clone())]
        {
            request = value.into_iter().fold(request, |request, value| request.header(name, value));
        }
        request.header(ACCEPT, format!("{JSON_MIME_TYPE}, {EVENT_STREAM_MIME_TYPE}"))
    }

    async fn post(&self, body: &str, message: &Object) -> Result<Response, String> {
        let mut request = self.request(Method::POST).header(CONTENT_TYPE, JSON_MIME_TYPE).body(body.to_owned());
        if let Some(version) = message.object("params").object("_meta").text(VERSION) {
            request = request.header(HEADER_MCP_PROTOCOL_VERSION, version);
            for (name, value) in mirrored::headers(message, &self.server.tools.borrow()) {
                request = request.header(name, value);
            }
        }
        let response = request.send().await.map_err(|error| describe(&error.into()))?;
        if message.text("method").as_deref() == Some("initialize") {
            let session = response.headers().get(HEADER_SESSION_ID).and_then(|session| session.to_str().ok());
            self.session.replace(session.map(str::to_owned));
            self.hello.replace(body.to_owned());
        }
        Ok(response)
    }

    /// `id` is that of a request, which fails unless its answer comes.
    async fn send(self: Rc<Self>, body: String, message: Object, id: Option<u64>) {
        let outcome = self.exchange(&body, &message, id).await;
        if let Some(id) = id {
            let cause =
                outcome.err().unwrap_or_else(|| "the server closed the connection without an answer".to_owned());
            self.server.peer.settle(id, Err(Fault::Lost(quote(&self.headers.hide_in_message(cause)))));
        }
    }

    async fn exchange(self: &Rc<Self>, body: &str, message: &Object, id: Option<u64>) -> Result<(), String> {
        drop(self.renewal.lock().await);
        let session = self.session.borrow().clone();
        let mut response = self.post(body, message).await?;
        if response.status() == StatusCode::NOT_FOUND && session.is_some() {
            self.renew(session).await?;
            response = self.post(body, message).await?;
        }
        let mut place = Place::default();
        let mut outcome = self.read(response, &mut place).await;
        // An older server may close the stream, and send the answer when we resume it.
        while place.last_event.is_some() && id.is_some_and(|id| self.server.peer.awaits(id)) {
            sleep(place.pause.unwrap_or(RETRY_PAUSE)).await;
            let response = self.resume(&place).await?;
            if !is_event_stream(&response) {
                break;
            }
            outcome = self.read(response, &mut place).await;
        }
        outcome
    }

    /// Begins a new session, unless another request has done so since `expired` was.
    async fn renew(self: &Rc<Self>, expired: Option<String>) -> Result<(), String> {
        let _turn = self.renewal.lock().await;
        if *self.session.borrow() != expired {
            return Ok(());
        }
        let hello = self.hello.borrow().clone();
        self.session.take();
        let response = self.post(&hello, &object! {"method": "initialize"}).await;
        if !response.as_ref().is_ok_and(|response| response.status().is_success()) {
            self.session.replace(expired);
        }
        self.read(response?, &mut Place::default()).await?;
        let initialized = object! {"jsonrpc": "2.0", "method": INITIALIZED};
        self.post(initialized.json().get(), &initialized).await?;
        self.listen();
        self.server.note_change();
        Ok(())
    }

    fn listen(self: &Rc<Self>) {
        let link = Rc::clone(self);
        let listening = spawn_local(async move {
            let mut place = Place::default();
            loop {
                match link.resume(&place).await {
                    Ok(response) if is_event_stream(&response) => _ = link.read(response, &mut place).await,
                    Ok(_) => break,
                    Err(_) => {}
                }
                sleep(place.pause.unwrap_or_default().max(RETRY_PAUSE)).await;
            }
        });
        self.listener.replace(Some(listening.abort_handle())).inspect(|earlier| earlier.abort());
    }

    async fn resume(&self, place: &Place) -> Result<Response, String> {
        let request =
            place.last_event.iter().fold(self.request(Method::GET), |it, id| it.header(HEADER_LAST_EVENT_ID, id));
        request.send().await.map_err(|error| describe(&error.into()))
    }

    /// Hands each message of the response to the server's peer.
    async fn read(&self, response: Response, place: &mut Place) -> Result<(), String> {
        let status = response.status();
        if is_event_stream(&response) {
            let mut events = pin!(SseStream::from_bytes_stream(bounded_body(response).map_ok(io::Cursor::new)));
            while let Some(event) = events.next().await {
                let event = event.map_err(|error| error.to_string())?;
                place.last_event = event.id.or(place.last_event.take());
                place.pause = event.retry.map(Duration::from_millis).or(place.pause);
                self.server.receive(&event.data.unwrap_or_default());
            }
            return Ok(());
        }
        let body = bounded_body(response).try_concat().await.map_err(|error| error.to_string())?;
        let body = String::from_utf8_lossy(&body).into_owned();
        if status.is_success() && self.server.receive(&body) {
            return Ok(());
        }
        // A newer server gives its JSON-RPC errors a status too.
        self.server.receive(&self.headers.hide_in_tools(body.clone()));
        Err(format!("the server answered with HTTP {status} {}", body.trim()).trim_end().to_owned())
    }
}

/// Where to resume a stream of events, and how soon.
#[derive(Default)]
struct Place {
    last_event: Option<String>,
    pause: Option<Duration>,
}

fn is_event_stream(response: &Response) -> bool {
    let kind = response.headers().get(CONTENT_TYPE).and_then(|kind| kind.to_str().ok()).unwrap_or_default();
    response.status().is_success() && kind.to_ascii_lowercase().starts_with(EVENT_STREAM_MIME_TYPE)
}
