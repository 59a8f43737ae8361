use std::path::Path;

use serde_json::{Value, json};

use crate::formats::json_yaml::parsed::Document;
use crate::formats::json_yaml::syntax::Syntax::{self, Json, Yaml};
use crate::text::MAX_DEPTH;
use crate::tool::ToolFile;

fn value(text: &str, syntax: Syntax) -> Value {
    Document::parse(text, syntax).unwrap().value().clone()
}

fn error(text: &str, syntax: Syntax) -> String {
    Document::parse(text, syntax).unwrap_err().to_string()
}

#[test]
fn syntax_comes_from_the_extension_or_the_first_character() {
    assert_eq!(
        ["a.JSONL", "a.Yml", "a.snap"].map(|name| Syntax::of_path(Path::new(name))),
        [Some(Json), Some(Yaml), None]
    );
    assert_eq!(["\u{FEFF} [", "// c\n{}", "- name: a", "# c"].map(Syntax::of_text), [Json, Json, Yaml, Yaml]);
}

#[test]
fn json_takes_comments_trailing_commas_and_lines() {
    assert_eq!(value("\u{FEFF}// c\n{\"a\": [1, /* c */ 2,],}", Json), json!({"a": [1, 2]}));
    assert_eq!(value("{\"a\": 1}\r\n\r\n[2]", Json), json!([{"a": 1}, [2]]));
    assert_eq!(value("[1e999]", Json), json!([f64::MAX]));
}

#[test]
fn a_text_without_a_value_has_no_records() {
    for (text, syntax) in [("", Json), ("// c\n", Json), ("\u{FEFF}", Yaml), ("# c\n", Yaml), ("---\n", Yaml)] {
        let document = Document::parse(text, syntax).unwrap();
        assert!(document.is_stream() && document.value() == &json!([]), "{text:?}");
    }
}

#[test]
fn json_takes_nothing_looser() {
    let texts = [
        "{a: 1}",
        "['a']",
        "[0xFF]",
        "[+1]",
        "[.5]",
        "[01]",
        "[NaN]",
        "[1 2]",
        "[,]",
        "[1,,]",
        "[\"\\x41\"]",
        "[1}",
        "{} {}",
        "{\n}\n{}",
        "{}\n{\n}",
        "[\u{A0}1]",
        "[\u{C}1]",
    ];
    for text in texts {
        assert!(Document::parse(text, Json).is_err(), "{text}");
    }
}

#[test]
fn an_error_names_its_place_and_cause() {
    assert_eq!(error("{\n  \"é\": 1 \"b\": 2}", Json), "expected `,` or `}`, but found a string at line 2, column 10");
    assert_eq!(error("[1, ", Json), "expected a value, but found the end of the text at line 1, column 5");
    assert_eq!(error("[NaN]", Json), "`NaN` is not JSON at line 1, column 2");
    assert_eq!(error("[\u{1B}]", Json), "`\\u{1b}` is not JSON at line 1, column 2");
    assert_eq!(error("```yaml\na: 1\n```", Yaml), "a Markdown code fence at line 1, column 1");
    assert!(error("- a:\u{A0}b # c\n  d: 1", Yaml).contains("no-break space"));
    assert!(error("{\"a\": \"b,\n\"c\": 1}", Json).contains("line break or control character in a string at line 1"));
    assert!(error("{\0}\0", Json).contains("UTF-16 without a byte order mark"));
    assert!(error("a: 1\né: *b\n", Yaml).ends_with("at line 2, column 4"));
    assert!(error("a: &a [*a]", Yaml).starts_with("an alias inside the value that it refers to"));
}

#[test]
fn nesting_is_limited() {
    let nested = |levels: usize| "[".repeat(levels) + &"]".repeat(levels);
    for syntax in [Json, Yaml] {
        assert!(Document::parse(&nested(MAX_DEPTH), syntax).is_ok());
        for levels in [MAX_DEPTH + 1, 100_000] {
            assert!(error(&nested(levels), syntax).contains("limit of 128 levels"));
        }
    }
    assert!(error(&"- ".repeat(100_000), Yaml).contains("limit of 128 levels"));
    assert!(error(&format!("- &a {}\n- [*a]", nested(MAX_DEPTH - 1)), Yaml).contains("limit of 128 levels"));
}

#[test]
fn alias_expansion_is_limited() {
    let doubling: String = (1..40).map(|n| format!("- &a{n} [*a{0}, *a{0}]\n", n - 1)).collect();
    assert!(error(&format!("- &a0 x\n{doubling}"), Yaml).starts_with("aliases expand past"));
    let long_string = format!("- &a {}\n{}", "x".repeat(100_000), "- *a\n".repeat(1000));
    assert!(error(&long_string, Yaml).starts_with("aliases expand past"));
}

#[test]
fn yaml_scalars_follow_the_core_schema() {
    assert_eq!(
        value("[~, True, yes, 0x1F, 0o17, +1, .5, 1e3, 1_000, nan, '1', !!str 1, !!int '1', !x 1, 2024-01-01]", Yaml),
        json!([null, true, "yes", 31, 15, 1, 0.5, 1000.0, "1_000", "nan", "1", "1", 1, "1", "2024-01-01"])
    );
    assert_eq!(
        value("200: a\ntrue:\n? [k]\n: [x: y]", Yaml),
        json!({"200": "a", "true": null, "[\"k\"]": [{"x": "y"}]})
    );
}

#[test]
fn yaml_aliases_merges_and_documents_are_resolved() {
    let text = "- &a {x: 1, y: 1}\n- &b {y: 2, z: 2}\n- w: *b\n  <<: [*a, *b]\n  x: 3\n";
    assert_eq!(value(text, Yaml)[2].to_string(), r#"{"w":{"y":2,"z":2},"y":1,"z":2,"x":3}"#);
    assert_eq!(value("%YAML 1.2\n---\na: 1\n...\n---\n- b\n", Yaml), json!([{"a": 1}, ["b"]]));
}

#[test]
fn a_span_runs_from_the_key_to_the_end_of_the_value() {
    let span = |text: &'static str, syntax, pointer| &text[Document::parse(text, syntax).unwrap().span(pointer)];
    assert_eq!(span(r#"{"a": [1, {"b/c" : 2}]}"#, Json, "/a/1/b~1c"), r#""b/c" : 2"#);
    assert_eq!(span(r#"{"a": [1, {"b": 2}]}"#, Json, "/a/1/missing/x"), r#"{"b": 2}"#);
    assert_eq!(span("a:\n- é: 'x' # c\n  b: |\n    text\n\n# c\n", Yaml, "/a/0"), "é: 'x' # c\n  b: |\n    text");
    assert_eq!(span("a: &x {b: 1}\nc: *x\n", Yaml, "/c/b"), "c: *x");

    let wide = Value::Object((0..100).map(|n| (format!("k{n}"), n.into())).collect()).to_string();
    assert_eq!(&wide[Document::parse(&wide, Json).unwrap().span("/k77")], "\"k77\":77");
}

#[test]
fn repeated_keys_are_listed_and_the_last_value_wins() {
    for (text, syntax) in [(r#"[{"a": 1, "b": 2, "a": 3}]"#, Json), ("- a: 1\n  b: 2\n  \"a\": 3\n", Yaml)] {
        let document = Document::parse(text, syntax).unwrap();
        assert_eq!(document.value().to_string(), r#"[{"a":3,"b":2}]"#);
        let found: Vec<_> =
            document.duplicate_keys().iter().map(|key| (&*key.pointer, &text[key.span.clone()])).collect();
        assert_eq!(found, [("/0/a", "\"a\": 3")]);
    }
}
