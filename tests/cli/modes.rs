//! Check, `--fix`, `--diff`, `--out` and stdin.

use serde_json::{Value, json};

use crate::sandbox::{CALENDAR, GUARDED, HELPDESK, Ran, Sandbox, described, titled};

fn fixtures() -> Sandbox {
    Sandbox::with(&[("tools/helpdesk.json", HELPDESK), ("tools/calendar.yaml", CALENDAR)])
}

#[test]
fn check_reports_and_writes_nothing() {
    let sandbox = fixtures();
    let ran = sandbox.run("tools/calendar.yaml");
    insta::assert_snapshot!(ran.stdout);
    assert_eq!((ran.status, sandbox.read("tools/calendar.yaml").as_str()), (1, CALENDAR));
    assert_eq!(sandbox.run("check tools/calendar.yaml").stdout, ran.stdout);
    assert_eq!(sandbox.run("--exit-zero").status, 0);
}

#[test]
fn fix_shows_the_diff_and_leaves_nothing_to_do() {
    let sandbox = fixtures();
    let ran = sandbox.run("--fix tools");
    insta::assert_snapshot!(ran.stdout);
    assert_eq!((ran.status, sandbox.run("").status, sandbox.run("--fix --exit-non-zero-on-fix").status), (0, 0, 0));
    assert_eq!(fixtures().run("--fix --exit-non-zero-on-fix").status, 1);
}

#[test]
fn the_readme_shows_real_output() {
    let sandbox =
        Sandbox::with(&[("fixtures/tools/helpdesk.json", HELPDESK), ("fixtures/tools/calendar.yaml", CALENDAR)]);
    let printed = sandbox.run("--fix fixtures/tools --out target/compressed").stdout;
    let shown = include_str!("../../README.md").split("```").find_map(|block| block.strip_prefix("diff\n")).unwrap();
    for excerpt in shown.split("…\n") {
        assert!(printed.contains(excerpt), "the README's\n{excerpt}\nis not in\n{printed}");
    }
}

#[test]
fn diff_prints_only_the_patch() {
    let (old, new) = titled("a");
    let sandbox = Sandbox::with(&[("a.json", &format!("\u{feff}{old}\r\n"))]);
    let ran = sandbox.run("--diff");
    assert_eq!(ran.stdout, format!("--- a/a.json\n+++ b/a.json\n@@ -1 +1 @@\n-\u{feff}{old}\r\n+\u{feff}{new}\r\n"));
    assert!(ran.status == 1 && ran.stderr.contains("would save 4") && sandbox.read("a.json").contains("title"));
}

#[test]
fn out_writes_copies_and_never_a_source() {
    let (old, new) = titled("a");
    let sandbox = Sandbox::with(&[("x/deep/a.json", &old), ("y/deep/a.json", &old)]);
    assert_eq!(sandbox.run("--out built x").status, 0);
    assert_eq!([sandbox.read("x/deep/a.json"), sandbox.read("built/deep/a.json")], [old.clone(), new]);
    assert_eq!(sandbox.run("--out built --format json").json()["summary"]["files"], 2);
    sandbox.run("--out x x").fails_with("would overwrite the source x/deep/a.json");
    sandbox.run("--out other x y").fails_with("would write both");
    assert_eq!(sandbox.read("x/deep/a.json"), old);
}

#[test]
fn a_fix_of_stdin_goes_to_stdout_and_its_report_to_stderr() {
    let (sandbox, (old, new)) = (Sandbox::with(&[]), titled("a"));
    let ran = sandbox.pipe("--fix -", &old);
    assert!(ran.status == 0 && ran.stdout == new && ran.stderr.contains("fixed 1 finding"));
    assert_eq!(sandbox.pipe("--fix -", &new).stdout, new);
    assert_eq!(sandbox.pipe("--fix --allow-empty -", "a: 1\n").stdout, "a: 1\n");
    assert!(sandbox.pipe("--fix -", CALENDAR).stdout.contains("Default: 30."));
}

#[test]
fn rules_outrank_the_cap_unless_fixes_are_unsafe() {
    let sandbox = Sandbox::with(&[("a.json", &described("delete_mailbox", GUARDED).to_string())]);
    let ran = sandbox.run("--fix");
    assert!(ran.status == 1 && ran.stdout.contains("--add-ignores"), "{}", ran.stdout);
    assert!(sandbox.read("a.json").contains(GUARDED));
    assert_eq!(sandbox.run("--lossless").status, 0);
    let ran = sandbox.run("--fix --unsafe-fixes");
    assert!(ran.status == 0 && ran.stdout.contains("cut from delete_mailbox"), "{}", ran.stdout);
}

#[test]
fn the_cap_is_met_where_restored_line_breaks_would_cost_more_than_the_cut() {
    let text = "Update an existing bread tray. Args: bakery_id: The ID of the bakery name: The name of the tray (optional) \
        description: The description of the tray (optional)";
    let sandbox = Sandbox::with(&[("a.json", &described("update_tray", text).to_string())]);
    sandbox.run("--fix --unsafe-fixes").says(0, &[]);
}

