//! Guards: what a caller would get wrong without.

use std::ops::Range;

use super::cut::is_default_next;
use super::index::{Key, WordIndex, keys};
use super::lexicon::{Cue, phrase_length};
use super::outline::{Outline, Section, Shape};
use super::purpose::purpose;
use super::token::{Gap, Kind, Token};
use super::value_list::starts_list;
use super::{Subject, hint};

/// How far past the start of a limit's phrase its numbers are looked for.
const LIMIT_TOKENS: usize = 8;
/// How far a guard and what goes with it may stand apart.
const NEARBY_TOKENS: usize = 16;

/// The kinds of guard, in the order in which they are kept when the cap cannot hold them all.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Guard {
    Default,
    /// What tells this description from another.
    Distinction,
    Rule,
    Condition,
    /// A format, a unit or a limit.
    Form,
    Values,
    Fallback,
}

/// A description, with the guard that starts at each token.
pub(super) struct Reading<'a> {
    pub outline: Outline<'a>,
    pub subject: &'a Subject<'a>,
    pub guards: Vec<Option<Guard>>,
    /// Whether a hint starts at each token.
    pub hints: Vec<bool>,
    /// For each sentence, its weightiest guard.
    weightiest: Vec<Option<Guard>>,
    /// The sentence that says what the subject is for.
    pub purpose: usize,
    /// The words of the values that the schema lists.
    value_words: WordIndex,
}

impl<'a> Reading<'a> {
    /// Reads `text`. The first use of the word `distinction` counts as a guard.
    pub fn new(text: &'a str, subject: &'a Subject<'a>, distinction: Option<Key>) -> Self {
        let outline = Outline::new(text);
        let guards = vec![None; outline.tokens.len()];
        let value_words = WordIndex::new(subject.values.iter().map(String::as_str));
        let mut reading =
            Self { outline, subject, guards, hints: Vec::new(), weightiest: Vec::new(), purpose: 0, value_words };
        for sentence in 0..reading.outline.sentences.len() {
            reading.mark_sentence(sentence);
        }
        let has_word = |token: &Token, word| keys(token.text).any(|own| own == word);
        if let Some(at) =
            distinction.and_then(|word| reading.outline.tokens.iter().position(|token| has_word(token, word)))
        {
            reading.guards[at].get_or_insert(Guard::Distinction);
        }
        let bodies = reading.outline.sentences.iter().map(|sentence| &reading.guards[sentence.body.clone()]);
        reading.weightiest = bodies.map(|guards| guards.iter().flatten().min().copied()).collect();
        reading.purpose = purpose(&reading);
        reading.hints = hint::find(&reading);
        reading
    }

    /// The weightiest guard of a sentence.
    pub fn guard(&self, sentence: usize) -> Option<Guard> {
        self.weightiest[sentence]
    }

    /// Whether a token is one of the values that the schema lists.
    pub fn is_listed_value(&self, token: &Token) -> bool {
        self.value_words.covers(token.text)
    }

    fn mark_sentence(&mut self, index: usize) {
        let sentence = self.outline.sentences[index].clone();
        let first = &self.outline.tokens[sentence.body.start];
        let tells_output = (self.subject.is_tool || sentence.parent.is_some()) && first.has(Cue::Output);
        let is_tool_prose =
            self.subject.is_tool && (index == 0 || self.outline.label_end(sentence.body.start).is_none());
        let is_aside = sentence.section != Section::Body;
        let (mut example_end, mut bracket_end) = (0, 0);
        for at in sentence.body.clone() {
            let token = &self.outline.tokens[at];
            if token.kind == Kind::Open {
                bracket_end = bracket_end.max(at + token.reach);
            }
            if token.has(Cue::Example) {
                example_end = example_end.max(if token.is_nested { bracket_end } else { sentence.body.end });
            } else if token.text == ";" {
                example_end = 0;
            }
            self.guards[at] = self.guard_at(at).filter(|&guard| match guard {
                Guard::Rule => true,
                Guard::Default => !is_aside || at == sentence.body.start,
                _ if token.has(Cue::SchemaFormat) && sentence.section != Section::Output => true,
                _ if is_aside => false,
                Guard::Condition => true,
                Guard::Fallback => !self.repeats_default(at, &sentence.body),
                // A tool's own text names values mostly to say what comes back, or how people may ask for it.
                Guard::Values if is_tool_prose && !token.has(Cue::Values) => false,
                _ => at >= example_end && (!tells_output || (token.is_nested && token.has(Cue::Limit))),
            });
        }
        if let Some(inherited) = self.inherited_guard(index) {
            self.guards[sentence.body.start].get_or_insert(inherited);
        }
    }

