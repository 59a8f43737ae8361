//! `examples`

use serde_json::Value;

use super::context::Context;
use super::finding::{Fix, Report};
use super::sentence;
use crate::prose::{self, shown_default};
use crate::schema::{Node, Outline, Types, keywords};

/// Keeps a large shared definition from being read anew for each of its uses.
const MOST_NODES: usize = 32;

pub(super) fn check(cx: &Context<'_>, report: &mut Report) {
    let outline = &cx.inspected.outline;
    for node in &outline.nodes {
        let mut is_rewritten = false;
        for (keyword, value) in
            node.members.iter().filter(|(keyword, _)| matches!(keyword.as_str(), "examples" | "example"))
        {
            // A second keyword waits for the next round, which sees the new description.
            if is_rewritten || cx.keeps_as_target(node, keyword, report) {
                continue;
            }
            let pointer = outline.pointer_to(node, keyword);
            let examples = match value {
                Value::Array(examples) if keyword == "examples" => examples,
                single => std::slice::from_ref(single),
            };
            let Some(example) = only_sign_of_format(outline, node, examples) else {
                report.remove(pointer, format!("`{keyword}` is sent with every call"));
                continue;
            };
            let statement = format!("Example: {}.", shown_default(example));
            match sentence::replace(cx, node, keyword, |text| prose::with_sentence(text, &statement)) {
                Ok(fix) => {
                    is_rewritten = true;
                    let message =
                        format!("only `{keyword}` shows the format, and one example in the description is enough");
                    report.fix(pointer, message, Fix { restates: true, ..fix });
                }
                Err(reason) => report.keep(pointer, format!("nothing else shows the format, and {reason}")),
            }
        }
    }
}

/// The first example with a format, unless the schema or the description shows that format too.
fn only_sign_of_format<'a>(outline: &Outline<'_>, node: &Node<'_>, examples: &'a [Value]) -> Option<&'a Value> {
    let (example, text) =
        examples.iter().find_map(|example| Some((example, string_in(example).filter(|text| has_format(text))?)))?;
    let may_be_string = !node.has("type") || node.declares(Types::STRING | Types::ARRAY);
    let is_in_default = node.get("default").and_then(string_in).is_some_and(has_format);
    let is_in_description = node.text("description").is_some_and(|description| shows(description, text));
    let is_shown = is_in_default || is_in_description || states_format(outline, node);
    (may_be_string && !node.is_root() && !is_shown).then_some(example)
}

/// The value if it is a string, or the first of a list of strings.
fn string_in(value: &Value) -> Option<&str> {
    value.get(0).unwrap_or(value).as_str()
}

/// Whether at least half of its words are more than plain words, as `OVEN-142`, `USD` and `0 9 * * 1` are.
fn has_format(text: &str) -> bool {
    let is_plain = |word: &&str| {
        let word = word.trim_end_matches(['.', ',', '!', '?']);
        let is_letter = |c: char| c.is_ascii_lowercase() || c == '\'' || !c.is_ascii();
        word.strip_prefix(|c: char| c.is_ascii_uppercase()).unwrap_or(word).chars().all(is_letter)
    };
    2 * text.split_whitespace().filter(is_plain).count() <= text.split_whitespace().count() && !text.trim().is_empty()
}

/// Whether the description has the example, or a template for it such as `YYYY-MM-DD`.
fn shows(description: &str, example: &str) -> bool {
    let is_template = |word: &str| {
        let fits = |(a, b): (char, char)| a == b || (a.is_ascii_uppercase() && b.is_ascii_digit());
        word.len() == example.len()
            && word.contains(|c: char| c.is_ascii_punctuation())
            && word.chars().zip(example.chars()).all(fits)
    };
    let stands_alone = |(at, _): (usize, &str)| {
        !description[..at].ends_with(|c: char| c.is_ascii_alphanumeric())
            && !description[at + example.len()..].starts_with(|c: char| c.is_ascii_alphanumeric())
    };
    description.match_indices(example).any(stands_alone)
        || description.split_whitespace().any(|word| is_template(word.trim_matches(|c: char| !c.is_alphanumeric())))
}

/// Whether a keyword of the node, or of a schema for the same value, says how the value is written.
fn states_format(outline: &Outline<'_>, node: &Node<'_>) -> bool {
    let mut related = vec![node.id];
    for index in 0..MOST_NODES {
        let Some(node) = related.get(index).map(|id| &outline.nodes[*id]) else { break };
        if node.keywords().any(|keyword| matches!(keyword, "format" | "pattern" | "enum" | "const")) {
            return true;
        }
        // What one branch of a union says need not hold for the example.
        let children = outline.children(node).take(MOST_NODES);
        let mut same_value = children.filter(|child| {
            (keywords::is_combinator(child.keyword) || child.keyword == "items") && child.text("type") != Some("null")
        });
        related.extend(same_value.next().filter(|_| same_value.next().is_none()).map(|child| child.id));
        related.extend(outline.references().target_of(node));
    }
    false
}
