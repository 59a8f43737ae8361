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
        "Be careful with it!",
        "Read-only.",
        "A starter should be fed first.",
        "It is not suitable for rye.",
        "Loaves not listed will be removed.",
        "Pass it as text, not as a number.",
        "Give minutes (e.g. null to remove the timer).",
        "Ask the baker rather than guessing.",
        "Leave it out unless the user asks.",
        "Read from the label; falls back to rye.",
        "Can be omitted when steam is on.",
        "If set to -1, it rests overnight.",
        "Crust values: very soft and dark.",
        "It expires after 3 days.",
        "A rise is not guaranteed.",
        "Use when grain is 'rye'.",
        "Omit only if it is frozen.",
        "Give dictionaries with 'name' and 'weight' keys.",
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
        "It works only for rye.",
        "Deck ovens support it (rye or oat required).",
        "The only allowed grain is rye.",
        "Not available in winter.",
        "Frozen loaves are rejected.",
        "Changing it will break the old labels.",
        "If missing, all are baked.",
        "Use 'latest' for the last batch.",
        "Pass null to stop the bake.",
        "Setting to 1 means automatic.",
        "It can either be a name or a number.",
        "Required before the bake.",
        "Optional if a tin is given.",
        "The old label is invalidated.",
        "The code is shown only once.",
        "Big loads may cause a fire.",
        "Set to 0 for no limit.",
        "Keep it to 5 words or fewer.",
        "Use the shop's label syntax.",
        "Under no circumstance guess it.",
        "Only takes effect when the fan is on.",
        "Not needed when the tin is small.",
        "On update, omitting it keeps the old one.",
        "Heat between -5 and 5.",
        "Shape - 'boule', 'batard', 'ring'.",
        "Give the place (`<shop>,<oven>`).",
        "Crust - 'soft' suits buns, 'dark' suits rye.",
        "Some have numbers (0=rye, 5=oat, etc.).",
        "Can be a rack's number, or a name.",
        "Give its place (rack ID, tray ID, or shelf ID).",
        "For example, BOULE, BATARD, RING, PLAIT.",
        "E.g. BOULE, BATARD, RING, PLAIT.",
        "E.g., BOULE, BATARD, RING, PLAIT.",
        "Valid value is 'rye'.",
        "Give its code (starts with D).",
        "Give its code (DO-*).",
        "Limit this field to 200 letters.",
        "It is a 2D array of weights.",
        "Multiple values are ANDed.",
        "If tray_id is given, the tray's dough wins.",
        "If given with oven, only that oven bakes.",
        "If it does not exist, it will be mixed.",
        "Use [] for none.",
        "For buns, the last tray.",
        "Give a date for the first call.",
        "For buns, set steam=true.",
        "Use the mark from the previous response.",
        "Omitted fields are left as they were.",
        "Null values are skipped.",
        "Name it, including the file extension.",
        "Some ovens require it.",
        "For buns, this is the last tray.",
        "E.g. -P1D for yesterday.",
        "For example: 'grain:rye'.",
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
        "Some have letters (r=rye, o=oat, etc.).",
        "It can be a surprise.",
        "If steam is set, the crust shines.",
        "For buns, the crust is soft.",
        "For example, 'rye_mix' or so.",
        "Try steam=true, fan=false.",
        "Add salt if required by the shop.",
        "Loaves are ready and don't require a rest.",
        "It is returned by 'list_doughs' or 'add_dough'.",
        "Use 'next_page' to go on.",
        "Use a knife when only one slice is needed.",
        "It suits days where dough needs to be rushed.",
        "It requires the head baker's permission.",
        "Authentication is required.",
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
fn a_format_that_a_pattern_states_is_no_guard() {
    let sentence = "Format: shops/{shop}/ovens/{oven}.";
    assert!(is_guard(sentence, &parameter("oven")));
    assert!(!is_guard(sentence, &Subject { has_pattern: true, ..parameter("oven") }));
}

#[test]
fn an_enum_of_numbers_does_not_state_their_meanings() {
    let values = strings(&["0", "1"]);
    assert!(is_guard("0 = cold, 1 = warm.", &Subject { values: &values, ..parameter("heat") }));
}

#[test]
fn a_line_of_arguments_need_not_repeat_its_parameter() {
    let line = "\nArgs:\n  trays (int, required): How many. Defaults to 2.";
    assert!(is_guard(line, &tool("bake")));
    assert!(!is_guard(line, &Subject { defaulted: &["trays"], ..tool("bake") }));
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
