//! The client, made to look like one of the older generation whichever it is.

use std::cell::{Cell, RefCell};
use std::collections::BTreeMap;
use std::pin::Pin;
use std::rc::Rc;

use tokio::sync::{Notify, oneshot, watch};

use super::peer::{Answer, Fault, Peer};
use super::protocol::{ACKNOWLEDGED, CHANGING_LISTS, ErrorCode, PROGRESS, SUBSCRIPTION, TOOLS_CHANGED};
use crate::mcp::object::{Json, Object, object};

/// A client need not come back with the input. Past this many such requests, the oldest is cancelled.
const MOST_SUSPENDED: usize = 256;
const LOG_LEVELS: [&str; 8] = ["debug", "info", "notice", "warning", "error", "critical", "alert", "emergency"];

pub(super) struct Client {
    pub peer: Rc<Peer>,
    /// Whether its list of tools stays as it is, whatever the servers do.
    has_fixed_list: bool,
    /// Whether it has sent a request of the older generation.
    pub is_older: Cell<bool>,
    /// Whether its first request has been dealt with. It is sent nothing before.
    pub is_greeted: watch::Sender<bool>,
    /// The least level of the log messages that it last asked for.
    pub log_level: RefCell<Option<String>>,
    questions: RefCell<Vec<Question>>,
    question_came: Notify,
    suspended: RefCell<BTreeMap<u64, Suspended>>,
    last_state: Cell<u64>,
    /// Each progress token that a server knows, with the one that a retry has put in its place.
    progress_tokens: RefCell<BTreeMap<String, Json>>,
    subscriptions: RefCell<Vec<Subscription>>,
}

/// A server's request, which a newer client can get only in the result of one of its own.
struct Question {
    server: usize,
    request: Object,
    answer: oneshot::Sender<Answer>,
}

/// A request of the client's on its way to some servers.
pub(super) struct Exchange {
    pub servers: Vec<usize>,
    pub progress_token: Option<String>,
    pub work: Pin<Box<dyn Future<Output = Answer>>>,
}

impl Exchange {
    pub fn progress_token(params: &Object) -> Option<String> {
        params.object("_meta").raw("progressToken").map(ToString::to_string)
    }
}

struct Suspended {
    exchange: Exchange,
    question: Question,
}

struct Subscription {
    id: Json,
    filter: Object,
    open: oneshot::Sender<()>,
}

impl Client {
    pub fn new(peer: Rc<Peer>, has_fixed_list: bool) -> Rc<Self> {
        let (is_older, is_greeted, log_level, questions, question_came) = Default::default();
        let (suspended, last_state, progress_tokens, subscriptions) = Default::default();
        Rc::new(Self {
            peer,
            has_fixed_list,
            is_older,
            is_greeted,
            log_level,
            questions,
            question_came,
            suspended,
            last_state,
            progress_tokens,
            subscriptions,
        })
    }

    /// Passes on a server's request.
    pub async fn ask(&self, server: usize, method: &str, params: &Object) -> Answer {
        let _ = self.is_greeted.subscribe().wait_for(|is_greeted| *is_greeted).await;
        if self.is_older.get() {
            return self.peer.request(method, params).await;
        }
        let (answer, answered) = oneshot::channel();
        self.questions.borrow_mut().push(Question {
            server,
            request: object! {"method": method, "params": params},
            answer,
        });
        self.question_came.notify_waiters();
        answered.await.unwrap_or_else(|_| Err(Fault::Lost("the client gave no answer".to_owned())))
    }

    /// The answer to the request or, for a newer client, a question that one of its servers has meanwhile.
    pub async fn conduct(&self, mut exchange: Exchange) -> Answer {
        let question = tokio::select! {
            biased;
            answer = &mut exchange.work => {
                exchange.progress_token.and_then(|token| self.progress_tokens.borrow_mut().remove(&token));
                return answer;
            }
            question = self.next_question(&exchange.servers) => question,
        };
        let state = self.last_state.get() + 1;
        self.last_state.set(state);
        let requests = object! {"input": &question.request};
        let mut suspended = self.suspended.borrow_mut();
        suspended.insert(state, Suspended { exchange, question });
        if suspended.len() > MOST_SUSPENDED {
            suspended.pop_first();
        }
        Ok(object! {"resultType": "input_required", "inputRequests": requests, "requestState": state.to_string()})
    }

