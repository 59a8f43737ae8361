use crate::formats::json_yaml::parsed::Document;
use crate::formats::json_yaml::syntax::Syntax;
use crate::tool::Change::{self, Insert, Move, Remove, Replace, Restate};
use crate::tool::Obstacle::{self, Alias, Comment, DuplicateKey, InexactNumber, SharedAnchor, Unsupported};
use crate::tool::ToolFile;

#[track_caller]
fn check(text: &str, syntax: Syntax, cases: &[(&str, Change, Option<Obstacle>)]) {
    let document = Document::parse(text, syntax).unwrap();
    for &(pointer, change, expected) in cases {
        assert_eq!(document.obstacle(pointer, change), expected, "{change:?} at {pointer}");
        assert!(expected.is_none() || !document.is_free_of_obstacles(), "{change:?} at {pointer}");
    }
}

#[test]
fn shared_yaml_is_not_edited() {
    let text = "
defs:
  shared: &shared {a: 1, b: 2}
unused: &unused {a: 1}
uses: {alias: *shared}
merged: {<<: *shared, b: 3, c: 4}
";
    let cases = [
        ("/defs/shared/a", Remove, Some(SharedAnchor)),
        ("/defs/shared/new", Insert, Some(SharedAnchor)),
        ("/defs", Remove, Some(SharedAnchor)),
        ("/defs/new", Insert, None),
        ("/unused/a", Remove, None),
        ("/uses/alias/a", Replace, Some(Alias)),
        ("/uses", Move, Some(Alias)),
        ("/uses", Remove, None),
        ("/merged/a", Remove, Some(Alias)),
        ("/merged/b", Remove, Some(Alias)),
        ("/merged/b", Replace, None),
        ("/merged/c", Remove, None),
        ("/merged/new", Insert, None),
    ];
    check(text, Syntax::Yaml, &cases);
}

#[test]
fn unusual_yaml_is_not_edited() {
    let text = "tagged: !include a.md\nexplicit:\n  ? a\n  : 1\npair: [a: 1]\nset: {a, b}\n<<: 1\n";
    let unsupported =
        ["/tagged", "/explicit/a", "/pair/0/a", "/set/a", "/<<"].map(|at| (at, Replace, Some(Unsupported)));
    check(text, Syntax::Yaml, &unsupported);
    check("|\ntext\n", Syntax::Yaml, &[("", Replace, Some(Unsupported))]);
    check("a\n---\nb\n", Syntax::Yaml, &[("/0", Remove, Some(Unsupported)), ("/0", Replace, None)]);
}

#[test]
fn a_comment_inside_a_value_forbids_only_its_replacement() {
    let cases = [("/a", Replace, Some(Comment)), ("/a", Remove, None), ("/a", Move, None), ("/b", Replace, None)];
    check("{\n\"a\": [1, // c\n2],\n\"b\": 1 // c\n}", Syntax::Json, &cases);
    check("a:\n- 1 # c\nb: 1 # c\n", Syntax::Yaml, &cases);
    check("- 1 # c", Syntax::Yaml, &[("", Replace, Some(Comment))]);
    check("{\"a\": /* c */ 1}", Syntax::Json, &[("/a", Move, Some(Comment))]);
}

#[test]
fn an_inexact_number_is_not_restated() {
    let cases = [("/a", Restate, Some(InexactNumber)), ("/a", Move, None), ("/b", Restate, None)];
    check(r#"{"a": [12345678901234567890123], "b": 1.50}"#, Syntax::Json, &cases);
    check("a: 0644\nb: 0.5\n", Syntax::Yaml, &cases);
    check("b: 1\nc: &c .inf\na: [*c]\n", Syntax::Yaml, &[cases[0], cases[2]]);
}

#[test]
fn nothing_at_or_below_a_repeated_key_is_edited() {
    let cases = [("/a", Remove, Some(DuplicateKey)), ("/a/x", Insert, Some(DuplicateKey)), ("/b", Remove, None)];
    check(r#"{"a": 1, "b": 2, "a": {}}"#, Syntax::Json, &cases);
}
