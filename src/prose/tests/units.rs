//! Where a text can be cut, whatever the model would choose.

use super::{parameter, tool};
use crate::prose::choose::Choice;
use crate::prose::lexer::tokenize;
use crate::prose::references::lost_antecedents;
use crate::prose::render::render;
use crate::prose::score::FACT;
use crate::prose::segment::{Cut, Segments};
use crate::prose::shorten::Shortener;
use crate::prose::subject::Subject;

/// The text without each unit that can go by itself, articles aside.
fn cuts(text: &str, subject: &Subject) -> Vec<String> {
    let segments = Segments::new(text, subject);
    let free = segments.units.iter().enumerate().filter(|(_, unit)| !unit.is_tied && unit.cut != Cut::Article);
    let stays =
        |gone: std::ops::Range<usize>| segments.owners.iter().map(|unit| !gone.contains(unit)).collect::<Vec<_>>();
    free.map(|(index, unit)| render(&segments.outline, &stays(index..unit.end))).collect()
}

#[test]
fn what_is_left_is_a_whole_sentence() {
    for (text, left) in [
        ("This tool allows you to bake bread.", "Bake bread."),
        ("Bakes bread (a staple).", "Bakes bread."),
        ("Bakes bread, which takes time.", "Bakes bread."),
        ("Bakes bread; ovens vary.", "Bakes bread."),
        ("Returns one loaf, optionally including its recipe.", "Returns one loaf."),
        ("Bakes bread, such as rye.", "Bakes bread."),
        ("Bakes rye bread for later use.", "Bakes rye bread."),
        ("Bake. Returns: a loaf", "Bake."),
        ("Bake. <hints> Rye is slow. </hints>", "Bake."),
        ("Bakes bread. Rye is <b>slow</b>", "Bakes bread."),
        ("Takes off an amount, for example -$1 per loaf.", "Takes off an amount."),
        ("Bake.\n<example>\nbake()\n</example>", "Bake."),
    ] {
        assert_eq!(cuts(text, &tool("bake"))[0], left);
    }
    assert_eq!(cuts("Flour (e.g. 'rye', 'oat')", &parameter("x")), ["Flour", "Flour (e.g. 'rye')"]);
    assert_eq!(cuts("Lists bread, including:\n- rye", &tool("list")), ["Lists bread."]);
}

#[test]
fn a_statement_is_not_parted_from_what_makes_it_true() {
    for text in [
        "Discards loaves (only burnt ones).",
        "Discards loaves, including buns, unless they are fresh.",
        "Discards all loaves in one basket.",
        "Trays, such as tins, are washed.",
        "If a tray is hot, including its lid, wait.",
        "Converts recipe weights from ounces.",
        "Calls bake(tray) twice.",
        "Get information to help you bake.",
        "This link can be used to view it.",
        "Takes `rye` (a dark loaf) or `oat` (a light loaf).",
        "Takes rye (`kind=1`) or oat (`kind=2`).",
        "Required tray fields on first call: heat, minutes.",
        "Follow the syntax of the examples. Example 1: rye>2",
        "Rye/oat/spelt: soak overnight",
        "Default is true, which discards burnt loaves.",
        "Teaches baking in areas including:\n- rye\n- oat",
        "Matches all loaves Example 2: rye loaves",
        "烘烤面包（黑麦或燕麦）并冷却。",
        "The size (for `bake`) is in grams.",
        "Lists loaves (read-only) and weighs trays (read-only).",
        "Heats a different stone oven for each loaf.",
        "bread baking - Heats one loaf",
        "Slow bake or fast bake: Heats one loaf",
        "Empties one stone oven — or every oven.",
        "Discards loaves (requires confirm).",
        "Bakes bread (or buns).",
        "Bakes quickly, easily and safely.",
        "Cleans ovens, trays, and this room.",
        "Tells which loaves rose, which sank.",
        "Use rye flour to avoid cracks.",
        "mode: oven heat; determines which fan runs.",
        "Tray ID after which to go on.",
        "The year for which you wish to bake.",
        "Returns one loaf, plus its crumbs.",
        "Lists loaves (plus their trays).",
        "Heats ovens (optional).",
        "Answers questions like \"why is it flat\".",
        "It asks one thing in short: is it done?",
        "Bad (too dry): 'no water'",
        "Flags dry_crust (under 5) and wet_crumb (over 9 in all).",
        "Loaf Prices and Yields: Rye",
        "This tool belongs to one bakery.",
    ] {
        assert_eq!(cuts(text, &tool("bake")), [""; 0], "{text}");
    }
}

