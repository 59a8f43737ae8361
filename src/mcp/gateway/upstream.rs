//! One server, made to look like one of the older generation whichever it is.

use std::cell::{Cell, OnceCell, RefCell};
use std::collections::HashMap;
use std::rc::Rc;
use std::sync::Arc;
use std::time::Duration;

use tokio::sync::{Mutex, mpsc};
use tokio::task::{AbortHandle, spawn_local};
use tokio::time::{Instant, sleep, timeout};

use super::client::Client;
use super::peer::{Answer, Fault, Incoming, Peer};
use super::protocol::{
    ACKNOWLEDGED, CAPABILITIES, CHANGING_LISTS, CLIENT_INFO, INITIALIZED, LISTEN, LOG_LEVEL, NEWER, SERVER_INFO,
    SUBSCRIPTION, TOOLS_CHANGED, VERSION,
};
use crate::mcp::catalogue::ToolList;
use crate::mcp::object::{Object, object};
use crate::mcp::pages::{self, PageError};

/// How long after a failure the tools are asked for again.
const RELIST_PAUSE: Duration = Duration::from_secs(30);
/// The wait before a broken subscription is opened again, or a server that only said "not yet" is asked again.
pub(super) const RETRY_PAUSE: Duration = Duration::from_secs(1);

/// The lines for a server.
pub(super) type Outbox = mpsc::UnboundedReceiver<String>;

pub(super) struct Upstream {
    pub name: String,
    pub index: usize,
    pub peer: Rc<Peer>,
    /// Its answer to the handshake, in the form of `initialize`.
    pub greeting: OnceCell<Object>,
    /// Why we gave up on it.
    pub failure: Cell<Option<String>>,
    pub tools: RefCell<Arc<ToolList>>,
    client: Rc<Client>,
    timeout: Duration,
    /// What each request to a newer server carries.
    meta: RefCell<Option<Object>>,
    /// The subscriptions to a newer server's resources, by URI.
    watches: RefCell<HashMap<String, AbortHandle>>,
    /// When `tools` is out of date.
    stale_from: Cell<Option<Instant>>,
    listing: Mutex<()>,
}

impl Upstream {
    pub fn new(name: String, index: usize, timeout: Duration, client: Rc<Client>) -> (Rc<Self>, Outbox) {
        let (sender, outbox) = mpsc::unbounded_channel();
        let peer = Peer::new(move |line| _ = sender.send(line));
        let (greeting, failure, tools, meta, watches, listing) = Default::default();
        let stale_from = Cell::new(Some(Instant::now()));
        let upstream =
            Self { name, index, peer, greeting, failure, tools, client, timeout, meta, watches, stale_from, listing };
        (Rc::new(upstream), outbox)
    }

    pub fn is_ready(&self) -> bool {
        self.greeting.get().is_some() && !self.peer.has_ended()
    }

    pub fn capabilities(&self) -> Object {
        self.greeting.get().map(|greeting| greeting.object("capabilities")).unwrap_or_default()
    }

    /// Shakes hands, or gives the server up. `hello` is the params of `initialize`.
    pub async fn connect(self: &Rc<Self>, hello: &Object) {
        let late = || Err(Fault::Lost(format!("no answer within {:?}", self.timeout)));
        match timeout(self.timeout, self.shake_hands(hello)).await.unwrap_or_else(|_| late()) {
            Ok(greeting) => _ = self.greeting.set(greeting),
            Err(_) if self.peer.has_ended() => {}
            Err(fault) => {
                let cause = format!("the handshake failed: {}", fault.message());
                self.peer.end(&cause);
                self.failure.set(Some(cause));
            }
        }
    }

    /// `initialize` goes first: a newer server refuses it at once, while an older one may crash on `server/discover`.
    async fn shake_hands(self: &Rc<Self>, hello: &Object) -> Answer {
        let refusal = match self.peer.request("initialize", hello).await {
            Ok(greeting) => {
                self.peer.notify(INITIALIZED, &Object::default());
                return Ok(greeting);
            }
            Err(fault) => fault,
        };
        let (capabilities, info) = (hello.object("capabilities"), hello.object("clientInfo"));
        self.meta.replace(Some(object! {VERSION: NEWER, CAPABILITIES: capabilities, CLIENT_INFO: info}));
        let discovered = self.send("server/discover", Object::default()).await.map_err(|_| refusal)?;
        let mut filter = Object::default();
        for [list, _, key] in CHANGING_LISTS {
            if discovered.object("capabilities").object(list).is_true("listChanged") {
                filter.set(key, true);
            }
        }
        if !filter.is_empty() {
            self.listen(filter);
        }
        let info: Option<Object> = discovered.object("_meta").get(SERVER_INFO);
        Ok(discovered.only(&["capabilities", "instructions"]).with_some("serverInfo", info))
    }

    fn listen(self: &Rc<Self>, filter: Object) -> AbortHandle {
        let server = Rc::clone(self);
        let listening = async move {
            while let Err(Fault::Lost(_)) = server.send(LISTEN, object! {"notifications": &filter}).await
                && !server.peer.has_ended()
            {
                sleep(RETRY_PAUSE).await;
                server.stale_from.set(Some(Instant::now()));
            }
        };
        spawn_local(listening).abort_handle()
    }

