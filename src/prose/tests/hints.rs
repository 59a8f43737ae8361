//! What stays if there is room, and never holds a text over its cap.

use super::shortening::assert_shortens;
use super::{parameter, tool};
use crate::prose::Subject;

const RANGE: &str = "Range of slots to read in the big oven (e.g. 'A1:C10').";

#[test]
fn an_example_that_shows_a_format_outlasts_a_trailing_phrase() {
    assert_shortens(
        &parameter("range"),
        &[
            (40, RANGE, "Range of slots to read (e.g. 'A1:C10')."),
            (40, &RANGE.replace("A1:C10", "15m"), "Range of slots to read (e.g. '15m')."),
            (25, &RANGE.replace("A1:C10", "15m"), "Range of slots to read."),
            (25, RANGE, RANGE),
            (40, &RANGE.replace("A1:C10", "topmost"), "Range of slots to read in the big oven."),
        ],
    );
}

#[test]
fn it_is_only_an_example_where_the_schema_gives_the_format() {
    let subject = Subject { has_pattern: true, ..parameter("range") };
    assert_shortens(&subject, &[(40, RANGE, "Range of slots to read in the big oven.")]);
}

#[test]
fn a_hint_comes_before_other_sentences_and_before_articles() {
    let text = "Bake a loaf on the stone. Everyone loves it. Fails if the oven is cold.";
    assert_shortens(
        &tool("bake"),
        &[(46, text, "Bake a loaf on stone. Fails if oven is cold."), (25, text, "Bake a loaf on the stone.")],
    );
}

#[test]
fn a_text_that_stays_over_its_cap_keeps_its_hints() {
    let text = "Bake a loaf. Everyone loves it. Never open the door. Requires the head baker's permission.";
    assert_shortens(
        &tool("bake"),
        &[
            (35, text, "Bake a loaf. Never open the door."),
            (20, text, "Bake a loaf. Never open the door. Requires the head baker's permission."),
        ],
    );
}

#[test]
fn a_line_of_arguments_keeps_the_example_that_shows_its_format() {
    let text =
        "Bake a loaf. Everyone loves it.\nArgs:\n  oven: The oven (e.g. 'deck.2').\n  baker: Who bakes (e.g. 'Ann').";
    assert_shortens(&tool("bake"), &[(50, text, "Bake a loaf.\noven: The oven (e.g. 'deck.2').")]);
}

#[test]
fn an_instruction_with_an_assignment_is_a_hint() {
    let text = "Bake. Everyone loves it. Set steam=true for crust.";
    assert_shortens(&tool("bake"), &[(35, text, "Bake. Set steam=true for crust.")]);
}

#[test]
fn an_instruction_stays_without_its_aim() {
    let text = "Paging mark. Use the mark from the previous response to get the next page of trays.";
    assert_shortens(&parameter("x"), &[(60, text, "Paging mark. Use the mark from the previous response.")]);
    let text = "Bake. Everyone loves it. When baking rye, include a heat level reflecting how dense it is.";
    assert_shortens(&tool("bake"), &[(46, text, "Bake. When baking rye, include a heat level.")]);
}

#[test]
fn a_mere_label_gives_way_to_a_hint_or_a_guard_that_fits_only_without_it() {
    let hint = "If given, then only this one tray is listed.";
    let text = format!("Tray owner. {hint}");
    assert_shortens(&parameter("owner"), &[(45, &text, hint), (30, &text, "Tray owner.")]);
    assert_shortens(&parameter("owner"), &[(45, &format!("Shop owner. {hint}"), "Shop owner.")]);
    let text = "Tray name. If omitted, all are washed.";
    assert_shortens(&parameter("tray"), &[(30, text, "If omitted, all are washed."), (20, text, text)]);
}
