//! Guards that are known by their shape or their place rather than by a word such as "must".

use super::shortening::assert_shortens;
use super::{parameter, strings, tool};
use crate::prose::Subject;

#[track_caller]
fn assert_guards(subject: &Subject, is_guard: bool, sentences: &[&str]) {
    for sentence in sentences {
        let expected = if is_guard { format!("Heat. {sentence}") } else { "Heat.".to_owned() };
        assert_shortens(subject, &[(12, &format!("Heat. Everyone loves it. {sentence}"), &expected)]);
    }
}

#[test]
fn a_tie_to_another_parameter_is_a_guard() {
    let ties = ["Use with steam_level.", "Overridden by `boost`.", "Setting it implies useFan=true."];
    assert_guards(&parameter("x"), true, &ties);
    assert_guards(&parameter("x"), false, &["Use with care.", "Overridden by nothing."]);
}

#[test]
fn values_that_no_enum_gives_are_guards() {
    let values = ["0 cools the oven.", "'none' cools the oven.", "'low', 'high', or any number."];
    assert_guards(&parameter("x"), true, &values);
    assert_guards(&parameter("x"), true, &["By name or number: low (1), mild (2), high (3)."]);
    let listed = strings(&["none", "low", "high"]);
    assert_guards(&Subject { values: &listed, ..parameter("x") }, false, &values);
}

#[test]
fn what_to_send_in_one_case_is_a_guard() {
    assert_guards(&parameter("x"), true, &["For gas ovens use the dial's mark."]);
    assert_guards(&parameter("x"), true, &["For buns: a mark. For loaves: a name in uppercase."]);
}

#[test]
fn an_example_is_a_guard_where_the_text_only_names_its_form() {
    for text in ["Filter in oven syntax. Example: 'heat:low'.", r#"Dial as JSON string (e.g. '{"heat":2}')."#] {
        assert_shortens(&Subject { type_name: Some("string"), ..parameter("x") }, &[(25, text, text)]);
    }
}

#[test]
fn a_parameter_that_stays_over_its_cap_keeps_what_instructs_or_denies() {
    for rule in ["Include the oven's mark.", "Fans are not affected."] {
        let text = format!("Heat. Everyone loves it. Must be even. {rule}");
        let over_cap = format!("Heat. Must be even. {rule}");
        assert_shortens(&parameter("x"), &[(15, &text, &over_cap), (20, &text, "Heat. Must be even.")]);
    }
}

#[test]
fn a_guard_keeps_what_gives_its_subject() {
    for (rest, kept) in [
        ("## Tray label\n- Must be blue", "Bake.\nTray label:\n- Must be blue"),
        ("Use rye or use oats. Do not use both.", "Bake. Use rye or use oats. Do not use both."),
        ("Gas: Heats by flame. Requires a lighter.", "Bake. Gas: Heats by flame. Requires a lighter."),
    ] {
        assert_shortens(&tool("bake"), &[(12, &format!("Bake. Everyone loves it.\n{rest}"), kept)]);
    }
}

#[test]
fn the_case_in_which_an_error_is_raised_is_no_rule() {
    let text = "Bake a loaf.\nRaises:\n  ValueError: If the tray is lost or its rack cannot be read";
    assert_shortens(&tool("bake"), &[(20, text, "Bake a loaf.")]);
}

#[test]
fn a_rule_that_only_repeats_the_type_and_a_bound_can_go() {
    let (bounds, rule) = (strings(&["1"]), ["Must be an integer greater than or equal to 1."]);
    let subject = Subject { type_name: Some("integer"), ..parameter("x") };
    assert_guards(&subject, true, &rule);
    assert_guards(&Subject { bounds: &bounds, ..subject }, false, &rule);
}
