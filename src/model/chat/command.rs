//! A model behind a command, which reads a prompt and prints the answer.

use std::io;
use std::process::{ExitStatus, Stdio};
use std::time::Duration;

use serde_json::json;
use tokio::io::{AsyncRead, AsyncReadExt, AsyncWriteExt};
use tokio::process::Command;

use super::exchange::{Answer, ChatError, Ending, Prompt, last_object};
use super::post::too_slow;
use crate::term::escape;

const MOST_BYTES: usize = 1 << 20;
const HOW_TO_CALL: &str = "Do not run anything. To call one of the tools below, print only \
    {\"tool\": NAME, \"arguments\": {...}} as JSON.";

pub(super) fn run(command: &str, prompt: &Prompt<'_>, timeout: Duration) -> Result<Answer, ChatError> {
    let failed = |cause: String| ChatError(format!("the model command {cause}"));
    let runtime = tokio::runtime::Builder::new_current_thread().enable_all().build();
    let job = async { tokio::time::timeout(timeout, converse(command, &as_text(prompt))).await };
    let finished = runtime.and_then(|runtime| runtime.block_on(job).ok().transpose());
    let finished = finished.map_err(|error| failed(format!("could not be run: {error}")))?;
    let (status, text, complaint) = finished.ok_or_else(|| failed(too_slow(timeout)))?;
    if text.len() >= MOST_BYTES {
        return Ok(Answer { ending: Ending::CutOff, ..Answer::default() });
    }
    if !status.success() {
        let last_line = [&text, &complaint].into_iter().flat_map(|said| said.trim().lines()).next_back();
        let said = last_line.map_or(" and said nothing".into(), |line| format!(": {}", escape::clipped(line, 400)));
        return Err(failed(format!("ended with {status}{said}")));
    }
    let call = last_object(&text).filter(|_| !prompt.tools.is_empty());
    Ok(Answer { text, calls: Vec::from_iter(call), ..Answer::default() })
}

fn as_text(Prompt { system, user, tools }: &Prompt<'_>) -> String {
    if tools.is_empty() {
        format!("{system}\n\n{user}\n")
    } else {
        format!("{system}\n\n{HOW_TO_CALL}\n\nTools:\n{}\n\nRequest:\n{user}\n", json!(tools))
    }
}

async fn converse(command: &str, prompt: &str) -> io::Result<(ExitStatus, String, String)> {
    let mut shell = Command::new(if cfg!(windows) { "cmd" } else { "sh" });
    #[cfg(windows)]
    shell.arg("/C").raw_arg(command);
    #[cfg(not(windows))]
    shell.args(["-c", command]);
    let mut child =
        shell.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::piped()).kill_on_drop(true).spawn()?;
    let (Some(mut stdin), Some(stdout), Some(stderr)) = (child.stdin.take(), child.stdout.take(), child.stderr.take())
    else {
        return Err(io::Error::other("it has no pipes"));
    };
    // A command that does not read its input closes the pipe, and its status tells the rest.
    let write = async move { drop(stdin.write_all(prompt.as_bytes()).await) };
    let ((), text, complaint) = tokio::join!(write, read(stdout), read(stderr));
    Ok((child.wait().await?, text?, complaint?))
}

async fn read(stream: impl AsyncRead + Unpin) -> io::Result<String> {
    let mut bytes = Vec::new();
    stream.take(MOST_BYTES as u64).read_to_end(&mut bytes).await?;
    Ok(String::from_utf8_lossy(&bytes).into_owned())
}