#[test]
fn a_list_of_steps_or_values_goes_only_as_a_whole() {
    for list in [
        " You must give: 1. A name 2. A room",
        "\nModes:\n- fast: Heats the oven first\n- slow: Starts from a cold oven",
        "\nFields:\n- name: Its trade name (optional)\n- size: Its baked size (optional)",
        "\nTypes:\n- Fee (per loaf)\n- Fee (per tray)",
        "\nGive a place (pass one of these):\n- oven\n- tray",
        "\nReturns:\n- The name of each loaf\n- The weight of each loaf",
        "\n\n| a | b |\n| 1 | Two. Or three. |",
        "\nGive its ID:\n- Provide a loaf ID for slicing\n- Provide a tray ID for washing",
        "\n- Heats one loaf at a time\n- Cools one loaf at a time",
        "\nWhat it means:\n- A dark and even brown crust: Well done\n- A pale and even soft crust: Too early",
        "\nWhen to use:\n- You have some dough ready\n- You want to warm a loaf",
        "\nIt takes two arguments:\n- heat: How hot it gets\n- fan: How fast it turns",
        " Notes: - Rye needs more steam. With wheat: - Knead it much longer",
    ] {
        assert_eq!(cuts(&format!("Bake.{list}"), &tool("bake")), ["Bake."], "{list}");
    }
}

#[test]
fn numbered_sections_and_a_purpose_after_a_warning_stay() {
    for text in [
        "Bake.\n\nStep 1: Knead it.\n\nStep 2: Heat it.",
        "Requires a paid plan.\n\nBakes bread.",
        "This tool belongs to one bakery. Summary: Heats loaves.",
        "NEW FEATURE. Heats loaves.",
        "Always ask first.\n\nThis tool can heat loaves.",
    ] {
        assert_eq!(cuts(text, &tool("bake")), [""; 0], "{text}");
    }
}

#[test]
fn a_full_stop_in_brackets_is_not_lost() {
    assert!(
        !cuts("Bakes bread (rye, oat, etc.) Needs heat.", &tool("bake")).contains(&"Bakes bread Needs heat.".into())
    );
}

#[test]
fn a_sentence_goes_with_the_one_that_it_leans_on() {
    for last in ["Otherwise it cracks.", "Pass `wet` to get it."] {
        assert_eq!(cuts(&format!("Bake. Rye needs steam. {last}"), &tool("bake")), ["Bake.", "Bake. Rye needs steam."]);
    }
}

#[test]
fn a_sentence_goes_with_the_one_that_brings_in_its_topic() {
    for (first, second) in [
        ("Pass force to skip the proof.", "Force is slow."),
        ("On Sundays, ovens are cold.", "Do not wait, since Sundays are short."),
        ("Use it for rye.", "Also use it for oats."),
        ("Returns a loaf.", "Crumbs are also given."),
        ("Tins hold dough.", "They're dark."),
        ("Ask the bakers.", "If they agree, go on."),
        ("Links are given.", "\n- home: Opens the shop"),
        ("It follows Art.", "28 of local law."),
    ] {
        let left = cuts(&format!("Bake. {first} {second}"), &tool("bake"));
        assert!(left.iter().all(|text| text.contains(&first[..8]) || !text.contains(&second[..8])), "{left:?}");
    }
}

