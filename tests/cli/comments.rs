//! Comments in the parts of a schema that a fix folds or moves.

use crate::sandbox::Sandbox;

/// The fixed text of a tool with these lines under its one parameter, which a second fix leaves alone.
fn fixed(parameter: &str, rest: &str) -> String {
    let lines: String = parameter.lines().map(|line| format!("      {line}\n")).collect();
    let text = format!(
        "name: bake\ndescription: Bakes.\ninputSchema:\n  type: object\n  properties:\n    loaf:\n{lines}{rest}"
    );
    let sandbox = Sandbox::with(&[("a.yaml", &text)]);
    sandbox.run("--fix");
    assert_eq!(sandbox.run("--diff").stdout, "", "{text}");
    sandbox.read("a.yaml")
}

#[test]
fn no_comment_is_lost_with_a_union() {
    for union in [
        "anyOf: # why\n- type: string\n- type: 'null'",
        "anyOf:\n- type: string # why\n- type: 'null'",
        "anyOf:\n- type: string\n# why\n- type: 'null'",
        "oneOf:\n- const: rye\n- const: spelt # why",
        "anyOf: [{type: string}, {type: 'null'}] # why",
        "allOf:\n- type: string\n  # why\n  maxLength: 9",
    ] {
        assert!(fixed(union, "").contains("# why"), "{union}");
    }
}

#[test]
fn a_union_is_folded_where_its_comments_can_follow() {
    let union = "anyOf:\n- type: string\n  title: Loaf # goes with the title\n  maxLength: 9 # why\n- type: 'null'";
    let text = fixed(union, "");
    assert!(text.contains("maxLength: 9 # why") && !text.contains("anyOf"), "{text}");
}

#[test]
fn no_comment_is_lost_with_a_definition() {
    let union = "anyOf:\n- $ref: '#/$defs/Loaf'\n- type: 'null'";
    for definition in ["Loaf: # why\n      type: string", "Loaf:\n      type: string # why"] {
        assert!(fixed(union, &format!("  $defs:\n    {definition}\n")).contains("# why"), "{definition}");
    }
}
