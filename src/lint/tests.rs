//! Each rule's page is its test: `before` becomes `after`, `reported` is reported, and `kept` is left alone.

use serde_json::{Value, json};

use super::files::lint;
use super::job::LintFile;
use super::options::Options;
use super::outcome::{Linted, Mode};
use crate::formats::{Document, Syntax};
use crate::rules::Rule;
use crate::tokens::Counter;
use crate::tool::{self, Change, Draft, Obstacle, ToolFile};

/// Their examples would not fit a page.
const TESTED_ELSEWHERE: &[&str] =
    &["bad-rewrite", "cut-description", "pending-rewrite", "too-many-tools", "unverified-fix"];

fn run(text: &str, rule: Rule) -> Linted {
    let options = Options { disabled: Rule::all().filter(|other| *other != rule).collect(), ..Options::default() };
    let document = Document::parse(text, Syntax::Json).unwrap();
    let file = LintFile { document: &document, tools: &tool::find(document.value()), path: None };
    assert!(!file.tools.is_empty(), "no tool in {text}");
    lint(&[file], &options, &Counter::default(), Mode::Check).remove(0)
}

fn examples(rule: Rule, kind: &str) -> Vec<&'static str> {
    let opening = format!("json {kind}\n");
    rule.page().split("```").filter_map(|block| block.strip_prefix(&opening)).collect()
}

fn minified(text: &str) -> String {
    serde_json::from_str::<Value>(text).unwrap().to_string()
}

#[test]
fn every_page_has_a_heading_a_summary_and_an_example() {
    for rule in Rule::all() {
        assert!(rule.page().starts_with(&format!("# {rule}\n\n")) && rule.summary().ends_with('.'), "{rule}");
        let kind = if rule.fix_level().is_some() { "before" } else { "reported" };
        assert_eq!(examples(rule, kind).is_empty(), TESTED_ELSEWHERE.contains(&rule.name()), "{rule}");
    }
}

#[test]
fn before_becomes_after() {
    for rule in Rule::all() {
        let (befores, afters) = (examples(rule, "before"), examples(rule, "after"));
        assert_eq!(befores.len(), afters.len(), "{rule}: each `before` needs its `after`");
        for (before, after) in befores.into_iter().zip(afters) {
            assert_eq!(run(before, rule).fixed.as_deref().map(minified), Some(minified(after)), "{rule}");
            assert!(run(after, rule).found.is_empty(), "{rule} reports its own result");
        }
    }
}

#[test]
fn reported_examples_are_reported_and_kept_ones_are_not() {
    for rule in Rule::all() {
        for (kind, findings) in [("reported", 1), ("kept", 0)] {
            for example in examples(rule, kind) {
                let outcome = run(example, rule);
                assert_eq!((outcome.found.len(), outcome.fixed), (findings, None), "{rule}: {example}");
            }
        }
    }
}

#[test]
fn the_first_tool_past_the_providers_limit_is_reported() {
    let tools = |count| {
        (0..count).map(|n| json!({"type": "function", "function": {"name": format!("t{n}")}})).collect::<Value>()
    };
    let reported = |count| -> Vec<_> {
        run(&tools(count).to_string(), Rule::TooManyTools).found.into_iter().map(|finding| finding.tool).collect()
    };
    assert_eq!(reported(128), [""; 0]);
    assert_eq!(reported(140), ["t128"]);
}

#[test]
fn a_rewrite_that_cannot_be_verified_is_not_made() {
    let mut definitions: serde_json::Map<_, _> =
        (0..300).map(|n| (format!("d{n}"), json!({"$ref": format!("#/$defs/d{}", n + 1)}))).collect();
    definitions.insert("d300".to_owned(), json!({"type": "string"}));
    let schema = json!({"title": "Chain", "properties": {"a": {"$ref": "#/$defs/d0"}}, "$defs": definitions});
    let outcome = run(&json!({"name": "chain", "inputSchema": schema}).to_string(), Rule::Title);
    assert_eq!(outcome.fixed, None);
    let messages: Vec<_> = outcome.found.iter().map(|finding| finding.message.as_str()).collect();
    assert!(
        messages.contains(&"the tool is left as it was: after `title`, the references are too tangled to check"),
        "{messages:?}"
    );
    assert!(outcome.found.iter().all(|finding| finding.fix.is_none()));
}

/// A format in which, as in source code, only descriptions can be written.
struct OnlyDescriptions<'a>(Document<'a>);

impl ToolFile for OnlyDescriptions<'_> {
    fn text(&self) -> &str {
        self.0.text()
    }

    fn value(&self) -> &Value {
        self.0.value()
    }

    fn span(&self, pointer: &str) -> std::ops::Range<usize> {
        self.0.span(pointer)
    }

    fn obstacle(&self, pointer: &str, change: Change) -> Option<Obstacle> {
        (change != Change::Replace || !pointer.ends_with("/description")).then_some(Obstacle::Unsupported)
    }

    fn with_drafts(&self, drafts: &[&Draft]) -> String {
        self.0.with_drafts(drafts)
    }

    fn reread<'t>(&'t self, text: &'t str) -> Option<Box<dyn ToolFile + 't>> {
        self.0.reread(text)
    }
}

#[test]
fn what_a_format_cannot_write_is_reported_and_the_rest_is_fixed() {
    let text =
        r#"{"name": "bake", "description": "Bake a loaf.  ", "inputSchema": {"title": "Args", "type": "object"}}"#;
    let document = OnlyDescriptions(Document::parse(text, Syntax::Json).unwrap());
    let file = LintFile { document: &document, tools: &tool::find(document.value()), path: None };
    let outcome = lint(&[file], &Options::default(), &Counter::default(), Mode::Fix).remove(0);
    assert_eq!(outcome.fixed, Some(text.replace("Bake a loaf.  ", "Bake a loaf.")));
    assert_eq!(Vec::from_iter(outcome.left.iter().map(|finding| finding.rule)), [Rule::Title]);
}
