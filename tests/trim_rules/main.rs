//! What `trim` promises of any request, on random conversations for all five APIs.
//!
//! `PROPTEST_CASES` and `PROPTEST_RNG_SEED` turn these into a fuzzer.

mod conversation;
mod prompt;

use std::num::NonZeroUsize;

use conversation::{BIG_NUMBER, Conversation, any_conversation};
use prompt::{as_cached, markers, names, objects, sections, take_outputs, unmarked};
use proptest::prelude::*;
use proptest::test_runner::RngSeed;
use schemacomp::trim::{Options, Trimmer};
use serde_json::{Value, json};

fn config() -> ProptestConfig {
    let from_environment = ProptestConfig { failure_persistence: None, ..ProptestConfig::default() };
    match std::env::var_os("PROPTEST_CASES") {
        Some(_) => from_environment,
        None => ProptestConfig { cases: 48, rng_seed: RngSeed::Fixed(1), ..from_environment },
    }
}

fn any_options() -> impl Strategy<Value = Options> {
    let limits = prop_oneof![Just((600, 200)), (0..300_usize, 0..100_usize)];
    let switches = [prop::bool::weighted(0.8); 4];
    (limits, 0..4_usize, 1..5_usize, 0..4_usize, switches).prop_map(|(limits, keep, every, k, switches)| {
        let mut options = Options::default();
        (options.head, options.tail) = limits;
        (options.keep_turns, options.prune_every) = (keep, NonZeroUsize::new(every).unwrap());
        options.top_k = NonZeroUsize::new(k);
        [options.compress, options.truncate, options.prune, options.sort_tools] = switches;
        options
    })
}

fn trim(text: &str, options: &Options) -> String {
    Trimmer::new(options.clone()).trim(text).unwrap().text
}

fn parse(text: &str) -> Value {
    serde_json::from_str(text).unwrap()
}

/// The last request of a conversation, as it came and as it is sent.
fn last_call(conversation: &Conversation, options: &Options) -> (Value, Value) {
    let text = conversation.body(conversation.turns.len());
    (parse(&text), parse(&trim(&text, options)))
}

/// Every request of a conversation as it is sent, by one trimmer.
fn all_calls(conversation: &Conversation, options: &Options) -> Vec<Value> {
    let mut trimmer = Trimmer::new(options.clone());
    (0..=conversation.turns.len()).map(|turns| parse(&trimmer.trim(&conversation.body(turns)).unwrap().text)).collect()
}

/// Replaces the value that `path` picks its way to.
fn damage(value: &mut Value, path: &[usize], junk: &Value) {
    let child = path.first().and_then(|&pick| match value {
        Value::Array(items) => {
            let index = pick % items.len().max(1);
            items.get_mut(index)
        }
        Value::Object(members) => {
            let index = pick % members.len().max(1);
            members.values_mut().nth(index)
        }
        _ => None,
    });
    match child {
        Some(child) => damage(child, &path[1..], junk),
        None => *value = junk.clone(),
    }
}

