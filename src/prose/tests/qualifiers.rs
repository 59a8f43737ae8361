//! Words without which the rest would claim too much, or be of no use.

use super::shortening::assert_shortens;
use super::{parameter, tool};
use crate::prose::Subject;

/// Under a tight cap, each text loses its "Everyone loves it." and nothing else.
fn assert_rest_stays(subject: &Subject, texts: &[&str]) {
    for text in texts {
        let rest = text.replace(" Everyone loves it.", "");
        for cap in [10, rest.len() * 3 / 4] {
            assert_shortens(subject, &[(cap, text, &rest)]);
        }
    }
}

#[test]
fn a_rule_keeps_its_exception() {
    assert_rest_stays(&tool("bake"), &["Bake. Always use `steam`. Only omit if dry. Everyone loves it."]);
    assert_rest_stays(&tool("bake"), &["Bake. Always use `steam`. Only omit if you're sure it is dry."]);
    assert_rest_stays(&parameter("x"), &["Rack. Everyone loves it. Use 'top' for buns (only with steam=true)."]);
}

#[test]
fn a_condition_keeps_how_sure_the_caller_has_to_be() {
    let text = "Bake. Only omit if you're sure you need none.";
    assert_shortens(&tool("bake"), &[(text.len() - "you're sure ".len(), text, text)]);
}

#[test]
fn what_is_deprecated_keeps_its_successor() {
    assert_rest_stays(&parameter("x"), &["Rack. Everyone loves it. Deprecated. Use shelves."]);
}

#[test]
fn what_to_send_is_a_guard() {
    assert_rest_stays(
        &parameter("x"),
        &[
            "Tray. Everyone loves it. Get this from list_trays results.",
            "Tray. Everyone loves it. Use the full ID.",
            "Grains. Everyone loves it. Pass them as plain words.",
            "Grains. Everyone loves it. To list rare grains, pass their names.",
            "Step. Everyone loves it. To move buns, use `add` with `replace=true`.",
            "Rack. Everyone loves it. Can be a name like 'top', 'low', etc., or a number.",
        ],
    );
    assert_rest_stays(
        &tool("bake"),
        &[
            "Bake. Everyone loves it. RESTARTS: To bake again, set ended=null.",
            "Bake. Everyone loves it. Send text of the following structure:\n BEGIN\n END",
        ],
    );
}

#[test]
fn an_example_stays_if_nothing_else_gives_the_form() {
    assert_rest_stays(
        &Subject { type_name: Some("string"), ..parameter("x") },
        &[
            "Filter (e.g. {\"grain\": \"rye\"}). Everyone loves it.",
            "Tray (e.g. 'RYE-7'). Format is shop-specific. Everyone loves it.",
            "Folder (e.g. '/bakes' not '.'). Everyone loves it.",
        ],
    );
    assert_rest_stays(&tool("bake"), &["Bake. Everyone loves it.\noven: Code in Acme format (e.g. 'de.12')."]);
}

#[test]
fn a_text_that_stays_over_its_cap_keeps_what_qualifies_or_shows_its_guards() {
    for text in [
        "Bake. Must be hot (or warm for buns).",
        "Bake. Must be hot (Oven 2.1+).",
        "Bake. Must be set up by `params` (e.g. `{'heat': 3}`).",
        "Bake. Must be hot. Provide the nextTray as the start.",
    ] {
        assert_shortens(&tool("bake"), &[(10, &format!("{text} Everyone loves it."), text)]);
    }
}

#[test]
fn an_example_without_quotes_can_show_a_format() {
    let text = "The zone of the shop. E.g. Europe/Rome.";
    assert_shortens(&parameter("x"), &[(32, text, "Zone of shop. E.g. Europe/Rome.")]);
}

#[test]
fn a_purpose_keeps_the_phrase_that_defines_the_parameter() {
    for (name, text) in [
        ("log_size", "Log size for wood-fired ovens."),
        ("api_key", "Your API key with baking permissions."),
        ("unit_id", "Metric unit ID of weight to convert from."),
        ("x", "Used with steam_level to soften crusts."),
        ("x", "Make reply visible to everyone in channel."),
        ("keep", "Total number of days from baking to sale."),
    ] {
        assert_shortens(&parameter(name), &[(text.len() - 7, text, text)]);
    }
    let text = "Return fresh sourdough buns in the specified shop.";
    assert_shortens(&parameter("code"), &[(40, text, "Return fresh sourdough buns in the shop."), (30, text, text)]);
}

#[test]
fn a_name_stays_for_the_it_that_follows() {
    let text = "Oven. If it is cold, never bake.";
    assert_shortens(&parameter("oven"), &[(27, text, text)]);
}

#[test]
fn advice_is_not_cut_down_to_a_demand() {
    let text = "Page size. Use this together with 'start' to control paging.";
    assert_shortens(&parameter("x"), &[(45, text, "Page size.")]);
}

#[test]
fn a_line_between_two_bullets_does_not_end_their_list() {
    let text = "Search over:\n- \"buns\": small ones.\nThey are sorted.\n- \"loaves\": big ones.";
    assert_shortens(&tool("find"), &[(60, text, "Search over:\n- \"buns\": small ones.\n- \"loaves\": big ones.")]);
}

#[test]
fn a_step_keeps_the_command_that_it_points_to() {
    let text = "Bake. You must run following command:\n```\nheat\n```";
    assert_shortens(&tool("bake"), &[(10, &text.replace("Bake.", "Bake. Everyone loves it."), text)]);
}
