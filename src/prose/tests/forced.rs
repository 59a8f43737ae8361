//! What is left when the cap outranks the guards still reads as a sentence.

use super::parameter;
use crate::prose::{Subject, shorten};

#[track_caller]
fn assert_forces(subject: &Subject, cases: &[(usize, &str, &str)]) {
    for &(cap, text, expected) in cases {
        assert_eq!(shorten(text, cap, subject, false).text, expected);
    }
}

#[test]
fn a_sentence_does_not_stop_in_mid_clause() {
    assert_forces(
        &parameter("x"),
        &[
            (34, "Oven shelf where your buns are slowly and gently warmed.", "Oven shelf."),
            (36, "Corner points of tray, format: north,south|north,south", "Corner points of tray."),
            (
                40,
                "If true, bake every bun slowly in tins instead of rushing them.",
                "If true, bake every bun slowly in tins.",
            ),
            (
                52,
                "Determines if steam is to be added. By default, no steam is added.",
                "By default, no steam is added.",
            ),
            (44, "Discard all buns that touch floor during any bake.", "Discard all buns that touch floor."),
        ],
    );
}

#[test]
fn a_default_stays_only_with_its_value() {
    let text = "Grains to mix. By default, the mix has 'rye,oat,spelt,corn,emmer,einkorn'.";
    assert_forces(&parameter("x"), &[(30, text, "Grains to mix.")]);
}

#[test]
fn an_echo_of_the_name_leaves_its_room_to_a_guard() {
    let subject = Subject { owner: "wash_tray", ..parameter("tray_id") };
    let text = "The ID of the tray to wash. Must be given as six digits. Cannot be used on any day with steam.";
    assert_forces(&subject, &[(30, text, "Must be given as six digits.")]);
}
