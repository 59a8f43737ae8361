use serde_json::json;

use super::{moved, remove, rewritten, set};
use crate::formats::json_yaml::syntax::Syntax;
use crate::tool::Edit;

#[track_caller]
fn check(before: &str, edits: &[Edit], after: &str) {
    assert_eq!(rewritten(before, Syntax::Yaml, edits), after);
    assert_eq!(rewritten(&before.replace('\n', "\r\n"), Syntax::Yaml, edits), after.replace('\n', "\r\n"));
}

#[test]
fn a_removed_member_takes_only_its_own_lines() {
    let text = "# top\na: 1 # of a\n\n# above b\nb:\n  - x # of x\nc: 3";
    check(text, &[remove("/a")], "# top\n\n# above b\nb:\n  - x # of x\nc: 3");
    check(text, &[remove("/b")], "# top\na: 1 # of a\n\n# above b\nc: 3");
    check(text, &[remove("/c")], "# top\na: 1 # of a\n\n# above b\nb:\n  - x # of x");
}

#[test]
fn the_member_after_a_dash_hands_it_on() {
    check("- a: 1\n  b: 2\n", &[remove("/0/a")], "- b: 2\n");
    check("- a: 1\n  # about b\n  b: 2\n", &[remove("/0/a")], "- # about b\n  b: 2\n");
}

#[test]
fn an_emptied_collection_becomes_brackets() {
    check("- a: 1\n- b\n", &[remove("/0/a")], "- {}\n- b\n");
    check(
        "a: &x # why\n  # inner\n  b: 1\nc:\n- 1\n",
        &[remove("/a/b"), remove("/c/0")],
        "a: &x {} # why\n  # inner\nc: []\n",
    );
    check("---\na: 1\n---\nb: 1\n", &[remove("/0/a")], "---\n{}\n---\nb: 1\n");
}

#[test]
fn flow_collections_are_edited_in_place() {
    check(
        "a: { b: 1, c: [x, y] } # c\n",
        &[remove("/a/b"), set("/a/d", "e, f")],
        "a: { d: \"e, f\", c: [x, y] } # c\n",
    );
}

#[test]
fn a_new_string_keeps_the_quoting_and_the_comment() {
    for (old, new) in
        [("old", "it's new"), ("'old'", "'it''s new'"), ("\"old\"", "\"it's new\""), ("&x old", "&x it's new")]
    {
        check(&format!("a: {old}  # why\n"), &[set("/a", "it's new")], &format!("a: {new}  # why\n"));
    }
    check("a:\n  runs on\n  and on\nb:\n", &[set("/a", "short"), set("/b", 1)], "a: short\nb: 1\n");
}

#[test]
fn a_new_string_means_the_same_in_every_version_of_yaml() {
    for text in ["no", "On", "1:30", "1_000", "2024-01-01", "~", "=", "<<", "Default: 30.", "a #b", "", "*a"] {
        check("a: old\n", &[set("/a", text)], &format!("a: \"{text}\"\n"));
    }
    check("a: old\n", &[set("/a", "x\u{85}\n")], "a: \"x\\u0085\\n\"\n");
    check("a: old\n", &[set("/a", 1e30)], "a: 1.0e+30\n");
}

#[test]
fn a_block_scalar_stays_one() {
    let literal = "a: | # why\n    one\n    two\n\nb: 1\n";
    check(literal, &[set("/a", "x\n  y\n")], "a: | # why\n    x\n      y\n\nb: 1\n");
    check(literal, &[set("/a", "x")], "a: |- # why\n    x\n\nb: 1\n");
    check(literal, &[set("/a", " x")], "a: \" x\" # why\n\nb: 1\n");
    check("a: >\n  one two\n  three\n", &[set("/a", "a b c d e\nf\n")], "a: >\n  a b c d e\n\n  f\n");
    let wrapped = "a: >-\n  one two three four five\n  six\n";
    check(
        wrapped,
        &[set("/a", "seven eight nine ten eleven twelve")],
        "a: >-\n  seven eight nine ten\n  eleven twelve\n",
    );
}

#[test]
fn a_block_scalar_does_not_swallow_its_new_neighbours() {
    check("a: 1\nb: |-\n \t\n", &[remove("/a")], "b: |-\n \t\n");
    check("a: |\n  text\nb: 1\n    # deep\nc: 1\n", &[remove("/b")], "a: |\n  text\n# deep\nc: 1\n");
    check("a: |+\n  text\n\nb: 1\n\nc: 1\n", &[remove("/b")], "a: |+\n  text\n\nc: 1\n");
    assert_eq!(rewritten("a: |\n  text\nb: 1", Syntax::Yaml, &[remove("/b")]), "a: |\n  text\n");
}

#[test]
fn new_collections_follow_the_style_of_the_text() {
    let edits = [set("/m", json!({"k": ["x", "null"]}))];
    check("a:\n    b:\n    - 1\n", &edits, "a:\n    b:\n    - 1\nm:\n    k:\n    - x\n    - \"null\"\n");
    check("a: [1]\n", &[set("/b", json!([{"k": ["x"], "l": {}}]))], "a: [1]\nb:\n  - k: [x]\n    l: {}\n");
    check("{\"a\": \"b\"}", &[set("/c", "d")], "{\"a\": \"b\", \"c\": \"d\"}");
}

#[test]
fn a_move_copies_the_source_text() {
    let defs = "defs:\n  d:\n    # note\n    max: 0x10 # exact\n    text: |\n      a, b\n";
    let edits = |to| [moved("/defs/d", to), remove("/defs")];
    check(&format!("p: 1\n{defs}"), &edits("/p"), "p:\n  # note\n  max: 0x10 # exact\n  text: |\n    a, b\n");
    check(&format!("p:\n- 1\n{defs}"), &edits("/p/0"), "p:\n- # note\n  max: 0x10 # exact\n  text: |\n    a, b\n");
    check(&format!("p: [1]\n{defs}"), &edits("/p/0"), "p: [{ # note\n  max: 0x10, # exact\n  text: \"a, b\\n\"}]\n");
    check("title: T # why\nz: 1\n", &[moved("/title", "/description")], "description: T # why\nz: 1\n");
    check(
        "anyOf:\n- {200: 1.50}\n- type: a # why\nz: 1\n",
        &[moved("/anyOf/0/200", "/200"), moved("/anyOf/1/type", "/type"), remove("/anyOf")],
        "200: 1.50\ntype: a # why\nz: 1\n",
    );
}

#[test]
fn a_comment_follows_a_value_that_was_replaced_and_then_moved() {
    check(
        "a:\n  b: old # why\nz: 1\n",
        &[set("/a/b", "new"), moved("/a/b", "/b"), remove("/a")],
        "b: new # why\nz: 1\n",
    );
}

#[test]
fn a_moved_flow_collection_stays_deeper_than_its_key() {
    let edits = [moved("/a/b", "/c/d"), remove("/a")];
    check("a: {\n    b: [x,\n  y]}\nc:\n  d: 1\n", &edits, "c:\n  d: [x,\n    y]\n");
}

#[test]
fn a_byte_order_mark_is_no_indentation() {
    check("\n\u{FEFF}- a:\n", &[set("/1", "b")], "\n\u{FEFF}- a:\n- b\n");
}

#[test]
fn members_beside_a_merge_are_edited() {
    let text = "a: &a {x: 1}\nb:\n  t: 1\n  <<: *a\n";
    check(text, &[remove("/b/t")], "a: &a {x: 1}\nb:\n  <<: *a\n");
    check(text, &[set("/b/u", 2)], &format!("{text}  u: 2\n"));
}
