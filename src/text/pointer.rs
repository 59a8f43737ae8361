//! JSON Pointers (RFC 6901) as plain strings.

use std::borrow::Cow;

use serde_json::Value;

use super::value::member;

/// The pointer to the member `key` of `pointer`. An array index is passed as its digits.
pub(crate) fn child(pointer: &str, key: &str) -> String {
    let mut child = String::with_capacity(pointer.len() + 1 + key.len());
    child.push_str(pointer);
    push(&mut child, key);
    child
}

/// Extends `pointer` to its member `key`.
pub(crate) fn push(pointer: &mut String, key: &str) {
    pointer.push('/');
    if key.bytes().any(|byte| matches!(byte, b'~' | b'/')) {
        pointer.push_str(&key.replace('~', "~0").replace('/', "~1"));
    } else {
        pointer.push_str(key);
    }
}

/// The pointer to the container of `pointer`; `None` for the root.
pub(crate) fn parent(pointer: &str) -> Option<&str> {
    pointer.rsplit_once('/').map(|(parent, _)| parent)
}

/// A pointer and those of all that hold it, innermost first.
pub(crate) fn ancestry(pointer: &str) -> impl Iterator<Item = &str> {
    std::iter::successors(Some(pointer), |at| parent(at))
}

/// The unescaped key or index that `pointer` ends in; `None` for the root.
pub(crate) fn last(pointer: &str) -> Option<Cow<'_, str>> {
    pointer.rsplit_once('/').map(|(_, token)| unescape(token))
}

/// The unescaped keys and indices of `pointer`, outermost first.
pub(crate) fn tokens(pointer: &str) -> impl Iterator<Item = Cow<'_, str>> {
    // Tokens are short, and testing each byte beats setting up a search.
    let slash = |text: &str| text.bytes().position(|byte| byte == b'/');
    let mut rest = &pointer[slash(pointer).unwrap_or(pointer.len())..];
    std::iter::from_fn(move || {
        let after = rest.strip_prefix('/')?;
        let token;
        (token, rest) = after.split_at(slash(after).unwrap_or(after.len()));
        Some(unescape(token))
    })
}

/// As [`Value::pointer`], which allocates twice for each token.
pub(crate) fn get<'v>(root: &'v Value, pointer: &str) -> Option<&'v Value> {
    tokens(pointer).try_fold(root, |value, token| step(value, &token))
}

/// Whether `pointer` is `ancestor` or lies below it.
pub(crate) fn is_within(pointer: &str, ancestor: &str) -> bool {
    pointer.strip_prefix(ancestor).is_some_and(|rest| rest.is_empty() || rest.starts_with('/'))
}

/// The array index that `token` spells. A sign or a leading zero makes it no index.
pub(crate) fn index(token: &str) -> Option<usize> {
    let is_canonical = token == "0" || !token.starts_with(['0', '+']);
    token.parse().ok().filter(|_| is_canonical)
}

fn unescape(token: &str) -> Cow<'_, str> {
    if token.bytes().any(|byte| byte == b'~') {
        token.replace("~1", "/").replace("~0", "~").into()
    } else {
        token.into()
    }
}

/// The member or element that one pointer token names.
pub(crate) fn step<'v>(value: &'v Value, token: &str) -> Option<&'v Value> {
    match value {
        Value::Array(elements) => elements.get(index(token)?),
        _ => member(value.as_object()?, token),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn keys_survive_escaping() {
        let pointer = child(&child("", "a/b"), "~1");
        assert_eq!(pointer, "/a~1b/~01");
        assert_eq!(tokens(&pointer).collect::<Vec<_>>(), ["a/b", "~1"]);
        assert_eq!(last(&pointer).as_deref(), Some("~1"));
        assert_eq!(parent(&pointer), Some("/a~1b"));
        assert_eq!((parent(""), last("")), (None, None));
    }

    #[test]
    fn containment_is_by_whole_tokens() {
        assert!(is_within("/a", "/a") && is_within("/a/b", "/a") && is_within("/a", ""));
        assert!(!is_within("/ab", "/a") && !is_within("/a", "/a/b"));
    }
}
