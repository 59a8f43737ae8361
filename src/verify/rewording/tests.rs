use proptest::prelude::*;
use proptest::sample::{select, subsequence};
use proptest::test_runner::RngSeed;
use serde_json::json;

use super::{Rewording, dropped_literals};

fn fault(old: &str, new: &str) -> Option<String> {
    let tool = json!({"name": "bake", "inputSchema": {"properties": {"oven_id": {"enum": ["deck"], "maximum": 7}}}});
    // The padding keeps the count of tokens out of it.
    Rewording::new(&tool).fault(&format!("{old} {}", "It is really very handy. ".repeat(4)), new)
}

#[test]
fn other_words_for_the_same_thing_pass() {
    for (old, new) in [
        ("Bakes at most 1,000 loaves, ten to a tray.", "Bakes up to 1000 loaves, 10 a tray."),
        ("Bakes in the oven that you name.", "Bakes in `oven_id` ('deck'), up to 7."),
        ("Lists the pull requests of a Github user by identifier.", "Lists a GitHub user's PRs, e.g. by ID."),
        ("You must not stack the trays.", "Don't stack trays."),
        ("Never stack trays. Never wash trays.", "Never stack or wash trays."),
        ("Do not preheat unless the baker asks.", "Preheat only if asked."),
        ("Salting the dough is not allowed.", "No salt in the dough."),
        ("Trays that do not fit wait outside.", "Oversize trays wait."),
        ("Filters combine with AND, groups with OR. Sent by POST.", "Filters are ANDed, groups ORed, then POSTed."),
        ("Steps:\n1. Mix the dough.\n2. Bake it.", "1) Mix 2) bake."),
        ("The number of trays is\n1. You may change it.", "Default 1"),
        ("Call oven-list-trays for a fresh list.", "Up-to-date, one-line-each list: oven-list-trays."),
        ("Empties a stone oven. Never empty an oven that is hot.", "Empties an oven. Never empty an oven that is hot."),
        ("Waits 30 seconds, or 0.5 hours for 10 megabytes.", "Waits 30s, or .5h for 10MB."),
        ("This cannot be undone.", "Permanent."),
        ("最多烤 12 个面包，使用trayId指定烤盘。", "最多12个，用trayId。"),
    ] {
        assert_eq!(fault(old, new), None, "{new}");
    }
}

#[test]
fn a_fault_is_named() {
    for (old, new, expected) in [
        ("Bakes.", " … ", "it is empty"),
        ("Bakes.", &"Bakes bread. ".repeat(20)[..], "tokens, and the old text"),
        ("Bakes.", "Bakes.\u{e0041}", "invisible character"),
        ("Pass -1 for all.", "1 for all.", "`1`"),
        ("Waits 1.5 hours.", "Waits 5 hours.", "`5`"),
        ("Takes up to 10MB.", "Max 10GB.", "`10GB`"),
        ("Waits 30 seconds.", "Waits 30 minutes.", "`30 minutes`"),
        ("Adds 5% salt.", "Adds .5% salt.", "`.5`"),
        ("Opens on 2024-01-05.", "Opens 2024-05-01.", "`2024-05-01`"),
        ("Pass `OPEN`.", "Pass `open`.", "`open`"),
        ("Pass `open`.", "Pass `OPEN`.", "`OPEN`"),
        ("This can't be undone.", "Can be undone.", "lost \"This can't be undone"),
        ("Washes trays. You cannot wash locked pans.", "Washes trays.", "lost \"You cannot wash"),
        ("Bakes ten loaves.", "Bakes five loaves.", "`five`"),
        ("Rules:\n1. Mix.\n2. Bake at most 6.", "Mix, bake at most 2. Done.", "`2`"),
        ("Call oven-list-trays.", "Call oven-list-racks.", "`oven-list-racks`"),
        ("A day, as YYYY-MM-DD.", "DD-MM-YYYY.", "`DD-MM-YYYY`"),
        ("Prices are in USD.", "Prices are EURed.", "`EURed`"),
        ("Set trayId.", "Set trayID.", "`trayID`"),
        ("Reads oven.toml.", "Reads oven.yaml.", "`yaml`"),
        ("Pass --dry-run.", "Pass --dry-bake-off.", "`off`"),
        ("Use 'rye' or 'oat'.", "'rye' or 'wheat'.", "`wheat`"),
        ("Prices are in USD.", "In EUR.", "`EUR`"),
        ("Never stack trays. Do not wash trays.", "Don't wash trays.", "lost \"Never stack trays\""),
        ("Do not wash pans, never stack trays.", "Don't wash pans, stack trays.", "lost \"never stack trays"),
        ("Salting the dough is not allowed.", "Salt the dough.", "lost \"Salting"),
    ] {
        let fault = fault(old, new).unwrap_or_default();
        assert!(fault.contains(expected), "{new}: {fault}");
    }
}

