//! The check of a reworded description. Its words may all be new, but its names, numbers and prohibitions may not.

mod literals;
mod numbers;
mod prohibitions;
#[cfg(test)]
mod tests;
mod units;

use std::cell::OnceCell;

use serde_json::Value;

use crate::term::escape;
use crate::tokens::count;
use literals::{Known, Literal, literals};

/// Judges new texts for the descriptions of one tool.
pub(crate) struct Rewording<'a> {
    tool: &'a Value,
    known: OnceCell<Known>,
}

impl<'a> Rewording<'a> {
    pub fn new(tool: &'a Value) -> Self {
        Self { tool, known: OnceCell::new() }
    }

    /// Why `new` cannot stand for `old`, if so.
    pub fn fault(&self, old: &str, new: &str) -> Option<String> {
        if !new.contains(char::is_alphanumeric) {
            return Some("it is empty".to_owned());
        }
        let (before, after) = (count(old), count(new));
        if after > before {
            return Some(format!("it costs {after} tokens, and the old text {before}"));
        }
        let is_hidden = |c: char| (escape::is_unprintable(c) && c != '\n') || is_invisible(c);
        if let Some(hidden) = new.chars().find(|&c| is_hidden(c) && !old.contains(c)) {
            return Some(format!("it has the invisible character {}", hidden.escape_unicode()));
        }
        let in_old = Known::of_text(old);
        let is_invented = |literal: &Literal<'_>| {
            let in_tool = || self.known.get_or_init(|| Known::of_value(self.tool));
            !in_old.has(literal)
                && !in_tool().has(literal)
                && (in_old.resembles(literal) || in_tool().resembles(literal))
        };
        if let Some(Literal { text, .. }) = literals(new).into_iter().find(is_invented) {
            return Some(format!("it has `{text}`, which neither the old text nor the tool has"));
        }
        if let Some(quantity) = units::changed(old, new) {
            return Some(format!("it has `{quantity}`, and the old text gives that number another unit"));
        }
        prohibitions::lost(old, new).map(|rule| format!("it has lost \"{}\"", escape::clipped(rule, 100)))
    }
}

/// Zero-width spaces, and the tags that spell text which only a model reads.
fn is_invisible(c: char) -> bool {
    matches!(c, '\u{200b}' | '\u{2060}' | '\u{feff}' | '\u{e0000}'..='\u{e007f}')
}

/// The identifiers and numbers of `old` that `new` lacks, each once.
pub(crate) fn dropped_literals<'t>(old: &'t str, new: &str) -> Vec<&'t str> {
    let (kept, mut seen) = (Known::of_text(new), rustc_hash::FxHashSet::default());
    let dropped = literals(old).into_iter().filter(|literal| literal.is_plainly_one() && !kept.has(literal));
    dropped.map(|literal| literal.text).filter(|text| seen.insert(*text)).collect()
}
