//! JSON-RPC messages as slices of the line that holds them.

use serde::Deserialize;
use serde_json::Value;
use serde_json::value::RawValue;

#[derive(Deserialize)]
pub(super) struct Message<'a> {
    pub id: Option<Value>,
    pub method: Option<String>,
    #[serde(borrow)]
    pub params: Option<&'a RawValue>,
    #[serde(borrow)]
    pub result: Option<&'a RawValue>,
}

/// One result of `tools/list`.
#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
pub(super) struct ToolPage<'a> {
    #[serde(borrow)]
    pub tools: Vec<&'a RawValue>,
    #[serde(borrow)]
    pub next_cursor: Option<&'a RawValue>,
}

/// `json` as a `T`, if it is an object of that shape. By itself, serde would also fill a struct from an array.
pub(super) fn object<'a, T: Deserialize<'a>>(json: &'a str) -> Option<T> {
    json.trim_start().starts_with('{').then(|| serde_json::from_str(json).ok())?
}

/// The messages on a line: one, those of a batch, or none if it is not JSON-RPC.
pub(super) fn on_line(line: &str) -> Vec<Message<'_>> {
    let line = without_bom(line);
    if let Some(message) = object(line) {
        return vec![message];
    }
    let batch: Vec<&RawValue> = serde_json::from_str(line).unwrap_or_default();
    batch.into_iter().filter_map(|message| object(message.get())).collect()
}

/// .NET and PowerShell start their output with a byte order mark.
pub(super) fn without_bom(line: &str) -> &str {
    line.trim_start_matches('\u{feff}')
}

/// `text` with new text for some values that were parsed from it, given in order.
pub(super) fn splice(text: &str, replacements: &[(&RawValue, String)]) -> String {
    let (mut spliced, mut copied) = (String::with_capacity(text.len()), 0);
    for (old, new) in replacements {
        let start = old.get().as_ptr().addr() - text.as_ptr().addr();
        spliced.push_str(&text[copied..start]);
        spliced.push_str(new);
        copied = start + old.get().len();
    }
    spliced + &text[copied..]
}