    async fn send(&self, method: &str, mut params: Object) -> Answer {
        if let Some(own) = self.meta.borrow().clone() {
            let level = self.client.log_level.borrow().clone();
            params = params.with_meta(|meta| meta.and(own).with_some(LOG_LEVEL, level));
        }
        self.peer.request(method, &params).await
    }

    pub async fn request(self: &Rc<Self>, method: &str, params: Object) -> Answer {
        if self.meta.borrow().is_none() {
            return self.peer.request(method, &params).await;
        }
        match (method, params.text("uri")) {
            ("logging/setLevel", _) => _ = self.client.log_level.replace(params.text("level")),
            ("resources/subscribe", Some(uri)) => {
                let listen = |uri: &String| self.listen(object! {"resourceSubscriptions": [uri]});
                self.watches.borrow_mut().entry(uri).or_insert_with_key(listen);
            }
            ("resources/unsubscribe", Some(uri)) => _ = self.watches.borrow_mut().remove(&uri).map(|it| it.abort()),
            _ => return self.request_with_input(method, params).await,
        }
        Ok(Object::default())
    }

    /// Repeats the request until the server has all the input that it needs.
    async fn request_with_input(&self, method: &str, params: Object) -> Answer {
        let mut result = self.send(method, params.clone()).await?;
        while result.text("resultType").as_deref() == Some("input_required") {
            let (questions, mut answers) = (result.object("inputRequests"), Object::default());
            for key in questions.keys() {
                let question = questions.object(key);
                let method = question.text("method").unwrap_or_default();
                answers.set(key, self.client.ask(self.index, &method, &question.object("params")).await?);
            }
            if answers.is_empty() {
                sleep(RETRY_PAUSE).await;
            }
            let retry = params.clone().with_some("inputResponses", Some(answers).filter(|it| !it.is_empty()));
            result = self.send(method, retry.and(result.only(&["requestState"]))).await?;
        }
        Ok(result)
    }

    pub fn notify(&self, method: &str, params: &Object) {
        if self.is_ready() && self.meta.borrow().is_none() {
            self.peer.notify(method, params);
        }
    }

    /// The items of a list, from all its pages.
    pub async fn list(&self, method: &str, key: &str) -> Result<Vec<String>, String> {
        let page = async |cursor: Option<String>| {
            let page = self.send(method, Object::default().with_some("cursor", cursor)).await;
            page.map(|page| page.json().get().to_owned()).map_err(|fault| match fault {
                Fault::Refused(ref error) => PageError { code: error.get("code"), cause: fault.message() },
                Fault::Lost(cause) => PageError { code: None, cause },
            })
        };
        match timeout(self.timeout, pages::all(key, page, |fault| fault.to_string())).await {
            Ok(items) => items.map_err(|cause| format!("{method} failed: {cause}")),
            Err(_) => Err(format!("{method} got no answer within {:?}", self.timeout)),
        }
    }

    pub fn has_fresh_tools(&self) -> bool {
        !self.is_ready() || (!self.is_stale() && self.listing.try_lock().is_ok())
    }

    fn is_stale(&self) -> bool {
        self.stale_from.get().is_some_and(|time| time <= Instant::now())
    }

    /// After a failure the server has no tools, since the old list may call a tool read-only that no longer is.
    pub async fn refresh_tools(&self) -> Result<(), String> {
        let _turn = self.listing.lock().await;
        if !self.is_ready() || !self.is_stale() {
            return Ok(());
        }
        self.stale_from.set(None);
        let listed = self.list("tools/list", "tools").await;
        let texts = listed.as_deref().unwrap_or_default();
        if !self.peer.has_ended() && !self.tools.borrow().is_of(texts) {
            self.tools.replace(Arc::new(ToolList::new(texts)));
        }
        if listed.is_err() && self.capabilities().has("tools") && !self.peer.has_ended() {
            self.stale_from.set(self.stale_from.get().or(Some(Instant::now() + RELIST_PAUSE)));
            return listed.map(drop);
        }
        Ok(())
    }

    /// Takes a line from the server, and tells whether it was JSON-RPC.
    pub fn receive(&self, line: &str) -> bool {
        let Some(messages) = self.peer.receive(line) else { return false };
        for Incoming { id, method, params } in messages {
            let (client, index) = (Rc::clone(&self.client), self.index);
            match (id, method.as_str()) {
                (Some(id), "ping") => self.peer.respond(Some(id), Ok(Object::default())),
                (Some(id), _) => self.peer.serve(id, async move { client.ask(index, &method, &params).await }),
                (None, ACKNOWLEDGED) => {}
                (None, TOOLS_CHANGED) => self.note_change(),
                (None, _) => client.tell(&method, params.with_meta(|meta| meta.without(&[SUBSCRIPTION]))),
            }
        }
        true
    }

    /// The tools are listed again when they are next needed.
    pub fn note_change(&self) {
        self.stale_from.set(Some(Instant::now()));
        self.client.tell_of_new_tools();
    }
}
