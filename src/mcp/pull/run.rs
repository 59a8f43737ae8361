//! Running a command to its end, such as a build or a program that prints tools.

use std::process::Stdio;
use std::time::Duration;

use tokio::io::AsyncReadExt;
use tokio::time::sleep;

use super::outcome::PullError;
use super::stderr_tail::StderrTail;
use super::stdio::{Failed, GRACE};
use crate::mcp::interrupts::Interrupts;
use crate::mcp::process::{self, Launch, Server};
use crate::text::MAX_BYTES;

/// What the command prints.
pub(crate) fn output_of(launch: &Launch, limit: Duration) -> Result<Vec<u8>, Failed> {
    process::block_on(async {
        let mut interrupts = Interrupts::listen()?;
        let mut program = Server::start(launch, [Stdio::null(), Stdio::piped(), Stdio::piped()])?;
        let (Some(stdout), Some(stderr)) = (program.child.stdout().take(), program.child.stderr().take()) else {
            return Err(PullError::Closed.into());
        };
        let (tail, mut output) = (StderrTail::follow(stderr), Vec::new());
        let run = async {
            let mut stdout = stdout.take(MAX_BYTES as u64 + 1);
            // A daemon that it started can keep stdout open.
            tokio::select! {
                read = stdout.read_to_end(&mut output) => drop(read?),
                () = async { program.exit().await; sleep(GRACE).await } => {}
            }
            if output.len() > MAX_BYTES {
                return Err(PullError::TooLarge);
            }
            match program.exit().await.ok_or(PullError::Closed)? {
                status if status.success() => Ok(()),
                status => Err(PullError::Other(format!("the command failed ({status})"))),
            }
        };
        let outcome = tokio::select! {
            biased;
            () = interrupts.next() => Err(PullError::Interrupted),
            () = sleep(limit) => Err(PullError::Other(format!("the command did not end within {limit:?}; `timeout` gives it longer"))),
            outcome = run => outcome,
        };
        program.stop(GRACE).await;
        match outcome {
            Ok(()) => Ok(output),
            Err(error) => Err(Failed::new(error, tail.lines().await).with_stdout(&output)),
        }
    })
}
