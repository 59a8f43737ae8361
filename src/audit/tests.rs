use std::collections::BTreeSet;

use serde_json::{Value, json};

use super::auditor::Auditor;
use super::cause::Cause;
use super::cuts::Cut;
use super::outcome::Audit;
use super::settings::AuditSettings;
use crate::conversation::{LogEntry, LogPlace};
use crate::tokens::{self, Models};
use crate::trim::{self, Trimmer};

const SONNET: &str = "claude-sonnet-4-6";

fn audit_with(models: &str, lines: impl IntoIterator<Item = Value>, replay: bool) -> Audit {
    let options = trim::Options { models: Models::new(&toml::from_str(models).unwrap()), ..Default::default() };
    let mut auditor = Auditor::new(Trimmer::new(options), true);
    for (index, line) in lines.into_iter().enumerate() {
        auditor.add(LogPlace { log: 0, line: index + 1 }, LogEntry::of(&line).unwrap(), replay).unwrap();
    }
    auditor.finish(&AuditSettings::default())
}

fn audit(lines: impl IntoIterator<Item = Value>) -> Audit {
    audit_with("", lines, false)
}

/// A text of exactly this many `o200k_base` tokens.
fn words(tokens: usize) -> String {
    let text = " word".repeat(tokens);
    assert_eq!(tokens::count(&text), tokens);
    text
}

fn tool(name: &str) -> Value {
    json!({"name": name, "description": "Does one job.", "input_schema": {"type": "object"}})
}

/// An Anthropic request with a long system prompt, two tools and automatic caching, after `turns` calls of `read`.
fn request(turns: usize) -> Value {
    let mut messages = vec![json!({"role": "user", "content": "Start."})];
    for turn in 0..turns {
        let id = format!("call_{turn}");
        let result = json!({"type": "tool_result", "tool_use_id": id, "content": words(60)});
        messages.push(
            json!({"role": "assistant", "content": [{"type": "tool_use", "id": id, "name": "read", "input": {}}]}),
        );
        messages.push(json!({"role": "user", "content": [result]}));
    }
    json!({"model": SONNET, "cache_control": {"type": "ephemeral"}, "system": words(2000),
           "tools": [tool("read"), tool("write")], "messages": messages})
}

fn with(mut request: Value, pointer: &str, value: Value) -> Value {
    *request.pointer_mut(pointer).unwrap() = value;
    request
}

fn causes(audit: &Audit) -> BTreeSet<Cause> {
    audit.problems.iter().map(|problem| problem.cause).collect()
}

fn saving(audit: &Audit, cut: Cut) -> f64 {
    let saving = audit.savings.cuts.iter().find(|saving| saving.cut == cut).unwrap();
    audit.savings.as_sent.bill.equivalent - saving.alone.bill.equivalent
}

#[test]
fn a_prefix_is_written_once_and_read_from_then_on() {
    let models = "plain = {like = 'claude-sonnet-4-6', rendering = 'json', token-factor = 1, cache-minimum = 0}";
    let request = json!({"model": "plain", "system": words(494), "messages": []});
    for (calls, uncached, cached) in [(10, 4940.0, 1062.0), (1, 494.0, 618.0)] {
        let savings = audit_with(models, vec![request.clone(); calls], false).savings;
        assert_eq!(savings.as_sent.bill.equivalent, uncached);
        assert_eq!(savings.cuts[0].alone.bill.equivalent.round(), cached);
        assert_eq!(savings.first().map(|first| first.cut), (calls > 1).then_some(Cut::Cache));
    }
}

#[test]
fn logged_usage_is_priced_as_it_stands() {
    let usage = json!({"input_tokens": 100, "cache_read_input_tokens": 1000, "cache_creation_input_tokens": 400,
                       "cache_creation": {"ephemeral_1h_input_tokens": 200}, "output_tokens": 170});
    let bill = audit([json!({"request": request(0), "response": {"usage": usage}})]).bill;
    assert_eq!((bill.usage.input, bill.equivalent), (1500, 100.0 + 100.0 + 250.0 + 400.0));
    assert!((bill.dollars().unwrap() - (850.0 * 3.0 + 170.0 * 15.0) / 1e6).abs() < 1e-12);
    assert_eq!(bill.input_share_of_cost().map(f64::round), Some(50.0));
}

#[test]
fn a_conversation_that_only_appends_has_no_problem() {
    let audit = audit((0..6).map(request));
    assert_eq!((audit.conversations, causes(&audit)), (1, BTreeSet::new()));
    assert!(audit.calls.windows(2).all(|pair| pair[1].usage.cache_read == pair[0].usage.input));
}

#[test]
fn each_break_is_named() {
    let stamped = |request, time: &str| with(request, "/system", json!(format!("It is {time}.{}", words(2000))));
    let reordered = json!({"name": "read", "input_schema": {"type": "object"}, "description": "Does one job."});
    for (first, second, cause) in [
        (stamped(request(1), "10:15"), stamped(request(2), "10:16"), Cause::Timestamp),
        (stamped(request(1), "req_8a31f0"), stamped(request(2), "req_c9920e"), Cause::RequestId),
        (stamped(request(1), "sunny"), stamped(request(2), "cold"), Cause::ChangedSystemPrompt),
        (request(1), with(request(2), "/tools", json!([tool("write"), tool("read")])), Cause::ReorderedTools),
        (request(1), with(request(2), "/tools/0", reordered), Cause::ReorderedKeys),
        (request(1), with(request(2), "/tools/1", tool("erase")), Cause::ChangedToolSet),
        (request(1), with(request(2), "/tools/1/description", json!("Writes.")), Cause::ChangedTool),
        (request(1), with(request(2), "/model", json!("claude-sonnet-4-5")), Cause::ChangedModel),
        (request(2), with(request(3), "/messages/2/content/0/content", json!("Gone.")), Cause::RewrittenHistory),
    ] {
        let audit = audit([first, second]);
        assert_eq!((audit.conversations, causes(&audit)), (1, [cause, Cause::WriteNeverRead].into()), "{cause:?}");
    }
}

