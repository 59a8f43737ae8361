//! Ctrl-C and its like, which must wait while we have a server to end or files to restore.

use std::io;
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Arc, LazyLock, Mutex, PoisonError};

use signal_hook::consts::signal;
use signal_hook::flag;

#[cfg(unix)]
const SIGNALS: [i32; 4] = [signal::SIGINT, signal::SIGTERM, signal::SIGHUP, signal::SIGQUIT];
#[cfg(windows)]
const SIGNALS: [i32; 1] = [signal::SIGINT];

/// A handler can never be removed, so ours ends the process as usual whenever nothing defers that.
static IS_FATAL: LazyLock<Arc<AtomicBool>> = LazyLock::new(Arc::default);
static HAS_COME: LazyLock<Arc<AtomicBool>> = LazyLock::new(Arc::default);
/// `None` until the handlers are in place.
static DEFERRALS: Mutex<Option<usize>> = Mutex::new(None);

/// While one lives, an interrupt is noted and does not end the process.
pub(crate) struct Deferral(());

impl Deferral {
    pub fn begin() -> io::Result<Self> {
        let mut deferrals = DEFERRALS.lock().unwrap_or_else(PoisonError::into_inner);
        for signal in SIGNALS.into_iter().filter(|_| deferrals.is_none()) {
            flag::register(signal, Arc::clone(&HAS_COME))?;
            flag::register_conditional_default(signal, Arc::clone(&IS_FATAL))?;
        }
        *deferrals.get_or_insert(0) += 1;
        IS_FATAL.store(false, Ordering::SeqCst);
        Ok(Self(()))
    }

    /// Whether the process has ever been interrupted.
    pub fn is_interrupted(&self) -> bool {
        HAS_COME.load(Ordering::SeqCst)
    }
}

impl Drop for Deferral {
    fn drop(&mut self) {
        let mut deferrals = DEFERRALS.lock().unwrap_or_else(PoisonError::into_inner);
        *deferrals = deferrals.map(|count| count - 1);
        IS_FATAL.store(*deferrals == Some(0), Ordering::SeqCst);
    }
}

/// A server in its own process group does not get these signals, so listen before starting one.
pub(super) struct Interrupts {
    deferral: Deferral,
    #[cfg(unix)]
    signals: Vec<tokio::signal::unix::Signal>,
    #[cfg(windows)]
    signals: Vec<tokio::signal::windows::CtrlC>,
}

impl Interrupts {
    #[cfg(unix)]
    pub fn listen() -> io::Result<Self> {
        let listen = |number| tokio::signal::unix::signal(tokio::signal::unix::SignalKind::from_raw(number));
        Ok(Self { deferral: Deferral::begin()?, signals: SIGNALS.into_iter().map(listen).collect::<io::Result<_>>()? })
    }

    #[cfg(windows)]
    pub fn listen() -> io::Result<Self> {
        Ok(Self { deferral: Deferral::begin()?, signals: vec![tokio::signal::windows::ctrl_c()?] })
    }

    /// Returns at once if one came before we listened.
    pub async fn next(&mut self) {
        use std::task::Poll;

        std::future::poll_fn(|context| {
            let has_come = self.signals.iter_mut().any(|signal| signal.poll_recv(context).is_ready());
            if has_come || self.deferral.is_interrupted() { Poll::Ready(()) } else { Poll::Pending }
        })
        .await;
    }
}
