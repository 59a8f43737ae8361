//! The first place where a call stops repeating the one before, and why.

use std::collections::BTreeSet;
use std::rc::Rc;

use serde_json::Value;

use super::cause::Cause;
use super::threads::Sent;
use crate::conversation::{Block, Content, Digest, Memo, Request, Unmarked};
use crate::text::same_in_order;

/// The characters quoted on each side of a difference.
const CONTEXT: usize = 28;

pub(super) struct Difference {
    pub cause: Cause,
    /// The first item of the new prompt that cannot come from the cache.
    pub item: usize,
    /// Where that is, in words.
    pub location: String,
    /// The earlier text and the later, if the earlier is still remembered.
    pub quotes: Option<(String, String)>,
}

/// The texts of recent prompts, to quote from.
pub(super) struct Texts(Memo<Rc<str>>);

impl Default for Texts {
    fn default() -> Self {
        Self(Memo::with_megabytes(16))
    }
}

impl Texts {
    pub(super) fn remember(&mut self, request: &Request) {
        let stored = |text: String| (Rc::from(text.as_str()), text.len());
        for offer in &request.offers {
            self.0.get_or_make(offer.digest, || stored(offer.value.to_string()));
        }
        for (_, setting) in request.cached_settings() {
            self.0.get_or_make(Digest::of(Unmarked(setting)), || stored(setting.to_string()));
        }
        for block in &request.blocks {
            self.0.get_or_make(block.digest, || stored(text_of(block)));
        }
    }

    /// `None` if the new call begins with the first `blocks` blocks of the old one, or stops short of them.
    pub(super) fn first_difference(
        &mut self,
        old: &Sent,
        new: &Sent,
        blocks: usize,
        request: &Request,
    ) -> Option<Difference> {
        if old.model != new.model {
            let quotes = Some((old.model.clone(), new.model.clone()));
            return Some(Difference {
                cause: Cause::ChangedModel,
                item: 0,
                location: "the request".to_owned(),
                quotes,
            });
        }
        if old.tools != new.tools {
            return Some(self.in_tools(&old.tools, &new.tools));
        }
        if let Some(difference) = self.in_settings(old, new, request) {
            return Some(difference);
        }
        let index = old.blocks.iter().take(blocks).zip(&new.blocks).position(|(old, new)| old != new)?;
        let (otherwise, location) = match request.blocks[index].message {
            Some(message) if index >= old.system_len.max(new.system_len) => {
                (Cause::RewrittenHistory, format!("{}[{message}]", request.api.messages_key()))
            }
            _ => (Cause::ChangedSystemPrompt, "the system prompt".to_owned()),
        };
        let (cause, quotes) = self.compare(old.blocks[index], new.blocks[index], otherwise);
        Some(Difference { cause, item: request.offers.len() + index, location, quotes })
    }

    /// A setting is to blame only if the first block that it affects would otherwise have come from the cache.
    fn in_settings(&mut self, old: &Sent, new: &Sent, request: &Request) -> Option<Difference> {
        if old.settings.len() != new.settings.len() {
            return None;
        }
        let mut settings = request.cached_settings().zip(old.settings.iter().zip(&new.settings));
        let ((name, _), (old_value, new_value)) = settings.find(|(_, (old, new))| old != new)?;
        let first = request.blocks_before_setting(name);
        if old.blocks.get(..=first)? != new.blocks.get(..=first)? {
            return None;
        }
        let (_, quotes) = self.compare(*old_value, *new_value, Cause::ChangedSetting);
        Some(Difference {
            cause: Cause::ChangedSetting,
            item: request.offers.len() + first,
            location: name.to_owned(),
            quotes,
        })
    }

    fn in_tools(&mut self, old: &[(String, Digest)], new: &[(String, Digest)]) -> Difference {
        let [old_names, new_names] =
            [old, new].map(|tools| tools.iter().map(|(name, _)| name).collect::<BTreeSet<_>>());
        let first = old.iter().zip(new).find(|(old, new)| old != new).filter(|_| old_names == new_names);
        let (cause, location, quotes) = match first {
            Some(((name, old), (same, new))) if name == same => {
                let (cause, quotes) = self.compare(*old, *new, Cause::ChangedTool);
                (cause, format!("the tool {name}"), quotes)
            }
            Some(((old, _), (new, _))) => {
                (Cause::ReorderedTools, "the tool list".to_owned(), Some((old.clone(), new.clone())))
            }
            None => {
                let only_in =
                    |a: &BTreeSet<&String>, b| a.difference(b).map(|name| name.as_str()).collect::<Vec<_>>().join(", ");
                let quotes = (only_in(&old_names, &new_names), only_in(&new_names, &old_names));
                (Cause::ChangedToolSet, "the tool list".to_owned(), Some(quotes))
            }
        };
        Difference { cause, item: 0, location, quotes }
    }

