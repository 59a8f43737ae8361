//! Cuts that would leave a good sentence with the wrong meaning.

use super::shortening::assert_shortens;
use super::{parameter, strings, tool};
use crate::prose::Subject;

#[test]
fn a_procedure_keeps_every_step_if_it_keeps_one() {
    let steps = "Follow these steps:\n1. Weigh the flour\n2. Never skip the salt\n3. Knead it well";
    let notes = "Bake a loaf. Some baker's advice:\n1. Weigh the flour\n2. Never skip the salt";
    assert_shortens(
        &tool("bake"),
        &[
            (40, &format!("Bake a loaf. Everyone loves it. {steps}"), &format!("Bake a loaf. {steps}")),
            (40, notes, "Bake a loaf. Some baker's advice:\n- Never skip the salt"),
        ],
    );
}

#[test]
fn brackets_stay_that_hold_a_symbol_a_remedy_or_the_allowed_values() {
    for text in [
        "Grain. Never use NOT (-) twice.",
        "Grain. Never add rye (use oat instead).",
        "Size. Valid values are names ('small', 'large') and weights (e.g. '500g').",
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

#[test]
fn a_short_wrapped_line_is_not_a_sentence() {
    let text = "Set it for buns. Automatically\nchosen when a tin is given.";
    assert_shortens(&parameter("x"), &[(35, text, "Set it for buns.")]);
    let text = "Dict of tray\nnumbers and their\nweights. Everyone loves it.";
    assert_shortens(&parameter("x"), &[(40, text, "Dict of tray numbers and their weights.")]);
    let text = "Bake a loaf.\nFor buns, give a weight, a shape, and also\nshine=true. Everyone loves it.";
    assert_shortens(
        &tool("bake"),
        &[(70, text, "Bake a loaf. For buns, give a weight, a shape, and also shine=true.")],
    );
}

#[test]
fn the_purpose_is_found_under_its_label() {
    let (purpose, rule) =
        ("🎯 Purpose:\n  1. Bakes a loaf.\n  2. Pleases everyone.", "🛡️ Guardrails:\n  1. Never leave it.");
    assert_shortens(
        &tool("bake"),
        &[
            (20, purpose, "Bakes a loaf."),
            (44, &format!("{rule}\n\n{purpose}"), "Never leave it.\nPurpose:\n- Bakes a loaf."),
        ],
    );
}

#[test]
fn a_name_before_a_dash_is_not_the_purpose() {
    let text = "Kitchen Tool - Shapes a loaf.";
    assert_shortens(&tool("shape"), &[(15, text, text)]);
}

#[test]
fn a_list_keeps_its_only_and() {
    let text = "It weighs, kneads, and returns a loaf.";
    assert_shortens(&tool("bake"), &[(20, text, text)]);
}

#[test]
fn a_default_among_examples_is_one_of_them() {
    let text = "Change oven settings such as heat, default tray, and steam.";
    assert_shortens(&tool("change"), &[(50, text, "Change oven settings such as heat.")]);
}

#[test]
fn a_code_keeps_its_meaning() {
    let text = "Age. Valid values: 'pd' (a day), 'pw' (a week).";
    assert_shortens(&parameter("x"), &[(35, text, text)]);
    let text = "Crust. Valid values:\n- '1': soft\n- '2': dark";
    assert_shortens(&parameter("x"), &[(35, text, text)]);
}

#[test]
fn a_line_that_starts_with_or_keeps_the_line_before_it() {
    let text = "Bake a loaf. Times:\n- words, as bakers say them\n- Or formats like '7d'";
    assert_shortens(&tool("bake"), &[(40, text, text)]);
}

#[test]
fn what_is_numbered_under_an_if_is_a_procedure() {
    let text = "Bake a loaf. If it sticks:\n1. Let it cool\n2. Never use a knife";
    assert_shortens(&tool("bake"), &[(40, text, text)]);
}

#[test]
fn another_parameter_stays_the_subject_of_its_sentence() {
    let text = "Options. The 'heat' parameter takes at most 5 levels.";
    assert_shortens(&parameter("options"), &[(30, text, text)]);
    assert_shortens(&parameter("heat"), &[(35, text, "Options. Takes at most 5 levels.")]);
}

#[test]
fn a_guard_keeps_the_heading_that_scopes_it() {
    let text = "Bake a loaf.\n### For rye:\n- Everyone loves it\n- Steam is ignored";
    assert_shortens(&tool("bake"), &[(45, text, "Bake a loaf.\nFor rye:\n- Steam is ignored")]);
}

#[test]
fn the_list_under_a_free_string_gives_its_values() {
    let subject = Subject { type_name: Some("string"), ..parameter("x") };
    let text = "Figure to show:\n- Sum: all of the loaves\n- Mean: the usual loaf";
    assert_shortens(&subject, &[(20, text, "Figure to show:\n- Sum\n- Mean")]);
}

#[test]
fn what_completes_a_condition_a_default_or_a_warning_stays() {
    for text in [
        "When true (and no tin is given), bakes it.",
        "Time; omit for the usual default (20 minutes)",
        "Bake. WARNING: it may run twice — make it safe.",
        "Place of the recipe: a path, a link, or a name.",
    ] {
        assert_shortens(&parameter("x"), &[(25, text, text)]);
    }
}

#[test]
fn a_purpose_does_not_end_before_a_word_that_it_needs() {
    let text = "Search for baked loaves, a loaf that has left the oven.";
    assert_shortens(&tool("search"), &[(40, text, text)]);
    let text = "Tray label text to sort by in rush hours.";
    assert_shortens(&parameter("tray"), &[(26, text, "Tray label text.")]);
}

#[test]
fn a_later_sentence_of_an_argument_gives_its_values() {
    let text = "Bake.\nArgs:\n  heat: How hot. `high` or `low`.";
    assert_shortens(&tool("bake"), &[(30, text, "Bake.\nheat: How hot. `high` or `low`.")]);
}

#[test]
fn a_tail_stays_that_the_last_word_or_a_prohibition_depends_on() {
    for text in [
        "Recipe file path relative to the shop",
        "Name of the tin or a tray that holds the dough",
        "Dict mapping tray numbers to their weights",
        "Bake. Never bake it because it seems late.",
    ] {
        assert_shortens(&parameter("x"), &[(28, text, text)]);
    }
}

#[test]
fn a_phrase_stays_that_says_what_the_values_choose() {
    let values = strings(&["age", "size"]);
    let text = "Whether to sort trays based on `age` or their `size`.";
    assert_shortens(&Subject { values: &values, ..parameter("sort_trays") }, &[(30, text, text)]);
}

#[test]
fn quoted_actions_that_no_enum_lists_all_stay() {
    let text =
        "Tend trays. Everyone loves it.\nActions:\n- \"list\": Shows them\n- \"get\": Shows one. Never guess it.";
    let expected = "Tend trays. Actions:\n- \"list\": Shows them\n- \"get\": Shows one. Never guess it.";
    assert_shortens(&tool("tend"), &[(20, text, expected)]);
}

#[test]
fn the_values_of_a_group_are_no_gloss() {
    let text = "Grain. Valid options:\n- All ovens: rye, oat";
    assert_shortens(&parameter("x"), &[(30, text, text)]);
}

#[test]
fn a_sentence_keeps_the_words_that_its_later_half_hangs_on() {
    for text in [
        "Bake. Note that it must rest and that it may crack.",
        "Bake. Never weigh dough that will be frozen without wrapping it.",
        "Bake.\nLabel format:\n- Use names like 'rye/dark'",
    ] {
        assert_shortens(&tool("bake"), &[(10, text, text)]);
    }
    let text = "Bake. Never weigh dough that will be frozen without wrapping it.";
    assert_shortens(&tool("bake"), &[(55, text, text)]);
}

#[test]
fn brackets_that_explain_a_guard_go_only_to_reach_the_cap() {
    let text = "Order. Must have 'tray' (its rack number) set.";
    assert_shortens(&parameter("x"), &[(30, text, "Order. Must have 'tray' set."), (20, text, text)]);
    let text = "Key. Valid fields: size, crust (soft/dark), age.";
    assert_shortens(&parameter("x"), &[(20, text, text)]);
}

#[test]
fn examples_of_allowed_values_stay_whole() {
    let text = "Rest. Valid values include spans (e.g. '1h', '2h', '1d').";
    assert_shortens(&parameter("x"), &[(20, text, text)]);
}

#[test]
fn a_purpose_is_more_than_a_limit_or_half_of_a_choice() {
    let text = "Up to a 40-word sentence for the label of a loaf.";
    assert_shortens(&parameter("query"), &[(30, text, text)]);
    let text = "Absolute paths to files or folders.";
    assert_shortens(&parameter("file_paths"), &[(20, text, text)]);
}

#[test]
fn a_choice_in_brackets_loses_its_verb_before_the_purpose_loses_a_phrase() {
    let text = "ID of the tray to put it after (either after_id or before_id should be given)";
    let short = "ID of the tray to put it after (either after_id or before_id).";
    assert_shortens(&parameter("after_id"), &[(65, text, short)]);
}

#[test]
fn a_list_of_results_leaves_no_lone_line_behind() {
    let text = "Get details of a tray, including:\n- size\n- last slot (zero-indexed)";
    assert_shortens(&tool("get_tray"), &[(30, text, "Get details of a tray.")]);
}

#[test]
fn a_question_keeps_its_answer() {
    let text = "Bake. Important: is the oven hot? If not, stop.";
    assert_shortens(&tool("bake"), &[(35, text, text)]);
}

#[test]
fn no_cut_leaves_the_wrong_article() {
    let text = "Tag. Must be a unique identifier.";
    assert_shortens(&parameter("x"), &[(10, text, text), (31, text, "Tag. Must be unique identifier.")]);
}

#[test]
fn the_values_of_an_enum_keep_all_their_meanings_or_none() {
    let values = strings(&["ry", "oa", "sp"]);
    let subject = Subject { values: &values, ..parameter("x") };
    let text = "Mill ry (dark rye), oa (oats) and sp (spelt).";
    assert_shortens(&subject, &[(35, text, "Mill ry, oa and sp.")]);
}

#[test]
fn one_of_several_cases_brings_the_others() {
    let text = "Amount. For salt, a pinch. For flour, in grams. For eggs, a count.";
    assert_shortens(&parameter("x"), &[(35, text, text)]);
}

#[test]
fn a_demand_in_a_lead_ins_brackets_keeps_its_whole_list() {
    let text = "Bake. By place (both required):\n- shop: Which shop\n- oven: Which oven";
    assert_shortens(&tool("bake"), &[(20, text, text)]);
}

#[test]
fn a_rule_keeps_its_other_choices() {
    for text in ["Grain. Must be rye or oats (or both).", "Age. Must be a keyword such as 'new' or 'old'."] {
        assert_shortens(&parameter("x"), &[(10, text, text)]);
    }
}

#[test]
fn a_purpose_ends_on_no_word_that_asks_for_more() {
    assert_shortens(
        &tool("list"),
        &[(25, "List trays accessible by the baker.", "List trays accessible by the baker.")],
    );
    for (name, text) in [
        ("rest", "Period of resting time given to every loaf."),
        ("path", "Path to the oven log."),
        ("sections", "Filter to certain sections by title."),
    ] {
        assert_shortens(&Subject { owner: "oven_check", ..parameter(name) }, &[(text.len() - 6, text, text)]);
    }
}

#[test]
fn advice_goes_with_the_sentence_that_it_points_back_to() {
    let text = "Get a tray. The answer has a long tag that changes daily. Use tag=true to get it.";
    assert_shortens(&tool("get"), &[(40, text, "Get a tray.")]);
}

#[test]
fn codes_stay_with_their_meanings_even_as_examples() {
    let text = "Grain (e.g. 'r1' for rye, 'o1' for oats).";
    assert_shortens(&parameter("x"), &[(20, text, text)]);
}

#[test]
fn allowed_values_keep_the_example_that_shows_how_they_combine() {
    let text = "Grain. Accepts 'rye', 'oat' or mixes like 'rye+oat'.";
    assert_shortens(&parameter("x"), &[(45, text, text)]);
}

#[test]
fn default_things_keep_the_case_in_which_they_are_used() {
    let text = "Trays. If omitted, default trays will be used.";
    assert_shortens(&parameter("x"), &[(40, text, "Trays. If omitted, default trays."), (30, text, text)]);
}

#[test]
fn a_format_among_a_tools_occasions_is_no_guard() {
    let text = "Bake. When to use this tool:\n- For any big order\n- For orders that come comma-separated";
    assert_shortens(&tool("bake"), &[(30, text, "Bake.")]);
}

#[test]
fn a_condition_keeps_its_second_half_in_brackets() {
    let text = "Trays. Without this (and without 'rack'), none can ever be baked by default.";
    assert_shortens(&parameter("x"), &[(30, text, text)]);
}
