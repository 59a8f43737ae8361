//! Reading a list page after page.

use std::collections::HashSet;

use rmcp::model::ErrorCode;
use serde_json::Value;

use super::object::{Json, Object};
use crate::text::MAX_BYTES;

/// Why a page did not come.
pub(super) struct PageError<E> {
    /// The code of the server's refusal.
    pub code: Option<i32>,
    pub cause: E,
}

#[derive(Debug, thiserror::Error)]
pub(crate) enum ListFault {
    #[error("the server's answer holds no list of {0}")]
    NoList(String),
    #[error("the server gave the cursor {0} twice, so its list would never end")]
    RepeatedCursor(String),
    #[error("the server's cursor {0} is not a string")]
    OddCursor(String),
    #[error("the server sent more than the limit of {} MiB", MAX_BYTES >> 20)]
    TooLarge,
}

/// The text of every item under `key`. `request` gives the text of the result for a cursor.
pub(super) async fn all<E>(
    key: &str,
    request: impl AsyncFn(Option<String>) -> Result<String, PageError<E>>,
    fail: impl Fn(ListFault) -> E,
) -> Result<Vec<String>, E> {
    let (mut items, mut cursors, mut bytes) = (Vec::<String>::new(), HashSet::new(), 0);
    let mut cursor: Option<String> = None;
    loop {
        // The empty cursor is valid, but some servers end their list with it. They then refuse it, or start again.
        let may_have_ended = cursor.as_deref() == Some("");
        let text = match request(cursor).await {
            Err(error) if may_have_ended && error.code == Some(ErrorCode::INVALID_PARAMS.0) => break,
            text => text.map_err(|error| error.cause)?,
        };
        bytes += text.len();
        if bytes > MAX_BYTES {
            return Err(fail(ListFault::TooLarge));
        }
        let page = Object::parse(&text).unwrap_or_default();
        let on_page: Vec<Json> = page.get(key).ok_or_else(|| fail(ListFault::NoList(key.to_owned())))?;
        let known: HashSet<String> =
            if may_have_ended { items.iter().map(|item| identity(item)).collect() } else { HashSet::new() };
        let listed = items.len();
        let texts = on_page.iter().map(|item| item.get());
        items.extend(texts.filter(|item| known.is_empty() || !known.contains(&identity(item))).map(str::to_owned));
        let has_started_again = items.len() == listed && !on_page.is_empty();
        let Some(next) = page.raw("nextCursor").map(|next| next.get()).filter(|_| !has_started_again) else { break };
        if !cursors.insert(next.to_owned()) {
            if next == r#""""# {
                break;
            }
            return Err(fail(ListFault::RepeatedCursor(next.to_owned())));
        }
        cursor = Some(serde_json::from_str(next).map_err(|_| fail(ListFault::OddCursor(next.to_owned())))?);
    }
    Ok(items)
}

/// An item's name, or the text of one that has none.
fn identity(item: &str) -> String {
    let name = serde_json::from_str::<Value>(item).ok().and_then(|mut item| Some(item.get_mut("name")?.take()));
    name.map_or_else(|| item.to_owned(), |name| name.to_string())
}
