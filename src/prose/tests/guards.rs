//! What counts as a guard.

use super::{parameter, strings, tool};
use crate::prose::{Subject, lost_guards};

const PURPOSE: &str = "Dough to bake.";

fn is_guard(sentence: &str, subject: &Subject) -> bool {
    !lost_guards(&format!("{PURPOSE} {sentence}"), PURPOSE, subject).is_empty()
}

#[test]
fn rules_conditions_defaults_and_forms_are_guards() {
    for sentence in [
        "Do not base64-encode it.",
        "It must have rested.",
        "WARNING: the tray gets hot.",
        "This does NOT clean the oven.",
        "Required when steam is on.",
        "Cannot be combined with `batter`.",
        "Only used for rye.",
        "For deck ovens only.",
        "The starter needs to already exist.",
        "Defaults to the last batch.",
        "If omitted, the last batch is baked.",
        "If nil, the default house recipe will be used.",
        "Weighed in grams.",
        "Use ISO 8601.",
        "Give a comma-separated list.",
        "At most 12 loaves.",
        "Supported grain types include rye and oat.",
        "Pick a crust (soft, crisp, dark).",
        "必须先发酵。",
        "如果未指定，就用上一炉。",
        "When no dough is given, the last batch is baked.",
        "Limit to 200 letters.",
        "Call list-open-ovens first.",
        "Prices are in minor units.",
        "Shapes: boule, batard, ring, plait, pan loaf",
        "It varies, so ensure that it has risen.",
        "The default order is by weight.",
        "When null is used the last batch is baked.",
        "Any weight works (null for the usual).",
        "Currently only supported for rye.",
        "Supported for deck ovens.",
        "CRITICAL for rye: sift it.",
        "For buns, OMIT this.",
        "Give any multiple of 5.",
        "It truncates the list at 20 loaves.",
        "Takes photos in PNG or GIF formats.",
        "Crust: 'soft' for buns, 'dark' for rye.",
        "用黑麦时无效。",
        "Pick a set value (rye, oat, spelt) or a code.",
        "Setting this will light the oven.",
        "编号从1开始。",
        "Give a relative path.",
        "The log is truncated after a while.",
        "Weigh them (0 means all).",
        "The special value me is the baker.",
        "Guess it, but confirm it with the user.",
        "Name it in shop/oven format.",
        "No frozen dough allowed.",
        "Use it EXCEPT for buns.",
        "Copy the label, including whitespace.",
        "Give the colour as [r, g, b].",
        "Pass 'stale' to list old loaves.",
        "EXPENSIVE: it heats every oven.",
        "It EXCLUDES buns.",
        "Give the real name (not 'top').",
        "The old recipe is completely replaced.",
        "Deck ovens don't support it.",
        "0 = cold, 1 = warm.",
        "It can be rye, oat, spelt.",
        "Can be omitted to bake them all.",
        "如果为空则用上一炉。",
    ] {
        assert!(is_guard(sentence, &parameter("dough")), "{sentence}");
    }
}

#[test]
fn other_prose_is_not() {
    for sentence in [
        "Bakers like it.",
        "Do not hesitate to try it.",
        "It opens in your default browser.",
        "The sign says \"never closed\".",
        "Any grain works (e.g. rye, oat, spelt).",
        "Any grain works (rye, oat, spelt, etc.).",
        "The recipe is read-only.",
        "Some have numbers (0=rye, 5=oat, etc.).",
        "Try steam=true, fan=false.",
        "Add salt if required by the shop.",
        "Loaves are ready and don't require a rest.",
        "It is returned by 'list_doughs' or 'add_dough'.",
    ] {
        assert!(!is_guard(sentence, &parameter("dough")), "{sentence}");
    }
    assert!(!is_guard("Returns the time in seconds.", &tool("bake")));
}

#[test]
fn what_the_schema_states_is_no_guard() {
    let (values, bounds) = (strings(&["rye", "oat", "spelt"]), strings(&["12"]));
    let stated = Subject { values: &values, bounds: &bounds, format: Some("date"), ..parameter("dough") };
    for sentence in [
        "We stock at most 12 loaves.",
        "Must be at most 12.",
        "Supported grains are rye and oat.",
        "Write it as YYYY-MM-DD.",
    ] {
        assert!(is_guard(sentence, &parameter("dough")), "{sentence}");
        assert!(!is_guard(sentence, &stated), "{sentence}");
    }
    assert!(is_guard("We stock at most 20 loaves.", &stated));
}

#[test]
fn a_guard_cut_short_or_without_its_negation_is_lost() {
    let old = "Recipe text. Do not base64-encode it; the server does that.";
    for new in ["Recipe text. Do not", "Recipe text. Base64-encode it.", ""] {
        assert_eq!(lost_guards(old, new, &parameter("recipe")), ["Do not base64-encode it"], "{new}");
    }
    assert!(lost_guards(old, "Do not base64-encode it.", &parameter("recipe")).is_empty());
}

#[test]
fn an_exception_to_a_guard_is_one() {
    let new = "Dough. Weigh it in grams.";
    assert_eq!(
        lost_guards(&format!("{new} However, rye goes by cups."), new, &parameter("x")),
        ["However, rye goes by cups"]
    );
    assert!(!is_guard("However, bakers like it.", &parameter("x")));
}

#[test]
fn the_lines_under_a_prohibition_are_guards() {
    let old = "Bake a loaf.\nNever use it for:\n- cakes\n- frozen dough";
    assert_eq!(lost_guards(old, "Bake a loaf.\nNever use it for:\n- cakes", &tool("bake")), ["frozen dough"]);
}