#[test]
fn interleaved_conversations_are_told_apart() {
    let other = |turns| with(with(request(turns), "/messages/0/content", json!("Go.")), "/system", json!(words(3000)));
    let audit = audit((0..4).flat_map(|turns| [request(turns), other(turns)]));
    let conversations: Vec<_> = audit.calls.iter().map(|call| call.request.unwrap().conversation).collect();
    assert_eq!((conversations, causes(&audit)), (vec![1, 2, 1, 2, 1, 2, 1, 2], BTreeSet::new()));
}

#[test]
fn an_id_joins_calls_that_share_no_history() {
    let lines = ["Start.", "Summary of the above."]
        .map(|text| json!({"conversation_id": 7, "request": with(request(0), "/messages/0/content", json!(text))}));
    assert!(causes(&audit(lines)).contains(&Cause::RewrittenHistory));
}

#[test]
fn a_gap_past_the_lifetime_empties_the_cache() {
    let timed = |marker: Value| {
        let requests = (0..3).map(move |turns| with(request(turns), "/cache_control", marker.clone()));
        audit(requests.zip([0, 290, 600]).map(|(request, time)| json!({"timestamp": time, "request": request})))
    };
    let short = timed(json!({"type": "ephemeral"}));
    assert_eq!(short.calls.iter().map(|call| call.usage.cache_read > 0).collect::<Vec<_>>(), [false, true, false]);
    assert!(causes(&short).contains(&Cause::Expired));
    assert_eq!(causes(&timed(json!({"type": "ephemeral", "ttl": "1h"}))), BTreeSet::new());
}

#[test]
fn a_prefix_is_cached_only_if_marked_and_long_enough() {
    let changed =
        |pointer, value: Value| causes(&audit((0..2).map(|turns| with(request(turns), pointer, value.clone()))));
    assert_eq!(changed("/system", json!("Be brief.")), [Cause::UnderMinimum].into());
    assert_eq!(changed("/cache_control", Value::Null), [Cause::NoMarker].into());
}

#[test]
fn replay_stands_for_each_earlier_call() {
    let inputs = |audit: Audit| audit.calls.iter().map(|call| call.usage.input).collect::<Vec<_>>();
    assert_eq!(inputs(audit_with("", [request(4)], true)), inputs(audit((0..5).map(request))));
    let mut finished = request(4);
    finished["messages"].as_array_mut().unwrap().push(json!({"role": "assistant", "content": "Done."}));
    assert_eq!(audit_with("", [finished], true).bill.calls, 5);
}

#[test]
fn pruning_that_costs_more_cache_than_it_saves_raises_the_bill() {
    let cached = audit_with("", [request(8)], true);
    assert!(saving(&cached, Cut::Prune) < 0.0);
    assert_eq!(cached.savings.harmful_in_stack().map(|(cut, _)| cut).collect::<Vec<_>>(), [Cut::Prune]);
    assert!(saving(&audit_with("", [with(request(8), "/cache_control", Value::Null)], true), Cut::Prune) > 0.0);
}

#[test]
fn health_is_measured_where_the_log_allows() {
    let labelled = |tool| json!({"request": request(1), "expected_tools": [tool]});
    let audit = audit([labelled("read"), labelled("erase"), request(1)]);
    let values = audit.health.map(|metric| (metric.value.map(f64::round), metric.is_met()));
    let miss = |value| (Some(value), Some(false));
    assert_eq!(values[1..], [miss(50.0), miss(67.0), miss(50.0), miss(2.0)]);
    assert_eq!(values[0].1, Some(true));
    assert_eq!(audit.spending.never_called().collect::<Vec<_>>(), ["write"]);

    let bare = self::audit([json!({"usage": {"prompt_tokens": 10}})]);
    assert_eq!(bare.health.map(|metric| metric.is_met()), [None, None, Some(false), None, None]);
}

#[test]
fn a_changed_setting_breaks_the_cache_from_where_it_applies() {
    let choosing = |turns, choice: &str| {
        let mut request = request(turns);
        request["tool_choice"] = json!({"type": choice});
        request
    };
    assert_eq!(causes(&audit([request(1), choosing(2, "auto")])), BTreeSet::new());
    let chat = |name: &str| {
        let messages = json!([{"role": "system", "content": words(2000)}, {"role": "user", "content": "Go."}]);
        json!({"model": "gpt-4o", "messages": messages, "response_format": {"json_schema": {"name": name}}})
    };
    for calls in [[request(1), choosing(2, "any")], [chat("a"), chat("b")]] {
        let audit = audit(calls);
        assert!(causes(&audit).contains(&Cause::ChangedSetting));
        assert_eq!(audit.bill.usage.cache_read, 0);
    }
}

#[test]
fn a_failed_call_is_neither_billed_nor_cached() {
    let errors = [
        json!({"error": {"type": "rate_limit_error"}}),
        json!([{"type": "error"}]),
        json!({"status_code": 500, "body": {}}),
        json!({"message": "Too many requests"}),
    ];
    let responses = errors.into_iter().chain([json!({"error": null})]);
    let audit = audit(responses.map(|response| json!({"request": request(0), "response": response})));
    assert_eq!((audit.failed_calls, audit.bill.calls, audit.bill.usage.cache_read), (4, 1, 0));
}
