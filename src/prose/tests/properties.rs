//! What holds for any text. `PROPTEST_CASES` and `PROPTEST_RNG_SEED` turn these into a longer fuzz.

use proptest::prelude::*;
use proptest::sample::select;
use proptest::test_runner::RngSeed;

use super::strings;
use crate::prose::arguments::move_arguments;
use crate::prose::default::{states_default, with_default};
use crate::prose::echo::without_echoes;
use crate::prose::index::plain_words;
use crate::prose::shorten::Shortener;
use crate::prose::subject::{Parameter, Subject};
use crate::prose::whitespace::tidy;

/// Pieces of well-formed prose, parted by `|`. Each has its brackets and quotes in pairs.
const PROSE: &str = "The|the|a|oven|tray|loaves|Bake|Weigh|proofing time|to|for|with|of|in|that|which|and|or|is|are\
    |must|Do not|never|Required when|only|Defaults to|default|If omitted,|in minutes|at most 12|max 40|1-40|YYYY-MM-DD\
    |one of|'rye'|'spelt'|`tray_id`|\"a. b\"|(optional)|(e.g. 'rye', 'oat')|(default: 3)|(rye or spelt)|(see [a] (b))\
    |such as|e.g.|etc.|v1.2|https://example.com/a_(b)|{\"a\": [1]}|**very hot**|Optional.|Optionally|An optional|(optional, default 3)|(min 1, max 40)|but|Optional:|This tool allows you to\
    |Should|0 means all|(e.g. 'a:b')|oven tray|this parameter|one or more comma-separated|Otherwise|It|specific|including|,|,|;|:|.|.|.|.|!|—|\n|\n\n|\n- |\n  - |\n1. |\nArgs:\n  heat:|Args: heat:|\n:param heat:|: - |: 1. |2. |\nReturns:\n|\nExample:\
    |\n## Notes\n|\nValid values:\n- |\n```\nbake(1)\n```\n|烤面包。|必须预热，|（可选）|默认";

/// Pieces that break things.
const DEBRIS: &str =
    "(|)|[|]|{|}|\"|'|`|```|~~~|**|<a>|</a>|<|\\|-|#|\t|\r\n|\r|    |\u{a0}|\u{2028}|İ|ß|e\u{301}|👩‍🍳|“|「|）|://|…";

fn config() -> ProptestConfig {
    let config = ProptestConfig { failure_persistence: None, ..ProptestConfig::default() };
    let rng_seed = if config.rng_seed == RngSeed::Random { RngSeed::Fixed(7) } else { config.rng_seed };
    ProptestConfig { rng_seed, ..config }
}

fn piece(pieces: &'static str) -> impl Strategy<Value = String> {
    select(pieces.split('|').collect::<Vec<_>>()).prop_map(|piece| {
        let is_attached = piece.starts_with([',', ';', ':', '.', '!', '\n']);
        if is_attached { piece.to_owned() } else { format!(" {piece}") }
    })
}

fn prose() -> impl Strategy<Value = String> {
    prop::collection::vec(piece(PROSE), 1..45).prop_map(|pieces| format!("Bake{}", pieces.concat()))
}

fn anything() -> impl Strategy<Value = String> {
    let glued = piece(DEBRIS).prop_map(|piece| piece[1..].to_owned());
    let part =
        prop_oneof![8 => piece(PROSE), 1 => piece(DEBRIS), 2 => glued, 1 => any::<char>().prop_map(String::from)];
    prop_oneof![prose(), prop::collection::vec(part, 0..40).prop_map(|parts| parts.concat())]
}

/// Runs `check` on a tool, a plain parameter or a parameter whose schema says a lot.
fn with_subject<T>(kind: u8, check: impl FnOnce(&Subject) -> T) -> T {
    let (values, bounds) = (strings(&["rye", "spelt"]), strings(&["1", "40"]));
    let parameters = vec![Parameter { name: "heat", description: "", is_writable: true }];
    let plain = Subject { name: "oven_tray", owner: "bake_loaves", required: Some(false), ..Subject::default() };
    check(&match kind {
        0 => Subject { is_tool: true, required: None, parameters, ..plain },
        1 => plain,
        _ => Subject { values, bounds, has_format: true, ..plain },
    })
}

fn shorten(text: &str, cap: usize, subject: &Subject, is_forced: bool) -> String {
    Shortener { is_forced, ..Shortener::new(cap, subject) }.shorten(text).unwrap_or_else(|| text.to_owned())
}

