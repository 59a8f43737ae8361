//! Where each of the client's messages goes.

use std::cell::Cell;
use std::rc::Rc;

use tokio::sync::{Mutex, watch};
use tokio::task::spawn_local;
use tokio::time::Instant;

use super::client::{Client, Exchange, subscribed_uris};
use super::directory::{Directory, Kind, offering};
use super::greeting;
use super::peer::{Answer, Fault, Incoming};
use super::protocol::{
    CAPABILITIES, CHANGING_LISTS, CLIENT_INFO, ErrorCode, INITIALIZED, LISTEN, LOG_LEVEL, NEWER, PROGRESS, SERVER_INFO,
    VERSION, older_version, own_info,
};
use super::tools::{PATIENCE, Tools, run_most};
use super::upstream::Upstream;
use crate::mcp::object::{Json, Object, object};

pub(super) struct Router {
    client: Rc<Client>,
    tools: Tools,
    directory: Directory,
    /// Whether the handshakes with the servers have. They wait for the client's first request, which says what it can do.
    has_begun: Cell<bool>,
    is_connected: watch::Sender<bool>,
    /// Keeps the requests that wait for that in their order.
    first_come: Mutex<()>,
}

impl Router {
    pub fn new(client: Rc<Client>, tools: Tools) -> Rc<Self> {
        let (directory, has_begun, is_connected, first_come) = Default::default();
        Rc::new(Self { client, tools, directory, has_begun, is_connected, first_come })
    }

    fn servers(&self) -> &[Rc<Upstream>] {
        &self.tools.servers
    }

    pub fn receive(self: &Rc<Self>, line: Option<&str>) {
        let peer = &self.client.peer;
        let Some(messages) = line.and_then(|line| peer.receive(line)) else {
            return peer.respond(None, Err(Fault::new(ErrorCode::PARSE_ERROR, "not JSON-RPC, or over 64 MiB")));
        };
        for Incoming { id, method, params } in messages {
            let Some(id) = id else {
                self.notify(&method, &params);
                continue;
            };
            let is_older = method != "server/discover" && !params.object("_meta").has(VERSION);
            self.client.is_older.update(|was_older| was_older || is_older);
            self.begin(&params);
            let router = Rc::clone(self);
            peer.serve(id.clone(), async move { router.answer(id, &method, params).await });
        }
    }

    fn notify(&self, method: &str, params: &Object) {
        if method.starts_with("notifications/") && method != INITIALIZED {
            let concerned = self.servers().iter().filter(|server| method != PROGRESS || server.peer.is_serving());
            concerned.for_each(|server| server.notify(method, params));
        }
    }

    /// Starts the handshakes. They go on if the request that began them is cancelled, as a slow probe is.
    fn begin(self: &Rc<Self>, params: &Object) {
        if self.has_begun.replace(true) {
            return;
        }
        let meta = params.object("_meta");
        let hello = object! {
            "protocolVersion": older_version(params.text("protocolVersion")),
            "capabilities": meta.get(CAPABILITIES).unwrap_or_else(|| params.object("capabilities")),
            "clientInfo": meta.get(CLIENT_INFO).or_else(|| params.get("clientInfo")).unwrap_or_else(own_info),
        };
        let router = Rc::clone(self);
        spawn_local(async move { router.connect(hello).await });
    }

    async fn connect(&self, hello: Object) {
        let handshakes = self.servers().iter().cloned().map(|server| {
            let (hello, start) = (hello.clone(), Instant::now());
            async move {
                server.connect(&hello).await;
                if start.elapsed() > PATIENCE {
                    server.note_change();
                }
            }
        });
        run_most(handshakes, || self.servers().iter().any(|server| server.is_ready())).await;
        self.is_connected.send_replace(true);
    }

    /// Answers in the generation of the request.
    async fn answer(&self, id: Json, method: &str, params: Object) -> Answer {
        let turn = self.first_come.lock().await;
        let _ = self.is_connected.subscribe().wait_for(|is_connected| *is_connected).await;
        drop(turn);
        self.client.is_greeted.send_replace(true);
        let meta = params.object("_meta");
        let Some(version) = meta.text(VERSION).or((method == "server/discover").then(|| NEWER.to_string())) else {
            return self.route(method, params).await;
        };
        if version != NEWER.as_str() {
            let data = object! {"supported": [NEWER], "requested": version};
            let code = ErrorCode::UNSUPPORTED_PROTOCOL_VERSION;
            return Err(Fault::Refused(object! {"code": code, "message": "unsupported version", "data": data}));
        }
        self.client.log_level.replace(meta.text(LOG_LEVEL));
        let params = params.with_meta(|meta| meta.without(&[VERSION, CAPABILITIES, CLIENT_INFO, LOG_LEVEL]));
        let result = match method {
            _ if params.has("requestState") => self.client.resume(&params).await,
            "server/discover" => self.discover(),
            LISTEN => self.listen(id, params.object("notifications")).await,
            _ => self.route(method, params).await,
        }?;
        let is_cacheable = method.ends_with("/list") || matches!(method, "server/discover" | "resources/read");
        let caching = if is_cacheable {
            object! {"ttlMs": 0, "cacheScope": "private"}
        } else {
            Object::default()
        };
        Ok(caching.with("resultType", "complete").and(result))
    }

