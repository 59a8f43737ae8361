//! The last lines that a server logged, which usually say why it failed.

use std::time::Duration;

use tokio::io::AsyncReadExt;
use tokio::process::ChildStderr;
use tokio::sync::watch;
use tokio::time::timeout;

use super::outcome::quote;

const LINES: usize = 20;
const BYTES: usize = 16 << 10;
/// A process that left the server's group can hold the pipe open for good.
const LAST_WORDS: Duration = Duration::from_millis(200);

pub(super) struct StderrTail(watch::Receiver<Vec<u8>>);

impl StderrTail {
    /// Reads in the background, so that the server never blocks on a full pipe.
    pub fn follow(mut stderr: ChildStderr) -> Self {
        let (sender, receiver) = watch::channel(Vec::new());
        tokio::spawn(async move {
            let mut chunk = vec![0; BYTES];
            while let Ok(length @ 1..) = stderr.read(&mut chunk).await {
                sender.send_modify(|tail| {
                    tail.extend_from_slice(&chunk[..length]);
                    tail.drain(..tail.len().saturating_sub(BYTES));
                });
            }
        });
        Self(receiver)
    }

    /// The lines without their colours, once the server has stopped.
    pub async fn lines(mut self) -> Vec<String> {
        let _ = timeout(LAST_WORDS, self.0.wait_for(|_| false)).await;
        last_lines(&self.0.borrow())
    }
}

pub(super) fn last_lines(output: &[u8]) -> Vec<String> {
    let text = anstream::adapter::strip_str(&String::from_utf8_lossy(output)).to_string();
    let lines: Vec<_> = text.split(['\n', '\r']).filter(|line| !line.trim().is_empty()).collect();
    lines[lines.len().saturating_sub(LINES)..].iter().map(|line| quote(line)).collect()
}
