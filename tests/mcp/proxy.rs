//! `proxy`, mostly in front of a script that records the requests and then replays some answers.

use std::fs;
use std::io::Write;
use std::process::{Command, Output};

use serde_json::{Value, json};
use tempfile::TempDir;

use crate::server::LEDGER;
use crate::support::{Watched, failure, schemacomp, server_script, success, text, with_script, write};

const LIST: &str = "{\"jsonrpc\":\"2.0\",\"id\":1,\"method\":\"tools/list\"}\n";
const CALL: &str = "{\"jsonrpc\":\"2.0\",\"id\":1,\"method\":\"tools/call\",\"params\":{\"name\":\"ledger\"}}\n";

fn feed(command: &mut Command, input: &[u8]) -> Output {
    let mut child = command.spawn().unwrap();
    child.stdin.take().unwrap().write_all(input).unwrap();
    child.wait_with_output().unwrap()
}

/// What the client gets. The requests must reach the server as they were.
fn exchange(args: &[&str], config: &str, requests: impl AsRef<[u8]>, answers: impl AsRef<[u8]>) -> Output {
    let folder = TempDir::new().unwrap();
    write(&folder, "answers", answers);
    write(&folder, "schemacomp.toml", config);
    let mut proxy = with_script(&[&["proxy"], args].concat(), "cat > requests; cat answers");
    let output = feed(proxy.current_dir(&folder), requests.as_ref());
    assert_eq!(fs::read(folder.path().join("requests")).unwrap(), requests.as_ref());
    output
}

fn answer(id: &str, result: &str) -> String {
    format!("{{\"result\": {result}, \"id\": {id}, \"jsonrpc\": \"2.0\"}}\r\n")
}

