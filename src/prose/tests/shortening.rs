//! What shortening leaves.

use super::{parameter, strings, tool};
use crate::prose::{Subject, shorten, shorten_apart};

#[track_caller]
pub(super) fn assert_shortens(subject: &Subject, cases: &[(usize, &str, &str)]) {
    for &(cap, text, expected) in cases {
        assert_eq!(shorten(text, cap, subject, true).text, expected);
    }
}

#[test]
fn a_text_within_the_cap_is_left_alone() {
    assert_shortens(
        &tool("bake"),
        &[(40, " This tool allows you to bake  bread. ", " This tool allows you to bake  bread. ")],
    );
    assert_shortens(&tool("bake"), &[(8, "パンを焼きます。", "パンを焼きます。")]);
}

#[test]
fn filler_and_examples_go_first_and_no_more_than_the_cap_asks() {
    assert_shortens(
        &tool("bake"),
        &[
            (40, "This tool allows you to bake a loaf. It takes an hour.", "Bake a loaf. It takes an hour."),
            (40, "Bake a loaf (e.g. rye or oat). It takes an hour.", "Bake a loaf. It takes an hour."),
            (30, "Bake a loaf (e.g. 'rye', 'oat', 'spelt').", "Bake a loaf (e.g. 'rye')."),
            (40, "Bake a loaf (on stone). It takes about an hour in all.", "Bake a loaf (on stone)."),
        ],
    );
}

#[test]
fn guards_and_advice_outlive_the_sentences_before_them() {
    assert_shortens(
        &tool("bake"),
        &[
            (
                50,
                "Bake a loaf. Everyone loves it. Never open the door early.",
                "Bake a loaf. Never open the door early.",
            ),
            (
                50,
                "Bake a loaf. Everyone loves it. For buns, use steam instead.",
                "Bake a loaf. For buns, use steam instead.",
            ),
            (
                40,
                "Bake a loaf. Rye gets an hour. Otherwise it must rest.",
                "Bake a loaf. Rye gets an hour. Otherwise it must rest.",
            ),
        ],
    );
}

#[test]
fn the_purpose_need_not_come_first() {
    assert_shortens(
        &tool("bake"),
        &[
            (30, "# Oven\n\nBake a loaf. Everyone loves the smell.", "Bake a loaf."),
            (30, "This tool belongs to the bakery kit. Tool description: Bake a loaf.", "Bake a loaf."),
            (30, "Bake a loaf.\nFields:\n- description: Text on the bag", "Bake a loaf."),
            (40, "YOU MUST PREHEAT. This tool bakes a loaf. It is loved.", "YOU MUST PREHEAT. Bakes a loaf."),
            (40, "Always preheat. Bake a loaf. Everyone loves the smell.", "Always preheat. Bake a loaf."),
        ],
    );
    assert_shortens(
        &parameter("x"),
        &[(40, "Required for rye. Starter to add. Bakers name theirs.", "Required for rye. Starter to add.")],
    );
}

#[test]
fn a_purpose_loses_trailing_phrases_only_where_it_stays_true() {
    assert_shortens(
        &tool("run"),
        &[
            (30, "Bake a sourdough loaf in the big stone oven.", "Bake a sourdough loaf."),
            (30, "Bake a loaf, which then cools on the rack.", "Bake a loaf."),
            (25, "Discard all stale loaves in one basket.", "Discard all stale loaves in one basket."),
            (25, "Move fresh loaves to another basket.", "Move fresh loaves to another basket."),
            (25, "Weigh fresh loaves in baskets but not trays.", "Weigh fresh loaves in baskets but not trays."),
            (30, "Rye flour for buns or oats for cakes.", "Rye flour for buns or oats for cakes."),
            (35, "If set, the old oven will try to stay hot.", "If set, the old oven will try to stay hot."),
            (25, "Dark loaves such as rye are weighed twice.", "Dark loaves such as rye are weighed twice."),
        ],
    );
    let text = "Number of fresh loaves to put on each tray (default: 6)";
    assert_shortens(&parameter("count"), &[(40, text, "Number of fresh loaves (default: 6).")]);
}

#[test]
fn a_parameters_purpose_keeps_what_its_name_does_not_say() {
    for (name, text) in
        [("max_trays", "Largest number of trays per oven."), ("oven_tray", "Filter oven logs to certain trays.")]
    {
        assert_shortens(&parameter(name), &[(25, text, text)]);
    }
    assert_shortens(&parameter("oven_id"), &[(25, "Serial ID of the oven being cleaned.", "Serial ID.")]);
}

