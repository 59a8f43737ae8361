use serde_json::{Value, json};

use super::counter::{CallShape, Counter, ToolChoice};
use super::models::Models;
use super::o200k::count;
use crate::tool;

fn tokens(counter: &Counter, tools: &Value) -> usize {
    counter.tools(&tool::find(tools))
}

fn weather(schema: &Value) -> Value {
    json!([{"name": "get_weather", "description": "Get the weather.", "input_schema": schema}])
}

#[test]
fn the_default_count_sees_three_members_in_any_envelope() {
    let schema = json!({"type": "object", "properties": {"city": {"type": "string"}}});
    let expected = count(&json!({"name": "get_weather", "description": "", "inputSchema": schema}).to_string());
    for value in [
        json!({"inputSchema": schema, "name": "get_weather", "annotations": {"readOnlyHint": true}}),
        json!({"type": "function", "function": {"name": "get_weather", "parameters": schema}}),
        json!({"toolSpec": {"name": "get_weather", "inputSchema": {"json": schema}}}),
    ] {
        assert_eq!(tokens(&Counter::default(), &value), expected, "{value}");
    }
}

#[test]
fn boilerplate_is_free_on_openai_and_billed_on_anthropic() {
    let lean = json!({"type": "object", "properties": {"city": {"type": "string"}}});
    let mut padded = lean.clone();
    padded["$schema"] = json!("http://json-schema.org/draft-07/schema#");
    padded["additionalProperties"] = json!(false);
    let cost = |name| {
        let counter = Models::default().counter(name);
        tokens(&counter, &weather(&padded)) - tokens(&counter, &weather(&lean))
    };
    assert_eq!(cost("gpt-4o"), 0);
    assert!((20..32).contains(&cost("claude-sonnet-4-6")));
}

#[test]
fn deferred_tools_add_nothing() {
    let mut tools = weather(&json!({"type": "object"}));
    tools[0]["defer_loading"] = json!(true);
    assert_eq!(tokens(&Counter::default(), &tools), 0);
}

#[test]
fn the_overhead_follows_the_api_and_the_tool_choice() {
    let chat = CallShape { responses_api: false, has_tools: true, has_system: false, choice: ToolChoice::Auto };
    for (name, call, expected) in [
        ("claude-sonnet-4-6", chat, 497),
        ("claude-sonnet-4-6", CallShape { choice: ToolChoice::Any, ..chat }, 589),
        ("claude-sonnet-4-6", CallShape { choice: ToolChoice::Named("find"), ..chat }, 593),
        ("claude-sonnet-4-6", CallShape { has_tools: false, ..chat }, 3),
        ("gpt-4o", chat, 19),
        ("gpt-4o", CallShape { has_system: true, ..chat }, 15),
        ("gpt-5", chat, 99),
        ("gpt-5", CallShape { responses_api: true, ..chat }, 18),
    ] {
        assert_eq!(Models::default().counter(name).overhead(&call), expected, "{name} {call:?}");
    }
}

#[test]
fn estimates_are_labelled() {
    let label = |name| Models::default().counter(name).label();
    assert_eq!(Counter::default().label(), "o200k_base");
    assert_eq!(label("gpt-4o"), "estimate for gpt-4o");
    assert_eq!(label("gemini-2.5-flash"), "rough estimate for gemini-2.5-flash");
}
