//! Cutting a call's long text. Structured content stays whole: clients hold it to the output schema.

use serde::Deserialize;
use serde_json::Value;
use serde_json::value::RawValue;

use super::event::Event;
use crate::mcp::message;
use crate::trim::Limits;

#[derive(Deserialize)]
struct CallResult<'a> {
    #[serde(borrow)]
    content: Vec<&'a RawValue>,
    #[serde(borrow, rename = "structuredContent")]
    structured: Option<&'a RawValue>,
}

#[derive(Deserialize)]
struct ResultBlock<'a> {
    #[serde(rename = "type")]
    kind: String,
    #[serde(borrow)]
    text: &'a RawValue,
}

/// The new string for each text block that changes. The blocks share the limits.
pub(super) fn result<'a>(
    result: &'a RawValue,
    tool: &str,
    limits: Limits,
    log: &dyn Fn(Event<'_>),
) -> Option<Vec<(&'a RawValue, String)>> {
    let CallResult { content, structured } = message::object(result.get())?;
    let (literals, texts): (Vec<_>, Vec<_>) = content.into_iter().filter_map(text_of).unzip();
    let cut = limits.truncate(&texts.iter().collect::<Vec<_>>())?;
    let characters = |texts: &[Value]| texts.iter().filter_map(Value::as_str).map(|text| text.chars().count()).sum();
    let (text_before, text_after): (usize, usize) = (characters(&texts), characters(&cut));
    if text_after >= text_before {
        return None;
    }
    let structured = structured.map_or(0, |json| json.get().chars().count());
    log(Event::Truncated { tool, text_before, text_after, structured });

    let changed = literals.into_iter().zip(texts).zip(cut).filter(|((_, old), new)| old != new);
    Some(changed.map(|((literal, _), new)| (literal, new.to_string())).collect())
}

fn text_of(block: &RawValue) -> Option<(&RawValue, Value)> {
    let block = message::object::<ResultBlock<'_>>(block.get()).filter(|block| block.kind == "text")?;
    Some((block.text, serde_json::from_str::<String>(block.text.get()).ok()?.into()))
}