fn page(tools: &str) -> String {
    format!(r#"{{"tools": [{tools}], "nextCursor": "n"}}"#)
}

fn fixed_ledger() -> String {
    LEDGER.replace(r#""title":"LedgerArguments","#, "").replace(r#""title":"Entry","#, "")
}

fn wordy_tool() -> String {
    let description = "Deletes a folder. Never call it without the owner's consent. It must not be used on shared drives. \
        Do not pass the root folder, and never retry after a timeout. You must name the whole path.";
    json!({"name": "delete_folder", "description": description, "inputSchema": {"type": "object", "properties": {
        "depth": {"type": "integer", "default": 3, "examples": [1]}}, "additionalProperties": false}})
    .to_string()
}

#[test]
fn compresses_a_list_and_keeps_every_other_byte() {
    let output = exchange(&[], "", LIST, answer("1", &page(LEDGER)));
    assert_eq!(success(&output), answer("1", &page(&fixed_ledger())));
    let log = text(&output.stderr);
    assert!(log.starts_with("schemacomp: 1 tool: ") && log.contains("saved") && log.lines().count() == 1, "{log}");
    assert_eq!(text(&exchange(&["--quiet"], "", LIST, answer("1", &page(LEDGER))).stderr), "");
}

#[test]
fn agrees_with_fix_under_every_level_and_configuration() {
    let page = page(&format!("{LEDGER},{}", wordy_tool()));
    let mut results = Vec::new();
    for (flags, config) in [
        (&[][..], ""),
        (&["--lossless"], ""),
        (&["--unsafe-fixes"], ""),
        (&["--ignore", "default"], ""),
        (&[], "[[ignores]]\ntool = 'ledger'\nrule = 'title'"),
    ] {
        let folder = TempDir::new().unwrap();
        write(&folder, "schemacomp.toml", config);
        let fixed = feed(schemacomp(&["--fix", "-"]).args(flags).current_dir(&folder), page.as_bytes()).stdout;
        let output = exchange(flags, config, LIST, answer("1", &page));
        assert_eq!(success(&output), answer("1", text(&fixed)), "{flags:?} {config}");
        assert_eq!(text(&output.stderr).contains("delete_folder: cut \""), flags == ["--unsafe-fixes"]);
        assert!(!results.contains(&fixed), "{flags:?} {config} changes nothing");
        results.push(fixed);
    }
}

#[test]
fn a_tool_is_not_shortened_to_the_description_of_one_on_an_earlier_page() {
    let tool = |name: &str, aside: &str| {
        let description = format!(
            "Closes a support ticket. This tool is really useful whenever a conversation with {aside} has come to its \
            natural end and you would like to tidy up the queue."
        );
        json!({"name": name, "description": description, "inputSchema": {"type": "object"}}).to_string()
    };
    let sent = |second_request: &str| {
        let answers = answer("1", &page(&tool("a", "a customer"))) + &answer("2", &page(&tool("b", "a supplier")));
        let output = exchange(&["--unsafe-fixes"], "", LIST.to_owned() + second_request, answers);
        let description =
            |line| serde_json::from_str::<Value>(line).unwrap()["result"]["tools"][0]["description"].take();
        success(&output).lines().map(description).collect::<Vec<_>>()
    };
    let apart = sent("{\"id\":2,\"method\":\"tools/list\"}\n");
    let paged = sent("{\"id\":2,\"method\":\"tools/list\",\"params\":{\"cursor\":\"n\"}}\n");
    assert!(apart[0] == apart[1] && paged[0] != paged[1], "{apart:?} {paged:?}");
}

#[test]
fn everything_else_passes_unchanged() {
    let requests =
        [b"\xff junk\n\n", LIST.as_bytes(), CALL.replace(":1,", ":2,").as_bytes(), b"{\"id\": 1e400"].concat();
    let page = page(LEDGER);
    let answers = [
        b"Listening \xfe\r\n\n".to_vec(),
        format!("{{\"jsonrpc\":\"2.0\",\"method\":\"notifications/message\",\"params\":{page}}}\n").into(),
        answer("\"1\"", &page).into(),
        answer("2", &page).into(),
        b"{\"jsonrpc\":\"2.0\",\"id\":1,\"error\":{\"code\":-32602,\"message\":\"bad cursor\"}}\n".to_vec(),
        answer("1", &page).into(),
        b"no final newline".to_vec(),
    ];
    let output = exchange(&[], "", requests, answers.concat());
    assert_eq!((output.stdout, text(&output.stderr)), (answers.concat(), ""));
}

#[test]
fn a_request_from_the_server_may_share_an_id_with_the_list() {
    let ping = "{\"jsonrpc\":\"2.0\",\"id\":1,\"method\":\"ping\"}\n";
    let output = exchange(&[], "", LIST.to_owned() + &answer("1", "{}"), ping.to_owned() + &answer("1", &page(LEDGER)));
    assert_eq!(success(&output), ping.to_owned() + &answer("1", &page(&fixed_ledger())));
}

#[test]
fn finds_a_list_in_a_batch_and_behind_escapes() {
    let requests = "\u{feff}[{\"id\":0,\"method\":\"ping\"},{\"id\":\"\\u00e9\",\"method\":\"tools\\/list\"}]\n";
    let batch = |tool| format!("[{},{}]\n", answer("0", "{}").trim(), answer("\"é\"", &page(tool)).trim());
    let fixed = fixed_ledger();
    assert_eq!(success(&exchange(&[], "", requests, batch(LEDGER))), batch(&fixed));
}

#[test]
fn a_tool_that_cannot_be_compressed_goes_on_as_it_came() {
    let deep =
        format!(r#"{{"name":"deep","inputSchema":{}{{}}{}}}"#, r#"{"title":"A","not":"#.repeat(500), "}".repeat(500));
    let list = |ledger: &str| answer("1", &page(&format!("{deep}, 7, {ledger}")));
    let output = exchange(&[], "", LIST, list(LEDGER));
    assert_eq!(success(&output), list(&fixed_ledger()));
    assert!(text(&output.stderr).contains("warning: 1 tool could not be read"));
}

#[test]
fn truncates_text_only_when_asked() {
    let long = "x".repeat(1000);
    let result = |text: &str| {
        let content = json!([{"type": "image", "data": long}, {"type": "text", "text": text}]);
        answer("1", &format!(r#"{{"content":{content},"structuredContent":{{"all":"{long}","n":1.50}}}}"#))
    };
    let cut = |args, config| success(&exchange(args, config, CALL, result(&long))).to_owned();
    assert_eq!(cut(&[], "[trim]\nhead = 3"), result(&long));
    assert_eq!(
        cut(&["--truncate", "--tail", "2"], "[trim]\nhead = 3\ntail = 9"),
        result("xxx\n[... 995 characters omitted ...]\nxx")
    );
    assert_eq!(cut(&["--truncate", "--lossless"], "[trim]\nhead = 3"), result(&long));
    assert_eq!(cut(&["--truncate", "--head", "3"], "level = 'lossless'"), result(&long));
    assert_eq!(cut(&["--truncate"], "[trim.tools.ledger]\ntruncate = false"), result(&long));
}

#[test]
fn truncates_as_trim_does_and_logs_what_the_whole_result_lost() {
    let rows = |count| json!((0..count).map(|id| json!({"id": id})).collect::<Value>().to_string());
    let result =
        |text: &Value, more: &str| answer("1", &format!(r#"{{"content":[{{"type":"text","text":{text}}}]{more}}}"#));
    let whole = exchange(&["--truncate"], "", CALL, result(&rows(1500), ""));
    assert_eq!((success(&whole), &*whole.stderr), (&*result(&rows(1500), ""), &[][..]));

    let output = exchange(&["--truncate"], "", CALL, result(&rows(3000), r#","structuredContent":{"n":3000}"#));
    let sent: Value = serde_json::from_str(success(&output)).unwrap();
    let text = sent["result"]["content"][0]["text"].as_str().unwrap();
    assert_eq!(serde_json::from_str::<Vec<Value>>(text).unwrap().last(), Some(&json!({"id": 2999})));
    let log = String::from_utf8_lossy(&output.stderr).replace(',', "");
    assert!(
        log.contains(&format!("from 34901 to {} characters; its structuredContent stays", text.len() + 10)),
        "{log}"
    );
}

#[test]
fn a_client_of_either_generation_gets_every_page() {
    for habits in ["legacy", "modern"] {
        let args = ["pull", "--", env!("CARGO_BIN_EXE_schemacomp"), "proxy"];
        let output = Watched::start(&args, &server_script(habits)).finish();
        let expected = format!(r#"{{"tools":[{},{{"name":"bare"}}]}}"#, fixed_ledger());
        let parse = |json| serde_json::from_str::<Value>(json).unwrap();
        assert_eq!(parse(success(&output)), parse(&expected));
    }
}

#[test]
fn ends_with_the_client_even_if_the_server_would_stay() {
    for args in [&["proxy"][..], &["proxy", "--lazy"]] {
        let mut run = Watched::start(args, "wait");
        drop(run.child.stdin.take());
        assert_eq!(success(&run.finish()), "");
    }
}

#[test]
fn ends_with_the_server_after_relaying_its_last_words() {
    assert_eq!(success(&Watched::start(&["proxy"], "echo bye").finish()), "bye\n");
    for args in [&["proxy"][..], &["proxy", "--lazy"]] {
        assert_eq!(failure(&Watched::start(args, "exit 5").finish()), "error: the server ended (exit status: 5)\n");
    }
}

#[test]
fn nothing_outlives_a_signal() {
    for (signal, flag) in [("INT", "-q"), ("TERM", "-q"), ("HUP", "-q"), ("TERM", "--lazy")] {
        let run = Watched::start(&["proxy", flag], "wait");
        run.signal(signal);
        assert_eq!(success(&run.finish()), "", "{signal}");
    }
}
