//! What a kept sentence brings with it.

use super::shortening::assert_shortens;
use super::{parameter, strings, tool};
use crate::prose::Subject;

#[test]
fn a_choice_keeps_all_its_entries_or_none() {
    let values = strings(&["deck", "rack"]);
    let text = "Oven to use:\n- deck: stone floor\n- rack: holds at most 9 trays";
    assert_shortens(&Subject { values: &values, ..parameter("x") }, &[(50, text, text)]);
    let text = "Bake in one of two ways:\n- Slow, on stone\n- Fast, but never with rye";
    assert_shortens(&tool("bake"), &[(55, text, text)]);
}

#[test]
fn a_counted_list_keeps_its_lead_in() {
    let text = "Bake. There are two tiers:\n- low: for rye\n- high: never for rye";
    assert_shortens(&tool("bake"), &[(30, text, text)]);
}

#[test]
fn a_count_of_arguments_is_not_left_without_them() {
    assert_shortens(&tool("bake"), &[(35, "Bake. It takes two arguments.\n- rye: flour\n- tin: shape", "Bake.")]);
}

#[test]
fn a_text_that_opens_with_a_case_keeps_the_others() {
    let text = "For buns, a count. For loaves, a weight.";
    assert_shortens(&parameter("x"), &[(25, text, text)]);
}

#[test]
fn of_two_sentences_that_open_alike_both_stay_or_neither() {
    let values = strings(&["deck", "rack"]);
    let subject = Subject { values: &values, ..parameter("x") };
    assert_shortens(&subject, &[(35, "Oven. Use 'deck' for rye. Use 'rack' for buns.", "Oven.")]);
    let text = "Query. For list_buns: a crust. For list_loaves: a grain.";
    assert_shortens(&parameter("x"), &[(35, text, text)]);
}

#[test]
fn a_value_keeps_a_short_meaning_that_is_more_than_its_own_name() {
    let text = "Year. Valid options:\n- 'sown': Sowing year\n- 'add': Add a year";
    assert_shortens(&parameter("x"), &[(20, text, "Year. Valid options:\n- 'sown': Sowing year\n- 'add'")]);
}

#[test]
fn a_fallback_keeps_the_value_in_its_brackets() {
    let text = "Oven. If omitted, the main one (usually 'deck') is used.";
    assert_shortens(&parameter("x"), &[(45, text, "Oven. If omitted, main one (usually 'deck')."), (30, text, text)]);
}

#[test]
fn a_line_of_arguments_with_a_prefixed_example_is_a_guard() {
    let text = "Bake. Everyone loves it.\nArgs:\n  code: The flour (e.g. 'de.1150').";
    assert_shortens(&tool("bake"), &[(20, text, "Bake.\ncode: The flour (e.g. 'de.1150').")]);
}

#[test]
fn a_list_after_a_condition_keeps_its_last_step() {
    let text = "Bake. If it is cold, you must heat it, wait, and then load.";
    assert_shortens(&tool("bake"), &[(50, text, text)]);
}

#[test]
fn a_guard_keeps_the_sentence_that_it_follows_from() {
    let text = "Bake. Everyone loves it. The oven may be busy. You must then wait.";
    assert_shortens(&tool("bake"), &[(30, text, "Bake. The oven may be busy. You must then wait.")]);
}

#[test]
fn an_unfinished_lead_in_keeps_what_it_shows() {
    let text = "Bake. Everyone loves it. If the code looks like:\n`rye-7`\nThe 7 must be the tray.";
    assert_shortens(&tool("bake"), &[(30, text, "Bake. If the code looks like:\n `rye-7`\n The 7 must be the tray.")]);
}

#[test]
fn a_tag_with_attributes_marks_a_section() {
    let text = "Bake.\n<example description=\"rye\">\nThe rye needs to be sour.\n</example>";
    assert_shortens(&tool("bake"), &[(20, text, "Bake.")]);
}

#[test]
fn use_cases_are_examples_but_edge_cases_are_not() {
    let under = |tag| format!("Bake.\n<{tag}>\nGive the heat in Celsius, at most 250.\n</{tag}>");
    assert_shortens(&tool("bake"), &[(20, &under("common-use-cases"), "Bake.")]);
    assert_shortens(&tool("bake"), &[(20, &under("edge_cases"), "Bake. Give the heat in Celsius, at most 250.")]);
}

#[test]
fn a_fallback_among_examples_stays() {
    let text = "Bake.\n<examples>\nBake some rye.\nIf omitted, all trays are baked.\n</examples>";
    assert_shortens(&tool("bake"), &[(20, text, "Bake. If omitted, all trays are baked.")]);
}

#[test]
fn a_wrapped_line_starts_no_clause() {
    assert_shortens(&tool("bake"), &[(20, "Bake. Some use steam to\navoid cracks.", "Bake.")]);
}
