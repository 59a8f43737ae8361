//! The report formats, and users' text in them.

use serde_json::json;

use crate::sandbox::{CALENDAR, HELPDESK, Ran, Sandbox};

#[test]
fn each_format_is_stable() {
    let sandbox = Sandbox::with(&[("calendar.yaml", CALENDAR)]);
    for format in ["concise", "json", "github", "markdown"] {
        insta::assert_snapshot!(format, sandbox.run(&format!("--select default,title --format {format}")).stdout);
    }
}

#[test]
fn sarif_has_what_code_scanning_needs() {
    let report =
        Sandbox::with(&[("my tools/a#1.yaml", CALENDAR)]).run("--select default,title --output-format sarif").json();
    let (run, result) = (&report["runs"][0], &report["runs"][0]["results"][1]);
    assert!(report["version"] == "2.1.0" && result["level"] == "warning");
    assert!(run["tool"]["driver"]["rules"].as_array().unwrap().iter().any(|rule| rule["id"] == result["ruleId"]));
    let region = json!({"startLine": 19, "startColumn": 11, "endLine": 19, "endColumn": 22});
    assert_eq!(
        result["locations"][0]["physicalLocation"],
        json!({"artifactLocation": {"uri": "my%20tools/a%231.yaml"}, "region": region})
    );
}

#[test]
fn users_text_stays_text() {
    let hostile = "x\u{1b}[2J\n::error::<img src=x>|[a](b)";
    let tool = json!({"name": hostile, "inputSchema": {"title": "Pays for stating the default", "type": "object", "required": [hostile], "properties": {"a": {"default": "\u{9b}2J"}}}});
    let sandbox = Sandbox::with(&[("a.json", &tool.to_string())]);
    for arguments in ["", "--format concise", "--format github", "--format markdown", "--diff", "--fix"] {
        let printed = sandbox.run(&format!("--color always {arguments}")).stdout;
        assert!(
            !printed.contains("\u{1b}[2J") && !printed.contains(['\u{9b}']) && !printed.contains("\n::error::"),
            "{arguments}: {printed}"
        );
    }
    let markdown = sandbox.run("--format markdown").stdout;
    assert!(markdown.contains("&lt;img src=x&gt;\\|\\[a\\](b)") && !markdown.contains("<img"));
    assert!(sandbox.run("--format sarif").stdout.contains(r"\\[a\\](b)"));
}

#[test]
fn thousands_of_findings_on_one_line_stay_readable() {
    let one_line: serde_json::Value = serde_json::from_str(HELPDESK).unwrap();
    let sandbox = Sandbox::with(&[("a.json", &json!(vec![one_line; 100]).to_string())]);
    for (arguments, most_lines) in [("", 120), ("--fix", 340)] {
        let printed = sandbox.run(arguments).stdout;
        assert!(
            printed.lines().count() < most_lines && printed.lines().all(|line| line.chars().count() < 260),
            "{printed}"
        );
        assert!(printed.contains("tokens saved  rule"));
    }
}

#[test]
fn colour_follows_the_conventions() {
    let sandbox = Sandbox::with(&[("calendar.yaml", CALENDAR)]);
    let is_coloured = |arguments, variables: &[&str]| {
        Ran::of(sandbox.command(arguments).envs(variables.iter().map(|name| (name, "1")))).stdout.contains('\u{1b}')
    };
    assert!(
        is_coloured("", &["FORCE_COLOR"])
            && is_coloured("--diff", &["CLICOLOR_FORCE"])
            && is_coloured("--color always", &["NO_COLOR"])
    );
    assert!(
        !is_coloured("", &[])
            && !is_coloured("", &["FORCE_COLOR", "NO_COLOR"])
            && !is_coloured("--format json", &["FORCE_COLOR"])
    );
}

#[test]
fn github_actions_adds_annotations_to_text_alone() {
    let sandbox = Sandbox::with(&[("calendar.yaml", CALENDAR)]);
    let is_annotated = |arguments| {
        Ran::of(sandbox.command(arguments).env("GITHUB_ACTIONS", "true")).stdout.contains("::warning file=")
    };
    assert!(is_annotated("") && !is_annotated("--format json") && !is_annotated("--diff"));
}

#[test]
fn quiet_drops_the_summary_and_verbose_adds_reasons() {
    let tool = json!({"name": "a", "description": "A.", "inputSchema": {"type": "object", "additionalProperties": {"type": "string"}}});
    let sandbox = Sandbox::with(&[("a.json", &tool.to_string()), ("b.json", "{}")]);
    assert_eq!(sandbox.run("-q").stdout, "");
    let printed = sandbox.run("-v").stdout;
    assert!(
        printed.contains("kept by additional-properties: it is the schema of a map's values")
            && printed.contains("b.json: skipped")
    );
}
