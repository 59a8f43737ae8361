//! Descriptions that stay over their caps: their report, and `--add-ignores`.

use serde_json::Value;

use crate::sandbox::{GUARDED, HELPDESK, Sandbox, described};

/// Tools `t0`, `t1` and so on, whose descriptions no safe fix shortens, and have that many more sentences.
fn tools(extras: &[usize]) -> String {
    let tool = |(index, extra): (usize, &usize)| described(&format!("t{index}"), &text(index, *extra));
    format!("{:#}", extras.iter().enumerate().map(tool).collect::<Value>())
}

fn text(index: usize, extra: usize) -> String {
    (0..=extra).fold(GUARDED.to_owned(), |text, rack| format!("{text} Never use rack {index}{rack}."))
}

fn line(index: usize, extra: usize) -> String {
    format!("\"a.json\".\"t{index}/description\" = {}", text(index, extra).len())
}

#[test]
fn many_get_a_table_of_the_worst_and_no_frames() {
    let sandbox = Sandbox::with(&[("a.json", &tools(&[0, 0, 0, 0, 0, 0, 0, 9]))]);
    let ran = sandbox.run("--fix");
    ran.says(1, &["8 descriptions. They cost ", "… and 3 more", "Reword", "--add-ignores", "--unsafe-fixes"]);
    let first_row = ran.stdout.lines().skip_while(|line| !line.contains("characters   cap")).nth(1).unwrap();
    assert!(first_row.contains(&format!("{}   150  t7  a.json:", text(7, 9).len())), "{first_row}");
    assert!(!ran.stdout.contains("warning:"), "{}", ran.stdout);
    assert_eq!(sandbox.run("-v").stdout.matches("warning:").count(), 8);
    assert_eq!(sandbox.rules("").len(), 8);
}

#[test]
fn each_takes_a_line_and_growth_is_reported_with_both_lengths() {
    let sandbox = Sandbox::with(&[("a.json", &tools(&[0, 1])), ("schemacomp.toml", "# Ours.\r\n")]);
    assert_eq!(sandbox.run("--fix --add-ignores").status, 0);
    let config = format!("# Ours.\r\n\r\n[accepted-lengths]\r\n{}\r\n{}\r\n", line(0, 0), line(1, 1));
    assert_eq!((sandbox.read("schemacomp.toml"), sandbox.run("").status), (config.clone(), 0));

    let commented = |line: String| format!("{line} # Legal asked for it.");
    sandbox.write("schemacomp.toml", config.replace(&line(0, 0), &commented(line(0, 0))));
    sandbox.write("a.json", tools(&[2, 0]));
    let growth = format!("grew from the accepted {} characters to {}", text(0, 0).len(), text(0, 2).len());
    sandbox.run("--format concise").says(1, &[&growth, "1 finding,"]);
    sandbox.run("--add-ignores");
    let updated = config.replace(&line(0, 0), &commented(line(0, 2))).replace(&line(1, 1), &line(1, 0));
    assert_eq!(sandbox.read("schemacomp.toml"), updated);
}

#[test]
fn stale_ones_are_removed_only_by_a_run_that_would_have_met_them() {
    let sandbox = Sandbox::with(&[("a.json", &tools(&[0, 0])), ("b.json", &tools(&[0])), ("c.json", HELPDESK)]);
    sandbox.run("--fix --add-ignores");
    let config = sandbox.read("schemacomp.toml");
    sandbox.write("a.json", tools(&[0]));
    sandbox.run("").says(0, &["would remove 1 stale accepted length"]);
    for flags in ["c.json", "--lossless", "--select title", "--tool-description-cap 900"] {
        assert!(!sandbox.run(flags).stdout.contains("stale"), "{flags}");
        sandbox.run(&format!("--add-ignores {flags}"));
        assert_eq!(sandbox.read("schemacomp.toml"), config, "{flags}");
    }
    std::fs::remove_file(sandbox.path("b.json")).unwrap();
    sandbox.run("--add-ignores").says(0, &["removed 2 stale lengths"]);
    assert_eq!(sandbox.read("schemacomp.toml").trim(), format!("[accepted-lengths]\n{}", line(0, 0)));
}

#[test]
fn the_table_may_be_written_in_any_way_and_a_name_may_be_odd() {
    let both = Value::from([described("a/b~*", &text(0, 0)), described("t1", &text(1, 0))]).to_string();
    for config in [
        "[accepted-lengths.\"a.json\"]\n\"t1/description\" = 1\n\"gone/description\" = 1\n",
        "accepted-lengths = { \"a.json\" = { \"t1/description\" = 1, \"gone/description\" = 1 } }\n",
        "accepted-lengths.\"gone.json\".\"t1/description\" = 1\n",
    ] {
        let sandbox = Sandbox::with(&[("a.json", &both), ("schemacomp.toml", config)]);
        sandbox.run("--select long-tool-description,long-parameter-description --add-ignores");
        sandbox.run("--select long-tool-description").says(0, &["2 findings ignored"]);
        assert!(!sandbox.read("schemacomp.toml").contains("gone"), "{config}");
    }
}

#[test]
fn a_file_that_version_0_1_wrote_still_holds_and_is_made_compact() {
    let entry = |index| {
        format!(
            "[[ignores]]\nfile = \"a.json\"\ntool = \"t{index}\"\nrule = \"long-tool-description\"\npointer = \"/description\"\nlength = {}\n\n",
            text(index, 0).len()
        )
    };
    let other = "[[ignores]]\nfile = \"a.json\"\ntool = \"t0\"\nrule = \"title\"\npointer = \"/inputSchema/title\"\n";
    let commented = format!("# Legal asked for it.\n{}", entry(0));
    let config = format!("{commented}{}{}{other}", entry(1), entry(2));
    let titled = |extras: &[usize]| tools(extras).replacen("\"type\"", "\"title\": \"Arguments\", \"type\"", 1);
    let sandbox = Sandbox::with(&[("a.json", &titled(&[0, 0, 0])), ("schemacomp.toml", &config)]);
    sandbox.run("--fix").says(0, &["no findings", "4 findings ignored"]);

    sandbox.write("a.json", titled(&[0, 1]));
    sandbox.run("--format concise").says(1, &[&format!("from the accepted {}", text(1, 0).len())]);
    sandbox.run("--add-ignores");
    assert_eq!(sandbox.read("schemacomp.toml"), format!("{commented}{other}\n[accepted-lengths]\n{}\n", line(1, 1)));
    assert_eq!(sandbox.run("").status, 0);
}
