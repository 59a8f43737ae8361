//! `schemacomp.toml`, its ignores, and `--add-ignores`.

use serde_json::json;

use crate::sandbox::{HELPDESK, Sandbox, described, titled};

#[test]
fn it_is_found_upward_from_the_paths_and_a_flag_beats_it() {
    let tool = titled("a").0;
    let sandbox = Sandbox::with(&[
        ("x/schemacomp.toml", "\u{feff}ignore = [\"title\"]\r\n"),
        ("x/deep/a.json", &tool),
        ("y/a.json", &tool),
    ]);
    assert_eq!(sandbox.rules("x/deep"), [""; 0]);
    assert_eq!(sandbox.rules("x/deep y"), ["title"]);
    assert_eq!(sandbox.rules(". x"), ["title"]);
    assert_eq!(sandbox.pipe("--fix --stdin-filename x/new.json -", &tool).stdout, tool);
    assert_eq!(
        sandbox.pipe("--fix --allow-empty --force-exclude --exclude y --stdin-filename y/new.json", &tool).stdout,
        tool
    );
    assert_eq!(sandbox.rules("x --select title"), ["title"]);
    assert_eq!(sandbox.rules("x --isolated"), ["title"]);
    assert_eq!(sandbox.rules("y --config x/schemacomp.toml"), [""; 0]);
}

#[test]
fn mistakes_are_named() {
    for (config, message) in [
        ("selct = []", "unknown field `selct`, expected one of `paths`"),
        ("ignore = [\"titel\"]", "did you mean `title`?"),
        ("tool-description-cap = 0", "line 1, column 24"),
        ("[[ignores]]\n", "would hide every finding"),
    ] {
        Sandbox::with(&[("schemacomp.toml", config), ("a.json", HELPDESK)]).run("").fails_with(message);
    }
}

#[test]
fn caps_levels_and_unfixable_rules_are_settings() {
    let sandbox = Sandbox::with(&[
        ("a.json", HELPDESK),
        ("schemacomp.toml", "tool-description-cap = 300\nunfixable = [\"examples\"]"),
    ]);
    assert_eq!(sandbox.rules("--fix"), ["examples"]);
    assert!(sandbox.read("a.json").contains("tidy up the queue"));
    sandbox.write("schemacomp.toml", "level = \"lossless\"");
    assert_eq!(sandbox.run("").status, 0);
}

#[test]
fn allowed_names_cover_words_and_whole_names() {
    let tools =
        json!([described("fetchUsrDt", "A."), described("get_cust_addr", "B."), described("list_repo_shas", "C.")]);
    let sandbox = Sandbox::with(&[("a.json", &tools.to_string())]);
    let printed = sandbox.run("--format concise").stdout;
    assert!(
        printed.contains("`fetchUserDate`")
            && printed.contains("`get_customer_address`")
            && printed.contains("2 findings")
    );
    sandbox.write("schemacomp.toml", "allowed-names = [\"fetchUsrDt\", \"cust\", \"addr\"]");
    assert_eq!(sandbox.run("").status, 0);
}

#[test]
fn ignores_go_by_rule_file_tool_and_pointer() {
    let both = format!("[{}, {}]", titled("get_a").0, titled("put_b").0);
    for (ignore, left) in [
        ("rule = \"title\"", 0),
        ("rule = \"examples\"", 4),
        ("file = \"x\"", 2),
        ("file = \"**/a.json\"", 2),
        ("tool = \"get_*\"", 2),
        ("tool = \"put_b\"\nfile = \"b.json\"", 3),
        ("pointer = \"/inputSchema/title\"", 0),
        ("pointer = \"/1/inputSchema/title\"", 2),
    ] {
        let sandbox = Sandbox::with(&[
            ("x/a.json", &both),
            ("b.json", &both),
            ("schemacomp.toml", &format!("[[ignores]]\n{ignore}")),
        ]);
        assert_eq!(sandbox.rules("").len(), left, "{ignore}");
        sandbox.run("--fix");
        assert_eq!((sandbox.read("x/a.json") + &sandbox.read("b.json")).matches("title").count(), 4 - left, "{ignore}");
    }
}

#[test]
fn a_fix_does_not_move_what_an_ignore_names() {
    let sandbox = Sandbox::with(&[
        ("a.json", HELPDESK),
        ("schemacomp.toml", "[[ignores]]\npointer = \"/inputSchema/$defs/Outcome/title\""),
    ]);
    assert_eq!((sandbox.run("--fix").status, sandbox.run("").status), (0, 0));
    assert!(sandbox.read("a.json").contains("\"title\": \"Outcome\""));
}

#[test]
fn add_ignores_without_a_fix_leaves_a_clean_run_and_no_idle_entry() {
    let sandbox = Sandbox::with(&[("tools/a.json", HELPDESK)]);
    assert_eq!(sandbox.run("--add-ignores tools").status, 0);
    let ran = sandbox.run("--fix");
    assert!(ran.status == 0 && !ran.stdout.contains("matches nothing"), "{}", ran.stdout);
    assert_eq!(sandbox.read("tools/a.json"), HELPDESK);
}

#[test]
fn the_documented_configuration_is_valid() {
    let example = include_str!("../../docs/configuration.md")
        .split("```")
        .find_map(|block| block.strip_prefix("toml\n"))
        .unwrap();
    let ran = Sandbox::with(&[("schemacomp.toml", example), ("tools/a.json", HELPDESK)]).run("");
    assert_eq!((ran.status, ran.stderr.as_str()), (1, ""));
}

#[test]
fn add_ignores_extends_an_inline_list_and_keeps_its_comments() {
    let config = "ignores = [\n  { rule = \"examples\" }, # for the docs\n]\n";
    let sandbox = Sandbox::with(&[("a.json", HELPDESK), ("schemacomp.toml", config)]);
    assert_eq!((sandbox.run("--add-ignores").status, sandbox.run("").status), (0, 0));
    assert!(sandbox.read("schemacomp.toml").contains("# for the docs"));
}
