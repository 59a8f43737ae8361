//! What stays, and what a forced cut leaves.

use super::{parameter, tool};
use crate::prose::choose::Choice;
use crate::prose::outline::Outline;
use crate::prose::references::lost_antecedents;
use crate::prose::score::FACT;
use crate::prose::segment::Segments;
use crate::prose::shorten::Shortener;

#[test]
fn a_forced_cut_ends_on_a_whole_clause_or_shows_that_it_does_not() {
    let subject = parameter("x");
    for (text, cap, left) in [
        (
            "Whether to wait until the loaf has cooled, default is false",
            52,
            "Whether to wait until the loaf has cooled",
        ),
        ("Times are 1h, 3h, 12h, 24h, 7d or 30d.", 26, "Times are 1h, 3h, 12h..."),
        ("Flour (rye, spelt, oat, barley or wheat).", 29, "Flour (rye, spelt, oat...)."),
        ("Flour. Needed only if it is rye or spelt.", 36, "Needed only if it is rye or spelt."),
    ] {
        let short = Shortener { is_forced: true, ..Shortener::new(cap, &subject) }.shorten(text);
        assert_eq!(short.as_deref(), Some(left));
    }
}

#[test]
fn a_forced_cut_keeps_what_a_tool_does() {
    let subject = tool("bake");
    let short = Shortener { is_forced: true, ..Shortener::new(30, &subject) }
        .shorten("Bakes bread. Never use it on a wet tray.");
    assert_eq!(short.as_deref(), Some("Bakes bread."));
}

#[test]
fn what_a_word_refers_to_is_found_if_it_is_cut() {
    for (gone, kept, antecedents) in [
        ("Returns some crumbs.", "Sweep these crumbs.", &["crumbs"][..]),
        ("Returns {\"is_done\": true}.", "Wait until is_done.", &["{\"is_done\": true}"]),
        ("Takes rye or spelt.", "Soak those grains.", &["spelt"]),
        ("Pass force to skip it.", "Force is slow.", &["force"]),
        ("Returns one ticket.", "Keep the printed ticket.", &["ticket"]),
        ("Returns one bake.", "Call this bake once.", &[]),
    ] {
        let text = format!("Heats it. {gone} {kept}");
        let (outline, cut) = (Outline::new(&text), 10..10 + gone.len());
        let tokens = &outline.tokens;
        let stays: Vec<_> = tokens.iter().map(|token| !cut.contains(&token.start)).collect();
        let lost = lost_antecedents(&outline, &stays, &tool("bake"));
        assert_eq!(lost.iter().map(|&at| tokens[at].text).collect::<Vec<_>>(), antecedents, "{text}");
    }
}

#[test]
fn a_fact_stays_though_it_shares_a_sentence_with_chatter_or_stands_under_raises() {
    let subject = tool("bake");
    for (rest, fact) in [
        (" This is a really handy way to get a nice loaf, but you should always ask the baker first.", "ask"),
        (" Use this tool whenever you want to please your guests, provided that the oven is free.", "is free"),
        (" It makes baking quick and easy for everyone, and it permanently deletes the old recipe.", "deletes"),
        (" Useful for filling a shop's shelves before it opens, with weights given in grams.", "grams"),
        ("\n\nRaises:\n    ValueError: If the heat is over 500.", "500"),
        ("\n\nReturns:\n    The batch id, needed by slice_loaf.", "slice_loaf"),
    ] {
        for purpose in ["Bakes a loaf of bread.", "Bakes a loaf in the main oven and reports how the bake went."] {
            let text = format!("{purpose}{rest}");
            let short = Shortener::new(30, &subject).shorten(&text).unwrap_or(text);
            assert!(short.contains(fact), "{short}");
        }
    }
}

#[test]
fn no_length_makes_several_facts_worth_losing() {
    let text = format!("Bake. It is {}warm.", "very ".repeat(500));
    let segments = Segments::new(&text, &tool("bake"));
    let stays = |facts: u64| {
        let losses: Vec<_> = (0..segments.owners.len()).map(|at| if at == 3 { facts * FACT } else { 0 }).collect();
        Choice::new(&segments, &losses).unbounded().stays[1]
    };
    assert_eq!([stays(1), stays(2)], [false, true]);
}

#[test]
fn an_unknown_language_is_left_alone() {
    for text in [
        "Paistaa leivän uunissa. Taikina pitää ensin kohottaa lämpimässä paikassa, muuten leivästä tulee kova.",
        "Печёт хлеб в духовке. Сначала тесто нужно подержать в тёплом месте, иначе хлеб получится жёстким.",
    ] {
        assert_eq!(Shortener::new(40, &tool("bake")).shorten(text), None);
    }
}
