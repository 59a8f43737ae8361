//! The trailing phrases that hold what a parameter's purpose is there to say.

use std::ops::Range;

use super::Finder;
use crate::prose::lexicon::Cue;
use crate::prose::token::{Kind, Token};

/// A longer "for …" tells of a use more often than it names a kind of thing.
const MAX_CASE_TOKENS: usize = 4;

impl Finder<'_> {
    pub(super) fn defines_parameter(&self, tail: Range<usize>) -> bool {
        let (head, phrase) = (&self.tokens[..tail.start], &self.tokens[tail.clone()]);
        // "Whether to sort by `age` or `size`".
        let gives_choice = phrase
            .iter()
            .any(|token| token.kind == Kind::Literal && !token.is_nested && self.reading.is_listed_value(token));
        // "Key with baking permissions".
        let demands_access = phrase[0].text == "with" && phrase.iter().any(|token| token.has(Cue::Access));
        // Without "that has crust", "Mark buns that have crust with …" would be about all buns.
        let narrows_object =
            phrase[0].text == "that" && head.len() <= 2 && self.reading.subject.type_name == Some("boolean");
        phrase[0].has(Cue::Defining)
            || narrows_object
            || gives_choice
            || demands_access
            || gives_use(head, phrase)
            || tells_which(&self.tokens[tail.start.saturating_sub(3)..tail.end])
            || names_source(phrase)
            || names_case(phrase)
            || says_what_is_at_path(head, phrase)
            || says_per_what(head, phrase)
            || tail.into_iter().any(|at| self.marks_parameter(at))
    }

    /// Whether this is the "specified" of "Return the buns in the specified shop", where the shop is the parameter.
    pub(super) fn marks_parameter(&self, at: usize) -> bool {
        matches!(self.tokens[at].text, "specified" | "specific")
            && self.is_purpose
            && !self.reading.subject.is_tool
            && self.tokens[..at].last().is_some_and(|before| before.has(Cue::Article))
            && self.tokens[..at].iter().any(|token| token.has(Cue::Action))
    }
}

/// "Labels to group by", "Unit of the weight to convert from", "Used with `steam` to soften the crust".
fn gives_use(head: &[Token], phrase: &[Token]) -> bool {
    let (first, last) = (phrase[0].text, phrase[phrase.len() - 1].text);
    (first == "to" && last == "by" && phrase[1].text != "filter")
        || (last == "from" && phrase.iter().any(|token| token.text == "convert"))
        || (first == "to" && head[0].text == "Used")
}

/// "ID of the tray that takes the buns".
fn tells_which(tokens: &[Token]) -> bool {
    tokens.windows(5).any(|words| {
        (words[0].text, words[1].text, words[3].text) == ("of", "the", "that")
            && words[4].text.ends_with('s')
            && !words[4].has(Cue::Verb)
    })
}

/// "ID of the batch started using `start_batch`".
fn names_source(phrase: &[Token]) -> bool {
    matches!(phrase, [.., by, code] if matches!(by.text, "using" | "by" | "from") && code.text.starts_with('`'))
}

/// "Log size for wood-fired ovens" is of no use for others.
fn names_case(phrase: &[Token]) -> bool {
    let [first, kind, .., things] = phrase else { return false };
    first.text == "for"
        && phrase.len() <= MAX_CASE_TOKENS
        && !kind.has(Cue::Function)
        && !kind.text.ends_with("ing")
        && things.text.ends_with('s')
}

/// "Absolute or relative path" gives a form, and only "to save the log to" a purpose.
fn says_what_is_at_path(head: &[Token], phrase: &[Token]) -> bool {
    phrase[0].text == "to"
        && head.last().is_some_and(|last| last.text == "path")
        && head.iter().any(|token| token.text == "or")
        && !head.iter().any(|token| token.has(Cue::Phrase))
}

/// "Number of buns to return for each tray" is no total.
fn says_per_what(head: &[Token], phrase: &[Token]) -> bool {
    phrase.windows(2).any(|pair| (pair[0].text, pair[1].text) == ("for", "each"))
        && head.iter().any(|token| token.has(Cue::Quantity))
}
