//! `schemacomp select`, from outside.

use std::fs;
use std::io::{BufRead, BufReader, Write};
use std::path::Path;
use std::process::{Command, Stdio};

use serde_json::{Value, json};

use crate::sandbox::{Ran, Sandbox};

/// A folder with a copy of fixtures/select.
struct Project(Sandbox);

impl Project {
    fn new() -> Self {
        let project = Self(Sandbox::with(&[]));
        let fixtures = Path::new(env!("CARGO_MANIFEST_DIR")).join("fixtures/select");
        for name in ["tools.json", "queries.jsonl", "runs.jsonl"] {
            project.write(name, fs::read(fixtures.join(name)).unwrap());
        }
        project
    }

    fn write(&self, name: &str, content: impl AsRef<[u8]>) {
        self.0.write(name, content);
    }

    fn command(&self, args: &str) -> Command {
        self.0.command(&format!("select {args}"))
    }

    fn run(&self, args: &str) -> Ran {
        Ran::of(self.command(args).arg("--lexical"))
    }

    fn ask(&self, args: &str, query: &str) -> Ran {
        Ran::of(self.command(args).args(["--lexical", "--query", query]))
    }

    fn names(&self, args: &str, query: &str) -> Value {
        self.ask(&format!("{args} --format json"), query).json()["tools"].take()
    }
}

/// The manual's example is this command, and what it shows is what is printed.
fn assert_documented(args: &str) -> Ran {
    let output = Project::new().run(args);
    let shown = format!("$ schemacomp select {args} --lexical\n{}{}```", output.stdout, output.stderr);
    assert!(include_str!("../../docs/select.md").replace('\r', "").contains(&shown), "docs/select.md lacks:\n{shown}");
    output
}

#[test]
fn prints_a_ready_array_and_explains_it() {
    assert_eq!(assert_documented("tools.json --query contracts -k 1 --always send_email --explain").status, 0);
}

#[test]
fn equal_sets_give_equal_bytes() {
    let project = Project::new();
    let (one, other) = ("send an email message on rain", "rain and temperature forecast by email");
    assert_eq!(project.names("tools.json -k 2", one), json!(["send_email", "get_forecast"]));
    assert_eq!(project.names("tools.json -k 2", other), json!(["get_forecast", "send_email"]));
    assert_eq!(project.ask("tools.json -k 2", one).stdout, project.ask("tools.json -k 2", other).stdout);
}

