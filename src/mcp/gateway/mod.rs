//! The proxy as an MCP server of its own, in front of one server or many.
//!
//! `client` and `upstream` hide which generation of MCP each side speaks, so any client works with any server.

mod client;
mod directory;
mod greeting;
#[cfg(feature = "http")]
mod http;
#[cfg(feature = "http")]
mod mirrored;
mod peer;
mod protocol;
mod router;
mod stdio;
mod tools;
mod upstream;

use std::io::{self, Write};
use std::rc::Rc;
use std::sync::Arc;
use std::time::Duration;

use tokio::sync::watch;
use tokio::task::{JoinSet, LocalSet};
use tokio::time::{Instant, sleep};

use super::catalogue::Policy;
use super::interrupts::Interrupts;
use super::process::{self, Launch};
use super::proxy::{ProxyError, WIND_DOWN};
use client::Client;
use peer::Peer;
use router::Router;
use tools::Tools;
use upstream::{Outbox, Upstream};

/// A server to stand in front of.
pub(crate) struct Target {
    pub name: String,
    pub transport: Transport,
    /// For the handshake, and for each list.
    pub timeout: Duration,
}

pub(crate) enum Transport {
    Stdio(Launch),
    /// The address, and lines of `Name: value`.
    Http(String, Vec<String>),
}

/// Serves until the client ends, every server has, or a signal comes.
pub(crate) fn serve(targets: Vec<Target>, policy: Policy) -> Result<(), ProxyError> {
    process::block_on(LocalSet::new().run_until(async {
        let mut interrupts = Interrupts::listen()?;
        // A client that reads no more has ended, and its end of stdin says so.
        let peer = Peer::new(|line| _ = io::stdout().lock().write_all(line.as_bytes()));
        let client = Client::new(peer, policy.lazy.is_some());
        let (is_interrupted, mut links, mut servers) = (watch::Sender::new(false), JoinSet::new(), Vec::new());
        for (index, Target { name, transport, timeout }) in targets.into_iter().enumerate() {
            let (server, outbox) = Upstream::new(name, index, timeout, Rc::clone(&client));
            links.spawn_local(run_link(Rc::clone(&server), transport, outbox, is_interrupted.subscribe()));
            servers.push(server);
        }
        let tools = Tools::new(servers.clone(), policy, Rc::clone(&client));
        let policy = Arc::clone(&tools.policy);
        let router = Router::new(Rc::clone(&client), tools);

        let mut lines = stdio::client_lines()?;
        let session = async {
            let outcome = tokio::select! {
                () = async { while let Some(line) = lines.recv().await { router.receive(line.as_deref()) } } => Ok(()),
                outcome = last_to_end(&mut links, &client, &policy) => outcome,
            };
            finish_answers(&client).await;
            outcome
        };
        let outcome = tokio::select! {
            outcome = session => outcome,
            () = interrupts.next() => Ok(_ = is_interrupted.send_replace(true)),
        };
        servers.iter().for_each(|server| server.peer.end("the proxy is ending"));
        let interrupt = async {
            interrupts.next().await;
            is_interrupted.send_replace(true);
            std::future::pending().await
        };
        tokio::select! {
            () = async { while links.join_next().await.is_some() {} } => outcome,
            never = interrupt => never,
        }
    }))
}

type Ending = (Rc<Upstream>, Result<(), ProxyError>);

async fn run_link(
    server: Rc<Upstream>,
    transport: Transport,
    outbox: Outbox,
    is_interrupted: watch::Receiver<bool>,
) -> Ending {
    let outcome = match &transport {
        Transport::Stdio(launch) => stdio::run(Rc::clone(&server), launch, outbox, is_interrupted).await,
        #[cfg(feature = "http")]
        Transport::Http(url, headers) => http::run(Rc::clone(&server), url, headers, outbox).await,
        #[cfg(not(feature = "http"))]
        Transport::Http(url, headers) => {
            super::pull::from_url(url, headers, Duration::ZERO).map(drop).map_err(|e| io::Error::other(e).into())
        }
    };
    server.peer.end("the server has ended");
    let outcome = server.failure.take().map_or(outcome, |cause| Err(io::Error::other(cause).into()));
    (server, outcome)
}

/// Reports each server that ends while others go on.
async fn last_to_end(links: &mut JoinSet<Ending>, client: &Client, policy: &Policy) -> Result<(), ProxyError> {
    let is_alone = links.len() == 1;
    while let Some(ending) = links.join_next().await {
        let (server, outcome) = ending.map_err(io::Error::other)?;
        if is_alone {
            return outcome;
        }
        let cause = outcome.map_or_else(|error| error.to_string(), |()| "the server ended".to_owned());
        policy.warn(&format!("{}: {cause}", server.name));
        client.tell_of_new_tools();
    }
    Err(io::Error::other("every server has ended").into())
}

/// Gives the open requests a moment to be answered.
async fn finish_answers(client: &Client) {
    let deadline = Instant::now() + WIND_DOWN;
    while client.peer.is_serving() && Instant::now() < deadline {
        client.end_subscriptions();
        sleep(Duration::from_millis(5)).await;
    }
}
