//! Running the binary, and watching the processes that it starts.

use std::fs::{self, File};
use std::io::Read;
use std::process::{Child, Command, Output, Stdio};
use std::sync::mpsc;
use std::time::Duration;
use std::{env, thread};

use tempfile::TempDir;

use crate::server;

/// Only a failing test waits this long.
pub const PATIENCE: Duration = Duration::from_secs(60);

/// What `pull` prints for the test server.
pub const PULLED: &str = r#"{
  "tools": [
    {
      "x-vendor": {
        "tier": 2
      },
      "name": "ledger",
      "description": "Reads the caf\u00e9's ledger.",
      "inputSchema": {
        "title": "LedgerArguments",
        "type": "object",
        "properties": {
          "entry": {
            "title": "Entry",
            "type": "integer",
            "maximum": 123456789012345678901234567890,
            "multipleOf": 1.0
          }
        }
      }
    },
    {
      "name": "bare"
    }
  ]
}
"#;

pub fn schemacomp(args: &[&str]) -> Command {
    let mut command = Command::new(env!("CARGO_BIN_EXE_schemacomp"));
    command.args(args).env("NO_COLOR", "1").env_remove("SCHEMACOMP_CONFIG").current_dir(env!("CARGO_TARGET_TMPDIR"));
    command.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::piped());
    command
}

/// The binary in front of a shell script.
pub fn with_script(args: &[&str], script: &str) -> Command {
    let mut command = schemacomp(args);
    command.args(["--", "sh", "-c", script]).env("SELF", env::current_exe().unwrap());
    command
}

/// A script that starts the test server.
pub fn server_script(habits: &str) -> String {
    format!(r#"{}='{habits}' "$SELF" --exact server::serve --ignored --nocapture 3>&1 >/dev/null"#, server::HABITS)
}

pub fn text(bytes: &[u8]) -> &str {
    str::from_utf8(bytes).unwrap()
}

/// The stdout of a run that must succeed.
#[track_caller]
pub fn success(output: &Output) -> &str {
    assert_eq!(output.status.code(), Some(0), "{}", text(&output.stderr));
    text(&output.stdout)
}

/// The stderr of a run that must fail and print no data.
#[track_caller]
pub fn failure(output: &Output) -> &str {
    assert_eq!((output.status.code(), text(&output.stdout)), (Some(2), ""), "{}", text(&output.stderr));
    text(&output.stderr)
}

/// A run whose server and all its descendants hold a FIFO open, which therefore closes when the last is gone.
pub struct Watched {
    pub child: Child,
    closed: mpsc::Receiver<()>,
    _folder: TempDir,
}

impl Watched {
    /// Returns once the server runs and has a child that ignores SIGTERM.
    pub fn start(args: &[&str], script: &str) -> Self {
        let folder = TempDir::new().unwrap();
        let fifo = folder.path().join("alive");
        assert!(Command::new("mkfifo").arg(&fifo).status().unwrap().success());
        let script = format!(r#"exec 4<>"$FIFO"; trap '' TERM; sleep 120 & trap - TERM; echo >&4; {script}"#);
        // Open on both ends until the server has it, so that neither opening nor reading depends on who comes first.
        let placeholder = File::options().read(true).write(true).open(&fifo).unwrap();
        let mut alive = File::open(&fifo).unwrap();
        let child = with_script(args, &script).env("FIFO", &fifo).spawn().unwrap();
        alive.read_exact(&mut [0]).unwrap();
        drop(placeholder);
        let (sender, closed) = mpsc::channel();
        thread::spawn(move || alive.read_to_end(&mut Vec::new()).map(|_| sender.send(())));
        Self { child, closed, _folder: folder }
    }

    pub fn signal(&self, name: &str) {
        let kill = format!("kill -{name} {}", self.child.id());
        assert!(Command::new("sh").args(["-c", &kill]).status().unwrap().success());
    }

    /// Waits for the binary to end by itself, and fails if it leaves a process behind.
    #[track_caller]
    pub fn finish(mut self) -> Output {
        let _open_stdin = self.child.stdin.take();
        self.child.wait().unwrap();
        self.closed.recv_timeout(PATIENCE).expect("a process was left behind");
        self.child.wait_with_output().unwrap()
    }
}

pub fn write(folder: &TempDir, name: &str, content: impl AsRef<[u8]>) {
    fs::write(folder.path().join(name), content).unwrap();
}
