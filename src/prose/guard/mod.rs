//! Guards: what a caller would get wrong without.

mod case;
mod example;
mod list;
mod lookalike;
mod relation;
mod stated;
mod value;

pub(super) use self::example::first_value;
pub(super) use self::stated::is_bound;
use super::identifier::is_identifier;
use super::index::{Key, WordIndex, keys};
use super::lexicon::Cue;
use super::outline::{Outline, Section};
use super::purpose::purpose;
use super::token::{Gap, Kind, Token};
use super::value_list::{starts_codes, starts_list, starts_quoted_list};
use super::{Subject, hint};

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
    /// What leaving it out does, or what a special value does.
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
        reading.mark_cases();
        let has_word = |token: &Token, word| keys(token.text).any(|own| own == word);
        if let Some(at) =
            distinction.and_then(|word| reading.outline.tokens.iter().position(|token| has_word(token, word)))
        {
            reading.guards[at].get_or_insert(Guard::Distinction);
        }
        reading.purpose = purpose(&reading);
        reading.mark_example_of_syntax();
        reading.weightiest = (0..reading.outline.sentences.len()).map(|index| reading.guard_so_far(index)).collect();
        reading.hints = hint::find(&reading);
        reading
    }

    /// The weightiest guard of a sentence.
    pub fn guard(&self, sentence: usize) -> Option<Guard> {
        self.weightiest[sentence]
    }

    /// The sentences that have a guard, each after its weightiest one, so that they sort by weight.
    pub fn guarded(&self) -> impl Iterator<Item = (Guard, usize)> {
        self.weightiest.iter().enumerate().filter_map(|(index, &guard)| Some((guard?, index)))
    }

    /// As [`Self::guard`], while guards are still being marked.
    pub fn guard_so_far(&self, sentence: usize) -> Option<Guard> {
        self.guards[self.outline.sentences[sentence].body.clone()].iter().flatten().min().copied()
    }

    /// Whether a token is one of the values that the schema lists.
    pub fn is_listed_value(&self, token: &Token) -> bool {
        self.value_words.covers(token.text)
    }

    fn mark_sentence(&mut self, index: usize) {
        let sentence = self.outline.sentences[index].clone();
        let first = &self.outline.tokens[sentence.body.start];
        let tells_output = ((self.subject.is_tool || sentence.parent.is_some()) && first.has(Cue::Output))
            || self.is_beside_call(index);
        let is_tool_prose = self.subject.is_tool && (index == 0 || self.labelled_line(index).is_none());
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
                _ if self.parameter_states(index, at) => false,
                Guard::Default => !is_aside || at == sentence.body.start,
                _ if token.has(Cue::SchemaFormat) && sentence.section != Section::Output => true,
                // What leaving it out does is no example, whatever heading it stands under.
                Guard::Fallback if is_aside && at == sentence.body.start && token.has(Cue::Fallback) => {
                    sentence.section == Section::Examples
                }
                _ if is_aside => false,
                Guard::Condition => true,
                Guard::Fallback => !self.repeats_default(at, &sentence.body),
                // A tool's own text names values mostly to say what comes back, or how people may ask for it.
                Guard::Values if is_tool_prose && !token.has(Cue::Values) => false,
                Guard::Values if starts_codes(&self.outline.tokens[at..]) => true,
                _ => at >= example_end && (!tells_output || (token.is_nested && token.has(Cue::Limit))),
            });
        }
        if let Some(inherited) = self
            .inherited_guard(index)
            .or_else(|| self.gives_value(index).then_some(Guard::Values))
            .or_else(|| (self.redefines(index) || self.instructs_for_case(index)).then_some(Guard::Fallback))
        {
            self.guards[sentence.body.start].get_or_insert(inherited);
        }
    }

    fn guard_at(&self, at: usize) -> Option<Guard> {
        let tokens = &self.outline.tokens;
        let token = &tokens[at];
        let is_harmless = self.is_harmless(at);
        let schema_has_format = self.subject.format.is_some() || self.subject.has_pattern;
        if token.has(Cue::Default) && !self.is_default_adjective(at) {
            Some(Guard::Default)
        } else if token.has(Cue::Rule) && !is_harmless && !self.is_supposed(at) && !self.only_repeats_limit(at) {
            Some(Guard::Rule)
        } else if self.is_condition(at)
            && !is_harmless
            && !self.describes_case(at)
            && !self.asks_access(at)
            && !self.repeats_exclusion(at)
        {
            Some(Guard::Condition)
        } else if token.has(Cue::Fallback)
            || self.tells_source(at)
            || self.gives_special_value(at)
            || self.explains_value(at)
        {
            Some(Guard::Fallback)
        } else if token.has(Cue::Unit)
            || (token.has(Cue::Format) && !self.schema_states_format(at) && !self.follows_standard(at))
            || (token.has(Cue::SchemaFormat) && !schema_has_format)
            || (token.has(Cue::Limit) && !self.schema_states_limit(at))
        {
            Some(Guard::Form)
        } else if (token.has(Cue::Values)
            || self.starts_alternatives(at)
            || self.starts_kinds(at)
            || starts_list(tokens, at)
            || (!self.subject.is_tool && self.subject.may_be_string() && starts_quoted_list(tokens, at)))
            && !self.schema_lists_values(at)
        {
            Some(Guard::Values)
        } else {
            None
        }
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
        // So does what to use in place of something deprecated.
        let is_successor = token.has(Cue::Successor)
            && tokens[at.saturating_sub(NEARBY_TOKENS)..at]
                .iter()
                .any(|token| token.text.eq_ignore_ascii_case("deprecated"));
        // So does an exception to the guard before it.
        let is_but =
            token.text == "However" && self.guards[at.saturating_sub(NEARBY_TOKENS)..at].iter().any(Option::is_some);
        // The answer to "Have you preheated it?"
        let is_answer = token.has(Cue::LeansBack) && token.text == "If" && tokens[at.saturating_sub(1)].text == "?";
        // "If tray_id is given, …" says how two parameters act together.
        let names_other = token.has(Cue::IfGiven) && !self.subject.is_tool && is_identifier(tokens[at + 1].unquoted());
        is_remedy
            || is_successor
            || names_other
            || self.ties_to_other(at)
            || is_answer
            || is_but
            || (token.has(Cue::Condition) && !heads_list)
            || is_shouted
            || is_exception
            || (!self.subject.is_tool && token.has(Cue::NotWritable))
            || (self.subject.is_tool && token.text == "Only")
    }
}
