//! `--servers`, with the test server and with shell scripts that print tools.

use std::process::Output;

use serde_json::Value;
use tempfile::TempDir;

use crate::support::{failure, schemacomp, server_script, success, write};

fn run(folder: &TempDir, args: &[&str]) -> Output {
    schemacomp(args).current_dir(folder).env("SELF", std::env::current_exe().unwrap()).output().unwrap()
}

fn project(config: &str) -> TempDir {
    let folder = TempDir::new().unwrap();
    write(&folder, "schemacomp.toml", config);
    folder
}

#[test]
fn takes_tools_from_a_command_and_a_dump_after_its_build() {
    let folder = project(&format!(
        "[servers.live]\ncommand = ['sh', '-c', {:?}]\n\
         [servers.dumped]\nbuild = ['sh', '-c', 'echo $TOOL > built']\ndump = ['cat', 'built']\n\
         env.TOOL = '{{\"name\":\"ping\",\"inputSchema\":{{\"type\":\"object\"}}}}'",
        server_script("")
    ));
    let report: Value =
        serde_json::from_str(success(&run(&folder, &["tokens", "--servers", "--format=json"]))).unwrap();
    let names: Vec<_> = report["tools"].as_array().unwrap().iter().map(|tool| &tool["name"]).collect();
    assert_eq!(names, ["ledger", "ping", "bare"]);
}

#[test]
fn runs_nothing_without_the_flag() {
    let folder = project("[servers.a]\nbuild = ['touch', 'ran']\ncommand = ['touch', 'ran']");
    for args in [&["--fix"][..], &["tokens"], &["budget"]] {
        failure(&run(&folder, args));
    }
    assert!(!folder.path().join("ran").exists());
}

#[test]
fn a_server_that_fails_is_named_with_its_last_words() {
    for key in ["command", "dump", "dump = ['true']\nbuild"] {
        let folder = project(&format!("[servers.a]\n{key} = ['sh', '-c', 'echo no module >&2; exit 3']"));
        let output = run(&folder, &["--servers"]);
        let message = failure(&output);
        assert!(message.contains("server:a: ") && message.ends_with("ends with:\n    no module\n"), "{message}");
    }
}