fn is_extract_of(short: &str, text: &str) -> bool {
    let letters =
        |text: &str| plain_words(text).flat_map(str::chars).map(|c| c.to_ascii_lowercase()).collect::<Vec<_>>();
    let mut source = letters(text).into_iter();
    letters(short).into_iter().all(|letter| source.any(|other| other == letter))
}

fn is_balanced(text: &str) -> bool {
    let count = |mark: char| text.matches(mark).count();
    ["()", "[]", "{}", "（）"].iter().all(|pair| pair.chars().map(count).min() == pair.chars().map(count).max())
        && ['"', '`', '\''].into_iter().all(|mark| count(mark) % 2 == 0)
}

proptest! {
    #![proptest_config(config())]

    #[test]
    fn shortening_only_removes_and_settles(text in anything(), cap in 1..160_usize, kind in 0..3_u8) {
        with_subject(kind, |subject| {
            let short = shorten(&text, cap, subject, false);
            prop_assert!(is_extract_of(&short, &text), "{:?}", short);
            prop_assert_eq!(short.is_empty(), text.is_empty());
            if short.chars().count() > cap {
                prop_assert_eq!(&shorten(&short, cap, subject, false), &short);
            }
            Ok(())
        })?;
    }

    #[test]
    fn a_forced_cut_meets_the_cap(text in anything(), cap in 1..160_usize, kind in 0..3_u8) {
        prop_assume!(text.chars().count() > 1);
        let cap = cap.min(text.chars().count() - 1);
        let short = with_subject(kind, |subject| shorten(&text, cap, subject, true));
        prop_assert!((1..=cap).contains(&short.chars().count()), "{:?}", short);
        prop_assert!(is_extract_of(&short, &text), "{:?}", short);
    }

    #[test]
    fn brackets_and_quotes_stay_in_pairs(text in prose(), cap in 20..160_usize, kind in 0..3_u8) {
        let short = with_subject(kind, |subject| shorten(&text, cap, subject, false));
        prop_assert!(is_balanced(&short), "{:?}", short);
    }

    #[test]
    fn lossless_fixes_settle(text in anything(), kind in 0..3_u8) {
        with_subject(kind, |subject| {
            let tidied = tidy(&text).unwrap_or(text.clone());
            prop_assert_eq!(tidy(&tidied), None);
            prop_assert!(tidied.split_whitespace().eq(text.split_whitespace()));
            let rest = without_echoes(&tidied, subject).unwrap_or(tidied);
            prop_assert_eq!(without_echoes(&rest, subject), None);
            Ok(())
        })?;
    }

    #[test]
    fn a_stated_default_outlives_shortening(text in prose(), cap in 20..160_usize, kind in 1..3_u8) {
        let stated = with_default(Some(&text), "77");
        prop_assert!(states_default(&stated, "77"), "{:?}", stated);
        let short = with_subject(kind, |subject| shorten(&stated, cap, subject, false));
        prop_assert!(short.contains("Default: 77"), "{:?}", short);
    }

    #[test]
    fn a_moved_line_is_an_extract(text in anything()) {
        if let Some(moved) = with_subject(0, |subject| move_arguments(&text, subject).map(|moved| {
            moved.descriptions.into_iter().map(|(_, text)| text).chain([moved.rest]).collect::<Vec<_>>()
        })) {
            prop_assert!(moved.iter().all(|part| !part.is_empty() && is_extract_of(part, &text)), "{:?}", moved);
        }
    }
}

/// Cues are found before sentences are, so a phrase may end in another sentence than it starts in.
#[test]
fn a_phrase_of_the_lexicon_may_be_split_anywhere() {
    let lines = include_str!("../lexicon.txt").lines().filter(|line| !line.starts_with(['#', '[']));
    let spell = |step: &'static str| match step.trim_matches(['^', '?', '$', '{', '}']).split('|').next().unwrap() {
        "<word>" => "rye",
        "<number>" => "5",
        "<literal>" => "'rye'",
        "<comma>" => ",",
        word => word,
    };
    for phrase in lines.flat_map(|line| line.split(", ")) {
        let words: Vec<_> = phrase.split(' ').map(spell).collect();
        for split in 1..=words.len() {
            for (opening, list) in [("", "\n1. "), ("Bake the ", "\n1. "), ("Bake. Use ", "\n- ")] {
                let (head, tail) = (words[..split].join(" "), words[split..].join(" "));
                let text = format!("{opening}{head}{list}{tail} trays that are cold");
                let short = with_subject(1, |subject| shorten(&text, 12, subject, false));
                assert!(is_extract_of(&short, &text), "{text:?} gave {short:?}");
            }
        }
    }
}