    /// The lines under "Never use it for:" or "Valid values:" are guards, whatever they say themselves.
    fn inherited_guard(&self, index: usize) -> Option<Guard> {
        let sentence = &self.outline.sentences[index];
        let parent = sentence.parent.filter(|_| sentence.section == Section::Body)?;
        let is_heading = self.outline.sentences[parent].shape == Shape::Heading;
        if !self.outline.leads_in(parent) && !is_heading {
            return None;
        }
        let lead = self.outline.sentences[parent].body.clone();
        // Only the lead-in's last words speak of the list; looking no further also keeps this linear.
        let last_words = lead.start.max(lead.end.saturating_sub(NEARBY_TOKENS))..lead.end;
        let guards = last_words.filter(|&at| !self.outline.tokens[at].is_nested).filter_map(|at| self.guards[at]);
        guards.min().filter(|&guard| guard != Guard::Distinction)
    }

    fn guard_at(&self, at: usize) -> Option<Guard> {
        let tokens = &self.outline.tokens;
        let token = &tokens[at];
        let is_harmless = tokens[at.saturating_sub(1)..=at].iter().any(|t| t.has(Cue::Harmless));
        let schema_has_format = self.subject.format.is_some() || self.subject.has_pattern;
        if token.has(Cue::Default) && !self.is_default_adjective(at) {
            Some(Guard::Default)
        } else if token.has(Cue::Rule) && !is_harmless && !self.is_supposed(at) && !self.only_repeats_limit(at) {
            Some(Guard::Rule)
        } else if self.is_condition(at) && !is_harmless {
            Some(Guard::Condition)
        } else if token.has(Cue::Fallback) {
            Some(Guard::Fallback)
        } else if token.has(Cue::Unit)
            || token.has(Cue::Format)
            || (token.has(Cue::SchemaFormat) && !schema_has_format)
            || (token.has(Cue::Limit) && !self.schema_states_limit(at))
        {
            Some(Guard::Form)
        } else if (token.has(Cue::Values) || self.starts_alternatives(at) || starts_list(tokens, at))
            && !self.schema_lists_values(at)
        {
            Some(Guard::Values)
        } else {
            None
        }
    }

    /// Whether an "if omitted" only goes with a "defaults to" that says as much.
    fn repeats_default(&self, at: usize, body: &Range<usize>) -> bool {
        let tokens = &self.outline.tokens;
        let end = (at + phrase_length(tokens, at, Cue::Fallback)).min(body.end);
        let ends_clause = end == body.end || tokens[end].kind == Kind::Close;
        is_default_next(&tokens[end..body.end])
            || (ends_clause
                && tokens[body.start..at].iter().rev().take(NEARBY_TOKENS).any(|token| token.has(Cue::DefaultIs)))
    }

    /// Whether "default" only names a thing, as in "opens your default browser".
    fn is_default_adjective(&self, at: usize) -> bool {
        let tokens = &self.outline.tokens;
        let is_word = |token: &Token| token.kind == Kind::Word && token.text.is_ascii();
        let follows_word = tokens[at].gap == Gap::Space
            && is_word(&tokens[at - 1])
            && !matches!(tokens[at - 1].text, "by" | "By" | "The");
        let has_noun = tokens.get(at + 1).is_some_and(|next| {
            is_word(next) && next.gap == Gap::Space && (next.text == "and" || !next.has(Cue::Function))
        });
        tokens[at].text == "default" && follows_word && has_noun && !tokens[at].has(Cue::DefaultIs)
    }

