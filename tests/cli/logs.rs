//! What a CI runner reads in the output.

use serde_json::json;

use crate::sandbox::{Ran, Sandbox};

const NAMES: [&str; 3] = ["::error::x", "##[error]y", "##vso[task.complete]z"];

fn sandbox() -> Sandbox {
    let description = format!("{} ::warning::wrapped", "Bake a loaf. ".repeat(6));
    let tool =
        |name| json!({"name": name, "description": description, "inputSchema": {"type": "object", "title": "X"}});
    Sandbox::with(&[("names.json", &json!(NAMES.map(tool)).to_string())])
}

fn on_github(sandbox: &Sandbox, arguments: &str) -> Ran {
    Ran::of(sandbox.command(arguments).env("GITHUB_ACTIONS", "true"))
}

#[test]
fn no_name_becomes_a_workflow_command() {
    let sandbox = sandbox();
    let formats = |command, formats: &str| {
        Vec::from_iter(formats.split(' ').map(|format| format!("{command} --format {format}")))
    };
    let commands = [
        formats("check -v", "text concise json github sarif markdown"),
        formats("tokens", "text json markdown"),
        formats("tokens --color always", "text"),
        formats("budget --max-tokens 1", "text json github markdown"),
        formats("select --lexical --query bake --explain", "text json"),
        formats("--fix", "text"),
    ];
    for command in commands.concat() {
        let ran = on_github(&sandbox, &format!("{command} names.json"));
        let output = ran.stdout + &ran.stderr;
        assert!(ran.status < 2 && output.contains("error"), "{command}: {output}");
        for line in output.lines() {
            let is_ours = line.starts_with("::") && line.contains("title=schemacomp");
            let is_command = line.trim_start().starts_with("::") && !is_ours;
            assert!(!is_command && !line.contains("##[") && !line.contains("##vso["), "{command}: {line}");
        }
    }
}

#[test]
fn json_keeps_the_names() {
    let tools = on_github(&sandbox(), "select --lexical --query bake names.json").json();
    assert_eq!([0, 1, 2].map(|index| tools[index]["name"].clone()), NAMES);
}

#[test]
fn a_diff_stays_as_it_is_between_lines_that_stop_commands() {
    let sandbox = sandbox();
    let (plain, guarded) = (sandbox.run("--diff").stdout, on_github(&sandbox, "--diff").stdout);
    let token = guarded.lines().next().unwrap().strip_prefix("::stop-commands::").unwrap();
    assert_eq!(guarded, format!("::stop-commands::{token}\n{plain}::{token}::\n"));
}

#[test]
fn no_line_of_an_error_becomes_a_workflow_command() {
    Sandbox::with(&[]).run("##[error]a.json").fails_with(r"##\u005berror]a.json");
}
