//! What pushing, removing and recording do.

use serde_json::json;

use crate::fleet::{Dice, Fleet};
use crate::sandbox::{Ran, described};

#[test]
#[ignore = "needs PostgreSQL"]
fn after_any_changes_the_answers_are_those_of_the_embedded_index() {
    let (fleet, mut dice) = (Fleet::new(), Dice(1));
    // More tools than one row of postings holds.
    let (old, mut tools) = (dice.tools(4200), dice.tools(4300));
    tools[100..4150].clone_from_slice(&old[100..4150]);
    fleet.write_tools("old.json", &old);
    fleet.write_tools("new.json", &tools);
    fleet.files.write("early.jsonl", dice.runs(150, 60));
    fleet.files.write("late.jsonl", dice.runs(150, 60));
    fleet.files.write("queries.jsonl", dice.runs(30, 60) + "{\"query\": \"nothing known\", \"tools\": \"t1\"}\n");

    fleet.run("registry push old.json --lexical").says(0, &["4,200 tools added"]);
    fleet.run("registry record early.jsonl").says(0, &["150 runs recorded"]);
    fleet.run("registry push new.json").says(0, &["100 tools added, 150 changed, 4,050 unchanged"]);
    fleet.run("registry record late.jsonl").says(0, &[]);
    fleet.run("registry remove t30 t4097").says(0, &["2 tools removed", "holds 4,298 tools"]);
    tools.retain(|tool| tool["name"] != "t4097" && tool["name"] != "t30");
    fleet.write_tools("now.json", &tools);

    for job in [
        "--queries queries.jsonl --format json --explain -k 8 --expand 3 --always t77",
        "--queries queries.jsonl -k 2",
        "--eval queries.jsonl --format json",
    ] {
        let embedded = fleet.run(&format!("select now.json --runs early.jsonl --runs late.jsonl --lexical {job}"));
        let shared = fleet.run(&format!("select --lexical {job}"));
        assert_eq!((shared.status, shared.stdout), (0, embedded.stdout), "{job}: {}", shared.stderr);
    }
}

#[test]
#[ignore = "needs PostgreSQL"]
fn a_push_keeps_other_tools_unless_it_prunes() {
    let fleet = Fleet::new();
    fleet.write_tools("dice.json", &[described("roll", "Roll dice.")]);
    fleet.run("registry push tools.json --lexical").says(0, &["6 tools added", "words only"]);
    assert_eq!(
        fleet.run("registry push dice.json --format json").json(),
        json!({"version": 1, "added": 1, "changed": 0, "unchanged": 0, "removed": 0, "runs": 0, "texts_embedded": 0,
            "tools": 7, "has_vectors": false})
    );
    fleet.files.write("broken.json", r#"[{"name": "cut", "inputSchema": {"#);
    fleet.run("registry push dice.json broken.json --prune").fails_with("left as it is");
    fleet.run("registry push dice.json --prune").says(0, &["1 tool unchanged, 6 removed"]);
    assert_eq!(fleet.best("contracts", 5), json!(["roll"]));
    fleet.run("registry remove roll").says(0, &["holds 0 tools"]);
    fleet.run("select --query dice").fails_with("the registry has no tools");
}

#[test]
#[ignore = "needs PostgreSQL"]
fn a_requirement_never_leads_nowhere() {
    let fleet = Fleet::new();
    fleet.run("registry push tools.json --lexical").says(0, &[]);
    fleet.write_tools("sign.json", &[described("sign", "Sign it.")]);
    let require = |name| fleet.files.write("schemacomp.toml", format!("selection.tools.sign.requires = [{name:?}]"));
    require("seal");
    fleet.run("registry push sign.json").fails_with("`requires` of `sign` names `seal`");
    require("analyze_document");
    fleet.run("registry push sign.json --prune").fails_with("`requires` of `sign` names `analyze_document`");
    fleet.run("registry push sign.json").says(0, &["1 tool added"]);
    assert_eq!(fleet.best("sign", 1), json!(["sign", "analyze_document", "upload_document"]));

    fleet.run("registry remove analyze_document").fails_with("`sign` requires `analyze_document`");
    fleet.run("registry remove sign seal").fails_with("nothing was removed: seal");
    fleet.run("registry remove analyze_document sign").says(0, &["holds 5 tools"]);
    fleet.run("select --query x --always sign").fails_with("`always` names `sign`");
}

#[test]
#[ignore = "needs PostgreSQL"]
fn tools_are_sent_as_they_were_pushed() {
    let fleet = Fleet::new();
    let declaration = r#"{"name":"add","description":"Add.","parameters":{"type":"OBJECT","title":"Sum","properties":{"z":{"type":"NUMBER","maximum":1.50}}}}"#;
    fleet.files.write("gemini.json", format!(r#"[{{"functionDeclarations":[{declaration}]}}]"#));
    let sent = ["", "--compress"].map(|flag| {
        fleet.run(&format!("registry push gemini.json --lexical {flag}")).says(0, &[]);
        let embedded = fleet.run(&format!("select gemini.json --lexical --query add {flag}"));
        let shared = fleet.run("select --lexical --query add");
        assert_eq!((&shared.stdout, shared.stderr), (&embedded.stdout, embedded.stderr));
        shared.stdout
    });
    assert!(sent[0].contains(declaration) && !sent[1].contains("title"), "{sent:?}");
}

#[test]
#[ignore = "needs PostgreSQL"]
fn names_and_queries_stay_text() {
    let fleet = Fleet::new();
    let name = r#"a'); DROP TABLE schemacomp.tools; -- {"$1",\}"#;
    let query = format!("{name} \0 天气 & | ! :* {}", "q".repeat(9000));
    fleet.write_tools("odd.json", &[described("plain", "Plain."), described(name, &query)]);
    fleet.run("registry push odd.json --lexical").says(0, &["2 tools added"]);
    fleet.files.write("runs.jsonl", json!({"query": query, "tools": [name, "plain", "no\0ne"]}).to_string());
    fleet.run("registry record runs.jsonl").says(0, &["1 run recorded", "not in the registry"]);
    assert_eq!(fleet.run("select --queries runs.jsonl --format json").json()["tools"], json!([name, "plain"]));
    Ran::of(fleet.command("registry remove").arg(name)).says(0, &["holds 1 tool,"]);

    fleet.write_tools("odd.json", &[described("no\0ne", "None.")]);
    fleet.run("registry push odd.json").fails_with("holds a NUL");
}