    /// Whether a "cannot" only supposes: "Reports an error if the file cannot be read".
    fn is_supposed(&self, at: usize) -> bool {
        let tokens = &self.outline.tokens;
        let mut clause = tokens[..at].iter().rev().take(4).take_while(|token| !token.parts_clauses());
        tokens[at].text == "cannot" && clause.any(|token| matches!(token.text, "if" | "when"))
    }

    /// Whether a "must be" has nothing after it but a limit that the schema states.
    fn only_repeats_limit(&self, at: usize) -> bool {
        let tokens = &self.outline.tokens;
        let limit = phrase_length(tokens, at + 2, Cue::Limit);
        limit > 0
            && tokens[at + 1].text == "be"
            && tokens.get(at + 2 + limit).is_none_or(|next| next.text == ".")
            && self.schema_states_limit(at + 2)
    }

    fn is_condition(&self, at: usize) -> bool {
        let tokens = &self.outline.tokens;
        let token = &tokens[at];
        // "Important:" makes a guard of the sentence that it starts, but not of a whole list of notes.
        let heads_list = token.has(Cue::PlainHeading) && tokens.get(at + 2).is_none_or(|next| next.gap >= Gap::Line);
        let is_shouted = matches!(token.text, "NOT" | "ONLY" | "ALWAYS" | "OMIT" | "EXCLUDES" | "EXCEPT");
        let is_exception = token.is_nested && matches!(token.text, "unless" | "except");
        // What to do instead completes the prohibition before it.
        let is_remedy = token.text == "Instead"
            && tokens.get(at + 1).is_some_and(Token::is_comma)
            && self.guards[at.saturating_sub(NEARBY_TOKENS)..at].contains(&Some(Guard::Rule));
        // So does an exception to the guard before it.
        let is_but =
            token.text == "However" && self.guards[at.saturating_sub(NEARBY_TOKENS)..at].iter().any(Option::is_some);
        is_remedy
            || is_but
            || (token.has(Cue::Condition) && !heads_list)
            || is_shouted
            || is_exception
            || (self.subject.is_tool && token.text == "Only")
    }

    /// A parameter's `enum` settles what is allowed. A tool's text may speak of any parameter, so a plain
    /// list of values must match.
    fn schema_lists_values(&self, at: usize) -> bool {
        let token = &self.outline.tokens[at];
        let is_loose = !token.is_nested && !token.has(Cue::Values);
        let mut listed = self.outline.tokens[at..].iter().take(NEARBY_TOKENS);
        !self.subject.values.is_empty()
            && (!self.subject.is_tool || is_loose || listed.any(|token| self.is_listed_value(token)))
    }

    fn schema_states_limit(&self, at: usize) -> bool {
        let tokens = &self.outline.tokens;
        let phrase = phrase_length(tokens, at, Cue::Limit);
        let clause = tokens[at..].iter().take(LIMIT_TOKENS).enumerate();
        let clause = clause.take_while(|(offset, token)| *offset < phrase || !token.parts_clauses());
        let mut numbers = clause.filter(|(_, token)| token.kind == Kind::Number).peekable();
        numbers.peek().is_some() && numbers.all(|(_, number)| is_bound(number, self.subject))
    }

    /// What follows "returned by" is where a value comes from, not what it may be.
    fn starts_alternatives(&self, at: usize) -> bool {
        let tokens = &self.outline.tokens;
        tokens[at].has(Cue::Alternatives) && !tokens[at.saturating_sub(2)].has(Cue::Source)
    }
}

pub(super) fn is_bound(number: &Token, subject: &Subject) -> bool {
    let value = number.text.replace(',', "").parse::<f64>().ok();
    value.is_some() && subject.bounds.iter().any(|bound| bound.parse().ok() == value)
}