#[test]
fn each_envelope_comes_out_as_its_api_takes_it() {
    let schema = r#"{"type":"object","properties":{"tags":{"maximum":18446744073709551617,"minimum":1.50}}}"#;
    let envelopes = [
        ("[", r#"{"type":"function","function":{"name":"NAME",TAGS"parameters":SCHEMA}}"#, "]"),
        ("[", r#"{"type":"function",TAGS"function":{"name":"NAME","parameters":SCHEMA}}"#, "]"),
        ("[", r#"{"name":"NAME",TAGS"input_schema":SCHEMA,"strict":true}"#, "]"),
        ("[", r#"{"toolSpec":{"name":"NAME",TAGS"inputSchema":{"json":SCHEMA}}}"#, "]"),
        (r#"[{"function_declarations":["#, r#"{"name":"NAME",TAGS"parameters":SCHEMA}"#, "]}]"),
        (
            r#"[{"type":"namespace","name":"shop","description":"Sales.","tools":["#,
            r#"{"type":"function","name":"NAME",TAGS"parameters":SCHEMA}"#,
            "]}]",
        ),
    ];
    let project = Project::new();
    for (opening, template, closing) in envelopes {
        let tool = |name, tags| template.replace("NAME", name).replace("TAGS", tags).replace("SCHEMA", schema);
        let tools = [tool("a", r#""tags": ["wanted"], /* a note */"#), tool("b", ""), tool("wanted", "")].join(",\n");
        project.write("request.jsonc", format!(r#"{{"model": "m", "tools": {opening}{tools}{closing}}}"#));
        let expected = format!("{opening}{},{}{closing}", tool("a", ""), tool("wanted", ""));
        assert_eq!(project.ask("request.jsonc -k 2", "wanted").stdout.replace('\n', ""), expected);
    }
}

#[test]
fn compression_changes_what_is_sent_and_not_the_ranking() {
    let project = Project::new();
    let tool = r#"{"type":"function","function":{"name":"plot","tags":["charts"],"parameters":{"type":"object",
        "title":"PlotArguments","properties":{"bins":{"type":"integer","maximum":18446744073709551617,
        "description":"Bins of the histogram."}}},"description":"Draw data."}}"#;
    let tool = tool
        .replace("Bins of the histogram.", "How many bars. This powerful option is useful for a wide variety of workflows, and provides a seamless histogram experience.");
    project.write("plot.json", tool);
    let whole = project.ask("tools.json plot.json -k 1", "histogram");
    let compressed = project.ask("tools.json plot.json -k 1 --compress", "histogram");
    for (text, is_kept) in
        [("plot", true), ("18446744073709551617", true), ("PlotArguments", false), ("histogram", false)]
    {
        assert!(whole.stdout.contains(text));
        assert_eq!(compressed.stdout.contains(text), is_kept, "{text} in {}", compressed.stdout);
    }
    assert!(!compressed.stdout.contains("charts"));
    let tokens = |flags| project.ask(&format!("plot.json --format json{flags}"), "histogram").json();
    let (whole, compressed) = (tokens(""), tokens(" --compress"));
    assert_eq!([&whole["tokens_after"], &compressed["tokens_before"]], [&whole["tokens_before"]; 2]);
    assert!(compressed["tokens_after"].as_u64() < whole["tokens_after"].as_u64());
}

#[test]
fn files_form_one_registry_in_which_the_first_of_a_name_counts() {
    let project = Project::new();
    project.write(
        "more.yaml",
        "- {name: send_email, inputSchema: {}}\n- {name: sign, requires: find_order, input_schema: {}}",
    );
    let output = project.ask("tools.json more.yaml -k 2", "sign the email message");
    let chosen = output.json();
    assert_eq!([&chosen[0]["name"], &chosen[1]["description"]], ["find_order", "Send a message to an address."]);
    assert_eq!(chosen[2], json!({"name": "sign", "input_schema": {}}));
    assert!(output.stderr.contains("only the first is used: send_email") && output.stderr.contains("different APIs"));
}

#[test]
fn a_bad_file_does_not_stop_the_others() {
    let project = Project::new();
    project.write("bad.json", "{");
    let output = project.ask("bad.json tools.json -k 1", "rain");
    output.fails_with("bad.json:1:");
    assert_eq!(output.json()[0]["name"], "get_forecast");
}

#[test]
fn settings_come_from_the_configuration_and_a_flag_beats_them() {
    let project = Project::new();
    project.write(
        "schemacomp.toml",
        "paths = ['tools.json']\n[selection]\ntop-k = 1\nruns = ['runs.jsonl']\nexpand = 1\nalways = ['get_forecast']\n\
         [selection.tools.issue_refund]\nphrasings = ['reimburse me']",
    );
    assert_eq!(project.names("-q", "reimburse"), json!(["issue_refund", "get_forecast", "find_order"]));
    assert_eq!(project.names("--expand 0", "reimburse"), json!(["issue_refund", "get_forecast"]));
}

#[test]
fn runs_may_be_a_log() {
    let project = Project::new();
    let request = json!({"messages": [{"role": "user", "content": "Ping Ada"}]});
    let response =
        json!({"role": "assistant", "content": [{"type": "tool_use", "id": "1", "name": "send_email", "input": {}}]});
    project.write("log.jsonl", json!({"request": request, "response": response}).to_string());
    assert_eq!(project.names("tools.json -k 1", "ping"), json!(["upload_document"]));
    assert_eq!(project.names("tools.json -k 1 --runs log.jsonl", "ping"), json!(["send_email"]));
}

#[test]
fn each_query_is_answered_before_the_next_is_read() {
    let project = Project::new();
    let mut command = project.command("tools.json -k 1 --queries - --format json --lexical");
    let mut child = command.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::piped()).spawn().unwrap();
    let mut answers = BufReader::new(child.stdout.take().unwrap()).lines();
    let mut ask = |line: &str| -> Value {
        writeln!(child.stdin.as_mut().unwrap(), "{line}").unwrap();
        serde_json::from_str(&answers.next().unwrap().unwrap()).unwrap()
    };
    assert_eq!(ask(r#"{"query": "rain"}"#)["tools"], json!(["get_forecast"]));
    assert_eq!(
        ask(r#"{"text": "rain"}"#),
        json!({"version": 1, "error": r#"expected an object with a string "query""#})
    );
    assert_eq!(ask(r#"{"query": "refund"}"#)["tools"], json!(["issue_refund"]));
    let output = child.wait_with_output().unwrap();
    assert_eq!(output.status.code(), Some(2));
    assert!(String::from_utf8(output.stderr).unwrap().contains(":2: expected an object"));
}

#[test]
fn an_evaluation_lists_the_misses_and_gates() {
    assert_eq!(assert_documented("tools.json --eval queries.jsonl -k 3 --min-hit-rate 80").status, 1);
    let project = Project::new();
    assert_eq!(project.run("tools.json --eval queries.jsonl -k 3 --min-hit-rate 75").status, 0);
    assert_eq!(project.run("tools.json --eval queries.jsonl -k 2 --min-hit-rate 100 --runs runs.jsonl").status, 0);

    let report = project.run("tools.json --eval queries.jsonl --format json").json();
    let column = |key: &str| Value::from_iter(report["results"].as_array().unwrap().iter().map(|row| row[key].clone()));
    assert_eq!([column("k"), column("hit_rate")], [json!([3, 5, 8]), json!([75.0, 100.0, 100.0])]);
    assert_eq!(column("misses")[0][0]["missing"], json!(["find_order", "issue_refund"]));
}

#[test]
fn an_evaluation_on_its_own_runs_is_called_flattering() {
    let output = Project::new().run("tools.json --eval runs.jsonl --runs runs.jsonl");
    assert!(output.stderr.contains("the runs also hold 3 of the 3 queries"), "{}", output.stderr);
}

#[test]
fn mistakes_are_named() {
    let project = Project::new();
    project.write("empty.jsonl", "");
    for (args, message) in [
        ("tools.json --query a --always send_mail", "did you mean `send_email`?"),
        ("tools.json --query a --lossless", "--compress"),
        ("tools.json --query a -k 0", "invalid value '0'"),
        ("tools.json --query a --min-hit-rate 90", "cannot be used with"),
        ("tools.json --query a --runs tools.json", "tools.json:1: neither"),
        ("tools.json --queries absent.jsonl", "absent.jsonl: "),
        ("tools.json --eval empty.jsonl --min-hit-rate 90", "empty.jsonl: holds no query"),
        ("queries.jsonl --query a", "no tools found"),
        ("- --queries -", "only one input can come from stdin"),
    ] {
        project.run(args).fails_with(message);
    }
}

#[test]
fn users_text_cannot_steer_the_terminal() {
    let project = Project::new();
    project.write("odd.json", json!({"name": "a\u{1b}[2J", "inputSchema": {}}).to_string());
    project.write("odd.jsonl", json!({"query": "\u{1b}[2J\u{7}", "tools": ["b\u{1b}[2J"]}).to_string());
    for args in ["odd.json --eval odd.jsonl", "odd.json --queries odd.jsonl --explain"] {
        let Ran { stdout, stderr, .. } = project.run(args);
        let printed = stdout + &stderr;
        assert!(printed.contains(r"a\u{1b}[2J") && printed.contains(r"\u{1b}[2J\u{7}"), "{printed}");
    }
}

#[cfg(not(feature = "embeddings"))]
#[test]
fn a_build_without_embeddings_says_how_to_get_them() {
    let project = Project::new();
    let output = Ran::of(&mut project.command("tools.json --query rain"));
    assert_eq!((output.status, output.stderr.matches("--features embeddings").count()), (0, 1));
    assert!(!project.ask("tools.json", "rain").stderr.contains("embeddings"));
    Ran::of(&mut project.command("tools.json --query rain --model-dir .")).fails_with("cannot run a model");
}

#[cfg(feature = "embeddings")]
#[test]
fn a_failed_download_names_the_ways_out() {
    let hub = std::net::TcpListener::bind("127.0.0.1:0").unwrap();
    let endpoint = format!("http://{}", hub.local_addr().unwrap());
    std::thread::spawn(move || {
        let (mut stream, _) = hub.accept().unwrap();
        BufReader::new(&stream).lines().find(|line| line.as_ref().unwrap().is_empty());
        stream.write_all(b"HTTP/1.0 503 Service Unavailable\r\n\r\n").unwrap();
    });
    let project = Project::new();
    let output = Ran::of(project.command("tools.json --query rain").env("HF_ENDPOINT", &endpoint).env("NO_PROXY", "*"));
    for message in [&format!("cannot download {endpoint}/sentence-transformers/"), "503", "--lexical", "--model-dir"] {
        output.fails_with(message);
    }
    assert_eq!(output.stdout, "");
}
