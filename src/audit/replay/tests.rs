use serde_json::{Value, json};

use super::Replay;
use crate::audit::auditor::Auditor;
use crate::audit::cuts::Scenarios;
use crate::audit::settings::AuditSettings;
use crate::conversation::{LogEntry, LogPlace, Request};
use crate::trim::{Options, Trimmer};

/// A request after `turns` replies, in which the user speaks now and then and the model comes to use more tools.
fn request(model: &str, turns: usize) -> Value {
    let names: Vec<_> = "read write list move copy find test build".split(' ').collect();
    let mut messages = vec![json!({"role": "user", "content": "Read it."})];
    for turn in 0..turns {
        let (id, name) = (format!("call_{turn}"), names[turn % (1 + turn / 15) % names.len()]);
        let call = json!({"type": "tool_use", "id": id, "name": name, "input": {}});
        let mut reply = vec![call];
        if turn >= 20 {
            reply.insert(0, json!({"type": "thinking", "thinking": "Hm.", "signature": id}));
        }
        let output = format!("line of turn {turn}\n").repeat(turn * 37 % 70);
        let mut answer = vec![json!({"type": "tool_result", "tool_use_id": id, "content": output})];
        if turn % 11 == 5 {
            answer.push(json!({"type": "text", "text": format!("Now {} it.", names[turn % names.len()])}));
        }
        messages.extend([json!({"role": "assistant", "content": reply}), json!({"role": "user", "content": answer})]);
    }
    let tools: Value = names.iter().map(|name| json!({"name": name, "input_schema": {"type": "object"}})).collect();
    json!({"model": model, "system": "Be brief. ".repeat(500), "tools": tools, "messages": messages})
}

fn trimmer() -> Trimmer {
    Trimmer::new(Options { head: 600, top_k: 1.try_into().ok(), ..Options::default() })
}

/// Every figure of the input. A replay alone knows the size of the replies.
fn figures(lines: impl Iterator<Item = Value>, replay: bool) -> String {
    let mut auditor = Auditor::new(trimmer(), false);
    lines.for_each(|line| auditor.add(LogPlace::default(), LogEntry::of(&line).unwrap(), replay).unwrap());
    let audit = auditor.finish(&AuditSettings::default());
    let outcomes = audit.savings.cuts.iter().flat_map(|saving| [saving.alone, saving.stacked.unwrap()]);
    let outcomes: Vec<_> = outcomes.map(|outcome| (outcome.bill.equivalent, outcome.steps_keeping_prefix)).collect();
    format!("{:#?}", (outcomes, audit.conversations, audit.spending, audit.problems))
}

#[test]
fn folding_changes_no_figure() {
    for model in ["claude-sonnet-4-6", "claude-opus-5-5", "claude-not-yet"] {
        let every_call = figures((0..=60).map(|turns| request(model, turns)), false);
        assert_eq!(figures([request(model, 60)].into_iter(), true), every_call, "{model}");
    }
}

#[test]
fn a_late_call_has_no_more_blocks_than_an_early_one() {
    let (body, mut trimmer) = (request("claude-sonnet-4-6", 600), trimmer());
    let (whole, scenarios) = (Request::of(&body).unwrap(), Scenarios::new(trimmer.steps()));
    let tokens = vec![0; whole.blocks.len()];
    let mut replay = Replay::new(&whole, &tokens);
    let sizes: Vec<_> = std::iter::from_fn(|| Some(replay.next(&scenarios, &mut trimmer)?.0.blocks.len())).collect();
    assert_eq!(sizes.len(), 600);
    assert!(sizes[300..].iter().max() <= sizes[..300].iter().max(), "{sizes:?}");
}
