use serde_json::json;

use super::{moved, remove, rewritten, rewritten_by, set};
use crate::formats::json_yaml::parsed::Document;
use crate::formats::json_yaml::syntax::Syntax;
use crate::formats::json_yaml::write::minify;
use crate::tool::{Draft, Edit};

#[track_caller]
fn check(before: &str, edits: &[Edit], after: &str) {
    assert_eq!(rewritten(before, Syntax::Json, edits), after);
    assert_eq!(rewritten(&before.replace('\n', "\r\n"), Syntax::Json, edits), after.replace('\n', "\r\n"));
}

#[test]
fn removal_mends_commas_and_spaces() {
    let text = r#"{"a": 1, "b": 2.0, "c": 1e999}"#;
    check(text, &[remove("/a")], r#"{"b": 2.0, "c": 1e999}"#);
    check(text, &[remove("/b")], r#"{"a": 1, "c": 1e999}"#);
    check(text, &[remove("/b"), remove("/c")], r#"{"a": 1}"#);
    check("{\n\t\"a\": 1,\n\t\"b\": 2\n}", &[remove("/b")], "{\n\t\"a\": 1\n}");
    check("{\n  \"a\": 1,\n  \"b\": 2,\n}\n", &[remove("/b")], "{\n  \"a\": 1,\n}\n");
    check("[ 1\n, 2\n, 3\n]", &[remove("/2"), remove("/0")], "[ 2\n]");
    check("[\n  1, 2,\n  3, 4\n]", &[remove("/2")], "[\n  1, 2,\n  4\n]");
    check("\u{FEFF}[{\n  \"a\": 1\n}]", &[remove("/0/a")], "\u{FEFF}[{}]");
}

#[test]
fn only_comments_on_a_removed_members_own_lines_go() {
    let text = "{ // head\n  \"a\": 1, // of a\n  // above b\n  /* b */ \"b\": 2 // of b\n  // foot\n}";
    check(text, &[remove("/b")], "{ // head\n  \"a\": 1 // of a\n  // above b\n  // foot\n}");
    check(text, &[remove("/a"), remove("/b")], "{ // head\n  // above b\n  // foot\n}");
    check("{\n  \"a\": 1, \"b\": 2 // both\n}", &[remove("/b")], "{\n  \"a\": 1 // both\n}");
}

#[test]
fn a_comment_between_a_removed_member_and_its_comma_stays() {
    check("{\n\"a\": 1\n// c\n, \"b\": 2}", &[remove("/a")], "{ // c\n\"b\": 2}");
}

#[test]
fn a_comment_outlives_replacement_and_renaming() {
    let text = "{\n  \"title\": \"T\", // why\n  \"z\": 1 // last\n}";
    check(text, &[set("/title", "U")], &text.replace("\"T\"", "\"U\""));
    check(text, &[moved("/title", "/description")], &text.replace("title", "description"));
    check(text, &[set("/new", 2)], &text.replace("1 // last", "1, // last\n  \"new\": 2"));
}

#[test]
fn new_values_follow_the_style_of_the_text() {
    let edits = [set("/n", json!({"k": [1, 2]}))];
    check(r#"{"a":1}"#, &edits, r#"{"a":1,"n":{"k":[1,2]}}"#);
    check(r#"{ "a" : 1 }"#, &edits, r#"{ "a" : 1, "n" : { "k" : [1, 2] } }"#);
    check("{\n\t\"a\": 1\n}", &edits, "{\n\t\"a\": 1,\n\t\"n\": {\n\t\t\"k\": [\n\t\t\t1,\n\t\t\t2\n\t\t]\n\t}\n}");
    check("{\n \"a\": [0],\n}", &edits, "{\n \"a\": [0],\n \"n\": {\n  \"k\": [1, 2],\n },\n}");
    check("{\n  \"a\": {}\n}", &[set("/a/b", 1)], "{\n  \"a\": {\n    \"b\": 1\n  }\n}");
}

#[test]
fn new_strings_are_escaped_like_the_old() {
    check(
        r#"["\u00E9 \u003c \/ long", "x"]"#,
        &[set("/0", "é < / ü😀")],
        r#"["\u00E9 \u003c \/ \u00fc\ud83d\ude00", "x"]"#,
    );
    check(r#"["é \\u00e9"]"#, &[set("/0", "é\n")], r#"["é\n"]"#);
}

#[test]
fn a_move_copies_the_source_text() {
    let before = r#"{
  "p": {"$ref": "d"},
  "defs": {
    "d": {
      "max": 1.0E+2, // exact
      "title": "T"
    } // of d
  }
}"#;
    let after = r#"{
  "p": {
    "max": 1.0E+2 // exact
  } // of d
}"#;
    check(before, &[remove("/defs/d/title"), moved("/defs/d", "/p"), remove("/defs")], after);
    check(r#"{"const": 1.50}"#, &[set("/enum", json!([])), moved("/const", "/enum/0")], r#"{"enum": [1.50]}"#);
}

#[test]
fn members_beside_a_repeated_key_are_edited() {
    check(r#"{"a": 1, "a": 2}"#, &[set("/b", 3)], r#"{"a": 1, "a": 2, "b": 3}"#);
    check(r#"{"a": 1, "b": 2, "a": 3, "c": 4}"#, &[remove("/b"), set("/c", 5)], r#"{"a": 1, "a": 3, "c": 5}"#);
}

#[test]
fn rearranged_elements_keep_their_text() {
    let rearranged = |text| rewritten_by(text, Syntax::Json, |draft| draft.rearrange("", &[2, 0]).unwrap());
    assert_eq!(rearranged("[1.0, 2.0, 3.0]"), "[3.0, 1.0]");
    assert_eq!(rearranged("[\n  1.0, // one\n  2.0,\n  3.0\n]"), "[\n  3.0,\n  1.0 // one\n]");
}

#[test]
fn drafts_of_several_records_are_spliced_together() {
    let document = Document::parse("{\"a\": 1, \"b\": 2}\n\n{\"c\":[{\"a\":1}]}\n", Syntax::Json).unwrap();
    let drafts = ["/1/c/0", "/0"].map(|base| {
        let mut draft = Draft::new(base, document.value().pointer(base).unwrap());
        draft.apply(&[remove("/a")]).unwrap();
        draft
    });
    assert_eq!(document.rewrite(&drafts), "{\"b\": 2}\n\n{\"c\":[{}]}\n");
}

#[test]
fn an_excerpt_is_plain_json_with_the_sources_spelling() {
    let text = "[\n  {\n    // c\n    \"a\": 1e999, // c\n    \"b\": \"x // y\",\n    \"c\": 3,\n  },\n]";
    let document = Document::parse(text, Syntax::Json).unwrap();
    let mut draft = Draft::new("/0", &document.value()[0]);
    draft.apply(&[remove("/c")]).unwrap();
    let excerpt = document.excerpt(&draft);
    assert_eq!(excerpt, "{\n  \"a\": 1e999,\n  \"b\": \"x // y\"\n}");
    assert_eq!(minify(&excerpt), r#"{"a":1e999,"b":"x // y"}"#);
}