#[test]
fn what_was_dropped_is_listed_once() {
    let old = "IMPORTANT: set tray_id (see `list_trays`) to one of 12 trays; tray_id may be 'any'. Up to 1,000.";
    assert_eq!(dropped_literals(old, "One of the trays, up to 1000."), ["12", "tray_id", "list_trays", "any"]);
}

#[test]
fn the_numbers_of_a_list_and_the_words_of_a_quoted_phrase_are_not_listed_as_dropped() {
    let old = "1. Give an up-to-date reason, such as 'Burnt at the edge'.\n2. Call oven-list-trays for 3 trays.";
    assert_eq!(dropped_literals(old, "Give a reason."), ["3", "oven-list-trays"]);
}

/// A long sentence and a good rewording of it. `#` is a number, `@` an identifier and `~` what is forbidden.
const LIMITS: &[(&str, &str)] = &[
    ("You are able to bake at most # loaves in one go.", "Max # loaves."),
    ("The timer, if it is left alone, rings after #s.", "Rings after #s."),
    ("Any heat in the range of 0-# will be accepted.", "Heat: 0-#."),
];
const POINTERS: &[(&str, &str)] = &[
    ("Please make sure that you have called @ beforehand.", "Call @ beforehand."),
    ("The value can be found in the `@` field of the reply.", "From `@`."),
    ("It works with the other setting (which is @) as well.", "Works with (@)."),
];
const PROHIBITIONS: &[(&str, &str)] = &[
    ("You should never ~ under any circumstances.", "Never ~."),
    ("IMPORTANT: NEVER ~, as that would be bad.", "NEVER ~."),
    ("Be careful and do not ~ at all.", "Careful: never ~."),
    ("Please note that you must not ~.", "Take care, never ~;"),
];
const DEEDS: &[&str] = &["stack hot trays", "wash hot trays", "open the door", "reuse a token", "guess"];

fn identifier(words: &[&str], style: usize) -> String {
    let capital = |word: &&str| word[..1].to_uppercase() + &word[1..];
    match style {
        0 => words.join("_"),
        1 => words.join("_").to_uppercase(),
        2 => words.join("."),
        3 => format!("oven-{}", words.join("-")),
        _ => words[0].to_owned() + &words[1..].iter().map(capital).collect::<String>(),
    }
}

proptest! {
    #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(19), failure_persistence: None, ..Default::default() })]

    #[test]
    fn a_good_rewrite_passes_and_each_spoiled_one_is_refused(
        parts in (select(LIMITS), select(POINTERS), select(PROHIBITIONS), select(PROHIBITIONS)),
        order in Just(vec![0, 1, 2, 3]).prop_shuffle(),
        (number, step) in (8..5000, 1..50),
        words in subsequence(vec!["list", "fetch", "rack", "crumb", "shelf"], 3).prop_shuffle(),
        style in 0..5usize,
        deeds in subsequence(DEEDS, 2).prop_shuffle(),
    ) {
        let name = identifier(&words[..2], style);
        let text = |sentences: [&str; 4], number: i32, name: &str| {
            let filled = |&index: &usize| sentences[index].replace('~', deeds[index % 2]);
            let text = order.iter().map(filled).collect::<Vec<_>>().join(" ");
            text.replace('#', &number.to_string()).replace('@', name)
        };
        let (limit, pointer, first, second) = parts;
        let old = text([limit.0, pointer.0, first.0, second.0], number, &name);
        let good = [limit.1, pointer.1, first.1, second.1];
        prop_assert_eq!(fault(&old, &text(good, number, &name)), None);

        let inverted = first.1.replace("Never ", "").replace("NEVER ", "").replace("never ", "");
        for (spoiled, expected) in [
            (text(good, number + step, &name), "neither"),
            (text(good, number, &identifier(&[words[0], words[2]], style)), "neither"),
            (text([limit.1, pointer.1, &inverted, second.1], number, &name), "has lost"),
            (text([limit.1, pointer.1, "", second.1], number, &name), "has lost"),
        ] {
            prop_assert!(fault(&old, &spoiled).is_some_and(|fault| fault.contains(expected)), "{} -> {}", old, spoiled);
        }
    }
}
