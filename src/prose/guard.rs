//! Guards: what a caller would get wrong without.

use std::collections::HashSet;

use super::Subject;
use super::lexicon::{Cue, Key, key, phrase_length};
use super::outline::{Outline, Section, Shape};
use super::token::{Gap, Kind, Token, plain_words};

/// The most words in one of the values of a bare list such as `(draft, in review, published)`.
const MAX_VALUE_WORDS: usize = 2;
/// How far past the start of a limit's phrase its numbers are looked for.
const LIMIT_TOKENS: usize = 8;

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
    /// The words of the values that the schema lists.
    value_words: HashSet<Key>,
}

impl<'a> Reading<'a> {
    /// Reads `text`. The first use of the word `distinction` counts as a guard.
    pub fn new(text: &'a str, subject: &'a Subject<'a>, distinction: Option<Key>) -> Self {
        let outline = Outline::new(text);
        let guards = vec![None; outline.tokens.len()];
        let value_words = subject.values.iter().flat_map(|value| plain_words(value)).map(key).collect();
        let mut reading = Self { outline, subject, guards, value_words };
        for sentence in 0..reading.outline.sentences.len() {
            reading.mark_sentence(sentence);
        }
        if let Some(word) = distinction
            && let Some(at) = reading.outline.tokens.iter().position(|t| plain_words(t.text).any(|w| key(w) == word))
        {
            reading.guards[at] = Some(Guard::Distinction);
        }
        reading
    }

    /// The weightiest guard of a sentence.
    pub fn guard(&self, sentence: usize) -> Option<Guard> {
        self.guards[self.outline.sentences[sentence].body.clone()].iter().flatten().min().copied()
    }

    /// Whether a token is one of the values that the schema lists.
    pub fn is_listed_value(&self, token: &Token) -> bool {
        !self.value_words.is_empty()
            && plain_words(token.text).next().is_some()
            && plain_words(token.text).all(|word| self.value_words.contains(&key(word)))
    }

    fn mark_sentence(&mut self, index: usize) {
        let sentence = self.outline.sentences[index].clone();
        let first = &self.outline.tokens[sentence.body.start];
        let tells_output = self.subject.is_tool && first.has(Cue::Output);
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
                Guard::Condition | Guard::Fallback => true,
                _ => at >= example_end && (!tells_output || token.has(Cue::Limit)),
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
        let last_words = lead.start.max(lead.end.saturating_sub(16))..lead.end;
        let guards = last_words.filter(|&at| !self.outline.tokens[at].is_nested).filter_map(|at| self.guards[at]);
        guards.min().filter(|&guard| guard != Guard::Distinction)
    }

    fn guard_at(&self, at: usize) -> Option<Guard> {
        let tokens = &self.outline.tokens;
        let token = &tokens[at];
        let is_harmless = tokens[at.saturating_sub(1)..tokens.len().min(at + 2)].iter().any(|t| t.has(Cue::Harmless));
        let schema_has_format = self.subject.format.is_some() || self.subject.has_pattern;
        if token.has(Cue::Default) {
            Some(Guard::Default)
        } else if token.has(Cue::Rule) && !is_harmless {
            Some(Guard::Rule)
        } else if token.has(Cue::Condition) && !self.is_plain_heading(at) {
            Some(Guard::Condition)
        } else if token.has(Cue::Fallback) {
            Some(Guard::Fallback)
        } else if token.has(Cue::Unit)
            || token.has(Cue::Format)
            || (token.has(Cue::SchemaFormat) && !schema_has_format)
            || (token.has(Cue::Limit) && !self.schema_states_limit(at))
        {
            Some(Guard::Form)
        } else if self.subject.values.is_empty() && (token.has(Cue::Values) || self.starts_bare_list(at)) {
            Some(Guard::Values)
        } else {
            None
        }
    }

    /// "Important:" makes a guard of the sentence that it starts, but not of a whole list of notes.
    fn is_plain_heading(&self, at: usize) -> bool {
        let tokens = &self.outline.tokens;
        tokens[at].has(Cue::PlainHeading) && tokens.get(at + 2).is_none_or(|next| next.gap >= Gap::Line)
    }

    fn schema_states_limit(&self, at: usize) -> bool {
        let tokens = &self.outline.tokens;
        let phrase = phrase_length(tokens, at, Cue::Limit);
        let clause = tokens[at..].iter().take(LIMIT_TOKENS).enumerate();
        let clause = clause.take_while(|(offset, token)| *offset < phrase || !token.parts_clauses());
        let mut numbers = clause.filter(|(_, token)| token.kind == Kind::Number).peekable();
        numbers.peek().is_some() && numbers.all(|(_, number)| is_bound(number, self.subject))
    }

    /// Whether a closed list of values with nothing around it follows this bracket or colon.
    fn starts_bare_list(&self, at: usize) -> bool {
        let tokens = &self.outline.tokens;
        if !(tokens[at].is_colon() || (tokens[at].kind == Kind::Open && tokens[at].gap >= Gap::Space)) {
            return false;
        }
        let (mut values, mut words, mut has_or) = (1, 0, false);
        for token in tokens[at + 1..].iter().take_while(|token| token.gap < Gap::Line) {
            if token.has(Cue::Example) || token.has(Cue::OpenEnded) || token.text == "optional" {
                return false;
            } else if token.is_comma() || matches!(token.text, "or" | "|") {
                has_or |= !token.is_comma();
                (values, words) = (values + usize::from(words > 0), 0);
            } else if token.is_content() {
                words += usize::from(token.gap != Gap::Hyphen);
                if words > MAX_VALUE_WORDS {
                    return false;
                }
            } else if token.parts_clauses() {
                break;
            }
        }
        // In a tool's description such a list mostly names what comes back.
        has_or || (values > 2 && !self.subject.is_tool)
    }
}

pub(super) fn is_bound(number: &Token, subject: &Subject) -> bool {
    let value = number.text.replace(',', "").parse::<f64>().ok();
    value.is_some() && subject.bounds.iter().any(|bound| bound.parse().ok() == value)
}
