//! `--servers`, with the test server and with shell scripts that print tools.

use std::process::Output;

use serde_json::Value;
use tempfile::TempDir;

use crate::support::{failure, schemacomp, server_script, success, write};

pub fn run(folder: &TempDir, args: &[&str]) -> Output {
    schemacomp(args).current_dir(folder).env("SELF", std::env::current_exe().unwrap()).output().unwrap()
}

pub fn project(config: &str) -> TempDir {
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

#[test]
fn a_user_who_leaves_the_servers_out_is_told() {
    let folder = project("[servers.a]\ndump = ['true']");
    assert!(failure(&run(&folder, &["budget", "--allow-empty"])).contains("only with --servers"));
    assert!(failure(&run(&folder, &[])).contains("only with --servers"));

    let folder = project("");
    write(&folder, "server.py", "import os\n");
    for args in [&["server.py"][..], &[], &["--servers"]] {
        assert!(failure(&run(&folder, args)).contains("[servers.weather]"), "{args:?}");
    }
}

#[test]
fn instructions_are_pulled_and_count_in_every_call() {
    let folder = project(&format!("[servers.a]\ncommand = ['sh', '-c', {:?}]", server_script("instructs")));
    let pulled = run(&folder, &["pull", "--", "sh", "-c", &server_script("instructs")]);
    assert!(success(&pulled).starts_with("{\n  \"instructions\": \"Be brief.\",\n  \"tools\": ["));

    let json = |args: &[&str]| serde_json::from_slice::<Value>(&run(&folder, args).stdout).unwrap();
    let tokens = json(&["tokens", "--servers", "--format=json"]);
    let [ledger, bare] = [0, 1].map(|index| tokens["tools"][index]["tokens"].as_u64().unwrap());
    assert_eq!((&tokens["instruction_tokens"], &tokens["tool_count"]), (&3.into(), &2.into()));
    assert_eq!(tokens["tool_tokens"], ledger + bare + 3);
    let budget = json(&["budget", "--servers", "--format=json", "--per-call=1", &format!("--max-tokens={ledger}")]);
    assert_eq!((&budget["tool_tokens"], &budget["passed"]), (&(ledger + 3).into(), &false.into()));
}

#[test]
fn a_server_outside_every_set_is_a_set_of_its_own() {
    let folder = project(
        "budget = { max-tokens = 1, sets.named = { servers = ['a'], max-tokens = 100 } }\n\
         servers.a.dump = ['cat', 'tool']\nservers.b.dump = ['cat', 'tool']",
    );
    write(&folder, "tool", r#"{"name": "ping", "inputSchema": {"type": "object"}}"#);
    let report: Value =
        serde_json::from_slice(&run(&folder, &["budget", "--servers", "--format=json"]).stdout).unwrap();
    let verdict = |set: &Value| format!("{} {} {}", set["name"], set["tool_count"], set["passed"]);
    let verdicts: Vec<_> = report["sets"].as_array().unwrap().iter().map(verdict).collect();
    assert_eq!(verdicts, [r#""named" 1 true"#, r#""b" 1 false"#]);
}
