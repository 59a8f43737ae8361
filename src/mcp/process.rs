//! A server's process together with all that it starts, and the signals that tell us to end them.

use std::ffi::OsString;
use std::io;
use std::process::{ExitStatus, Stdio};
use std::time::Duration;

use rmcp::transport::child_process::process_wrap::tokio::{self as wrap, ChildWrapper, CommandWrap};
use tokio::runtime;
use tokio::time::timeout;

#[derive(Debug, thiserror::Error)]
#[error("cannot start `{program}`: {cause}")]
pub(crate) struct StartError {
    program: String,
    cause: io::Error,
}

/// Launchers such as `npx` and `uvx` run the real server as their child, so this stands for the whole group.
pub(super) struct Server {
    pub child: Box<dyn ChildWrapper>,
    #[cfg(unix)]
    group: Option<nix::unistd::Pid>,
    is_stopped: bool,
}

impl Server {
    pub fn start(command: &[OsString], [stdin, stdout, stderr]: [Stdio; 3]) -> Result<Self, StartError> {
        let program = command.first().cloned().unwrap_or_default();
        let mut wrapped = CommandWrap::with_new(&program, |process| {
            process.args(command.iter().skip(1)).stdin(stdin).stdout(stdout).stderr(stderr);
        });
        #[cfg(unix)]
        wrapped.wrap(wrap::ProcessGroup::leader());
        #[cfg(windows)]
        wrapped.wrap(wrap::KillOnDrop).wrap(wrap::JobObject);
        let child = wrapped.spawn().map_err(|cause| StartError { program: program.display().to_string(), cause })?;
        Ok(Self {
            #[cfg(unix)]
            group: child.id().map(|id| nix::unistd::Pid::from_raw(id.cast_signed())),
            child,
            is_stopped: false,
        })
    }

    /// Waits for the process that we started, whatever became of its children.
    pub async fn exit(&mut self) -> Option<ExitStatus> {
        self.child.inner_mut().wait().await.ok()
    }

    /// Asks every process to end, and kills those that are still there after `grace`.
    pub async fn stop(mut self, grace: Duration) {
        #[cfg(unix)]
        let is_gone = timeout(grace, self.terminate()).await == Ok(true);
        #[cfg(not(unix))]
        let is_gone = false;
        if !is_gone {
            let _ = self.child.start_kill();
            let _ = timeout(grace, self.exit()).await;
        }
        self.is_stopped = true;
    }

    /// Sends SIGTERM, and tells when the group is empty.
    #[cfg(unix)]
    async fn terminate(&mut self) -> bool {
        use nix::sys::signal::{Signal, killpg};

        let Some(group) = self.group else { return false };
        let _ = killpg(group, Signal::SIGTERM);
        self.exit().await;
        while killpg(group, None).is_ok() {
            tokio::time::sleep(Duration::from_millis(5)).await;
        }
        true
    }
}

impl Drop for Server {
    fn drop(&mut self) {
        if !self.is_stopped {
            let _ = self.child.start_kill();
        }
    }
}

/// Ctrl-C and its like. A server in its own process group does not get them, so listen before starting one.
pub(super) struct Interrupts {
    #[cfg(unix)]
    signals: Vec<tokio::signal::unix::Signal>,
    #[cfg(windows)]
    signals: Vec<tokio::signal::windows::CtrlC>,
}

impl Interrupts {
    #[cfg(unix)]
    pub fn listen() -> io::Result<Self> {
        use tokio::signal::unix::{SignalKind, signal};

        let kinds = [SignalKind::interrupt(), SignalKind::terminate(), SignalKind::hangup(), SignalKind::quit()];
        Ok(Self { signals: kinds.into_iter().map(signal).collect::<io::Result<_>>()? })
    }

    #[cfg(windows)]
    pub fn listen() -> io::Result<Self> {
        Ok(Self { signals: vec![tokio::signal::windows::ctrl_c()?] })
    }

    pub async fn next(&mut self) {
        use std::task::Poll;

        std::future::poll_fn(|context| {
            let has_come = self.signals.iter_mut().any(|signal| signal.poll_recv(context).is_ready());
            if has_come { Poll::Ready(()) } else { Poll::Pending }
        })
        .await;
    }
}

/// Runs `job` on a runtime of its own, so that no other command pays for one.
pub(super) fn block_on<T, E: From<io::Error>>(job: impl Future<Output = Result<T, E>>) -> Result<T, E> {
    let runtime = runtime::Builder::new_current_thread().enable_all().build()?;
    let result = runtime.block_on(job);
    // Dropping it would wait for a name lookup that has timed out.
    runtime.shutdown_background();
    result
}
