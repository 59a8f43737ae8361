//! What a parameter's purpose can and cannot lose.

use super::parameter;
use super::shortening::assert_shortens;
use crate::prose::Subject;

#[test]
fn a_purpose_keeps_the_words_that_define_it() {
    for text in [
        "Zero based offset that indicates trays skipped.",
        "Positive whole number representing the amount to bake.",
        "Plain printed shop labels to group sales by.",
        "Plain long name of the tray that takes sweet rye buns.",
        "Wash all trays, including those that are bent.",
        "Identifier of baked batch made using `start_batch`.",
    ] {
        assert_shortens(&parameter("offset"), &[(40, text, text)]);
    }
}

#[test]
fn a_purpose_never_ends_on_in_order() {
    let text = "Crust colours of a loaf in order for the rule to apply.";
    assert_shortens(&parameter("x"), &[(35, text, "Crust colours of a loaf.")]);
}

#[test]
fn a_filter_loses_what_goes_without_saying() {
    let subject = Subject { owner: "list_loaves", ..parameter("x") };
    let text = "Only loaves after this day will be returned (ISO 8601 format: YYYY-MM-DD).";
    assert_shortens(&subject, &[(50, text, "Only loaves after this day (ISO 8601: YYYY-MM-DD).")]);
    let subject = Subject { owner: "list_buns", ..parameter("x") };
    assert_shortens(&subject, &[(30, "Filter buns by crust or grain.  ", "Filter buns by crust or grain.")]);
    assert_shortens(&subject, &[(26, "Filter buns by crust or grain.", "Filter by crust or grain.")]);
}

#[test]
fn what_is_required_for_one_method_is_optional_for_the_others() {
    let text = "Tray colour. Required for 'add', optional for 'edit'.";
    assert_shortens(&parameter("x"), &[(35, text, "Tray colour. Required for 'add'.")]);
}

#[test]
fn a_sentence_does_not_point_at_a_purpose_that_is_gone() {
    let subject = Subject { owner: "wash_tray", ..parameter("tray_id") };
    let text = "The ID of the tray to wash. This can be found on its rim.";
    assert_shortens(&subject, &[(30, text, "Can be found on its rim.")]);
}
