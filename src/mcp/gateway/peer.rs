//! JSON-RPC with one client or server.
//!
//! Every message is written anew, so the other side cannot read in it what we did not.

use std::cell::{Cell, RefCell};
use std::collections::HashMap;
use std::rc::Rc;

use serde_json::Value;
use tokio::sync::{oneshot, watch};
use tokio::task::{AbortHandle, spawn_local};

use super::protocol::{CANCELLED, ErrorCode};
use crate::mcp::message;
use crate::mcp::object::{Json, Object, object};

pub(super) type Answer = Result<Object, Fault>;

#[derive(Clone, Debug)]
pub(super) enum Fault {
    /// A JSON-RPC error.
    Refused(Object),
    /// Why no answer came.
    Lost(String),
}

impl Fault {
    pub fn new(code: ErrorCode, message: &str) -> Self {
        Self::Refused(object! {"code": code, "message": message})
    }

    pub fn message(&self) -> String {
        match self {
            Self::Refused(error) => error.text("message").unwrap_or_default(),
            Self::Lost(cause) => cause.clone(),
        }
    }
}

/// A request or a notification.
pub(super) struct Incoming {
    pub id: Option<Json>,
    pub method: String,
    pub params: Object,
}

type Sink = Box<dyn Fn(String)>;

pub(super) struct Peer {
    sink: RefCell<Option<Sink>>,
    last_id: Cell<u64>,
    awaited: RefCell<HashMap<u64, oneshot::Sender<Answer>>>,
    /// Its requests that we are working on, by id.
    serving: RefCell<HashMap<String, AbortHandle>>,
    /// Why the conversation is over.
    end: watch::Sender<Option<String>>,
}

impl Peer {
    /// `sink` takes whole lines.
    pub fn new(sink: impl Fn(String) + 'static) -> Rc<Self> {
        let (last_id, awaited, serving, end) = Default::default();
        Rc::new(Self { sink: RefCell::new(Some(Box::new(sink))), last_id, awaited, serving, end })
    }

    fn send(&self, message: Object, params: &Object) {
        let message = message.with("jsonrpc", "2.0").with_some("params", Some(params).filter(|it| !it.is_empty()));
        let mut line = String::from(Box::<str>::from(message.json()));
        // Between tokens, a line break would start a second message. Some readers take a lone CR for one.
        if memchr::memchr2(b'\r', b'\n', line.as_bytes()).is_some() {
            line = line.replace(['\r', '\n'], " ");
        }
        if let Some(sink) = &*self.sink.borrow() {
            sink(line + "\n");
        }
    }

    pub fn notify(&self, method: &str, params: &Object) {
        self.send(object! {"method": method}, params);
    }

    /// Dropping the future cancels the request.
    pub async fn request(&self, method: &str, params: &Object) -> Answer {
        let lost = || Err(Fault::Lost(self.end.borrow().clone().unwrap_or_default()));
        if self.has_ended() {
            return lost();
        }
        let id = self.last_id.get() + 1;
        self.last_id.set(id);
        let (sender, answer) = oneshot::channel();
        self.awaited.borrow_mut().insert(id, sender);
        let _open = OpenRequest { peer: self, id, can_be_cancelled: method != "initialize" };
        self.send(object! {"id": id, "method": method}, params);
        answer.await.unwrap_or_else(|_| lost())
    }

    #[cfg(feature = "http")]
    pub fn awaits(&self, id: u64) -> bool {
        self.awaited.borrow().contains_key(&id)
    }

    /// Answers one of our requests.
    pub fn settle(&self, id: u64, answer: Answer) {
        if let Some(sender) = self.awaited.borrow_mut().remove(&id) {
            let _ = sender.send(answer);
        }
    }

    /// Answers its request with the outcome of `work`, unless it cancels that first.
    pub fn serve(self: &Rc<Self>, id: Json, work: impl Future<Output = Answer> + 'static) {
        let (peer, key) = (Rc::clone(self), key_of(id.get()));
        let task = spawn_local(async move {
            let answer = work.await;
            peer.serving.borrow_mut().remove(&key_of(id.get()));
            peer.respond(Some(id), answer);
        });
        self.serving.borrow_mut().insert(key, task.abort_handle());
    }

    pub fn respond(&self, id: Option<Json>, answer: Answer) {
        let message = match answer {
            Ok(result) => object! {"result": result},
            Err(Fault::Refused(error)) => object! {"error": error},
            Err(Fault::Lost(cause)) => return self.respond(id, Err(Fault::new(ErrorCode::INTERNAL_ERROR, &cause))),
        };
        self.send(message.with("id", id), &Object::default());
    }

    pub fn is_serving(&self) -> bool {
        !self.serving.borrow().is_empty()
    }

    /// Deals with the answers and cancellations on a line, and returns the rest. `None` if it is not JSON-RPC.
    pub fn receive(&self, line: &str) -> Option<Vec<Incoming>> {
        let line = message::without_bom(line).trim();
        let messages = match line.as_bytes().first() {
            None => Vec::new(),
            Some(b'[') => serde_json::from_str(line).ok()?,
            Some(_) => vec![Object::parse(line)?],
        };
        Some(messages.iter().filter_map(|message| self.read(message)).collect())
    }

    fn read(&self, message: &Object) -> Option<Incoming> {
        let Some(method) = message.text("method") else {
            let id = message.get("id").or_else(|| message.text("id")?.parse().ok())?;
            self.settle(
                id,
                message.get("error").map_or_else(|| Ok(message.object("result")), |e| Err(Fault::Refused(e))),
            );
            return None;
        };
        let params = message.object("params");
        if method == CANCELLED {
            self.serving.borrow_mut().remove(&key_of(params.raw("requestId")?.get()))?.abort();
            return None;
        }
        Some(Incoming { id: message.raw("id").map(ToOwned::to_owned), method, params })
    }

    /// Fails our open requests, drops its own and sends nothing more. The first cause stays.
    pub fn end(&self, cause: &str) {
        self.end.send_modify(|end| _ = end.get_or_insert_with(|| cause.to_owned()));
        self.sink.take();
        self.awaited.take();
        self.serving.take().values().for_each(AbortHandle::abort);
    }

    pub fn has_ended(&self) -> bool {
        self.end.borrow().is_some()
    }

    pub async fn ended(&self) {
        let _ = self.end.subscribe().wait_for(Option::is_some).await;
    }
}

/// One spelling for each id.
fn key_of(id: &str) -> String {
    serde_json::from_str::<Value>(id).map_or_else(|_| id.to_owned(), |id| id.to_string())
}

struct OpenRequest<'a> {
    peer: &'a Peer,
    id: u64,
    can_be_cancelled: bool,
}

impl Drop for OpenRequest<'_> {
    fn drop(&mut self) {
        let is_unanswered = self.peer.awaited.borrow_mut().remove(&self.id).is_some();
        if is_unanswered && self.can_be_cancelled {
            self.peer.notify(CANCELLED, &object! {"requestId": self.id});
        }
    }
}
