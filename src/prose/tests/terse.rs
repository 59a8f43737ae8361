//! What goes only when a text would otherwise stay over its cap.

use super::shortening::assert_shortens;
use super::{parameter, tool};
use crate::prose::Subject;

#[test]
fn a_guard_turns_terse_only_if_that_makes_it_fit() {
    let text = "Crust. Everyone loves it. Cannot be used when 'steam' is provided.";
    assert_shortens(
        &parameter("x"),
        &[
            (47, text, "Crust. Cannot be used when 'steam' is provided."),
            (44, text, "Crust. Cannot be used when 'steam' provided."),
            (30, text, "Crust. Cannot be used when 'steam' is provided."),
        ],
    );
}

#[test]
fn a_guard_says_the_same_without_its_spare_words() {
    for (text, terse) in [
        ("Oven. If you want to bake rye, use 'deck' for it.", "Oven. To bake rye, use 'deck' for it."),
        ("Oven. Available values: 'deck', 'rack'.", "Oven. Values: 'deck', 'rack'."),
        ("Oven. If omitted, last oven will be used.", "Oven. If omitted, last oven."),
        ("Oven. If omitted, the system may pick one.", "Oven. If omitted, may pick one."),
        ("Oven. Cannot be used with the `rack` parameter.", "Oven. Cannot be used with `rack`."),
        ("True if hot, false otherwise. Default is 0.", "True if hot. Default 0."),
    ] {
        assert_shortens(&parameter("x"), &[(terse.len(), text, terse)]);
    }
}

#[test]
fn a_verb_that_carries_the_meaning_stays() {
    for text in ["Oven. If omitted, no oven is used.", "Oven. Only used when `steam` is false."] {
        assert_shortens(&parameter("x"), &[(text.len() - 3, text, text)]);
    }
}

#[test]
fn a_purpose_that_is_cut_down_to_the_name_gives_way() {
    let text = "Oven URL for the shop that you bake in, if known. Never guess it.";
    assert_shortens(&parameter("oven_url"), &[(15, text, "Never guess it.")]);
    let text = "Maximum number of trays. Never guess it.";
    assert_shortens(&parameter("maxTrays"), &[(15, text, "Never guess it.")]);
    assert_shortens(&parameter("limit"), &[(15, text, text)]);
}

#[test]
fn a_purpose_keeps_what_a_rule_in_it_speaks_of() {
    let text = "Oven of rye and of buns (must be equal).";
    assert_shortens(&parameter("oven"), &[(22, text, text)]);
}

#[test]
fn a_tool_that_lists_implies_its_filters() {
    let text = "Filter buns by their crust (soft, crisp, dark).";
    assert_shortens(&Subject { owner: "list_buns", ..parameter("crust") }, &[(26, text, "Crust (soft, crisp, dark).")]);
    assert_shortens(&Subject { owner: "eat", ..parameter("crust") }, &[(26, text, text)]);
}

#[test]
fn a_line_of_arguments_need_not_repeat_its_label() {
    let text = "Bake.\nArgs:\n  bake_time: The bake time in minutes.";
    assert_shortens(&tool("bake"), &[(28, text, "Bake.\nbake_time: in minutes.")]);
}
