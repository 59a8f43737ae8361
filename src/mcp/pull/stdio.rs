//! Starting a server, listing its tools and ending it.

use std::process::Stdio;
use std::time::Duration;

use tokio::sync::watch;
use tokio::time::{Instant, sleep, sleep_until, timeout};

use super::listing::{self, Handshake};
use super::outcome::{PullError, PulledTools, quote};
use super::stderr_tail::{StderrTail, last_lines};
use super::transport::{LineTransport, Observations};
use crate::mcp::interrupts::Interrupts;
use crate::mcp::process::{self, Launch, Server};

/// How long a server gets to end after its stdin closes, and again after SIGTERM.
pub(super) const GRACE: Duration = Duration::from_secs(1);
/// The longest wait for an answer to `server/discover`. It stays below `rmcp`'s own 10 seconds.
const PROBE_WAIT: Duration = Duration::from_secs(5);

/// Why a server's tools could not be listed, with the last lines of its stderr.
#[derive(Debug)]
pub(crate) struct Failed {
    error: PullError,
    stderr: Vec<String>,
    stdout: Vec<String>,
    /// The handshake with which a fresh start may succeed.
    retry: Option<Handshake>,
}

impl<E: Into<PullError>> From<E> for Failed {
    fn from(error: E) -> Self {
        Self::new(error.into(), Vec::new())
    }
}

impl Failed {
    pub(super) fn new(error: PullError, stderr: Vec<String>) -> Self {
        Self { error, stderr, stdout: Vec::new(), retry: None }
    }

    /// Compilers such as `tsc` print their errors there.
    pub(super) fn with_stdout(self, output: &[u8]) -> Self {
        Self { stdout: last_lines(output), ..self }
    }
}

impl std::error::Error for Failed {}

impl std::fmt::Display for Failed {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.write_str(&quote(&self.error.to_string()))?;
        for (stream, lines) in [("stdout", &self.stdout), ("stderr", &self.stderr)] {
            if !lines.is_empty() {
                write!(f, "\nIts {stream} ends with:\n  {}", lines.join("\n  "))?;
            }
        }
        Ok(())
    }
}

pub(crate) fn from_command(command: &Launch, limit: Duration) -> Result<PulledTools, Failed> {
    process::block_on(async {
        let mut pull = Pull { command, limit, start: Instant::now(), interrupts: Interrupts::listen()? };
        match pull.attempt(Handshake::Either).await {
            Err(Failed { retry: Some(handshake), .. }) => pull.attempt(handshake).await,
            outcome => outcome,
        }
    })
}

struct Pull<'a> {
    command: &'a Launch,
    limit: Duration,
    start: Instant,
    interrupts: Interrupts,
}

impl Pull<'_> {
    async fn attempt(&mut self, handshake: Handshake) -> Result<PulledTools, Failed> {
        let mut server = Server::start(self.command, [Stdio::piped(), Stdio::piped(), Stdio::piped()])?;
        let pipes = (server.child.stdin().take(), server.child.stdout().take(), server.child.stderr().take());
        let (Some(stdin), Some(stdout), Some(stderr)) = pipes else { return Err(PullError::Closed.into()) };
        let (tail, observations) = (StderrTail::follow(stderr), watch::Sender::default());
        let patience = (handshake == Handshake::Either).then(|| self.start + PROBE_WAIT.min(self.limit / 2));
        let transport = LineTransport::new(stdin, stdout, patience, observations.clone());

        let mut is_connected = false;
        let conversation = async {
            let session = listing::connect(transport, handshake).await?;
            is_connected = true;
            listing::list(&session).await
        };
        let outcome = self.supervise(&mut server, conversation).await;
        let Observations { fault, has_discovered_late } = observations.send_replace(Observations::default());
        match end(server, outcome.map_err(|error| fault.unwrap_or(error))).await {
            Ok(list) => Ok(list),
            Err(error) => {
                let retry = other_handshake(&error, has_discovered_late).filter(|_| !is_connected);
                Err(Failed { retry, ..Failed::new(error, tail.lines().await) })
            }
        }
    }

    async fn supervise(
        &mut self,
        server: &mut Server,
        conversation: impl Future<Output = Result<PulledTools, PullError>>,
    ) -> Result<PulledTools, PullError> {
        // A child of the server can keep stdout open after the server has died.
        let death = async {
            server.exit().await;
            sleep(GRACE).await;
        };
        tokio::select! {
            biased;
            () = self.interrupts.next() => Err(PullError::Interrupted),
            () = sleep_until(self.start + self.limit) => Err(PullError::TimedOut(self.limit)),
            outcome = conversation => outcome,
            () = death => Err(PullError::Closed),
        }
    }
}

/// Ends the server, whose stdin has closed with the session. If it had ended the conversation, its status says why.
async fn end(mut server: Server, outcome: Result<PulledTools, PullError>) -> Result<PulledTools, PullError> {
    let may_end_by_itself = matches!(outcome, Ok(_) | Err(PullError::Closed));
    let status = if may_end_by_itself { timeout(GRACE, server.exit()).await.ok().flatten() } else { None };
    server.stop(GRACE).await;
    outcome.map_err(|error| status.map_or(error, PullError::Ended))
}

fn other_handshake(error: &PullError, has_discovered_late: bool) -> Option<Handshake> {
    match error {
        // Some older servers crash on a method that they do not know, or answer it with nonsense.
        PullError::Closed | PullError::Ended(_) | PullError::Other(_) => Some(Handshake::Initialize),
        // A newer one that was slow to start has been taken for an older one.
        PullError::Refused { .. } if has_discovered_late => Some(Handshake::Discover),
        _ => None,
    }
}
