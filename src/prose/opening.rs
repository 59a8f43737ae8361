//! The start of a sentence that is too long for its room, whatever cuts are made.

use super::extract::{full_stop_after, is_parted, write_tokens};
use super::lexicon::Cue;
use super::token::{Gap, Kind, Token};

/// How well a sentence reads if it stops after some word, worst first.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Ending {
    /// A subject without its verb: "the tray where the buns [are]".
    BeforeVerb,
    Word,
    /// The end of a phrase in a clause that goes on: "the tray where the buns [cool]".
    InClause,
    Phrase,
}

/// The longest start of a sentence that fits, stopping outside brackets and on a word that can end one.
pub(super) fn opening(tokens: &[&Token], cap: usize) -> Option<String> {
    let (mut length, mut open, mut is_in_clause) = (0, 0_usize, false);
    let asks_question = tokens.get(1).is_some_and(|second| matches!(second.text, "if" | "whether" | "how"));
    let last_relative = tokens.iter().rposition(|token| matches!(token.text, "that" | "which") && !token.is_nested);
    // "Discard all buns" claims too much without its "that are burnt".
    let narrowing = last_relative.filter(|&at| tokens[..at].iter().any(|token| matches!(token.text, "all" | "every")));
    let mut best = None;
    for (index, token) in tokens.iter().enumerate() {
        length += token.width + usize::from(is_parted(tokens[..index].last().copied(), token));
        if length >= cap {
            break;
        }
        open = (open + usize::from(token.kind == Kind::Open)).saturating_sub(usize::from(token.kind == Kind::Close));
        is_in_clause |= open == 0 && index > 0 && token.has(Cue::Relative);
        is_in_clause &= !token.has(Cue::Verb);
        let rest = &tokens[index + 1..];
        // "Determines if the tray" says nothing until its clause has a verb.
        let is_bare_verb = asks_question && (index == 0 || is_in_clause);
        if open > 0 || is_bare_verb || !can_end(token, rest) {
            continue;
        }
        // A phrase's end reads better than a word's, but is not worth most of the room.
        let is_worth_room = length * 3 >= cap || rest.is_empty();
        let ending = match rest.first() {
            Some(next) if next.has(Cue::Verb) => Ending::BeforeVerb,
            _ if narrowing.is_some_and(|at| index < at) => Ending::Word,
            _ if !is_worth_room || !ends_phrase(token, rest) => Ending::Word,
            Some(next) if is_in_clause && !next.parts_clauses() => Ending::InClause,
            _ => Ending::Phrase,
        };
        best = best.max(Some((ending, index)));
    }
    Some(sentence_of(&tokens[..=best?.1], tokens[0].start > 0))
}

fn can_end(token: &Token, rest: &[&Token]) -> bool {
    let is_whole = match rest {
        // As in "latitude,longitude".
        [mark, next, ..] if mark.gap == Gap::None && next.gap == Gap::None && next.is_content() => {
            !next.text.is_ascii()
        }
        [next, ..] => next.gap >= Gap::Space || next.parts_clauses() || !next.text.is_ascii(),
        [] => true,
    };
    is_whole
        && (token.is_content() || token.kind == Kind::Close)
        && !token.has(Cue::Function)
        && token.text != "during"
        && !token.text.ends_with("'s")
}

fn ends_phrase(token: &Token, rest: &[&Token]) -> bool {
    let next = rest.first();
    let needs_more = token.text.ends_with("ed")
        || token.text.ends_with("ly")
        || matches!(token.text, "instead" | "before" | "after")
        || (token.text.ends_with("ing") && next.is_some_and(|next| next.has(Cue::Relative)))
        || (token.has(Cue::Quantity) && next.is_some_and(|next| next.text == "of"))
        || (token.has(Cue::FormatNoun) && next.is_some_and(|next| next.is_colon()));
    !needs_more && next.is_none_or(|next| next.parts_clauses() || next.has(Cue::Function) || next.text == "instead")
}

pub(super) fn sentence_of(tokens: &[&Token], capitalise: bool) -> String {
    let mut text = String::new();
    write_tokens(tokens.iter().copied(), capitalise, &mut text);
    text + tokens.last().map_or("", |last| full_stop_after(last))
}
