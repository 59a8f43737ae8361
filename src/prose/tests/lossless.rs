//! Whitespace, echoes and stated defaults.

use super::{parameter, strings, tool};
use crate::prose::default::{states_default, with_default};
use crate::prose::echo::without_echoes;
use crate::prose::subject::Subject;
use crate::prose::whitespace::tidy;

#[test]
fn tidy_removes_a_docstrings_layout() {
    for (text, expected) in [
        ("\n    Bake.\n\n\n    Args:  \n        heat: Level\n    ", "Bake.\n\nArgs:\n    heat: Level"),
        ("Bake.\r\n\r\n\t- rye\r\n\t\t- dark", "Bake.\n\n- rye\n\t- dark"),
        ("  Bake.\n  ```\n  a  \n\n\n    b\n  ```\n  Done. ", "Bake.\n  ```\n  a  \n\n\n    b\n  ```\nDone."),
        (" Bake. ", "Bake."),
    ] {
        assert_eq!(tidy(text).as_deref(), Some(expected));
    }
}

#[test]
fn tidy_keeps_nesting_under_the_first_line() {
    for text in ["- rye\n  - dark", "Grains:\n    rye\n    oat", "Bake.\n\nThen cool.", ""] {
        assert_eq!(tidy(text), None, "{text:?}");
    }
}

#[test]
fn a_description_that_repeats_the_name_is_an_echo() {
    for text in ["The oven id", "ID of the oven.", "ovenId", "Oven ID (optional)"] {
        assert_eq!(without_echoes(text, &parameter("ovenId")).as_deref(), Some(""), "{text}");
    }
    for text in ["The oven's serial id", "Oven id?", "The"] {
        assert_eq!(without_echoes(text, &parameter("ovenId")), None, "{text}");
    }
    assert_eq!(without_echoes("Clean oven", &tool("clean_oven")), None);
}

#[test]
fn so_is_one_that_adds_only_words_of_its_tool() {
    let is_echo = |text, name, owner| without_echoes(text, &Subject { owner, ..parameter(name) }).is_some();
    assert!(is_echo("The ID of the tray to wash.", "tray_id", "wash_trays"));
    assert!(is_echo("Tray name", "name", "add_tray"));
    assert!(is_echo("Repository description", "description", "CREATE_REPO"));
    assert!(is_echo("The step to execute", "step", "bake"));
    assert!(!is_echo("The tray to wash.", "target", "wash_tray"));
    assert!(!is_echo("The oven to move to", "oven", "move_oven"));
    assert!(!is_echo("The ID of the baker", "id", "list_baker_orders"));
}

#[test]
fn a_word_that_picks_one_of_the_tools_things_is_no_echo() {
    for (text, name, owner) in [
        ("Rack ID", "id", "add_tray_to_rack"),
        ("Name of the baker", "name", "assign_oven_to_baker"),
        ("Weight in grams", "weight", "convert_ounces_to_grams"),
        ("The oven id", "bakerId", "start_oven"),
    ] {
        assert_eq!(without_echoes(text, &Subject { owner, ..parameter(name) }), None, "{text}");
    }
}

#[test]
fn so_is_one_that_spells_out_an_id_or_calls_an_object_parameters() {
    let is_echo = |text, name, type_name| {
        without_echoes(text, &Subject { type_name: Some(type_name), ..parameter(name) }).is_some()
    };
    assert!(is_echo("The unique identifier of the tray", "tray_id", "string"));
    assert!(!is_echo("A unique identifier of the tray", "tray_id", "string"));
    assert!(!is_echo("The unique name of the tray", "tray_name", "string"));
    assert!(is_echo("Path parameters for the request", "path", "object"));
    assert!(!is_echo("Query parameters", "query", "string"));
}

#[test]
fn a_page_is_for_pagination() {
    let text = "Trays on a page for pagination";
    assert_eq!(without_echoes(text, &parameter("perPage")).as_deref(), Some("Trays on a page"));
    assert_eq!(without_echoes(text, &parameter("limit")), None);
    let page = Subject { type_name: Some("integer"), ..parameter("page") };
    assert_eq!(without_echoes("Page number for pagination.", &page).as_deref(), Some(""));
}

