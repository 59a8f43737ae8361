use serde_json::json;

use super::change::Changes;
use super::cost::{Caching, MonthlyCost};
use super::inventory::{Inventory, Weight, prose_tokens};
use super::rest::{Origin, Rest, UsageLog};
use super::settings::BudgetSettings;
use super::share::Share;
use super::verdict::{Standing, Verdict};
use crate::tokens::{Counter, Models};
use crate::tool;

fn options(text: &str) -> BudgetSettings {
    toml::from_str(text).unwrap()
}

/// Tools of these tokens, now and after a fix.
fn inventory(weights: &[(usize, usize)]) -> Inventory {
    let weight = |&(tokens, after_fix)| Weight { tokens, after_fix, ..Weight::default() };
    Inventory { tools: weights.iter().map(weight).collect(), ..Inventory::default() }
}

fn stated(tokens: usize) -> Rest {
    Rest { tokens, overhead: 0, origin: Origin::Stated }
}

fn verdict<'a>(inventory: &'a Inventory, settings: &str) -> Verdict<'a> {
    let options = options(settings);
    Verdict::of(inventory, &options, |_| options.prompt_tokens.map(stated))
}

#[test]
fn a_share_is_read_with_or_without_its_sign() {
    for text in ["20", "20.0", "'20'", "'20%'", "'20 %'"] {
        assert_eq!(options(&format!("max-share = {text}")).max_share, Some(Share::DEFAULT), "{text}");
    }
    for text in ["0", "100", "-5", "NaN", "inf", "", "%", "20%%", "1e-9"] {
        assert!(text.parse::<Share>().is_err(), "{text}");
    }
}

#[test]
fn the_bounds_of_a_share_are_exact() {
    for (text, tenths) in [("20", 200), ("0.1", 1), ("33.3", 333), ("99.9", 999)] {
        let share: Share = text.parse().unwrap();
        let is_under = |tools: usize, rest: usize| 1000 * tools < tenths * (tools + rest);
        for size in 1..2000 {
            let (most, least) = (share.most_tools(size), share.least_rest(size));
            assert!(is_under(most, size) && !is_under(most + 1, size), "{text}% beside {size}");
            assert!(is_under(size, least) && !is_under(size, least - 1), "{size} under {text}%");
        }
    }
}

#[test]
fn every_limit_in_force_must_hold() {
    let tools = inventory(&[(60, 60), (40, 40)]);
    for (settings, outcome) in [
        ("", Standing::Undecided),
        ("prompt-tokens = 401", Standing::Passed),
        ("prompt-tokens = 400", Standing::Exceeded),
        ("prompt-tokens = 0", Standing::Exceeded),
        ("prompt-tokens = 9223372036854775807\nmax-share = 99", Standing::Passed),
        ("max-tokens = 100", Standing::Passed),
        ("max-tokens = 99", Standing::Exceeded),
        ("max-tokens = 100\nmax-share = 50", Standing::Undecided),
        ("max-tokens = 100\nprompt-tokens = 400", Standing::Exceeded),
        ("max-tokens = 99\nprompt-tokens = 401", Standing::Exceeded),
        ("max-tokens = 60\nper-call = 1", Standing::Passed),
        ("max-tokens = 99\nper-call = 9", Standing::Exceeded),
    ] {
        assert_eq!(verdict(&tools, settings).outcome(), outcome, "{settings}");
    }
}

#[test]
fn advice_takes_the_heaviest_tools_after_a_fix_afresh() {
    let tools = inventory(&[(90, 10), (60, 55), (50, 50), (40, 30)]);
    let verdict = verdict(&tools, "max-tokens = 100\nper-call = 2");
    assert_eq!((verdict.excess(), verdict.tool_tokens_after_fix(), verdict.fix_is_enough()), (50, 105, false));
    assert_eq!((verdict.largest_per_call(), verdict.largest_per_call_after_fix()), (1, 1));
}

#[test]
fn each_request_is_a_call_and_the_worst_decides() {
    let mut tools = inventory(&[(100, 100), (50, 50)]);
    (tools.tools[0].request, tools.tools[1].request) = (Some(0), Some(1));
    tools.requests = vec![stated(900), stated(150)];
    assert_eq!(verdict(&tools, "").share(), Some(25.0));
    assert_eq!(verdict(&tools, "prompt-tokens = 900").share(), Some(10.0));
    let ceiling = verdict(&tools, "max-tokens = 100");
    assert_eq!((ceiling.tool_tokens, ceiling.outcome()), (100, Standing::Passed));
}

#[test]
fn a_higher_layer_replaces_the_source_of_the_rest() {
    let merged = options("prompt = 'a.md'").or(&options("prompt-tokens = 9\nmax-tokens = 5"));
    assert_eq!((merged.prompt.len(), merged.prompt_tokens, merged.max_tokens), (1, None, Some(5)));
}