    fn greeting(&self, version: Option<String>) -> Answer {
        if !self.servers().iter().any(|server| server.is_ready()) {
            return Err(Fault::Lost("no server could be reached; the proxy's stderr says why".to_owned()));
        }
        Ok(greeting::merged(self.servers(), version, self.tools.policy.lazy.is_none()))
    }

    fn discover(&self) -> Answer {
        let greeting = self.greeting(None)?;
        let result = object! {
            "supportedVersions": [NEWER],
            "capabilities": greeting.object("capabilities").only(&greeting::SHARED),
            "_meta": object! {SERVER_INFO: greeting.object("serverInfo")},
        };
        Ok(result.and(greeting.only(&["instructions"])))
    }

    async fn listen(&self, id: Json, wanted: Object) -> Answer {
        let (capabilities, mut filter) = (self.greeting(None)?.object("capabilities"), Object::default());
        for [list, _, key] in CHANGING_LISTS {
            if wanted.is_true(key) && capabilities.object(list).is_true("listChanged") {
                filter.set(key, true);
            }
        }
        let mut watched = Vec::new();
        for uri in subscribed_uris(&wanted) {
            let is_watched = self.route("resources/subscribe", object! {"uri": &uri}).await.is_ok();
            watched.extend(is_watched.then_some(uri));
        }
        let watched = Some(watched).filter(|watched| !watched.is_empty());
        self.client.listen(id, filter.with_some("resourceSubscriptions", watched)).await
    }

    async fn route(&self, method: &str, params: Object) -> Answer {
        match (method, self.servers()) {
            ("initialize", _) => self.greeting(params.text("protocolVersion")),
            ("ping", _) => Ok(Object::default()),
            ("tools/list", _) => self.tools.list().await,
            ("tools/call", _) => self.tools.call(params).await,
            // No other spelling may lead a lenient server to its tools.
            _ if method.trim().to_ascii_lowercase().starts_with("tools") => Err(unknown_method()),
            (_, [_]) => self.forward(self.servers().to_vec(), method, params).await,
            _ => self.route_among_several(method, params).await,
        }
    }

    async fn route_among_several(&self, method: &str, params: Object) -> Answer {
        if let Some(kind) = Kind::listed_by(method) {
            return Ok(self.directory.list(kind, self.servers()).await);
        }
        match method {
            "logging/setLevel" => {
                for server in offering(self.servers(), "logging") {
                    let params = params.clone();
                    spawn_local(async move { server.request("logging/setLevel", params).await });
                }
                Ok(Object::default())
            }
            "completion/complete" => {
                let (servers, reference) = self.locate(params.object("ref")).await;
                self.forward(servers, method, params.with("ref", reference)).await
            }
            "prompts/get" | "resources/read" | "resources/subscribe" | "resources/unsubscribe" => {
                let (servers, params) = self.locate(params).await;
                self.forward(servers, method, params).await
            }
            _ => Err(unknown_method()),
        }
    }

    /// The servers that may have the resource or prompt which `reference` names, and the reference as they know it.
    async fn locate(&self, reference: Object) -> (Vec<Rc<Upstream>>, Object) {
        if let Some(uri) = reference.text("uri") {
            return (self.directory.resource(&uri, self.servers()).await, reference);
        }
        match self.directory.prompt(reference.text("name").unwrap_or_default(), self.servers()).await {
            Some((index, name)) => (vec![Rc::clone(&self.servers()[index])], reference.with("name", name)),
            None => (Vec::new(), reference),
        }
    }

    /// Asks the servers in turn, until one does not refuse.
    async fn forward(&self, servers: Vec<Rc<Upstream>>, method: &str, params: Object) -> Answer {
        let takes_input = matches!(method, "prompts/get" | "resources/read");
        let asking = servers.iter().filter(|_| takes_input).map(|server| server.index).collect();
        let (method, progress_token) = (method.to_owned(), Exchange::progress_token(&params));
        let work = async move {
            let mut answer = Err(Fault::new(ErrorCode::INVALID_PARAMS, "no server has that"));
            for server in servers {
                if answer.is_err() {
                    answer = server.request(&method, params.clone()).await;
                }
            }
            answer
        };
        self.client.conduct(Exchange { servers: asking, progress_token, work: Box::pin(work) }).await
    }
}

fn unknown_method() -> Fault {
    Fault::new(ErrorCode::METHOD_NOT_FOUND, "no such method")
}