#[test]
fn prose_that_repeats_the_schema_is_an_echo() {
    let (values, bounds) = (strings(&["rye", "whole-wheat"]), strings(&["1", "40"]));
    let subject = Subject { values, bounds, ..parameter("x") };
    for (text, expected) in [
        ("Optional. Flour to use.", "Flour to use."),
        ("Optional: flour to use", "Flour to use"),
        ("Flour to use (optional).", "Flour to use."),
        ("Flour to use. Must be one of: 'rye', 'whole-wheat'. Default: rye.", "Flour to use. Default: rye."),
        ("Flour to use (rye or whole-wheat)", "Flour to use"),
        ("Loaves to bake (1-40)", "Loaves to bake"),
        ("Loaves to bake (min 1, max 40)", "Loaves to bake (max 40)"),
        ("An optional note to print. Optional; defaults to none.", "Note to print. Defaults to none."),
        ("Optionally, name a flour", "Name a flour"),
        ("Loaves to bake (optional, default 3)", "Loaves to bake (default 3)"),
        ("Loaves to bake (optional - default 3)", "Loaves to bake (default 3)"),
        ("Loaves to bake (1-40, default 3)", "Loaves to bake (default 3)"),
        ("Loaves to bake (default 3, min 1, max 40)", "Loaves to bake (default 3, max 40)"),
        ("Flour to weigh: rye or whole-wheat.", "Flour to weigh."),
    ] {
        assert_eq!(without_echoes(text, &subject).as_deref(), Some(expected));
    }
    for text in [
        "Flour to use. Required.",
        "Optional toppings to add.",
        "A name and a note (optional).",
        "Flour to use. One of: rye.",
        "Flour to use. For buns: rye or whole-wheat.",
        "Flour to use (rye for sour, whole-wheat for mild)",
        "Loaves to bake (1-50)",
        "Loaves to bake (1-40) The oven may take fewer.",
        "Loaves to bake (default 40)",
    ] {
        assert_eq!(without_echoes(text, &subject), None, "{text}");
    }
    let required = Subject { required: Some(true), ..subject.clone() };
    assert_eq!(without_echoes("Flour to use. Required.", &required).as_deref(), Some("Flour to use."));
    assert_eq!(without_echoes("Flour to use. Optional.", &required), None);
}

#[test]
fn a_default_is_stated_by_the_word_and_the_whole_value() {
    for (text, shown) in [
        ("Heat (default 10).", "10"),
        ("Defaults to True", "true"),
        ("Default: 'a b'", "\"a b\""),
        ("Empty by default", "[]"),
    ] {
        assert!(states_default(text, shown), "{text}");
    }
    for text in
        ["Default: 100", "Default: 1.10", "Default: -10", "Default: 10.5", "Up to 10", "Try 10. The default is low."]
    {
        assert!(!states_default(text, "10"), "{text}");
    }
}

#[test]
fn a_default_becomes_the_last_sentence() {
    for (text, expected) in [
        (None, "Default: 30."),
        (Some("Minutes to bake"), "Minutes to bake. Default: 30."),
        (Some("Minutes\n- for rolls:"), "Minutes\n- for rolls:\nDefault: 30."),
        (Some("How long? "), "How long? Default: 30."),
        (Some("See https://example.com/a"), "See https://example.com/a\nDefault: 30."),
        (Some("Minutes:\n- 20 for rolls"), "Minutes:\n- 20 for rolls\nDefault: 30."),
    ] {
        assert_eq!(with_default(text, "30"), expected);
    }
}

#[test]
fn an_enum_can_show_that_it_sorts_or_filters() {
    let is_echo = |text, name, owner, values: &[&str]| {
        without_echoes(text, &Subject { owner, values: strings(values), ..parameter(name) }).is_some()
    };
    assert!(is_echo("Sort order for results", "direction", "find", &["ASC", "DESC"]));
    assert!(!is_echo("Sort order by age", "direction", "find", &["asc", "desc"]));
    assert!(!is_echo("Sort order", "direction", "find", &["up", "down"]));
    assert!(is_echo("Filter by crust.", "crust", "list_loaves", &["soft", "dark"]));
    assert!(is_echo("Filter bakery by size", "size", "LIST_BAKERIES", &["small", "large"]));
    assert!(!is_echo("Filter by crust.", "crust", "discard_loaves", &["soft", "dark"]));
    assert!(!is_echo("Filter by crust.", "crust", "list_loaves", &[]));
}

#[test]
fn the_only_value_is_an_echo() {
    let (one, two) = (strings(&["rye"]), strings(&["rye", "oat"]));
    let rest = |values| without_echoes("Always `rye`", &Subject { values, ..parameter("x") });
    assert_eq!(rest(one).as_deref(), Some(""));
    assert_eq!(rest(two), None);
}

#[test]
fn a_unique_identifier_is_an_echo_unless_the_caller_may_have_to_make_it_up() {
    let rest = |owner| without_echoes("Unique identifier for the tray", &Subject { owner, ..parameter("tray_id") });
    assert_eq!(rest("wash_tray").as_deref(), Some(""));
    assert_eq!(rest("create_tray"), None);
}

#[test]
fn a_name_is_an_echo_only_of_what_has_nothing_but_a_name() {
    let is_echo = |name, has_owner_beside, text| {
        let subject = Subject { type_name: Some("string"), has_owner_beside, ..parameter(name) };
        without_echoes(text, &subject).is_some()
    };
    assert!(is_echo("branch", false, "Branch name"));
    assert!(is_echo("repo", true, "The name of the repository."));
    assert!(!is_echo("repo", false, "The name of the repository."));
    assert!(!is_echo("project", true, "Project name"));
}
