//! The rewrites file, as the commands that check or compress tools apply it.

use serde_json::{Value, json};

use crate::sandbox::{GUARDED, Sandbox, described};

pub const FILE: &str = "schemacomp-rewrites.jsonl";
pub const SHORT: &str =
    "Deletes a mailbox for good. Never under legal hold; not twice for an address. Lower case address.";

pub fn mailbox() -> String {
    described("delete_mailbox", GUARDED).to_string()
}

fn with_line(line: Value) -> Sandbox {
    Sandbox::with(&[("tools.json", &mailbox()), (FILE, &format!("{line}\n"))])
}

#[test]
fn a_line_is_applied_by_every_command_that_compresses_and_not_by_a_lossless_fix() {
    let sandbox = with_line(json!({"old": GUARDED, "new": SHORT}));
    assert_eq!(sandbox.rules("tools.json"), ["pending-rewrite"]);
    assert_eq!(sandbox.rules("--lossless tools.json"), [""; 0]);
    sandbox.run("tools.json").says(1, &["schemacomp-rewrites.jsonl:1 rewrites", "lossless alone: 0 (0.0%)"]);
    sandbox.run("select tools.json --query mailbox --lexical --compress").says(0, &[SHORT]);
    let tool = json!({"name": "delete_mailbox", "description": GUARDED, "input_schema": {"type": "object"}});
    let request = json!({"model": "m", "tools": [tool], "messages": [{"role": "user", "content": "Hello"}]});
    sandbox.pipe("trim -", &request.to_string()).says(0, &[SHORT]);
    assert_ne!(sandbox.run("tokens tools.json").stdout, sandbox.run("tokens --lossless tools.json").stdout);

    sandbox.run("--fix").says(0, &[]);
    assert_eq!(sandbox.read("tools.json"), described("delete_mailbox", SHORT).to_string());
    assert_eq!(sandbox.rules("."), [""; 0]);
}

#[test]
fn a_line_applies_only_to_its_own_text_tool_and_parameter() {
    for line in [
        json!({"old": GUARDED.replace("mailbox.", "mailbox!"), "new": SHORT}),
        json!({"old": GUARDED, "new": SHORT, "tool": "delete_folder"}),
        json!({"old": GUARDED, "new": SHORT, "parameter": "address"}),
        json!({"old": GUARDED, "new": null}),
    ] {
        assert_eq!(with_line(line).rules("tools.json"), ["long-tool-description"]);
    }
}

#[test]
fn a_new_text_is_accepted_over_its_cap_until_an_unsafe_fix() {
    let sandbox = with_line(json!({"old": GUARDED, "new": SHORT}));
    for _ in 0..2 {
        sandbox.run("--fix --tool-description-cap 40").says(0, &[]);
        assert!(sandbox.read("tools.json").contains(SHORT));
    }
    sandbox.write("tools.json", described("delete_mailbox", &format!("{SHORT} Default: 3.")).to_string());
    assert_eq!(sandbox.rules("--tool-description-cap 40"), [""; 0]);
    sandbox.run("--fix --unsafe-fixes --tool-description-cap 40").says(0, &[]);
    assert!(!sandbox.read("tools.json").contains(SHORT));
}

#[test]
fn a_refused_line_is_a_finding_and_its_description_waits() {
    let old = format!("{GUARDED} This tool is a really convenient way for you to tidy up, and is fun to use.");
    let sandbox = with_line(json!({"old": old, "new": SHORT.replace("Never under", "Under")}));
    let tool = described("delete_mailbox", &old).to_string();
    sandbox.write("tools.json", &tool);
    sandbox.run("--fix").says(1, &["bad-rewrite", "jsonl:1 is refused: it has lost \"Never delete a mailbox"]);
    sandbox.run("--diff").says(0, &[]);
    assert_eq!(sandbox.read("tools.json"), tool);
}

#[test]
fn what_a_rewrite_drops_is_shown() {
    let sandbox = with_line(json!({"old": "Waits 30 seconds for list_jobs to end.", "new": "Waits."}));
    sandbox.write("tools.json", described("wait", "Waits 30 seconds for list_jobs to end.").to_string());
    sandbox.run("--format concise").says(1, &["and drops `30`, `list_jobs`"]);
}

#[test]
fn lines_that_lead_in_a_circle_change_nothing() {
    let lines =
        [["Bakes rye.", "Bakes oat."], ["Bakes oat.", "Bakes rye."]].map(|[old, new]| json!({"old": old, "new": new}));
    let tool = described("bake", "Bakes rye.").to_string();
    let sandbox = Sandbox::with(&[("tools.json", &tool), (FILE, &format!("{}\n{}", lines[0], lines[1]))]);
    sandbox.run("--fix").says(1, &["lead in a circle"]);
    assert_eq!(sandbox.read("tools.json"), tool);
}

#[test]
fn the_file_is_the_flags_then_the_settings_and_a_fault_names_its_line() {
    let line = json!({"old": GUARDED, "new": SHORT});
    let sandbox = Sandbox::with(&[("app/tools.json", &mailbox()), ("app/schemacomp.toml", "rewrites = 'texts.jsonl'")]);
    sandbox.run("app").fails_with("texts.jsonl");
    sandbox.write("app/texts.jsonl", format!("\u{feff}\r\n{line}\r\n"));
    assert_eq!(sandbox.rules("app"), ["pending-rewrite"]);
    for (second, message) in [
        (r#"{"old": "a", "new": "b""#.to_owned(), "other.txt:2: not valid JSON"),
        (r#"{"old": "a", "neu": "b"}"#.to_owned(), "other.txt:2: missing field `new`"),
        (json!({"old": GUARDED, "new": "Deletes."}).to_string(), "other.txt:2: line 1 has another `new`"),
    ] {
        sandbox.write("other.txt", format!("{line}\n{second}"));
        sandbox.run("app --rewrites other.txt").fails_with(message);
    }
}