    async fn next_question(&self, servers: &[usize]) -> Question {
        loop {
            let came = self.question_came.notified();
            self.questions.borrow_mut().retain(|question| !question.answer.is_closed());
            let position = self.questions.borrow().iter().position(|question| servers.contains(&question.server));
            match position {
                Some(position) => return self.questions.borrow_mut().remove(position),
                None => came.await,
            }
        }
    }

    /// Takes a retry that brings the input. The server sees one request, so the tool does not run twice.
    pub async fn resume(&self, params: &Object) -> Answer {
        let state = params.text("requestState").and_then(|state| state.parse().ok());
        let Some(Suspended { exchange, question }) = state.and_then(|state| self.suspended.borrow_mut().remove(&state))
        else {
            return Err(Fault::new(ErrorCode::INVALID_PARAMS, "the requestState is unknown or was used before"));
        };
        if let Some((old, new)) = exchange.progress_token.clone().zip(params.object("_meta").get("progressToken")) {
            self.progress_tokens.borrow_mut().insert(old, new);
        }
        if let Some(input) = params.object("inputResponses").get("input") {
            let _ = question.answer.send(Ok(input));
        } else {
            self.questions.borrow_mut().insert(0, question);
        }
        self.conduct(exchange).await
    }

    /// Passes on a server's notification, if the client takes it.
    pub fn tell(&self, method: &str, params: Object) {
        if !*self.is_greeted.borrow() {
            return;
        }
        match method {
            _ if self.is_older.get() => self.peer.notify(method, &params),
            PROGRESS => {
                let tokens = self.progress_tokens.borrow();
                let newest = params.raw("progressToken").and_then(|token| tokens.get(token.get()));
                self.peer.notify(method, &params.with_some("progressToken", newest));
            }
            "notifications/message" => {
                let rank = |level: Option<&str>| LOG_LEVELS.iter().position(|known| Some(*known) == level);
                let least = rank(self.log_level.borrow().as_deref());
                if least.is_some() && rank(params.text("level").as_deref()) >= least {
                    self.peer.notify(method, &params);
                }
            }
            _ => self.tell_subscribers(method, &params),
        }
    }

    pub fn tell_of_new_tools(&self) {
        if !self.has_fixed_list {
            self.tell(TOOLS_CHANGED, Object::default());
        }
    }

    fn tell_subscribers(&self, method: &str, params: &Object) {
        let list_key = CHANGING_LISTS.into_iter().find(|[_, change, _]| *change == method).map(|[.., key]| key);
        let updated = params.text("uri").filter(|_| method == "notifications/resources/updated");
        let mut subscriptions = self.subscriptions.borrow_mut();
        subscriptions.retain(|subscription| !subscription.open.is_closed());
        for Subscription { id, filter, .. } in subscriptions.iter() {
            let watches = |uri: &String| subscribed_uris(filter).iter().any(|watched| uri.starts_with(watched));
            if list_key.is_some_and(|key| filter.is_true(key)) || updated.as_ref().is_some_and(watches) {
                self.peer.notify(method, &params.clone().with_meta(|meta| meta.with(SUBSCRIPTION, id)));
            }
        }
    }

    /// Holds a subscription open until it is cancelled or [`Self::end_subscriptions`].
    pub async fn listen(&self, id: Json, filter: Object) -> Answer {
        let tagged = object! {"_meta": object! {SUBSCRIPTION: &id}};
        self.peer.notify(ACKNOWLEDGED, &tagged.clone().with("notifications", &filter));
        let (open, closed) = oneshot::channel();
        self.subscriptions.borrow_mut().push(Subscription { id, filter, open });
        let _ = closed.await;
        Ok(tagged)
    }

    pub fn end_subscriptions(&self) {
        self.subscriptions.take();
    }
}

pub(super) fn subscribed_uris(filter: &Object) -> Vec<String> {
    filter.get("resourceSubscriptions").unwrap_or_default()
}
