//! A scratch folder to run the binary in.

use std::fs;
use std::path::PathBuf;
use std::process::{Command, Output};

use serde_json::{Value, json};

pub const HELPDESK: &str = include_str!("../../fixtures/tools/helpdesk.json");
pub const CALENDAR: &str = include_str!("../../fixtures/tools/calendar.yaml");
/// Its rules alone are over the cap.
pub const GUARDED: &str = "Deletes a mailbox. This cannot be undone. Never delete a mailbox that is under legal hold. \
    Do not call it twice for one address. The address must be in lower case.";

pub struct Sandbox(tempfile::TempDir);

pub struct Ran {
    pub status: i32,
    pub stdout: String,
    pub stderr: String,
}

/// One line of JSON whose only finding is a root `title`, and the same once fixed.
pub fn titled(name: &str) -> (String, String) {
    let tool =
        |schema| json!({"name": name, "description": format!("Does {name}."), "inputSchema": schema}).to_string();
    (tool(json!({"title": "Arguments", "type": "object"})), tool(json!({"type": "object"})))
}

pub fn described(name: &str, description: &str) -> Value {
    json!({"name": name, "description": description, "inputSchema": {"type": "object"}})
}

impl Sandbox {
    pub fn with(files: &[(&str, &str)]) -> Self {
        let sandbox = Self(tempfile::tempdir().unwrap());
        files.iter().for_each(|(name, text)| sandbox.write(name, text));
        sandbox
    }

    pub fn path(&self, name: &str) -> PathBuf {
        self.0.path().join(name)
    }

    pub fn write(&self, name: &str, content: impl AsRef<[u8]>) {
        fs::create_dir_all(self.path(name).parent().unwrap()).unwrap();
        fs::write(self.path(name), content).unwrap();
    }

    pub fn read(&self, name: &str) -> String {
        fs::read_to_string(self.path(name)).unwrap()
    }

    /// A program in the folder, free of the settings of whoever runs the tests.
    pub fn program(&self, program: &str, arguments: &str) -> Command {
        let mut command = Command::new(program);
        let settings = ["GIT", "SCHEMACOMP_", "FORCE_COLOR", "CLICOLOR", "NO_COLOR"];
        for (name, _) in std::env::vars().filter(|(name, _)| settings.iter().any(|start| name.starts_with(start))) {
            command.env_remove(name);
        }
        command.env("SCHEMACOMP_CACHE_DIR", self.path("cache"));
        command.current_dir(self.0.path()).args(arguments.split_whitespace());
        command
    }

    pub fn command(&self, arguments: &str) -> Command {
        self.program(env!("CARGO_BIN_EXE_schemacomp"), arguments)
    }

    pub fn feed(&self, arguments: &[&str], stdin: impl Into<Vec<u8>>) -> Output {
        assert_cmd::Command::from_std(self.command("")).args(arguments).write_stdin(stdin).output().unwrap()
    }

    pub fn run(&self, arguments: &str) -> Ran {
        Ran::of(&mut self.command(arguments))
    }

    pub fn pipe(&self, arguments: &str, stdin: &str) -> Ran {
        Ran::from(self.feed(&arguments.split_whitespace().collect::<Vec<_>>(), stdin))
    }

    /// The rule of each finding.
    pub fn rules(&self, arguments: &str) -> Vec<String> {
        let report = self.run(&format!("--format json {arguments}")).json();
        report["findings"]
            .as_array()
            .unwrap()
            .iter()
            .map(|finding| finding["rule"].as_str().unwrap().to_owned())
            .collect()
    }
}

impl From<Output> for Ran {
    fn from(output: Output) -> Self {
        let text = |bytes| String::from_utf8(bytes).unwrap();
        Self { status: output.status.code().unwrap(), stdout: text(output.stdout), stderr: text(output.stderr) }
    }
}

impl Ran {
    pub fn of(command: &mut Command) -> Self {
        command.output().unwrap().into()
    }

    #[track_caller]
    pub fn says(&self, status: i32, texts: &[&str]) {
        let output = format!("{}{}", self.stdout, self.stderr);
        assert_eq!(self.status, status, "{output}");
        texts.iter().for_each(|text| assert!(output.contains(text), "{text:?} is not in:\n{output}"));
    }

    pub fn json(&self) -> Value {
        serde_json::from_str(&self.stdout).unwrap_or_else(|_| panic!("not JSON: {}{}", self.stdout, self.stderr))
    }

    #[track_caller]
    pub fn fails_with(&self, message: &str) {
        assert!(self.status == 2 && self.stderr.contains(message), "status {}: {}", self.status, self.stderr);
    }
}
