//! Text that an editor wrapped shortens as if it were on one line.

use super::tool;
use crate::prose::shorten;

#[test]
fn a_line_break_in_mid_sentence_ends_nothing() {
    for (wrapped, expected) in [
        (
            "Bake. Everyone loves it. You must never turn the big dial to Extra\nHot during a bake.",
            "Bake. You must never turn the big dial to Extra Hot during a bake.",
        ),
        ("Bake. Everyone loves it. A Deck\nOven must be warm.", "Bake. A Deck Oven must be warm."),
        (
            "Bake. Everyone loves it.\nTrays must be listed with their\nweight - the net one.",
            "Bake. Trays must be listed with their weight.",
        ),
        ("Bake. Everyone loves it.\nNever open the door;\nSteam would escape.", "Bake. Never open the door."),
    ] {
        for text in [wrapped, &wrapped.replace('\n', " ")] {
            assert_eq!(shorten(text, 20, &tool("bake"), true).text, expected);
        }
    }
}

#[test]
fn lines_without_full_stops_stay_apart() {
    let text = "Bake a loaf. Everyone in the whole village loves the smell of this bread\nNever open the door";
    assert_eq!(shorten(text, 40, &tool("bake"), true).text, "Bake a loaf. Never open the door.");
}