#[test]
fn words_that_the_rest_implies_go_before_the_purpose_is_cut() {
    assert_shortens(
        &parameter("oven_mode"),
        &[
            (32, "A comma-separated list of trays to fill.", "Comma-separated trays to fill."),
            (32, "If set to true, steam is let in early.", "If true, steam is let in early."),
            (32, "How to heat. The oven mode must be lit.", "How to heat. Must be lit."),
            (32, "One or more comma-separated trays to fill.", "Comma-separated trays to fill."),
            (42, "How to heat. If the oven is cold, omit this parameter.", "How to heat. If oven is cold, omit this."),
            (32, "Name of the given tray. Must be dry.", "Name of the tray. Must be dry."),
            (26, "Name of the given tray. Must be dry.", "Name of tray. Must be dry."),
            (32, "Fuel that is being used for heat.", "Fuel used for heat."),
            (40, "Trays to fill, presented as a JSON string.", "Trays to fill, as a JSON string."),
            (32, "How to heat. Default oven mode is deck.", "How to heat. Default is deck."),
            (40, "How to heat. If omitted, gas is used by default.", "How to heat. Gas is used by default."),
        ],
    );
    let array = Subject { type_name: Some("array"), ..parameter("x") };
    assert_shortens(&array, &[(20, "A list of cold steel trays.", "Cold steel trays.")]);
}

#[test]
fn a_cut_leaves_no_part_that_needed_what_went() {
    for text in [
        "Loaf to weigh: any made today in the shop (NOT the stale ones).",
        "Trays to fill. Avoid hot trays; use the rack instead.",
        "READ THIS FIRST: Bake a loaf of rye.",
        "Day. You must give a date like '2031-05-06' without a time.",
        "Heat: one kind must be gas; the other is wood from the yard.",
        "A cold tray for the buns or a hot stone.",
        "Trays. You must give the first, a dash, and then the last.",
        "Step.\nValid values (day): 1, 2\nValid values (hour): 4, 6",
    ] {
        assert!(shorten(text, 25, &parameter("x"), true).text.ends_with(&text[text.len() - 30..]), "{text}");
    }
    let steps = "Bake. Everyone loves it. You must test it by running\n- the probe\n- the scale";
    let values = "Bake. Everyone loves it.\n\nValid options (this year):\n  'light': rye\n  'heavy': oat";
    assert_shortens(
        &tool("bake"),
        &[
            (20, steps, "Bake. You must test it by running:\n- the probe\n- the scale"),
            (20, values, "Bake. Valid options:\n 'light': rye\n 'heavy': oat"),
        ],
    );
}

#[test]
fn a_guard_keeps_only_its_own_clause() {
    assert_shortens(
        &parameter("x"),
        &[
            (
                50,
                "Trays to fill. Any size will do, but all trays must be dry.",
                "Trays to fill. All trays must be dry.",
            ),
            (
                40,
                "Trays to fill. This parameter cannot be used with steam.",
                "Trays to fill. Cannot be used with steam",
            ),
            (
                60,
                "Trays to fill. Always grease each of the trays in order to avoid a mess.",
                "Trays to fill. Always grease each of the trays.",
            ),
            (
                46,
                "Trays to fill. Cannot be used together with steam_level parameter.",
                "Trays to fill. Cannot be used with steam_level",
            ),
            (35, "Trays to fill (defaults to 3 if omitted)", "Trays to fill (defaults to 3)."),
        ],
    );
}

#[test]
fn shortening_never_leaves_a_mere_echo() {
    let subject = Subject { owner: "wash_tray", ..parameter("tray_id") };
    assert_shortens(
        &subject,
        &[(40, "The ID of the tray to wash. It is stamped on the rim.", "It is stamped on the rim.")],
    );
}

#[test]
fn only_a_full_stop_ends_a_sentence() {
    for opening in
        ["Bake with v1.2 vs. v2.0 ovens.", "Read \"a. B\" and `c. D` aloud.", "Open https://example.com/a.B now."]
    {
        let text = format!("{opening} Everyone loves the smell of it.");
        assert_eq!(shorten(&text, opening.len() + 12, &tool("x"), true).text, opening);
    }
}

#[test]
fn a_docstring_keeps_the_lines_with_guards() {
    let text = "\n    Bake a loaf in the\n    stone oven.\n\n    Args:\n        name: What to call it\n        \
                time: Time in minutes\n\n    Returns:\n        The weight in grams\n    ";
    assert_shortens(&tool("bake"), &[(70, text, "Bake a loaf in the stone oven.\ntime: Time in minutes")]);
}

#[test]
fn a_short_line_does_not_run_into_an_instruction() {
    let text = "tray to weigh\nuse this to tare the scale\nDefault: 'top'";
    assert_shortens(&parameter("x"), &[(30, text, "tray to weigh. Default: 'top'.")]);
}

#[test]
fn a_list_stays_whole_or_goes() {
    let text = "Report on the oven, including:\n- its heat\n- its fuel\n- its last cleaning";
    assert_shortens(&tool("report"), &[(60, text, "Report on the oven.")]);
    let text = "Crust to aim for. Valid values:\n- soft: for sandwiches\n- dark: for the market stall";
    assert_shortens(&parameter("x"), &[(50, text, "Crust to aim for. Valid values:\n- soft\n- dark")]);
    let values = strings(&["soft", "dark"]);
    assert_shortens(&Subject { values: &values, ..parameter("x") }, &[(50, text, "Crust to aim for.")]);
}

