//! Brackets and phrases without which a sentence says something else.

use super::shortening::assert_shortens;
use super::{parameter, tool};
use crate::prose::Subject;

/// Each text is at its shortest already.
#[track_caller]
fn assert_stays(subject: &Subject, texts: &[&str]) {
    texts.iter().for_each(|text| assert_shortens(subject, &[(12, text, text)]));
}

#[test]
fn brackets_that_are_part_of_the_sentence_stay() {
    assert_stays(
        &tool("bake"),
        &["Bake. Trays must match by (shop, day), always.", "Bake. Never repeat any (shop, day) pair."],
    );
}

#[test]
fn brackets_that_qualify_a_guard_stay() {
    assert_stays(
        &parameter("x"),
        &[
            "Heat. For ovens (gas fired), it must be even.",
            "Heat. Defaults to null (no change).",
            "Heat. If omitted, uses sensible defaults (low for buns).",
            "Heat. Required (with or without steam) for buns.",
            "Trays. Each should have: rack, shelf (optional).",
        ],
    );
}

#[test]
fn brackets_that_say_when_each_alternative_holds_stay() {
    assert_stays(&parameter("x"), &["Badge IDs (Shop) or names (Depot).", "Steam (true) or dry heat (false)."]);
    assert_shortens(&parameter("x"), &[(20, "Badge IDs (the new ones) or names.", "Badge IDs or names.")]);
}

#[test]
fn a_purpose_keeps_the_phrase_that_it_is_there_for() {
    assert_stays(&parameter("log_path"), &["Absolute or relative path to save crumbs to."]);
    let text = "Maximum number of buns to return for each tray.";
    assert_shortens(&parameter("limit"), &[(40, text, text)]);
    let text = "Mark buns that have seeds. Default: false.";
    assert_shortens(&Subject { type_name: Some("boolean"), ..parameter("mark") }, &[(30, text, text)]);
    let text = "Tray to fill, you can find it from the rack.";
    assert_shortens(&parameter("x"), &[(32, text, text)]);
}

#[test]
fn a_case_is_not_taken_for_the_purpose() {
    let text = "Update only. Warms every later tray. Everyone loves it. Defaults to false.";
    assert_shortens(&parameter("x"), &[(40, text, "Update only. Warms every later tray. Defaults to false.")]);
}
