//! Cutting the middle out of a call's text. Structured content stays whole: clients hold it to the output schema.

use serde::Deserialize;
use serde_json::Value;
use serde_json::value::RawValue;

use super::Event;
use crate::mcp::message;
use crate::trim::Limits;

#[derive(Deserialize)]
struct CallResult<'a> {
    #[serde(borrow)]
    content: Vec<&'a RawValue>,
}

#[derive(Deserialize)]
struct Block<'a> {
    #[serde(rename = "type")]
    kind: String,
    #[serde(borrow)]
    text: &'a RawValue,
}

/// The new string for each text block that changes. The blocks share one head and one tail.
pub(super) fn result<'a>(
    result: &'a RawValue,
    tool: &str,
    limits: Limits,
    log: &dyn Fn(Event<'_>),
) -> Option<Vec<(&'a RawValue, String)>> {
    let content = message::object::<CallResult<'_>>(result.get())?.content;
    let (literals, texts): (Vec<_>, Vec<_>) = content.into_iter().filter_map(text_of).unzip();
    let cut = limits.truncate_parts(&texts.iter().map(String::as_str).collect::<Vec<_>>())?;
    let characters = |texts: &[String]| texts.iter().map(|text| text.chars().count()).sum();
    log(Event::Truncated { tool, characters_before: characters(&texts), characters_after: characters(&cut) });

    let changed = literals.into_iter().zip(texts).zip(cut).filter(|((_, old), new)| old != new);
    Some(changed.map(|((literal, _), new)| (literal, Value::from(new).to_string())).collect())
}

fn text_of(block: &RawValue) -> Option<(&RawValue, String)> {
    let block = message::object::<Block<'_>>(block.get()).filter(|block| block.kind == "text")?;
    Some((block.text, serde_json::from_str(block.text.get()).ok()?))
}