#[test]
fn labelled_entries_keep_their_labels_and_each_other() {
    let entries = "Needs for each step: knead: a bowl. heat: an oven. cool: a rack.";
    assert_eq!(cuts(&format!("Bake. {entries}"), &tool("bake")), ["Bake."]);
    assert_eq!(cuts("Bake. For rye: steam. For oats: none.", &tool("bake")), ["Bake."]);
    assert_eq!(cuts("knead: Works dough\nheat: Warms ovens\ncool: Airs loaves", &parameter("x")), [""; 0]);
    let left = cuts("GET /ovens/hot/all heat: In degrees. fan: Its speed.", &tool("list"));
    assert!(left.iter().all(|text| text.contains("heat: In degrees")), "{left:?}");
}

#[test]
fn a_list_under_a_bare_title_goes_whole_and_so_does_a_sample() {
    for rest in [
        "\nExample:\nbake()\n# Gives a loaf",
        "\nResponse fields\n- name: Its name\n- size: Its size",
        "\nExample: {\n\"a\": 1,\n\n\"b\": 2\n}",
    ] {
        assert_eq!(cuts(&format!("Bake.{rest}"), &tool("bake"))[0], "Bake.", "{rest}");
    }
}

#[test]
fn a_parameter_keeps_the_words_that_say_what_it_is() {
    assert_eq!(cuts("Required. Names one loaf.", &parameter("x")), [""; 0]);
    assert_eq!(cuts("Tool to slice bread", &parameter("x")), [""; 0]);
    assert_eq!(cuts("Tool to slice bread", &tool("x")), ["Slice bread"]);
}

#[test]
fn a_lost_line_break_is_written_only_where_it_could_not_be_guessed_again() {
    let left = cuts("Bake. Args: heat: In degrees fan: Its speed Returns: A loaf. Ovens vary.", &tool("bake"));
    assert!(left.contains(&"Bake. Returns: A loaf. Ovens vary.".into()), "{left:?}");
    assert!(left.contains(&"Bake. Args: heat: In degrees fan: Its speed\n\nOvens vary.".into()), "{left:?}");
}

#[test]
fn a_forced_cut_ends_on_a_whole_clause_or_shows_that_it_does_not() {
    let subject = parameter("x");
    for (text, cap, left) in [
        (
            "Whether to wait until the loaf has cooled, default is false",
            52,
            "Whether to wait until the loaf has cooled",
        ),
        ("Times are 1h, 3h, 12h, 24h, 7d or 30d.", 26, "Times are 1h, 3h, 12h..."),
        ("Flour (rye, spelt, oat, barley or wheat).", 29, "Flour (rye, spelt, oat...)."),
        ("Flour. Needed only if it is rye or spelt.", 36, "Needed only if it is rye or spelt."),
    ] {
        let short = Shortener { is_forced: true, ..Shortener::new(cap, &subject) }.shorten(text);
        assert_eq!(short.as_deref(), Some(left));
    }
}

#[test]
fn a_forced_cut_keeps_what_a_tool_does() {
    let subject = tool("bake");
    let short = Shortener { is_forced: true, ..Shortener::new(30, &subject) }
        .shorten("Bakes bread. Never use it on a wet tray.");
    assert_eq!(short.as_deref(), Some("Bakes bread."));
}

#[test]
fn a_wrapped_sentence_is_not_cut_at_its_line_break() {
    for (end, start) in [
        ("Unlike a quick toast, which dries it, this slow bake preserves", "crust and crumb: both stay soft."),
        ("It warms a loaf and gives a clean, short report on its last three", "bakes — each with its heat."),
        ("It takes a filter, e.g.", "`rye > 2`."),
        ("It stores them as :Loaf /", ":Tray nodes."),
        ("It shows \"too", "hot\". Then it stops."),
        ("It tries Oven -> Grill ->", "Toaster in turn."),
    ] {
        let left = cuts(&format!("Bake.\n\n{end}\n{start}"), &tool("bake"));
        let (last, first) = (end.rsplit(' ').next().unwrap(), start.split(' ').next().unwrap());
        assert!(left.iter().all(|text| text.contains(last) == text.contains(first)), "{left:?}");
    }
}

