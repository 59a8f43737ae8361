//! Wording that is mostly a guard, in the places where it is none.

use std::ops::Range;

use super::{Guard, NEARBY_TOKENS, Reading};
use crate::prose::cut::is_default_next;
use crate::prose::lexicon::{Cue, phrase_length};
use crate::prose::token::{Gap, Kind, Token};

/// How far from its "requires" a permission is named.
const ACCESS_TOKENS: usize = 8;

impl Reading<'_> {
    pub fn is_harmless(&self, at: usize) -> bool {
        self.outline.tokens[at.saturating_sub(1)..=at].iter().any(|token| token.has(Cue::Harmless))
    }

    /// Whether this is the "format" of "ISO 8601 format:", where the standard's name is the guard.
    pub(super) fn follows_standard(&self, at: usize) -> bool {
        at >= 2 && self.outline.tokens[at - 1].has(Cue::Redundant) && self.guards[at - 2] == Some(Guard::Form)
    }

    /// Whether an "if omitted" only goes with a "defaults to" that says as much.
    pub(super) fn repeats_default(&self, at: usize, body: &Range<usize>) -> bool {
        let tokens = &self.outline.tokens;
        let end = (at + phrase_length(tokens, at, Cue::Fallback)).min(body.end);
        let ends_clause = end == body.end || tokens[end].kind == Kind::Close;
        is_default_next(&tokens[end..body.end])
            || (ends_clause
                && tokens[body.start..at].iter().rev().take(NEARBY_TOKENS).any(|token| token.has(Cue::DefaultIs)))
    }

    /// Whether "default" only names a thing, as in "opens your default browser".
    pub(super) fn is_default_adjective(&self, at: usize) -> bool {
        let tokens = &self.outline.tokens;
        let is_word = |token: &Token| token.kind == Kind::Word && token.text.is_ascii();
        let follows_word = tokens[at].gap == Gap::Space
            && is_word(&tokens[at - 1])
            && !matches!(tokens[at - 1].text, "by" | "By" | "The");
        let has_noun = tokens.get(at + 1).is_some_and(|next| {
            is_word(next) && next.gap == Gap::Space && (next.text == "and" || !next.has(Cue::Function))
        });
        // As in "name, default branch, and size".
        let is_listed = tokens[..at].last().is_some_and(Token::is_comma)
            && tokens.get(at + 2).is_some_and(Token::is_comma)
            && tokens.get(at + 3).is_some_and(|next| matches!(next.text, "and" | "or"));
        tokens[at].text == "default" && (follows_word || is_listed) && has_noun && !tokens[at].has(Cue::DefaultIs)
    }

    /// Whether a "cannot" only supposes: "Reports an error if the file cannot be read".
    pub(super) fn is_supposed(&self, at: usize) -> bool {
        let tokens = &self.outline.tokens;
        let clause = || tokens[..at].iter().rev().take(NEARBY_TOKENS).take_while(|token| !token.parts_clauses());
        // After "ValueError:", the whole line is the case in which it is raised.
        let is_raised = || matches!(&tokens[..at - clause().count()], [.., name, _] if name.text.ends_with("Error"));
        tokens[at].text == "cannot"
            && (clause().take(4).any(|token| matches!(token.text, "if" | "when")) || is_raised())
    }

    /// Whether a condition's words only describe a case: "Use `slice` when only one piece is needed".
    pub(super) fn describes_case(&self, at: usize) -> bool {
        let tokens = &self.outline.tokens;
        let clause = tokens[..at].iter().rev().take(NEARBY_TOKENS).take_while(|token| !token.parts_clauses());
        let is_need = matches!(tokens[at].text, "need" | "needs");
        let opens_case = |word: &str| word == "when" || (is_need && word == "where");
        let Some(distance) = clause.map(|token| token.text).position(opens_case) else { return false };
        let opening = at - 1 - distance;
        tokens[opening].gap == Gap::Space && tokens[opening - 1].is_content() && !tokens[at].is_capitalised()
    }

    /// Whether a "not both" only says again that two things are mutually exclusive.
    pub(super) fn repeats_exclusion(&self, at: usize) -> bool {
        let tokens = &self.outline.tokens;
        let mut before = tokens[..at].iter().rev().take(NEARBY_TOKENS).take_while(|token| token.text != ".");
        tokens[at].text == "not"
            && tokens.get(at + 1).is_some_and(|next| next.text == "both")
            && before.any(|token| token.text == "exclusive")
    }

    /// Whether this is the verb of "requires write permission" or of "Authentication is required".
    pub fn asks_access(&self, at: usize) -> bool {
        let tokens = &self.outline.tokens;
        let mut object = tokens[at..].iter().take(ACCESS_TOKENS).take_while(|token| !token.parts_clauses());
        match tokens[at].text {
            "requires" | "Requires" | "require" => object.any(|token| token.has(Cue::Access)),
            "is" => tokens[..at].last().is_some_and(|subject| subject.has(Cue::Access)),
            _ => false,
        }
    }
}
