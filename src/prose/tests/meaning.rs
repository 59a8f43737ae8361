//! Cuts that would leave a good sentence with the wrong meaning.

use super::shortening::assert_shortens;
use super::{parameter, tool};

#[test]
fn a_procedure_keeps_every_step_if_it_keeps_one() {
    let steps = "Follow these steps:\n1. Weigh the flour\n2. Never skip the salt\n3. Knead it well";
    let notes = "Bake a loaf. Some baker's advice:\n1. Weigh the flour\n2. Never skip the salt";
    assert_shortens(
        &tool("bake"),
        &[
            (40, &format!("Bake a loaf. Everyone loves it. {steps}"), &format!("Bake a loaf. {steps}")),
            (40, notes, "Bake a loaf. Some baker's advice:\n2. Never skip the salt"),
        ],
    );
}

#[test]
fn brackets_stay_that_hold_a_symbol_a_remedy_or_the_allowed_values() {
    for text in [
        "Grain. Never use NOT (-) twice.",
        "Grain. Never add rye (use oat instead).",
        "Size. Valid values are names ('small', 'large') and weights (e.g. '500g', '1kg').",
    ] {
        assert_shortens(&parameter("x"), &[(25, text, text)]);
    }
}

#[test]
fn the_last_of_a_list_is_no_clause() {
    let text = "Bake a loaf. Rye, oat, and spelt are currently supported.";
    assert_shortens(&tool("bake"), &[(30, text, text)]);
}

#[test]
fn a_purpose_keeps_the_list_that_is_all_it_says() {
    let text = "Gives detailed advice for rye, oat, spelt, corn.";
    assert_shortens(&tool("advise"), &[(30, text, text)]);
}

#[test]
fn a_purpose_after_a_rule_is_still_the_purpose_once_shortened() {
    let text = "YOU MUST PREHEAT. Bakes a loaf.";
    assert_shortens(&tool("bake"), &[(20, text, text)]);
    let text = "Can only be used with steam. Darkens the crust.";
    assert_shortens(&parameter("x"), &[(30, text, text)]);
}

#[test]
fn examples_stay_that_spell_out_formats() {
    let text = "Time. Takes short formats like '7d'.";
    assert_shortens(&parameter("x"), &[(30, text, text)]);
}

#[test]
fn examples_stay_that_say_what_is_forbidden() {
    let text = "Dough. Never add cheap fillers such as bran.";
    assert_shortens(&parameter("x"), &[(25, text, text)]);
}
