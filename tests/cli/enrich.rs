//! `schemacomp enrich`, with a shell command for the model.

use serde_json::{Value, json};

use crate::sandbox::{Ran, Sandbox, described};

/// Answers from the file that is named after the tool, and notes that it was asked.
const MODEL: &str =
    r#"name=$(sed -n 's/^{"tool":{"name":"\([^"]*\)".*/\1/p'); echo "$name" >>asked; cat "$name.answer""#;
const CONFIG: &str = "schemacomp.toml";

fn write_tools(project: &Sandbox, forecast: &str) {
    let tools = [("forecast", forecast), ("send_email", "Send an email message."), ("roll", "Roll dice.")];
    project.write("tools.json", Value::from_iter(tools.map(|(name, text)| described(name, text))).to_string());
}

fn answer(project: &Sandbox, tool: &str, phrasings: &[&str]) {
    project
        .write(&format!("{tool}.answer"), format!("Here you are:\n```json\n{}\n```", json!({"phrasings": phrasings})));
}

fn project() -> Sandbox {
    let project = Sandbox::with(&[("model.sh", MODEL)]);
    write_tools(&project, "Get the weather.");
    answer(
        &project,
        "forecast",
        &["Do I need an umbrella?", "Send the boss an email message today", " do I  need an umbrella?", ""],
    );
    answer(&project, "send_email", &["Write to \"Ann\"\n[x]"]);
    answer(&project, "roll", &["Pick a number"]);
    project
}

/// Also returns the tools that the model was asked about.
fn enrich(project: &Sandbox, flags: &str) -> (Ran, String) {
    project.write("asked", "");
    let mut command = project.command(&format!("enrich tools.json --lexical --llm-jobs 1 {flags} --llm-command"));
    (Ran::of(command.arg("sh model.sh")), project.read("asked").trim().replace('\n', " "))
}

fn phrasings(project: &Sandbox, tool: &str) -> Value {
    let config: Value = toml::from_str(&project.read(CONFIG)).unwrap();
    config["selection"]["tools"][tool]["phrasings"].clone()
}

#[test]
fn phrasings_are_written_once_and_one_that_finds_another_tool_is_dropped() {
    let project = project();
    let (ran, asked) = enrich(&project, "");
    ran.says(
        0,
        &[
            "forecast: dropped \"Send the boss an email message today\" (finds send_email first)",
            "Wrote 3 phrasings for 3 tools",
        ],
    );
    assert_eq!(asked, "forecast send_email roll");
    assert_eq!(phrasings(&project, "forecast"), json!(["Do I need an umbrella?"]));
    assert_eq!(phrasings(&project, "send_email"), json!(["Write to \"Ann\" [x]"]));
    assert_eq!(
        project.run("select tools.json --lexical --format json -k 1 --query number").json()["tools"],
        json!(["roll"])
    );

    let written = project.read(CONFIG);
    let (ran, asked) = enrich(&project, "");
    ran.says(0, &["No tool needs phrasings. Skipped 3 unchanged."]);
    assert_eq!((asked.as_str(), project.read(CONFIG)), ("", written));
}

#[test]
fn a_phrasing_that_two_tools_were_given_stays_with_one() {
    let project = project();
    answer(&project, "forecast", &["Pick a number", "Do I need an umbrella?"]);
    enrich(&project, "").0.says(0, &["forecast: dropped \"Pick a number\" (finds roll first)"]);
    assert_eq!(phrasings(&project, "roll"), json!(["Pick a number"]));
}

#[test]
fn a_changed_tool_is_asked_again_unless_a_person_wrote_its_phrasings() {
    let project = project();
    project.write(CONFIG, "[selection.tools.roll]\nphrasings = ['mine']\n");
    assert_eq!(enrich(&project, "").1, "forecast send_email");

    project.write(CONFIG, project.read(CONFIG).replace("umbrella?\",\n]", "umbrella?\", # inside\n] # beside"));
    write_tools(&project, "Get tomorrow's weather.");
    answer(&project, "forecast", &["Will it snow?"]);
    assert_eq!(enrich(&project, "").1, "forecast");
    assert!(
        project.read(CONFIG).contains("[\n  \"Will it snow?\",\n  # inside\n] # beside\n"),
        "{}",
        project.read(CONFIG)
    );

    project.write(CONFIG, project.read(CONFIG).replace("snow", "hail"));
    write_tools(&project, "Get next week's weather.");
    enrich(&project, "").0.says(0, &["Skipped 1 unchanged and 2 enriched by hand."]);
    assert_eq!(
        [phrasings(&project, "forecast"), phrasings(&project, "roll")],
        [json!(["Will it hail?"]), json!(["mine"])]
    );
}

#[test]
fn the_configuration_keeps_its_lines_in_their_order() {
    for before in [
        "# Ours.\n[selection]\ntop-k = 3 # few\n\n[selection.tools.roll]\ntags = ['luck']\n\n# Money.\n[budget]\n# last\n",
        "\u{feff}# Dotted.\r\nselection.top-k = 3\r\nselection.tools.roll.tags = ['luck']\r\nlevel = 'lossless'\r\n",
        "[selection.tools]\n# Dice.\nroll.tags = ['luck']\n",
    ] {
        let project = project();
        project.write(CONFIG, before);
        enrich(&project, "").0.says(0, &["for 3 tools"]);
        let after = project.read(CONFIG);
        let mut lines = after.split_inclusive('\n');
        assert!(before.split_inclusive('\n').all(|old| lines.any(|new| new == old)), "{after}");
        enrich(&project, "").0.says(0, &["Skipped 3 unchanged."]);
    }
    let project = project();
    project.write(CONFIG, "selection = { top-k = 3, tools = { roll = { tags = ['luck'] } } } # inline\n");
    enrich(&project, "").0.says(0, &[]);
    assert_eq!(phrasings(&project, "roll"), json!(["Pick a number"]));
    assert!(project.read(CONFIG).contains("tags = ['luck']") && project.read(CONFIG).ends_with("# inline\n"));
}

#[test]
fn what_was_answered_is_kept_when_the_model_fails() {
    let project = project();
    project.write("forecast.answer", "I would rather not.");
    enrich(&project, "").0.says(2, &["no phrasings for `forecast`", "for 2 tools"]);

    let project = self::project();
    std::fs::remove_file(project.path("roll.answer")).unwrap();
    enrich(&project, "").0.says(2, &["the model command ended", "for 2 tools"]);
    answer(&project, "roll", &["Pick a number"]);
    assert_eq!(enrich(&project, "").1, "roll");
}

#[test]
fn phrasings_that_a_person_adds_during_the_run_stay() {
    let project = project();
    project.write("model.sh", format!("echo \"selection.tools.roll.phrasings = ['mine']\" >{CONFIG}; {MODEL}"));
    enrich(&project, "").0.says(0, &["for 2 tools"]);
    assert_eq!(phrasings(&project, "roll"), json!(["mine"]));
}

#[test]
fn without_a_model_or_in_a_dry_run_nothing_is_written() {
    let project = project();
    project.run("enrich tools.json").says(0, &["[selection.tools.\"TOOL_NAME\"]", r#"{"tool":{"name":"roll""#]);
    let (ran, asked) = enrich(&project, "--dry-run");
    ran.says(0, &["Would ask about 3 tools: 3 calls"]);
    assert!(asked.is_empty() && !project.path(CONFIG).exists());
    enrich(&project, "--isolated").0.fails_with("--isolated");
}
