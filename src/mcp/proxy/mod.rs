//! Standing between a client on our stdio and a server, and changing nothing but tool lists and long results.

mod compress;
mod earlier;
mod event;
mod relay;
mod rewrite;
mod treatment;
mod truncate;

use std::ffi::OsString;
use std::io::{self, BufReader};
use std::process::{ExitStatus, Stdio};
use std::sync::Arc;
use std::time::Duration;

use tokio::sync::watch;
use tokio::time::timeout;

use super::interrupts::Interrupts;
use super::process::{self, Launch, Server, StartError};
pub(crate) use event::Event;
use rewrite::Rewriter;
pub(crate) use treatment::Treatment;

/// How long the server gets to finish once a side has closed, and its last output to reach the client.
pub(super) const WIND_DOWN: Duration = Duration::from_secs(3);
/// How long it gets after SIGTERM. A client that signals us kills us soon after, and the server must go first.
pub(super) const GRACE: Duration = Duration::from_millis(500);

#[derive(Debug, thiserror::Error)]
pub(crate) enum ProxyError {
    #[error(transparent)]
    Start(#[from] StartError),
    #[error(transparent)]
    Io(#[from] io::Error),
    #[error("the server ended ({0})")]
    Ended(ExitStatus),
}

/// Relays until either side ends or a signal comes.
pub(crate) fn serve(command: &[OsString], treatment: Treatment) -> Result<(), ProxyError> {
    process::block_on(async {
        let mut interrupts = Interrupts::listen()?;
        let ((server_stdin, to_server), (from_server, server_stdout)) = (io::pipe()?, io::pipe()?);
        let mut server =
            Server::start(&Launch::of(command), [server_stdin.into(), server_stdout.into(), Stdio::inherit()])?;

        let rewriter = Arc::new(Rewriter::new(treatment));
        let watcher = Arc::clone(&rewriter);
        let mut requests = Direction::start(move || {
            relay::lines(io::stdin().lock(), to_server, |line| {
                watcher.note_requests(line);
                None
            })
        })?;
        let mut answers = Direction::start(move || {
            relay::lines(BufReader::new(from_server), io::stdout(), |line| rewriter.rewrite_results(line))
        })?;

        let session = async {
            tokio::select! {
                () = requests.ended() => {}
                () = answers.ended() => {}
                _ = server.exit() => {}
            }
            timeout(WIND_DOWN, server.exit()).await.ok().flatten()
        };
        let (status, last_output) = tokio::select! {
            status = session => (status, WIND_DOWN),
            () = interrupts.next() => (None, Duration::ZERO),
        };
        server.stop(GRACE).await;
        let _ = timeout(last_output, answers.ended()).await;
        status.filter(|status| !status.success()).map_or(Ok(()), |status| Err(ProxyError::Ended(status)))
    })
}

/// One direction of traffic. Each has a thread with blocking reads, which wakes sooner than an async runtime would.
struct Direction(watch::Receiver<()>);

impl Direction {
    fn start(relay: impl FnOnce() -> io::Result<()> + Send + 'static) -> io::Result<Self> {
        let (running, ended) = watch::channel(());
        std::thread::Builder::new().spawn(move || {
            // A pipe that breaks is a side that has ended.
            let _ = relay();
            drop(running);
        })?;
        Ok(Self(ended))
    }

    async fn ended(&mut self) {
        let _ = self.0.changed().await;
    }
}
