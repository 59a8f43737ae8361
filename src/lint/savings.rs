//! Estimating what one fix saves, without counting the whole tool again.

use serde_json::Value;

use crate::text::pointer;
use crate::tokens;
use crate::tool::Edit;

/// The tokens that these edits take out of `tool`'s minified JSON, give or take one at each seam.
pub(super) fn estimate(tool: &Value, edits: &[Edit]) -> isize {
    let present = |at: &str| pointer::get(tool, at).map_or(0, |value| member(at, value));
    let is_removed =
        |at: &str| edits.iter().any(|edit| matches!(edit, Edit::Remove(removed) if pointer::is_within(at, removed)));
    let saving = |edit: &Edit| match edit {
        Edit::Remove(at) => present(at),
        Edit::Set(at, value) => present(at) - member(at, value),
        Edit::Move { from, to } if is_removed(from) => present(to) - present(from),
        Edit::Move { .. } => 0,
    };
    edits.iter().map(saving).sum()
}

fn member(at: &str, value: &Value) -> isize {
    let text = [",\"", &pointer::last(at).unwrap_or_default(), "\":", &tokens::minified(value)].concat();
    // Closing quotes and brackets share a token with whatever follows.
    let is_empty =
        value.as_array().is_some_and(Vec::is_empty) || value.as_object().is_some_and(serde_json::Map::is_empty);
    tokens::count(if is_empty { &text } else { text.trim_end_matches(['"', '}', ']']) }).cast_signed()
}
