//! Lines to and from a server that we start, and from the client.

use std::io::{self, BufRead, Read};
use std::process::Stdio;
use std::rc::Rc;

use tokio::io::{AsyncBufReadExt, AsyncReadExt, AsyncWriteExt, BufReader};
use tokio::process::ChildStdout;
use tokio::sync::{mpsc, watch};
use tokio::task::spawn_local;
use tokio::time::{sleep, timeout};

use super::upstream::{Outbox, Upstream};
use crate::mcp::process::{Launch, Server};
use crate::mcp::proxy::{GRACE, ProxyError, WIND_DOWN};
use crate::text::MAX_BYTES;

/// Runs the server until it ends or its peer is ended.
pub(super) async fn run(
    server: Rc<Upstream>,
    launch: &Launch,
    mut outbox: Outbox,
    mut is_interrupted: watch::Receiver<bool>,
) -> Result<(), ProxyError> {
    let mut process = Server::start(launch, [Stdio::piped(), Stdio::piped(), Stdio::inherit()])?;
    let (mut stdin, stdout) = process.child.stdin().take().zip(process.child.stdout().take()).expect("both are piped");
    spawn_local(async move {
        while let Some(line) = outbox.recv().await
            && stdin.write_all(line.as_bytes()).await.is_ok()
        {}
    });
    let reading = spawn_local(read_server(Rc::clone(&server), stdout));
    let read = tokio::select! {
        read = reading => read.unwrap_or(Ok(())),
        // A child of the server can keep stdout open after the server has died.
        () = async { process.exit().await; sleep(GRACE).await } => Ok(()),
        () = server.peer.ended() => Ok(()),
    };
    server.peer.end("the server has ended");
    let status = tokio::select! {
        status = timeout(WIND_DOWN, process.exit()) => status.ok().flatten(),
        _ = is_interrupted.wait_for(|is_interrupted| *is_interrupted) => None,
    };
    process.stop(GRACE).await;
    read?;
    status.filter(|status| !status.success()).map_or(Ok(()), |status| Err(ProxyError::Ended(status)))
}

async fn read_server(server: Rc<Upstream>, stdout: ChildStdout) -> io::Result<()> {
    let mut stdout = BufReader::with_capacity(1 << 16, stdout);
    loop {
        // Buffered lines never yield by themselves, and a flood of them would hold up the other servers.
        tokio::task::coop::consume_budget().await;
        let mut line = Vec::new();
        match (&mut stdout).take(MAX_BYTES as u64 + 1).read_until(b'\n', &mut line).await? {
            0 => return Ok(()),
            1..=MAX_BYTES => {}
            _ => return Err(io::Error::other(format!("the server sent a line over {} MiB", MAX_BYTES >> 20))),
        }
        // Anything else is the server's log, which belongs on stderr.
        if !server.receive(&String::from_utf8_lossy(&line)) {
            let _ = io::Write::write_all(&mut io::stderr(), &line);
        }
    }
}

/// The client's lines, with `None` for one that is too long or not text.
pub(super) fn client_lines() -> io::Result<mpsc::UnboundedReceiver<Option<String>>> {
    let (sender, lines) = mpsc::unbounded_channel();
    std::thread::Builder::new().spawn(move || {
        let mut stdin = io::stdin().lock();
        let mut line = Vec::new();
        while let Ok(length @ 1..) = stdin.by_ref().take(MAX_BYTES as u64 + 1).read_until(b'\n', &mut line) {
            if length > MAX_BYTES && !line.ends_with(b"\n") {
                let _ = stdin.skip_until(b'\n');
            }
            let _ = sender.send(String::from_utf8(std::mem::take(&mut line)).ok().filter(|_| length <= MAX_BYTES));
        }
    })?;
    Ok(lines)
}
