//! A server's process together with all that it starts.

use std::collections::BTreeMap;
use std::ffi::OsString;
use std::io;
use std::path::{Path, PathBuf};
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

/// How to start a program.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub(crate) struct Launch {
    /// The program and its arguments.
    pub words: Vec<OsString>,
    /// Where it runs, if not in the working folder.
    pub folder: Option<PathBuf>,
    /// What it gets on top of our own environment.
    pub env: BTreeMap<String, String>,
}

impl Launch {
    pub fn of(words: &[impl Into<OsString> + Clone]) -> Self {
        Self { words: words.iter().cloned().map(Into::into).collect(), ..Self::default() }
    }
}

/// Launchers such as `npx` and `uvx` run the real server as their child, so this stands for the whole group.
pub(super) struct Server {
    pub child: Box<dyn ChildWrapper>,
    #[cfg(unix)]
    group: Option<nix::unistd::Pid>,
    is_stopped: bool,
}

impl Server {
    pub fn start(launch: &Launch, [stdin, stdout, stderr]: [Stdio; 3]) -> Result<Self, StartError> {
        let program = launch.words.first().cloned().unwrap_or_default();
        // Platforms differ on the folder from which a relative path to the program starts.
        let folder = launch.folder.as_ref().filter(|_| Path::new(&program).components().count() > 1);
        let path = folder.map_or_else(|| PathBuf::from(&program), |folder| folder.join(&program));
        let mut wrapped = CommandWrap::with_new(path, |process| {
            process.args(launch.words.iter().skip(1)).envs(&launch.env).stdin(stdin).stdout(stdout).stderr(stderr);
            if let Some(folder) = &launch.folder {
                process.current_dir(folder);
            }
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

/// Runs `job` on a runtime of its own, so that no other command pays for one.
pub(super) fn block_on<T, E: From<io::Error>>(job: impl Future<Output = Result<T, E>>) -> Result<T, E> {
    let runtime = runtime::Builder::new_current_thread().enable_all().build()?;
    let result = runtime.block_on(job);
    // Dropping it would wait for a name lookup that has timed out.
    runtime.shutdown_background();
    result
}
