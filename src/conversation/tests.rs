use serde_json::{Value, json};

use super::api::Api;
use super::block::{Block, Role};
use super::estimate::Estimator;
use super::marker::Marks;
use super::request::Request;
use crate::tokens::{self, Counter, ToolChoice};

/// The same exchange on each API, with `search` forced.
fn exchanges() -> [(Api, Value); 5] {
    let (schema, args) = (json!({"type": "object"}), json!({"q": "x"}));
    let function = json!({"name": "search", "parameters": schema});
    let chat = json!({
        "tools": [{"type": "function", "function": function}],
        "tool_choice": {"type": "function", "function": {"name": "search"}},
        "messages": [
            {"role": "system", "content": "Be brief."},
            {"role": "user", "content": "Find x."},
            {"role": "assistant", "content": null, "tool_calls": [
                {"id": "1", "type": "function", "function": {"name": "search", "arguments": args.to_string()}}]},
            {"role": "tool", "tool_call_id": "1", "content": "Found."}]});
    let responses = json!({
        "tools": [{"type": "function", "name": "search", "parameters": schema}],
        "tool_choice": {"type": "function", "name": "search"},
        "instructions": "Be brief.",
        "input": [
            {"role": "user", "content": [{"type": "input_text", "text": "Find x."}]},
            {"type": "function_call", "call_id": "1", "name": "search", "arguments": args.to_string()},
            {"type": "function_call_output", "call_id": "1", "output": "Found."}]});
    let anthropic = json!({
        "tools": [{"name": "search", "input_schema": schema}],
        "tool_choice": {"type": "tool", "name": "search"},
        "system": "Be brief.",
        "messages": [
            {"role": "user", "content": "Find x."},
            {"role": "assistant", "content": [{"type": "tool_use", "id": "1", "name": "search", "input": args}]},
            {"role": "user", "content": [
                {"type": "tool_result", "tool_use_id": "1", "content": [{"type": "text", "text": "Found."}]}]}]});
    let gemini = json!({
        "tools": [{"function_declarations": [function]}],
        "toolConfig": {"functionCallingConfig": {"mode": "ANY", "allowedFunctionNames": ["search"]}},
        "systemInstruction": {"parts": [{"text": "Be brief."}]},
        "contents": [
            {"role": "user", "parts": [{"text": "Find x."}]},
            {"role": "model", "parts": [{"functionCall": {"name": "search", "args": args}}]},
            {"role": "user", "parts": [{"functionResponse": {"name": "search", "response": {"output": "Found."}}}]}]});
    let bedrock = json!({
        "toolConfig": {
            "tools": [{"toolSpec": {"name": "search", "inputSchema": {"json": schema}}}],
            "toolChoice": {"tool": {"name": "search"}}},
        "system": [{"text": "Be brief."}],
        "messages": [
            {"role": "user", "content": [{"text": "Find x."}]},
            {"role": "assistant", "content": [{"toolUse": {"toolUseId": "1", "name": "search", "input": args}}]},
            {"role": "user", "content": [{"toolResult": {"toolUseId": "1", "content": [{"text": "Found."}]}}]}]});
    [
        (Api::Chat, chat),
        (Api::Responses, responses),
        (Api::Anthropic, anthropic),
        (Api::Gemini, gemini),
        (Api::Bedrock, bedrock),
    ]
}

#[test]
fn every_api_gives_the_same_view() {
    for (api, body) in exchanges() {
        let request = Request::of(&body).unwrap();
        assert_eq!(request.api, api);
        let roles: Vec<_> = request.blocks.iter().map(|block| (block.role, block.turn)).collect();
        assert_eq!(roles, [(Role::System, 0), (Role::User, 0), (Role::Model, 1), (Role::Tool, 1)], "{api:?}");
        assert!(matches!(&request.offers[..], [offer] if offer.name == "search" && offer.is_function()), "{api:?}");
        assert_eq!(request.user_texts(), ["Find x."]);
        assert_eq!((request.called().collect(), request.named_tools()), (vec!["search"], vec!["search"]), "{api:?}");
        assert!(!matches!(request.tool_choice(), ToolChoice::Auto), "{api:?}");

        let result = request.blocks[3].result().unwrap();
        let pointer = request.block_pointer(&request.blocks[3]) + &result.pieces[0].pointer;
        assert_eq!((result.name, body.pointer(&pointer)), (Some("search"), Some(result.pieces[0].value)), "{api:?}");
    }
}

#[test]
fn each_text_is_counted_in_its_part() {
    let counter = Counter::default();
    let (_, body) = &exchanges()[2];
    let estimate = Estimator::default().estimate(&Request::of(body).unwrap(), &counter);
    let framing = counter.framing();
    assert_eq!(estimate.parts.system, tokens::count("Be brief.") + framing.system);
    assert_eq!(estimate.parts.results, tokens::count("Found.") + framing.message + framing.tool_result);
    assert_eq!(estimate.prefix_lengths().last(), Some(&estimate.parts.total()));
}

#[test]
fn a_string_and_a_marked_block_are_the_same_prompt() {
    let marked = json!([{"type": "text", "text": "Hi", "cache_control": {"type": "ephemeral", "ttl": "1h"}}]);
    let bodies = [json!("Hi"), marked].map(|content| json!({"messages": [{"role": "user", "content": content}]}));
    let [plain, marked] = bodies.each_ref().map(|body| Request::of(body).unwrap().blocks.remove(0));
    assert_eq!(plain.digest, marked.digest);
    assert_eq!((plain.marks.count, marked.marks), (0, Marks { count: 1, hour: true, added: false }));
}

#[test]
fn parallel_calls_without_ids_are_answered_in_order() {
    let call = |city| json!({"functionCall": {"name": "weather", "args": {"city": city}}});
    let answer = json!({"functionResponse": {"name": "weather", "response": {}}});
    let body = json!({"contents": [
        {"role": "model", "parts": [call("Oslo"), call("Lima")]},
        {"role": "user", "parts": [answer, answer]}]});
    let request = Request::of(&body).unwrap();
    let cities: Vec<_> =
        request.blocks.iter().filter_map(Block::result).map(|result| &result.arguments["city"]).collect();
    assert_eq!(cities, ["Oslo", "Lima"]);
    assert_eq!(request.turns(), 1);
}
