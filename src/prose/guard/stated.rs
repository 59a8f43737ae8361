//! What the schema states itself, and the prose therefore need not.

use super::{NEARBY_TOKENS, Reading};
use crate::prose::Subject;
use crate::prose::lexicon::{Cue, phrase_length};
use crate::prose::token::{Kind, Token};

/// How far past the start of a limit's phrase its numbers are looked for.
const LIMIT_TOKENS: usize = 8;
/// How far a format's name stands from the word "format".
const FORMAT_TOKENS: usize = 6;

impl Reading<'_> {
    /// Whether a "must be" has nothing after it but a limit that the schema states.
    pub(super) fn only_repeats_limit(&self, at: usize) -> bool {
        let tokens = &self.outline.tokens;
        let is_of_type = |kind: &[Token]| kind[0].has(Cue::Article) && Some(kind[1].text) == self.subject.type_name;
        let start = if tokens.get(at + 2..at + 4).is_some_and(is_of_type) { at + 4 } else { at + 2 };
        let limit = phrase_length(tokens, start, Cue::Limit);
        limit > 0
            && tokens[at + 1].text == "be"
            && tokens.get(start + limit).is_none_or(|next| next.text == ".")
            && self.schema_states_limit(start)
    }

    /// A parameter's `enum` settles what is allowed. A tool's text may speak of any parameter, so a plain
    /// list of values must match.
    pub(super) fn schema_lists_values(&self, at: usize) -> bool {
        let token = &self.outline.tokens[at];
        let is_loose = !token.is_nested && !token.has(Cue::Values);
        let mut listed = self.outline.tokens[at..].iter().take(NEARBY_TOKENS);
        // An enum of numbers does not say what they stand for.
        let is_legend = token.kind == Kind::Number && !self.subject.is_tool;
        !self.subject.values.is_empty()
            && !is_legend
            && (!self.subject.is_tool || is_loose || listed.any(|token| self.is_listed_value(token)))
    }

    pub(super) fn schema_states_limit(&self, at: usize) -> bool {
        let tokens = &self.outline.tokens;
        let phrase = phrase_length(tokens, at, Cue::Limit);
        let clause = tokens[at..].iter().take(LIMIT_TOKENS).enumerate();
        let clause = clause.take_while(|(offset, token)| *offset < phrase || !token.parts_clauses());
        let mut numbers = clause.filter(|(_, token)| token.kind == Kind::Number).peekable();
        numbers.peek().is_some() && numbers.all(|(_, number)| is_bound(number, self.subject))
    }

    /// Whether the word "format" brings in what a `pattern` says, or a date's or UUID's `format`.
    pub fn schema_states_format(&self, at: usize) -> bool {
        let tokens = &self.outline.tokens;
        let phrase = &tokens[at..at + phrase_length(tokens, at, Cue::Format)];
        let mut nearby = tokens[at.saturating_sub(FORMAT_TOKENS)..].iter().take(2 * FORMAT_TOKENS);
        phrase.iter().any(|token| token.has(Cue::FormatNoun))
            && (self.subject.has_pattern
                || (self.subject.format.is_some() && nearby.any(|token| token.has(Cue::SchemaFormat))))
    }

    /// Whether a line such as "trays (int, required): How many. Defaults to 2" says here what its parameter does.
    pub(super) fn parameter_states(&self, sentence: usize, at: usize) -> bool {
        let outline = &self.outline;
        let Some(start) = self.labelled_line(sentence).filter(|_| self.subject.is_tool) else { return false };
        let name = outline.tokens[start].unquoted();
        let token = &outline.tokens[at];
        outline.label_end(start).is_some_and(|end| {
            (at < end && token.text == "required")
                || (token.has(Cue::Default) && self.subject.defaulted.contains(&name))
        })
    }
}

pub(in crate::prose) fn is_bound(number: &Token, subject: &Subject) -> bool {
    let value = number.text.replace(',', "").parse::<f64>().ok();
    value.is_some() && subject.bounds.iter().any(|bound| bound.parse().ok() == value)
}