#[test]
fn tools_that_differed_still_differ() {
    let filler =
        "It is a handy way to get a general feeling for how things have been going for everyone lately, all in all.";
    let tool = |name, end| {
        described(
            name,
            &format!(
                "Lists the invoices of the account together with their totals and their customers. {filler} {filler} {end}"
            ),
        )
    };
    let tools = json!([tool("list_paid", "Covers paid ones."), tool("list_open", "Covers open ones.")]);
    let sandbox = Sandbox::with(&[("a.json", &tools.to_string())]);
    assert_eq!(sandbox.run("--fix").status, 0);
    let fixed: Value = serde_json::from_str(&sandbox.read("a.json")).unwrap();
    let has = |index: usize, word| fixed[index]["description"].as_str().unwrap().contains(word);
    assert!(has(0, "paid") && has(1, "open"), "{fixed}");
}

#[test]
fn the_result_does_not_depend_on_the_number_of_threads() {
    let tools: Vec<_> = (0..40).map(|n| HELPDESK.replace("close_ticket", &format!("close_{n}"))).collect();
    let sandbox = Sandbox::with(&[("a.json", &format!("[{}]", tools.join(",")))]);
    let [one, many] = ["1", "8"].map(|threads| Ran::of(sandbox.command("--diff -v").env("RAYON_NUM_THREADS", threads)));
    assert!(one.stdout.contains("close_39") && one.stdout == many.stdout && one.stderr == many.stderr);
}

#[test]
fn targets_bring_their_providers_limits() {
    let schema = json!({"type": "object", "properties": {"a": {"anyOf": [{"type": "string"}, {"type": "integer"}]}}});
    let sandbox =
        Sandbox::with(&[("a.json", &json!({"name": "a.b", "description": "A.", "inputSchema": schema}).to_string())]);
    assert_eq!(sandbox.rules(""), ["redundant-union"]);
    assert_eq!(sandbox.rules("--target gemini"), [""; 0]);
    assert_eq!(sandbox.rules("--target gemini,openai"), ["invalid-name"]);
}

#[test]
fn a_model_counts_only_what_its_provider_bills() {
    let sandbox = Sandbox::with(&[("a.json", HELPDESK)]);
    let free = "--select schema-uri,additional-properties --format json --model";
    let report = sandbox.run(&format!("{free} gpt-4o")).json();
    assert_eq!(report["summary"]["tokens_before"], report["summary"]["tokens_after"]);
    assert_eq!([0, 1].map(|index| report["findings"][index]["fix"]["tokens_saved"].as_i64()), [Some(0); 2]);
    let summary = &sandbox.run(&format!("{free} claude-sonnet-4-5")).json()["summary"];
    assert!(summary["tokens_before"].as_u64() > summary["tokens_after"].as_u64() && summary["estimated"] == true);
}

#[test]
fn a_fix_that_ends_caching_is_warned_of() {
    let config = "[models.small]\nlike = \"gpt-4o\"\ncache-minimum = 90\n";
    let sandbox = Sandbox::with(&[("a.json", HELPDESK), ("schemacomp.toml", config)]);
    assert!(sandbox.run("--model small").stdout.contains("under the model's cache minimum of 90"));
    assert!(!sandbox.run("--model gpt-4o").stdout.contains("cache minimum"));
}

#[test]
fn rules_are_listed_and_explained() {
    let sandbox = Sandbox::with(&[]);
    assert_eq!(sandbox.run("rule title").stdout, include_str!("../../rules/title.md"));
    let pages = std::fs::read_dir(concat!(env!("CARGO_MANIFEST_DIR"), "/rules")).unwrap().count();
    assert_eq!(sandbox.run("rule").stdout.lines().count(), pages);
    sandbox.run("rule titel").fails_with("did you mean `title`?");
    sandbox.run("--ignore tools/old.json").fails_with("to leave out files");
    sandbox.run("--fix rule").fails_with("write ./rule");
    assert!(sandbox.run("completions bash").stdout.contains("--unsafe-fixes"));
}

#[test]
fn every_format_tells_what_a_forced_cut_loses() {
    for format in ["concise", "json", "github", "sarif", "markdown"] {
        let sandbox = Sandbox::with(&[("a.json", &described("delete_mailbox", GUARDED).to_string())]);
        let ran = sandbox.run(&format!("--fix --unsafe-fixes --format {format}"));
        let (kept, printed) = (sandbox.read("a.json"), ran.stdout + &ran.stderr);
        let lost = ["be undone", "legal hold", "it twice", "lower case"].into_iter().find(|rule| !kept.contains(rule));
        assert!(printed.contains(lost.unwrap()), "{format}: {printed}");
    }
}
