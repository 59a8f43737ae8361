//! Moving a docstring's lines to their parameters.

use super::tool;
use crate::prose::arguments::move_arguments;
use crate::prose::shorten::Shortener;
use crate::prose::subject::{Parameter, Subject};

/// What is left of the tool's text, then each new description after its name.
fn moved(text: &str, heat_description: &str) -> Option<Vec<String>> {
    let parameters = [("heat", heat_description), ("tray_id", "")];
    let parameters = parameters.map(|(name, description)| Parameter { name, description, is_writable: true }).into();
    let moved = move_arguments(text, &Subject { parameters, ..tool("bake") })?;
    Some(
        [moved.rest]
            .into_iter()
            .chain(moved.descriptions.iter().map(|(name, text)| format!("{name}={text}")))
            .collect(),
    )
}

#[test]
fn every_style_of_docstring_is_read() {
    for text in [
        "Bake.\n\nArgs:\n    heat (int): In degrees\n        of Celsius\n    tray_id: From list_trays",
        "Bake.\n\nParameters:\n- `heat` - In degrees of Celsius\n- `tray_id` (optional): From list_trays",
        "Bake.\n\nParameters\n----------\nheat : int\n    In degrees of Celsius\ntray_id : str, optional\n    From list_trays",
        "Bake.\n\n## Parameters\n==========\nheat : int\n    In degrees of Celsius\ntray_id : str\n    From list_trays",
        "Bake.\n\n:param int heat: In degrees of Celsius\n:param tray_id: From list_trays",
        "Bake.\n@param {number} heat - In degrees of Celsius\n@param tray_id From list_trays",
        "Bake. Args: heat: In degrees of Celsius tray_id: From list_trays",
    ] {
        assert_eq!(
            moved(text, "").unwrap(),
            ["Bake.", "heat=In degrees of Celsius", "tray_id=From list_trays"],
            "{text}"
        );
    }
}

#[test]
fn the_fuller_of_two_descriptions_stays() {
    let text = "Bake.\n\nArgs:\n    heat: The heat in degrees\n\nReturns:\n    A loaf";
    assert_eq!(moved(text, "Degrees, in Celsius").unwrap(), ["Bake.\n\nReturns:\n    A loaf"]);
    assert_eq!(moved(text, "Degrees").unwrap()[1], "heat=The heat in degrees");
    assert_eq!(moved(text, "Ignored for buns"), None);
}

#[test]
fn an_underlined_heading_stays_with_the_lines_that_do() {
    let text = "Bake.\n\nParameters\n----------\nheat : int\n    In degrees\nsteam : int\n    How much";
    assert_eq!(moved(text, "").unwrap()[0], "Bake.\n\nParameters\n----------\nsteam : int\n    How much");
    let text = "Bake.\n\nParameters\n----------\nheat : int\n    In degrees\n\nNote:\n    Never use it wet.";
    assert_eq!(moved(text, "").unwrap()[0], "Bake.\n\nNote:\n    Never use it wet.");
}

#[test]
fn a_line_that_is_not_plainly_one_parameters_stays() {
    for text in [
        "Bake.\n\nArgs:\n    steam: How much",
        "Bake.\n\nReturns:\n    heat: What the params reached",
        "Bake.\n\nResponse parameters:\n    heat: What the oven reached",
        "Bake.\n\nArgs:\n    heat (only for rye): In degrees",
        "Bake.\n\nArgs:\n    heat: For rye\n    heat: For oats",
        "Bake. Args: heat: In degrees. Needs a login.",
    ] {
        assert_eq!(moved(text, ""), None, "{text}");
    }
}

#[test]
fn a_line_that_cannot_move_stays_if_it_says_more_than_the_name() {
    let parameters = ["id", "tray_id"].map(|name| Parameter { name, description: "", is_writable: false }).into();
    let text = "Bake.\n\nArgs:\n    id: The customer's email address.\n    tray_id: The tray ID.";
    let short = Shortener::new(20, &Subject { parameters, ..tool("bake") }).shorten(text);
    assert_eq!(short.as_deref(), Some("Bake.\n\nArgs:\n    id: The customer's email address."));
}

#[test]
fn a_docstrings_own_section_does_not_hold_up_the_heading_above_it() {
    let parameters = vec![Parameter { name: "id", description: "", is_writable: false }];
    let shortener = |text: &str| {
        Shortener::new(20, &Subject { parameters: parameters.clone(), ..tool("bake") }).shorten(text).unwrap()
    };
    let tips = "## Tips\n- This powerful tool is great for all your baking needs";
    let arguments = "Args:\n    id: The customer's email address.";
    assert_eq!(shortener(&format!("Bake.\n\n{tips}\n\n{arguments}")), format!("Bake.\n\n{arguments}"));

    let kinds =
        format!("Bake.\n\n## Rye\nA loaf.\n\n{arguments}\n\n{tips}\n\n{}", arguments.replace("customer", "baker"));
    assert!(shortener(&kinds).contains("## Tips"), "{}", shortener(&kinds));
}