#[test]
fn a_lead_in_without_a_colon_goes_with_its_list() {
    let text = "Bake a loaf. Use this tool when\n1. The dough has doubled in size\n2. The oven is hot";
    assert_shortens(&tool("bake"), &[(50, text, "Bake a loaf.")]);
}

#[test]
fn a_line_never_joins_another_list() {
    let text = "Bake.\n\nDo not use for:\n- cakes\n\nNotes:\n- Smells good\n- Trays must be dry";
    assert_shortens(&tool("bake"), &[(55, text, "Bake. Do not use for:\n- cakes\nTrays must be dry")]);
}

#[test]
fn text_without_spaces_is_cut_between_sentences() {
    assert_shortens(
        &tool("bake"),
        &[(16, "烤一个面包。大家都很喜欢它的香味。必须先预热。", "烤一个面包。必须先预热。")],
    );
}

const CROWDED: &str = "Minutes to bake. Bakers argue about it. Must be even. Cannot be used with steam. Default: 30.";

#[test]
fn guards_that_exceed_the_cap_are_quoted() {
    let short = shorten(CROWDED, 45, &parameter("time"), true);
    assert_eq!(short.text, "Minutes to bake. Must be even. Cannot be used with steam. Default: 30.");
    assert!(short.over_cap);
    assert_eq!(short.guards, ["Must be even", "Cannot be used with steam", "Default: 30"]);
}

#[test]
fn when_the_cap_outranks_guards_the_default_goes_last() {
    let force = |text, cap| shorten(text, cap, &parameter("time"), false);
    assert_eq!(force(CROWDED, 45).text, "Minutes to bake. Must be even. Default: 30.");
    assert_eq!(force(CROWDED, 45).lost_guards, ["Cannot be used with steam"]);
    assert_eq!(force(CROWDED, 22).text, "Minutes. Default: 30.");
    assert_eq!(force(CROWDED, 11).text, "Default: 30");
    assert_eq!(force("Unpronounceable", 4).text, "Unpr");
    assert_eq!(force("👩‍🍳👩‍🍳👩‍🍳", 7).text, "👩‍🍳👩‍🍳");
}

#[test]
fn two_descriptions_keep_what_tells_them_apart() {
    let [rye, oat] = ["rye", "oat"].map(|grain| format!("Bake a loaf. Everyone loves the smell. Takes {grain} flour."));
    assert_eq!(shorten(&rye, 40, &tool("a"), true), shorten(&oat, 40, &tool("a"), true));
    for keep_guards in [true, false] {
        assert_eq!(shorten_apart(&rye, &oat, 40, &tool("a"), keep_guards).text, "Bake a loaf. Takes rye flour.");
    }
}

#[test]
fn huge_texts_are_shortened() {
    for piece in [" ", "(", "((a)", "Never. ", "Then go. ", "a, ", "“", "- a:\n", "x"] {
        let text = format!("Bake. {}{}", piece.repeat(10_000), ")".repeat(100));
        assert!(shorten(&text, 80, &tool("bake"), false).text.starts_with("Bake."), "{piece:?}");
    }
}

#[test]
fn a_set_phrase_keeps_its_article() {
    let text = "The tray. You can only load one tray at a time.";
    for cap in 38..text.len() {
        let short = shorten(text, cap, &parameter("slot"), true).text;
        assert!(short.ends_with("at a time.") || short.ends_with("at a time"), "{short}");
    }
}

#[test]
fn a_guard_loses_what_it_says_twice() {
    assert_shortens(
        &parameter("q"),
        &[
            (30, "Label text. Text must be short.", "Label text. Must be short."),
            (30, "Label text. Maximum of 5 words in the label.", "Label text. Maximum 5 words."),
            (30, "Trays, comma-separated if more than one.", "Trays, comma-separated."),
            (45, "Tin. Mutually exclusive with 'x' — give one, not both.", "Tin. Mutually exclusive with 'x'."),
            (30, "Trays to include in the response when baking.", "Trays to include when baking."),
            (25, "Steam. Default false to save water.", "Steam. Default false."),
        ],
    );
}

#[test]
fn a_purpose_loses_a_phrase_before_its_format() {
    let text = "The start time of the morning bake in ISO 8601 format.";
    assert_shortens(&parameter("start_time"), &[(40, text, "The start time in ISO 8601 format.")]);
}

#[test]
fn a_fallback_can_do_without_its_subject() {
    let text = "Tray. If omitted, it will use slot 1.";
    assert_shortens(&parameter("x"), &[(34, text, "Tray. If omitted, will use slot 1."), (20, text, text)]);
}

#[test]
fn a_filter_can_do_without_the_word_that_its_tool_has() {
    let text = "Filter by bun crust (soft, crisp, dark).";
    let of = |owner| Subject { owner, ..parameter("crust") };
    assert_shortens(&of("list_buns"), &[(36, text, "Filter by crust (soft, crisp, dark).")]);
    assert_shortens(&of("list_orders"), &[(36, text, text)]);
}
