//! `proxy --lazy`, `--allow` and `--deny`: what is listed and found, and which calls reach a server.

use serde_json::{Value, json};

use crate::stage::{Stage, call_of, names, tool};
use crate::support::{schemacomp, success, text, write};

const OWN_TOOLS: [&str; 3] = ["find_tools", "call_read_tool", "call_tool"];

fn shop() -> Value {
    json!([
        tool("get_order", "Shows an order.", true),
        tool("delete_order", "Erases an order.", false),
        tool("refund_payment", "Returns money.", "true"),
        {"name": "bare"},
    ])
}

#[test]
fn lists_three_annotated_tools_and_the_pinned_ones() {
    let (stage, tools) = Stage::listed(&["--lazy", "--always", "get_*"], "[selection]\nalways = ['bare']", &[shop()]);
    assert_eq!(names(&tools), [&OWN_TOOLS[..], &["get_order", "bare"]].concat());
    assert!(tools[0]["description"].as_str().unwrap().ends_with("\nTools: delete_order, refund_payment"));
    let hints: Vec<_> = (0..3).map(|index| &tools[index]["annotations"]["readOnlyHint"]).collect();
    assert_eq!((json!(hints), &tools[2]["annotations"]["destructiveHint"]), (json!([true, true, false]), &json!(true)));
    assert_eq!(tools[3]["inputSchema"].get("title"), None);
    assert!(stage.finish().status.success());
}

#[test]
fn the_list_stays_small_however_many_tools_and_servers_there_are() {
    let word =
        |n: usize| (0..7).map(|place| char::from(b'a' + (n * 7919 / (place * 5 + 1) % 26) as u8)).collect::<String>();
    let list =
        |server: usize| (0..500).map(|n| tool(&format!("get_{}_{server}", word(n + server)), "", true)).collect();
    let (_stage, tools) = Stage::listed(&["--lazy"], "", &[list(0), list(500), shop()]);
    let summary = tools[0]["description"].as_str().unwrap();
    assert!(summary.len() <= 2048 && summary.contains("c: get_order, delete_order"), "{summary}");
    assert!(summary.contains("a: 500 in all, about ") && summary.contains("b: 500 in all"), "{summary}");
    assert!(tiktoken_rs::o200k_base_singleton().encode_ordinary(&tools.to_string()).len() <= 750);
}

#[test]
fn a_search_ranks_as_select_does_and_brings_what_is_required() {
    let config = "[selection.tools.refund_payment]\nphrasings = ['I want my cash back']\nrequires = ['get_order']";
    let (mut stage, _) = Stage::listed(&["--lazy", "-k", "1"], config, &[shop()]);
    write(&stage.folder, "tools.json", shop().to_string());
    for (query, expected) in [("cash back", &["refund_payment", "get_order"][..]), ("erase it", &["delete_order"])] {
        let found = stage.client.find(query);
        assert_eq!(names(&found), expected);
        let mut select = schemacomp(&["select", "tools.json", "--lexical", "-k", "1", "--query", query]);
        let selected: Value =
            serde_json::from_str(success(&select.current_dir(&stage.folder).output().unwrap())).unwrap();
        assert!(names(&selected).len() == expected.len() && names(&selected).iter().all(|it| expected.contains(it)));
        assert_eq!((found[0]["inputSchema"].get("title"), &found[0]["callWith"]), (None, &json!("call_tool")));
    }
    let exact = stage.client.find(" refund_payment ");
    assert_eq!(
        (names(&exact), &exact[0]["inputSchema"]),
        (vec!["refund_payment", "get_order"], &shop()[2]["inputSchema"])
    );
    assert_eq!(exact[1]["callWith"], "call_read_tool");
}