    fn compare(&mut self, old: Digest, new: Digest, otherwise: Cause) -> (Cause, Option<(String, String)>) {
        let Some((old, new)) = self.0.get(old).zip(self.0.get(new)).filter(|(old, new)| old != new) else {
            return (otherwise, None);
        };
        let offset = old.floor_char_boundary(old.bytes().zip(new.bytes()).take_while(|(old, new)| old == new).count());
        (explain(&old, &new, offset).unwrap_or(otherwise), Some((quote(&old, offset), quote(&new, offset))))
    }
}

fn text_of(block: &Block) -> String {
    let plain = |value: &Value| value.as_str().map_or_else(|| value.to_string(), str::to_owned);
    match &block.content {
        Content::Text(text) | Content::Thinking { text, .. } => (*text).to_owned(),
        Content::Call(call) => plain(call.arguments),
        Content::Result(result) => result.sent().map(plain).collect(),
        Content::Media | Content::Folded(_) => String::new(),
        Content::Tools(_) | Content::Other => block.value.to_string(),
    }
}

/// Names a difference that carries no meaning, from the word in which it lies.
fn explain(old: &str, new: &str, offset: usize) -> Option<Cause> {
    let [old_json, new_json] = [old, new].map(|text| serde_json::from_str::<Value>(text).ok());
    if old_json.zip(new_json).is_some_and(|(old, new)| old == new && !same_in_order(&old, &new)) {
        return Some(Cause::ReorderedKeys);
    }
    let is_in_word = |c: char| c.is_ascii_alphanumeric() || "-_:/".contains(c);
    let lead_in = old[..offset].trim_end_matches(is_in_word);
    let words = [old, new].map(|text| text[lead_in.len()..].split(|c| !is_in_word(c)).next().unwrap_or_default());
    let label = lead_in[lead_in.floor_char_boundary(lead_in.len().saturating_sub(CONTEXT))..].to_lowercase();
    let is_labelled = |names: &[&str]| label.split(|c: char| !c.is_alphabetic()).any(|word| names.contains(&word));
    let digits = words.map(|word| word.bytes().filter(u8::is_ascii_digit).count());
    let has_digits = !digits.contains(&0);
    if words.iter().all(|word| is_time(word)) {
        Some(Cause::Timestamp)
    } else if has_digits && (words.iter().all(|word| word.len() >= 8) || is_labelled(&["id", "uuid", "nonce"])) {
        Some(Cause::RequestId)
    } else {
        (has_digits && is_labelled(&["time", "timestamp", "date", "today", "now"])).then_some(Cause::Timestamp)
    }
}

/// `10:15`, `2026-03-01`, `3/1/26`, `20260301T101500`, or the seconds or milliseconds since 1970.
fn is_time(word: &str) -> bool {
    let shape: String = word.chars().map(|c| if c.is_ascii_digit() { '9' } else { c }).collect();
    let is_epoch = matches!(word.len(), 10 | 13) && word.starts_with('1') && shape.bytes().all(|byte| byte == b'9');
    is_epoch || ["9:99", "9999-99-99", "9/99/99", "9/9/99", "9999T9999"].iter().any(|time| shape.contains(time))
}

fn quote(text: &str, offset: usize) -> String {
    let start = text[..offset].char_indices().rev().nth(CONTEXT - 1).map_or(0, |(start, _)| start);
    let end = text[offset..].char_indices().nth(CONTEXT).map_or(text.len(), |(length, _)| offset + length);
    format!("{}{}{}", if start > 0 { "…" } else { "" }, &text[start..end], if end < text.len() { "…" } else { "" })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn names_what_varies() {
        for (old, new, cause) in [
            ("It is 2026-03-01T10:15:07Z.", "It is 2026-03-01T10:15:52Z.", Some(Cause::Timestamp)),
            ("At 9:59 am", "At 10:00 am", Some(Cause::Timestamp)),
            ("t=1772360107", "t=1772360152", Some(Cause::Timestamp)),
            ("Today is March 3, 2026", "Today is March 4, 2026", Some(Cause::Timestamp)),
            ("Trace 3f2a9c1e-1234-5678-9012-0c", "Trace 7b0d44aa-4321-8765-2109-1d", Some(Cause::RequestId)),
            ("Request ID: 41", "Request ID: 42", Some(Cause::RequestId)),
            (r#"{"a":1,"b":2}"#, r#"{"b":2,"a":1}"#, Some(Cause::ReorderedKeys)),
            ("You have 3 tries", "You have 4 tries", None),
            ("Sei höflich", "Sei hübsch", None),
        ] {
            let mut texts = Texts::default();
            let [old_digest, new_digest] = [old, new].map(|text| {
                texts.0.insert(Digest::of(text), text.into(), 0);
                Digest::of(text)
            });
            let (found, _) = texts.compare(old_digest, new_digest, Cause::ChangedSystemPrompt);
            assert_eq!(found, cause.unwrap_or(Cause::ChangedSystemPrompt), "{old}");
        }
    }
}
