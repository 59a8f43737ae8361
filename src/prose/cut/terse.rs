//! The last words to go: those without which a text reads like a note, and still says the same.

use std::ops::Range;

use super::{Cut, Finder, Loss};
use crate::prose::lexicon::{Cue, phrase_length, spare_words};
use crate::prose::token::{Gap, Token};

/// How far back the "if" of a clause is looked for.
const CLAUSE_TOKENS: usize = 6;

impl Finder<'_> {
    pub(super) fn find_terse(&mut self) {
        for at in self.start..self.tokens.len() {
            for words in spare_words(self.tokens, at) {
                self.add_spare(words);
            }
            if at > self.start && self.is_linking_verb(at) && self.is_between_words(at) {
                self.add(at..at + 1, Loss::Terse);
            }
            self.find_kind_of_name(at);
        }
        self.find_use_of_fallback();
    }

    fn add_spare(&mut self, words: Range<usize>) {
        let is_apart = |token: &Token| token.gap >= Gap::Space || !token.is_content();
        let meets_cleanly = self.tokens.get(words.end).is_none_or(is_apart)
            && (words.start == 0 || self.tokens[words.start].gap >= Gap::Space || self.tokens[words.start].is_comma());
        if !meets_cleanly || words.len() + 1 >= self.tokens.len() {
            return;
        }
        // "Values:" brings in a list as well as "Available values:" does.
        let next_guard = self.guards.get(words.end).copied().flatten();
        let guard_goes_on =
            next_guard.is_some() && self.guards[words.clone()].iter().flatten().all(|&guard| Some(guard) == next_guard);
        if guard_goes_on {
            self.cuts.push(Cut { tokens: words, article: None, loss: Loss::Terse, is_gloss: false });
        } else {
            self.add(words, Loss::Terse);
        }
    }

    /// The "is" of "when `tray` is provided".
    fn is_linking_verb(&self, at: usize) -> bool {
        let mut clause = self.tokens[..at].iter().rev().take(CLAUSE_TOKENS).take_while(|token| !token.parts_clauses());
        self.tokens[at].has(Cue::IsGiven)
            && clause.any(|token| matches!(token.text, "if" | "If" | "when" | "When" | "unless"))
    }

    /// Turns "with the `tray` parameter" into "with `tray`".
    fn find_kind_of_name(&mut self, at: usize) {
        let [.., before, name, kind] = &self.tokens[..=at] else { return };
        if !kind.has(Cue::KindOfName) || !name.is_from_code() {
            return;
        }
        let ends_phrase = self.tokens.get(at + 1).is_none_or(|next| next.parts_clauses() || next.has(Cue::Function));
        if self.is_spaced_word(at) && ends_phrase && before.is_content() {
            let article = before.has(Cue::Article).then_some(at - 2);
            if article.is_some() || before.has(Cue::Function) || before.has(Cue::Imperative) {
                self.add_with_article(at..at + 1, article, Loss::Terse);
            }
        }
    }

    /// Turns "If omitted, the last tray will be used" into "If omitted, the last tray".
    fn find_use_of_fallback(&mut self) {
        if !self.tokens[0].has(Cue::Fallback) {
            return;
        }
        let Some(comma) = self.tokens.iter().position(Token::is_outer_comma) else { return };
        let is_end = |&at: &usize| at + phrase_length(self.tokens, at, Cue::IsUsed) == self.tokens.len();
        let Some(verb) = (comma + 2..self.tokens.len()).find(is_end) else { return };
        let is_noun_phrase = !self.tokens[comma + 1..verb].iter().any(|token| {
            !token.is_nested && (token.has(Cue::Verb) || token.has(Cue::Restriction) || token.has(Cue::PointsBack))
        });
        if is_noun_phrase {
            self.add(verb..self.tokens.len(), Loss::Terse);
        }
    }
}