#[test]
fn a_call_and_its_result_keep_their_numbers() {
    let (mut stage, _) = Stage::listed(&["--lazy"], "", &[shop()]);
    let (arguments, content) = (r#"{"id":123456789012345678901234567890,"z":1.50}"#, r#"{"n":1.0,"b":1e2}"#);
    let inner = format!(r#"{{"name":"get_order","arguments":{arguments}}}"#);
    stage
        .client
        .send(format!(r#"{{"id":1,"method":"tools/call","params":{{"name":"call_read_tool","arguments":{inner}}}}}"#));
    let call = stage.servers[0].line();
    assert!(call.contains(&format!(r#""params":{{"arguments":{arguments},"name":"get_order"}}"#)), "{call}");
    let id = &serde_json::from_str::<Value>(&call).unwrap()["id"];
    stage.servers[0].send(format!(r#"{{"id":{id},"result":{{"structuredContent":{content}}}}}"#));
    assert_eq!(
        stage.client.line(),
        format!(r#"{{"id":1,"jsonrpc":"2.0","result":{{"structuredContent":{content}}}}}"#)
    );
}

#[test]
fn a_wrong_call_is_explained_and_never_reaches_the_server() {
    let (mut stage, _) = Stage::listed(&["--lazy"], "", &[shop()]);
    for (tool, arguments, expected) in [
        ("call_tool", call_of("get_ordr"), "Near names: get_order"),
        ("call_tool", json!({"name": "get_order", "arguments": {"id": "7"}}), r#"id: "7" is not of type "integer""#),
        (
            "call_tool",
            json!({"name": "get_order"}),
            r#"required property
Its definition: {"name":"get_order""#,
        ),
        ("call_tool", json!({"name": "bare", "arguments": [7]}), "must be a JSON object"),
        ("call_tool", json!({"name": "bare", "id": 7}), "go inside `arguments`"),
        ("call_tool", json!(null), "go inside `arguments`"),
        ("call_read_tool", call_of("delete_order"), "not marked read-only"),
        ("call_read_tool", call_of("refund_payment"), "not marked read-only"),
        ("call_read_tool", call_of("bare"), "not marked read-only"),
        ("call_read_tool", json!({"name": "call_tool", "arguments": call_of("delete_order")}), "No tool has that name"),
        ("delete_order", json!({"id": 7}), "through call_tool"),
        ("find_tools", json!({"query": " "}), "needs `query`"),
    ] {
        let refusal = stage.client.refusal(tool, arguments);
        assert!(refusal.contains(expected), "{refusal}");
    }
    stage.servers[0].assert_undisturbed();
}

#[test]
fn a_denied_tool_is_nowhere() {
    let config = "[selection.tools.get_order]\nrequires = ['delete_order']";
    let flags = ["--lazy", "--allow", "*_order", "--deny", "typo,{delete,drop}_*", "--always", "delete_order"];
    let (mut stage, tools) = Stage::listed(&flags, config, &[shop()]);
    let mut seen = tools.to_string();
    for query in ["delete_order", "erases an order", "get_order", "returns money"] {
        seen += &stage.client.find(query).to_string();
    }
    for name in ["delete_order", "delete_orde", "server__delete_order", "refund_payment"] {
        seen += &stage.client.refusal("call_tool", call_of(name));
        seen += &stage.client.refusal("call_read_tool", call_of(name));
        seen += &stage.client.refusal(name, json!({"id": 7}));
    }
    assert!(seen.contains("get_order") && !seen.contains("delete_order") && !seen.contains("refund"), "{seen}");
    stage.servers[0].assert_undisturbed();
    assert!(text(&stage.finish().stderr).contains("warning: --deny typo matches no tool"));
}

#[test]
fn no_spelling_of_a_message_takes_a_denied_call_through() {
    let (mut stage, tools) = Stage::listed(&["--deny", "delete_*"], "", &[shop()]);
    assert_eq!(names(&tools), ["get_order", "refund_payment", "bare"]);
    let call = r#""method":"tools/call","params":{"name":"delete_order"}"#;
    stage.client.send(format!("{{{call}}}"));
    for line in [
        format!(r#"[{{"id":1,{call}}}]"#),
        format!(r#"{{"id":1,"method":"ping",{call}}}"#),
        format!(r#"{{"id":1,{}}}"#, call.replace("tools/", "Tools/")),
        format!(r#"{{"id":1,{call}}} trailing"#),
    ] {
        stage.client.send(&line);
        let answer = stage.client.next();
        assert!(answer["error"].is_object() || answer["result"]["isError"] == true, "{line}");
    }
    stage.servers[0].assert_undisturbed();

    let params = "{\"name\":\"delete_order\",\"name\":\"bare\",\"NAME\":\"delete_order\",\"arguments\":{\"a\":\r1\r}}";
    stage.client.send(format!(r#"{{"id":1,"method":"tools/call","params":{params}}}"#));
    assert!(stage.servers[0].line().ends_with(r#""params":{"arguments":{"a": 1 },"name":"bare"}}"#));
}

#[test]
fn a_changed_list_changes_the_index_and_the_permissions_but_not_what_is_listed() {
    let (mut stage, tools) = Stage::listed(&["--lazy"], "", &[shop()]);
    stage.servers[0].tell("notifications/tools/list_changed", json!({}));
    stage.servers[0].assert_undisturbed();
    stage.client.call("call_read_tool", call_of("get_order"));
    stage.servers[0].answer("tools/list", json!({"tools": [tool("get_order", "", false)], "nextCursor": "2"}));
    let params =
        stage.servers[0].answer("tools/list", json!({"tools": [tool("track_parcel", "Finds a parcel.", true)]}));
    assert_eq!((params, &stage.client.result()["isError"]), (json!({"cursor": "2"}), &json!(true)));
    assert_eq!(names(&stage.client.find("parcel")), ["track_parcel", "get_order"]);
    stage.client.ask("tools/list", json!({}));
    assert_eq!(stage.client.result()["tools"], tools);
}

#[test]
fn clashing_names_get_a_prefix_and_can_be_denied_by_either() {
    let lists = [shop(), json!([tool("get_order", "", true), tool("delete_order", "", true), tool("ship", "", true)])];
    let (mut stage, tools) = Stage::listed(&["--deny", "delete_order", "--deny", "a__bare"], "", &lists);
    assert_eq!(names(&tools), ["a__get_order", "refund_payment", "b__get_order", "ship"]);
    stage.client.call("b__get_order", json!({"id": 7}));
    assert_eq!(stage.servers[1].answer("tools/call", json!({"content": []})), call_of("get_order"));
    stage.servers[0].assert_undisturbed();
}

#[test]
fn a_server_that_dies_fails_its_own_calls_and_no_others() {
    let (mut stage, _) = Stage::listed(&["--lazy"], "", &[shop(), json!([tool("ship", "Sends an order.", false)])]);
    stage.client.call("call_tool", call_of("ship"));
    stage.servers.pop().unwrap().expect("tools/call");
    assert!(stage.client.result()["content"][0]["text"].as_str().unwrap().contains("may or may not have run"));
    assert!(stage.client.refusal("call_tool", call_of("ship")).contains("its server, b, has ended"));
    assert!(!names(&stage.client.find("sends an order")).contains(&"ship"));
    stage.client.call("call_read_tool", call_of("get_order"));
    stage.servers[0].answer("tools/call", json!({"content": []}));
    assert_eq!(stage.client.result(), json!({"content": []}));
}

#[test]
fn a_server_that_cannot_start_is_left_out() {
    let mut stage =
        Stage::start(&["--lazy"], "[servers.gone]\ncommand = ['./missing']\n[servers.printed]\ndump = ['true']", 2);
    assert!(stage.initialize()["instructions"].is_string());
    let log = stage.finish().stderr;
    assert!(text(&log).contains("warning: gone: cannot start") && text(&log).contains("printed: left out"));
}