proptest! {
    #![proptest_config(config())]

    #[test]
    fn trimming_twice_changes_nothing(conversation in any_conversation(), options in any_options()) {
        let once = Trimmer::new(options.clone()).trim(&conversation.body(conversation.turns.len())).unwrap();
        let twice = Trimmer::new(options).trim(&once.text).unwrap();
        prop_assert_eq!(twice.text, once.text);
        // The savings are worked out on a view of the request. This ties that view to the text.
        prop_assert_eq!(twice.tokens_before, once.tokens_after);
    }

    #[test]
    fn only_tools_outputs_and_markers_change(conversation in any_conversation(), options in any_options()) {
        let text = conversation.body(conversation.turns.len());
        let trimmed = trim(&text, &options);
        prop_assert_eq!(trimmed.matches(BIG_NUMBER).count(), text.matches(BIG_NUMBER).count());
        let [before, after] = [text, trimmed].map(|text| {
            let mut body = unmarked(&parse(&text));
            body["tools"] = Value::Null;
            body["toolConfig"] = Value::Null;
            take_outputs(&mut body, &mut Vec::new());
            body.to_string()
        });
        prop_assert_eq!(after, before);
    }

    #[test]
    fn results_are_short_and_never_blank(conversation in any_conversation(), options in any_options()) {
        let (mut before, mut after) = last_call(&conversation, &options);
        let (mut old, mut new) = (Vec::new(), Vec::new());
        take_outputs(&mut before, &mut old);
        take_outputs(&mut after, &mut new);
        for (old, new) in old.iter().zip(&new) {
            let texts: Vec<_> = new.iter().filter_map(Value::as_str).collect();
            let length: usize = texts.iter().map(|text| text.chars().count()).sum();
            prop_assert!(!options.truncate || length <= options.head + options.tail + 64 + texts.len(), "{new:?}");
            prop_assert!(old == new || texts.iter().all(|text| !text.trim().is_empty()), "{new:?}");
        }
    }

    #[test]
    fn markers_are_ones_that_the_provider_takes(conversation in any_conversation(), options in any_options()) {
        let (before, after) = last_call(&conversation, &options);
        let (old, new) = (markers(&before), markers(&after));
        let model = conversation.model.unwrap_or_default();
        let limit = match model {
            "gpt-4o" | "gpt-5" => 0,
            "" if old.is_empty() => 0,
            "gpt-5.6" => 3,
            _ => 4,
        };
        prop_assert!(new.len() <= limit && (new.len() >= old.len() || options.top_k.is_some()), "{new:?}");
        prop_assert!(new.is_sorted_by_key(|(marker, _)| marker["ttl"] != "1h"), "{new:?}");
        for (_, holder) in &new {
            prop_assert!(holder["defer_loading"] != true && holder["type"] != "thinking" && holder["text"] != "");
            prop_assert!(!model.starts_with("gpt") || holder["text"].is_string(), "{holder}");
        }
        let in_tools = |body| objects(&sections(body)[0]).iter().filter(|entry| entry.get("cachePoint").is_some()).count();
        prop_assert!(!model.contains("nova") || in_tools(&after) <= in_tools(&before));
    }

    #[test]
    fn the_tool_set_only_grows_and_holds_what_was_called(conversation in any_conversation(), options in any_options()) {
        let mut earlier = Vec::new();
        for call in all_calls(&conversation, &options) {
            let [tools, _, messages] = sections(&call);
            let sent = names(&tools);
            prop_assert!(!sent.is_empty());
            prop_assert!(earlier.iter().chain(&names(&messages)).all(|name| sent.contains(name)), "{earlier:?} {sent:?}");
            earlier = sent;
        }
    }

    #[test]
    fn the_clients_order_of_tools_does_not_matter(mut conversation in any_conversation(), mut options in any_options()) {
        options.sort_tools = true;
        let last = conversation.takes_signed_thinking().then_some(conversation.tools.len() - 1);
        conversation.markers.0 = conversation.markers.0.and(last);
        conversation.deferred = conversation.deferred.filter(|_| conversation.markers.0.is_none());
        let (_, first) = last_call(&conversation, &options);
        conversation.tools.reverse();
        let (_, second) = last_call(&conversation, &options);
        let [first, second] = [first, second].map(|body| names(&sections(&body)[0]));
        prop_assert_eq!(first, second);
    }

    #[test]
    fn each_call_extends_the_last_between_prunings(conversation in any_conversation(), mut options in any_options()) {
        options.top_k = None;
        let prompts: Vec<_> = all_calls(&conversation, &options).iter().map(as_cached).collect();
        for (turns, pair) in (1_usize..).zip(prompts.windows(2)) {
            let is_pruning = options.prune && turns > options.keep_turns && (turns - options.keep_turns) % options.prune_every == 0;
            prop_assert!(is_pruning || pair[1].starts_with(&pair[0]), "after {turns} turns");
        }
    }

    #[test]
    fn signed_thinking_keeps_its_prefix(conversation in any_conversation(), options in any_options()) {
        let may_bind = conversation.model.is_none_or(|model| model.contains("opus-5-5") || model.contains("not-yet"));
        let calls = if may_bind && conversation.takes_signed_thinking() { all_calls(&conversation, &options) } else { Vec::new() };
        for pair in calls.windows(2) {
            let [earlier, later] = [&pair[0], &pair[1]].map(|call| names(&sections(call)[0]));
            // A model cannot call a tool that it was not sent.
            if !names(&sections(&pair[1])[2]).iter().all(|name| earlier.contains(name)) {
                break;
            }
            let has_thought = pair[1].to_string().contains("\"signature\"");
            prop_assert!(!has_thought || as_cached(&pair[1]).starts_with(&as_cached(&pair[0])), "{earlier:?} {later:?}");
        }
    }

    #[test]
    fn a_damaged_request_gives_json_or_an_error(
        conversation in any_conversation(),
        options in any_options(),
        paths in prop::collection::vec(prop::collection::vec(0..40_usize, 1..7), 1..5),
        junk in prop::sample::select(vec![json!(null), json!([]), json!({}), json!(""), json!(1), json!([[]]), json!("x".repeat(5000))]),
    ) {
        let mut body = parse(&conversation.body(conversation.turns.len()));
        paths.iter().for_each(|path| damage(&mut body, path, &junk));
        if let Ok(trimmed) = Trimmer::new(options).trim(&body.to_string()) {
            prop_assert!(parse(&trimmed.text).is_object());
        }
    }
}
