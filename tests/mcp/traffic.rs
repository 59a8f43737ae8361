//! What passes through the gateway besides tools, within and between the two generations of MCP.

use serde_json::{Value, json};

use crate::stage::{Side, Stage, call_of, hello, names, tool};

const SUBSCRIPTION: &str = "io.modelcontextprotocol/subscriptionId";

fn one_tool() -> Value {
    json!([tool("ship", "Sends an order.", false)])
}

/// The params as a newer client sends them.
fn newer(mut params: Value) -> Value {
    params["_meta"]["io.modelcontextprotocol/protocolVersion"] = json!("2026-07-28");
    params["_meta"]["io.modelcontextprotocol/clientCapabilities"] = hello()["capabilities"].take();
    params["_meta"]["io.modelcontextprotocol/clientInfo"] = hello()["clientInfo"].take();
    params
}

#[test]
fn progress_questions_and_cancellations_find_their_way() {
    let (mut stage, _) = Stage::listed(&["--lazy"], "", &[json!([]), one_tool()]);
    let (client, meta) = (&mut stage.client, json!({"progressToken": "p"}));
    client.ask("tools/call", json!({"name": "call_tool", "arguments": call_of("ship"), "_meta": meta}));
    let call = stage.servers[1].expect("tools/call");
    assert_eq!(call["params"]["_meta"], meta);
    stage.servers[1].tell("notifications/progress", json!({"progressToken": "p", "progress": 1}));
    assert_eq!(client.expect("notifications/progress")["params"]["progressToken"], "p");

    // Both servers use the same id.
    let mut ask = |server: &mut Side| {
        server.ask("elicitation/create", json!({"message": "Sure?"}));
        client.expect("elicitation/create")
    };
    let questions: Vec<_> = stage.servers.iter_mut().map(&mut ask).collect();
    client.reply(&questions[1], json!({"action": "accept"}));
    assert_eq!(
        stage.servers[1].next(),
        json!({"jsonrpc": "2.0", "id": "elicitation/create", "result": {"action": "accept"}})
    );
    stage.servers[0].tell("notifications/cancelled", json!({"requestId": "elicitation/create"}));
    assert_eq!(client.expect("notifications/cancelled")["params"]["requestId"], questions[0]["id"]);

    client.tell("notifications/cancelled", json!({"requestId": "tools/call"}));
    assert_eq!(stage.servers[1].expect("notifications/cancelled")["params"]["requestId"], call["id"]);
    stage.servers[0].assert_undisturbed();
}

#[test]
fn a_lone_server_keeps_its_instructions_and_all_other_methods() {
    let mut stage = Stage::start(&["--lazy"], "", 1);
    let greeting = stage.initialize();
    assert_eq!(
        (&greeting["instructions"], &greeting["protocolVersion"]),
        (&json!("Mind rule 0."), &json!("2025-06-18"))
    );
    assert_eq!(greeting["capabilities"]["tools"]["listChanged"], false);
    for method in ["resources/list", "prompts/get", "vendor/own"] {
        stage.client.ask(method, json!({"cursor": "c"}));
        assert_eq!(stage.servers[0].answer(method, json!({"nextCursor": "d"})), json!({"cursor": "c"}));
        assert_eq!(stage.client.result(), json!({"nextCursor": "d"}));
    }
}

#[test]
fn the_prompts_and_resources_of_several_servers_are_merged_and_routed() {
    let mut stage = Stage::start(&[], "", 2);
    let instructions = "From the server a:\nMind rule 0.\n\nFrom the server b:\nMind rule 1.";
    assert_eq!(stage.initialize()["instructions"], instructions);
    let (client, [a, b]) = (&mut stage.client, &mut stage.servers[..]) else { unreachable!() };

    client.ask("prompts/list", json!({}));
    a.answer("prompts/list", json!({"prompts": [{"name": "review"}, {"name": "plan"}]}));
    b.answer("prompts/list", json!({"prompts": [{"name": "review"}]}));
    assert_eq!(names(&client.result()["prompts"]), ["a__review", "plan", "b__review"]);
    client.ask("prompts/get", json!({"name": "b__review"}));
    assert_eq!(b.answer("prompts/get", json!({"messages": []})), json!({"name": "review"}));
    assert_eq!(client.result(), json!({"messages": []}));

    client.ask("resources/read", json!({"uri": "b://orders/7"}));
    for (server, scheme) in [(&mut *a, "a"), (&mut *b, "b")] {
        let lists =
            json!({"resources": [], "resourceTemplates": [{"uriTemplate": format!("{scheme}://orders/{{id}}")}]});
        [server.next(), server.next()].iter().for_each(|request| server.reply(request, lists.clone()));
    }
    b.answer("resources/read", json!({"contents": []}));
    assert_eq!(client.result(), json!({"contents": []}));
    a.assert_undisturbed();
}