#[test]
fn what_a_word_refers_to_is_found_if_it_is_cut() {
    for (gone, kept, antecedents) in [
        ("Returns some crumbs.", "Sweep these crumbs.", &["crumbs"][..]),
        ("Returns {\"is_done\": true}.", "Wait until is_done.", &["{\"is_done\": true}"]),
        ("Takes rye or spelt.", "Soak those grains.", &["spelt"]),
        ("Returns one bake.", "Call this bake once.", &[]),
    ] {
        let text = format!("Heats it. {gone} {kept}");
        let (tokens, cut) = (tokenize(&text), 10..10 + gone.len());
        let stays: Vec<_> = tokens.iter().map(|token| !cut.contains(&token.start)).collect();
        let lost = lost_antecedents(&tokens, &stays, &tool("bake"));
        assert_eq!(lost.iter().map(|&at| tokens[at].text).collect::<Vec<_>>(), antecedents, "{text}");
    }
}

#[test]
fn what_follows_a_dash_keeps_the_words_before_it() {
    let left = cuts("Lists all bakery goods, including buns — round ones.", &tool("list"));
    assert_eq!(left, ["Lists all bakery goods, including buns."]);
}

#[test]
fn a_capability_does_not_turn_into_an_order() {
    assert_eq!(cuts("Edits loaves. This tool can be used to discard them.", &tool("edit"))[..1], ["Edits loaves."]);
    assert!(!cuts("Edits loaves. Use this tool to discard them.", &tool("edit")).concat().contains("Discard"));
}

#[test]
fn a_fact_stays_though_it_shares_a_sentence_with_chatter_or_stands_under_raises() {
    let subject = tool("bake");
    for (rest, fact) in [
        (" This is a really handy way to get a nice loaf, but you should always ask the baker first.", "ask"),
        (" Use this tool whenever you want to please your guests, provided that the oven is free.", "is free"),
        (" It makes baking quick and easy for everyone, and it permanently deletes the old recipe.", "deletes"),
        (" Useful for filling a shop's shelves before it opens, with weights given in grams.", "grams"),
        ("\n\nRaises:\n    ValueError: If the heat is over 500.", "500"),
        ("\n\nReturns:\n    The batch id, needed by slice_loaf.", "slice_loaf"),
    ] {
        let text = format!("Bakes a loaf of bread.{rest}");
        let short = Shortener::new(30, &subject).shorten(&text).unwrap_or(text);
        assert!(short.contains(fact), "{short}");
    }
}

#[test]
fn no_length_makes_several_facts_worth_losing() {
    let text = format!("Bake. It is {}warm.", "very ".repeat(500));
    let segments = Segments::new(&text, &tool("bake"));
    let stays = |facts: u64| {
        let losses: Vec<_> = (0..segments.owners.len()).map(|at| if at == 3 { facts * FACT } else { 0 }).collect();
        Choice::new(&segments, &losses).unbounded().stays[1]
    };
    assert_eq!([stays(1), stays(2)], [false, true]);
}

#[test]
fn an_unknown_language_is_left_alone() {
    for text in [
        "Paistaa leivän uunissa. Taikina pitää ensin kohottaa lämpimässä paikassa, muuten leivästä tulee kova.",
        "Печёт хлеб в духовке. Сначала тесто нужно подержать в тёплом месте, иначе хлеб получится жёстким.",
    ] {
        assert_eq!(Shortener::new(40, &tool("bake")).shorten(text), None);
    }
}
