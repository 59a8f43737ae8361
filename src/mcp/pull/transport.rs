//! Messages to and from a child process, one a line.
//!
//! `rmcp`'s own transport hides the text of a line, and passes over one that it cannot read in silence.

use std::io;
use std::sync::Arc;

use rmcp::RoleClient;
use rmcp::model::{ClientJsonRpcMessage, ClientRequest, ErrorData, JsonRpcMessage, RequestId, ServerJsonRpcMessage};
use rmcp::transport::Transport;
use tokio::io::{AsyncBufReadExt, AsyncReadExt, AsyncWriteExt, BufReader};
use tokio::process::{ChildStdin, ChildStdout};
use tokio::sync::{Mutex, watch};
use tokio::time::{Instant, timeout_at};

use super::listing;
use super::outcome::PullError;
use crate::mcp::message;
use crate::text::MAX_BYTES;

/// What the transport saw and `rmcp` has no way to pass on.
#[derive(Default)]
pub(super) struct Observations {
    /// Why the transport closed.
    pub fault: Option<PullError>,
    /// Whether `server/discover` succeeded after we had stopped waiting for it.
    pub has_discovered_late: bool,
}

pub(super) struct LineTransport {
    stdin: Arc<Mutex<Option<ChildStdin>>>,
    stdout: BufReader<ChildStdout>,
    /// The line so far. It lives here because `receive` can be cancelled.
    line: Vec<u8>,
    probe: Probe,
    /// When silence after `server/discover` counts as a refusal. `rmcp`'s fixed wait may exceed `--timeout`.
    patience: Option<Instant>,
    observations: watch::Sender<Observations>,
}

/// The state of `server/discover`.
enum Probe {
    Idle,
    Awaited(RequestId),
    Abandoned(RequestId),
}

impl LineTransport {
    pub fn new(
        stdin: ChildStdin,
        stdout: ChildStdout,
        patience: Option<Instant>,
        observations: watch::Sender<Observations>,
    ) -> Self {
        let (stdin, stdout) = (Arc::new(Mutex::new(Some(stdin))), BufReader::new(stdout));
        Self { stdin, stdout, line: Vec::new(), probe: Probe::Idle, patience, observations }
    }

    async fn next_message(&mut self) -> Result<ServerJsonRpcMessage, PullError> {
        loop {
            let message = self.read_message().await?;
            let answered = match &message {
                JsonRpcMessage::Response(response) => Some(&response.id),
                JsonRpcMessage::Error(error) => error.id.as_ref(),
                _ => return Ok(message),
            };
            match &self.probe {
                Probe::Abandoned(id) if answered == Some(id) => {
                    let has_succeeded = matches!(message, JsonRpcMessage::Response(_));
                    self.observations.send_modify(|seen| seen.has_discovered_late = has_succeeded);
                }
                _ => {
                    self.probe = Probe::Idle;
                    return Ok(message);
                }
            }
        }
    }

    async fn read_message(&mut self) -> Result<ServerJsonRpcMessage, PullError> {
        loop {
            // Buffered lines never yield by themselves, and a flood of them would hold up the timeout.
            tokio::task::coop::consume_budget().await;
            let room = (MAX_BYTES + 1).saturating_sub(self.line.len());
            (&mut self.stdout).take(room as u64).read_until(b'\n', &mut self.line).await?;
            let line = std::mem::take(&mut self.line);
            match line.len() {
                0 => return Err(PullError::Closed),
                1..=MAX_BYTES => {}
                _ => return Err(PullError::TooLarge),
            }
            let junk = || PullError::Junk(String::from_utf8_lossy(&line).trim().to_owned());
            let text = message::without_bom(str::from_utf8(&line).map_err(|_| junk())?).trim();
            if !text.is_empty() {
                return serde_json::from_str(listing::seal_page(text).as_deref().unwrap_or(text)).map_err(|_| junk());
            }
        }
    }
}

impl Transport<RoleClient> for LineTransport {
    type Error = io::Error;

    fn send(&mut self, message: ClientJsonRpcMessage) -> impl Future<Output = io::Result<()>> + Send + 'static {
        if let JsonRpcMessage::Request(request) = &message
            && matches!(request.request, ClientRequest::DiscoverRequest(_))
        {
            self.probe = Probe::Awaited(request.id.clone());
        }
        let stdin = Arc::clone(&self.stdin);
        async move {
            let line = serde_json::to_string(&message)? + "\n";
            // If the server is gone, what it wrote last says more than this error would, and `receive` reads that.
            if let Some(stdin) = stdin.lock().await.as_mut() {
                let _ = stdin.write_all(line.as_bytes()).await;
            }
            Ok(())
        }
    }

    async fn receive(&mut self) -> Option<ServerJsonRpcMessage> {
        let received = match (&self.probe, self.patience) {
            (Probe::Awaited(id), Some(patience)) => {
                let id = id.clone();
                timeout_at(patience, self.next_message()).await.unwrap_or_else(|_| {
                    self.probe = Probe::Abandoned(id.clone());
                    Ok(JsonRpcMessage::error(ErrorData::invalid_request("no answer", None), Some(id)))
                })
            }
            _ => self.next_message().await,
        };
        received.map_err(|fault| self.observations.send_modify(|seen| seen.fault = Some(fault))).ok()
    }

    async fn close(&mut self) -> io::Result<()> {
        self.stdin.lock().await.take();
        Ok(())
    }
}