#[test]
fn contradictory_settings_are_refused() {
    for (settings, complaint) in [
        ("prompt = 'a.md'\nusage = 'b.jsonl'", "[budget] takes only one"),
        ("[sets.a]\nmax-tokens = 1", "[budget.sets.a] needs `paths`"),
        ("[sets.a]\npaths = 'a'\n[sets.a.sets.b]", "cannot have sets"),
    ] {
        assert!(options(settings).validate(&Default::default()).unwrap_err().contains(complaint), "{settings}");
    }
}

#[test]
fn a_log_gives_its_median_call_less_the_tools_with_the_overhead_once() {
    let tools = json!([{"name": "find", "input_schema": {"type": "object"}}]);
    let request = json!({"model": "claude-sonnet-4-6", "messages": [], "tools": tools});
    let call = |input| json!({"request": request, "response": {"usage": {"input_tokens": input, "output_tokens": 1}}});
    let bare = json!({"usage": {"prompt_tokens": 1100, "completion_tokens": 1}});
    let unmetered = json!({"usage": {"prompt_tokens": 0, "completion_tokens": 0}});
    let failed = json!({"request": request, "response": {"error": {"message": "rate limit"}}});
    let text = format!("{}\n{}\n{{\"level\": 1}}\n{bare}\n{unmetered}\n{failed}\n", call(9000), call(2000));

    let (models, mut faults) = (Models::default(), Vec::new());
    let log = UsageLog::read(String::new(), text.as_bytes(), &models, None, |line, _| faults.push(line)).unwrap();
    let rest = log.median(100, 497);
    let logged_tools = models.counter("claude-sonnet-4-6").tools(&tool::find(&tools));
    assert_eq!((rest.total(), rest.overhead, log.calls(), faults), (2000 - logged_tools, 497, 3, vec![3]));
}

#[test]
fn prose_is_descriptions_and_not_a_parameter_of_that_name() {
    let tool = |text: &str| {
        let properties =
            json!({"description": {"type": "string", "description": text, "enum": [{"description": "kept"}]}});
        json!({"name": "file_bug", "description": text, "inputSchema": {"type": "object", "properties": properties}})
    };
    let (full, bare) = (tool("What went wrong, in a few words."), tool(""));
    let (tokens, structure) = (Counter::default().json(&full), Counter::default().json(&bare));
    assert_eq!(prose_tokens(&tool::find(&full)[0], tokens, &Counter::default()), tokens - structure);
}

#[test]
fn a_fix_can_lose_the_cache_minimum() {
    let lost = |tokens, after_fix| {
        Inventory { counter: Models::default().counter("claude-sonnet-4-5"), ..inventory(&[(tokens, after_fix)]) }
            .cache_minimum_lost()
    };
    // The overhead of 496 is part of the prefix.
    assert_eq!([lost(528, 527), lost(600, 528), lost(527, 400)], [Some(1024), None, None]);
}

#[test]
fn a_month_costs_thirty_days_of_calls() {
    let counter = Models::default().counter("claude-sonnet-4-6");
    let cost = |tokens, calls| MonthlyCost::of(tokens, calls, counter.model()).unwrap();
    let cents = |cost: MonthlyCost| ((cost.uncached * 100.0).round(), (cost.cached * 100.0).round(), cost.caching);
    assert_eq!(cents(cost(20_000, 1001)), (180_180.0, 18_225.0, Caching::Likely));
    assert_eq!(cents(cost(1000, 1000)), (9000.0, 9000.0, Caching::UnderMinimum(1024)));
    assert_eq!([cost(2000, 287).caching, cost(2000, 288).caching], [Caching::Expires(300), Caching::Likely]);
}

#[test]
fn changes_list_new_grown_and_removed_tools() {
    let in_two_requests = |tools: [(&str, usize); 3]| {
        let sent = |request| {
            tools.map(|(name, tokens)| Weight { name: name.to_owned(), tokens, request, ..Weight::default() })
        };
        Inventory { tools: [sent(Some(0)), sent(Some(1))].concat(), ..Inventory::default() }
    };
    let before = in_two_requests([("same", 5), ("grown", 10), ("gone", 7)]);
    let now = in_two_requests([("same", 5), ("grown", 12), ("new", 30)]);
    let changes = Changes::between("main".to_owned(), &before, &now);
    let gains: Vec<_> = changes.tools.iter().map(|change| (change.name.as_str(), change.gain())).collect();
    assert_eq!((gains, changes.gain()), (vec![("new", 30), ("grown", 2), ("gone", -7)], 25));
}