#[test]
fn a_newer_client_answers_an_older_server_by_a_retry() {
    let mut stage = Stage::start(&["--lazy"], "", 1);
    let (client, server) = (&mut stage.client, &mut stage.servers[0]);
    client.ask("server/discover", newer(json!({})));
    assert_eq!(server.shake_hands("Be brief."), hello());
    let discovered = client.result();
    assert_eq!(
        (&discovered["supportedVersions"], &discovered["instructions"]),
        (&json!(["2026-07-28"]), &json!("Be brief."))
    );

    let mut call = json!({"name": "call_tool", "arguments": call_of("ship"), "_meta": {"progressToken": 1}});
    client.ask("tools/call", newer(call.clone()));
    server.answer("tools/list", json!({"tools": one_tool()}));
    let running = server.expect("tools/call");
    assert_eq!(running["params"]["_meta"], json!({"progressToken": 1}));
    server.ask("elicitation/create", json!({"message": "Sure?"}));
    let interim = client.result();
    assert_eq!(interim["resultType"], "input_required");
    assert_eq!(
        interim["inputRequests"]["input"],
        json!({"method": "elicitation/create", "params": {"message": "Sure?"}})
    );

    call["requestState"] = interim["requestState"].clone();
    (call["inputResponses"], call["_meta"]) = (json!({"input": {"action": "accept"}}), json!({"progressToken": 2}));
    client.ask("tools/call", newer(call.clone()));
    assert_eq!(server.result(), json!({"action": "accept"}));
    server.tell("notifications/progress", json!({"progressToken": 1, "progress": 1}));
    assert_eq!(client.expect("notifications/progress")["params"]["progressToken"], 2);
    server.reply(&running, json!({"content": []}));
    assert_eq!(client.result(), json!({"content": [], "resultType": "complete"}));
    client.ask("tools/call", newer(call));
    assert_eq!(client.next()["error"]["code"], -32602);

    client.ask("subscriptions/listen", newer(json!({"notifications": {"resourceSubscriptions": ["a://log"]}})));
    server.answer("resources/subscribe", json!({}));
    client.expect("notifications/subscriptions/acknowledged");
    server.tell("notifications/prompts/list_changed", json!({}));
    server.tell("notifications/resources/updated", json!({"uri": "a://log"}));
    assert_eq!(
        client.expect("notifications/resources/updated")["params"]["_meta"][SUBSCRIPTION],
        "subscriptions/listen"
    );
}

#[test]
fn an_older_client_answers_a_newer_server_by_a_response() {
    let mut stage = Stage::start(&["--deny", "none"], "", 1);
    let (client, server) = (&mut stage.client, &mut stage.servers[0]);
    client.ask("initialize", hello());
    let id = server.expect("initialize")["id"].take();
    server.send(json!({"jsonrpc": "2.0", "id": id, "error": {"code": -32601, "message": "no such method"}}));
    let discovered = json!({"capabilities": {"tools": {"listChanged": true}}, "instructions": "Be brief."});
    assert_eq!(server.answer("server/discover", discovered), newer(json!({})));
    let listen = server.expect("subscriptions/listen");
    assert_eq!(listen["params"]["notifications"], json!({"toolsListChanged": true}));
    assert_eq!(client.result()["instructions"], "Be brief.");

    client.call("ship", json!({"id": 7}));
    server.answer("tools/list", json!({"tools": one_tool()}));
    let questions = json!({"sure": {"method": "elicitation/create", "params": {"message": "Sure?"}}});
    server
        .answer("tools/call", json!({"resultType": "input_required", "inputRequests": questions, "requestState": "s"}));
    client.answer("elicitation/create", json!({"action": "accept"}));
    let mut retry = newer(call_of("ship"));
    (retry["inputResponses"], retry["requestState"]) = (json!({"sure": {"action": "accept"}}), json!("s"));
    assert_eq!(server.answer("tools/call", json!({"content": []})), retry);
    assert_eq!(client.result(), json!({"content": []}));

    server.tell("notifications/tools/list_changed", json!({"_meta": {SUBSCRIPTION: listen["id"]}}));
    client.expect("notifications/tools/list_changed");
}
