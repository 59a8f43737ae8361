//! The parts that a sentence can lose and still be a true sentence.

mod aside;
mod defining;
mod naming;
mod opening;
mod padding;
mod phrase;
mod qualifier;
mod remark;
mod tail;
mod terse;

use std::cmp::Reverse;
use std::ops::Range;

pub(super) use self::opening::is_default_next;
use super::guard::{Guard, Reading};
use super::index::key;
use super::lexicon::Cue;
use super::outline::Shape;
use super::token::{Gap, Kind, Token};
use super::value_list::is_code;

/// A sentence of more tokens than this is data rather than prose, and is kept or dropped whole.
const MAX_TOKENS: usize = 250;
/// So few tokens after a value give its meaning; more only tell about it.
const MAX_MEANING_TOKENS: usize = 12;

/// What a cut takes away, least missed first.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Loss {
    Filler,
    /// Words that the rest implies, such as the last of "for 'close' method".
    Wordiness,
    /// The examples after the first.
    MoreExamples,
    Example,
    Aside,
    Remark,
    /// A word such as "the", without which the sentence is terse but says the same.
    Grammar,
    /// A phrase of the purpose, or brackets that explain a guard.
    Phrase,
    /// Whatever holds a hint.
    Hint,
    /// Words that only a text which would otherwise stay over its cap gives up.
    Terse,
}

impl Loss {
    pub const DEEPEST: Self = Self::Terse;
}

#[derive(Clone, Debug)]
pub(super) struct Cut {
    /// Counted from the start of the sentence's body.
    pub tokens: Range<usize>,
    /// An article further back that would be wrong without them.
    pub article: Option<usize>,
    pub loss: Loss,
    /// Whether they are brackets that explain one of the schema's values. A sentence keeps all of those or none.
    pub is_gloss: bool,
}

/// The cuts that a sentence allows, in the order in which to make them. None touches a guard.
pub(super) fn cuts(reading: &Reading, sentence: usize) -> Vec<Cut> {
    let outline = &reading.outline;
    let body = outline.sentences[sentence].body.clone();
    if body.len() > MAX_TOKENS {
        return Vec::new();
    }
    let is_item = outline.sentences[sentence].shape == Shape::Item;
    let label = outline.label_end(body.start).filter(|end| is_item && end + 1 < body.end);
    let mut finder = Finder {
        reading,
        tokens: &outline.tokens[body.clone()],
        guards: &reading.guards[body.clone()],
        hints: &reading.hints[body.clone()],
        is_purpose: sentence == reading.purpose,
        start: label.map_or(0, |end| end + 1 - body.start),
        cuts: Vec::new(),
    };
    if label.is_none() {
        finder.find_opening();
    } else {
        finder.find_optional_mark();
    }
    finder.find_padding();
    finder.find_asides();
    if !outline.leads_in(sentence) {
        // A bare value reads as one only in a list, and with no sentence of its own after it.
        if outline.sentences[sentence].parent.is_some() && outline.descendants(sentence).is_empty() {
            finder.find_gloss();
        }
        finder.find_tails();
    }
    finder.find_terse();
    finder.find_naming();
    finder.cuts.sort_by_key(|cut| (cut.loss, Reverse(cut.tokens.start)));
    finder.cuts
}

struct Finder<'a> {
    reading: &'a Reading<'a>,
    tokens: &'a [Token<'a>],
    guards: &'a [Option<Guard>],
    hints: &'a [bool],
    is_purpose: bool,
    /// Where the sentence proper starts, after a label or a lead-in.
    start: usize,
    cuts: Vec<Cut>,
}

impl Finder<'_> {
    fn add(&mut self, tokens: Range<usize>, loss: Loss) {
        self.add_with_article(tokens, None, loss);
    }

    fn add_with_article(&mut self, tokens: Range<usize>, article: Option<usize>, loss: Loss) {
        if self.breaks_article(tokens.clone()) {
            return;
        }
        if !tokens.is_empty() && self.guards[tokens.clone()].iter().all(Option::is_none) {
            let follows_value =
                || self.tokens[..tokens.start].last().is_some_and(|it| self.reading.is_listed_value(it));
            let is_gloss = self.tokens[tokens.start].kind == Kind::Open && follows_value();
            let loss = if self.hints[tokens.clone()].contains(&true) { loss.max(Loss::Hint) } else { loss };
            self.cuts.push(Cut { tokens, article, loss, is_gloss });
        }
    }

    /// Whether "a unique identifier" would become "a identifier".
    fn breaks_article(&self, tokens: Range<usize>) -> bool {
        let (Some(before), Some(after)) = (self.tokens[..tokens.start].last(), self.tokens.get(tokens.end)) else {
            return false;
        };
        let starts_with_vowel = after.text.starts_with(['a', 'e', 'i', 'o', 'u', 'A', 'E', 'I', 'O', 'U']);
        match before.text {
            "a" | "A" => starts_with_vowel,
            "an" | "An" => !starts_with_vowel,
            _ => false,
        }
    }

    /// The purpose, as far as every other sentence can be compared with it in linear time.
    fn purpose_opening(&self) -> &[Token<'_>] {
        let purpose = self.reading.outline.body(self.reading.purpose);
        &purpose[..purpose.len().min(MAX_TOKENS)]
    }

    fn is_spaced_word(&self, at: usize) -> bool {
        self.tokens.get(at).is_some_and(|token| token.kind == Kind::Word && token.gap >= Gap::Space)
    }

    /// Whether a word stands by itself and another follows, so that the two sides meet cleanly without it.
    fn is_between_words(&self, at: usize) -> bool {
        self.tokens.get(at + 1).is_some_and(|next| next.is_content() && next.gap >= Gap::Space)
            && self.is_spaced_word(at)
    }

    /// In a list of allowed values the value is the guard, and what is said of it is not.
    fn find_gloss(&mut self) {
        let is_labelled =
            self.start > 0 && (self.tokens[self.start - 1].is_colon() || self.tokens[self.start - 1].is_dash());
        // After "All ovens:" come the values themselves.
        let names_group = matches!(self.tokens, [first, second, ..] if first.kind == Kind::Word && second.kind == Kind::Word && second.gap == Gap::Space);
        let lists_values = self.tokens[self.start].kind == Kind::Literal
            || (names_group && self.tokens[self.start..].iter().any(Token::is_comma));
        if is_labelled
            && !lists_values
            && !is_code(&self.tokens[0])
            && self.guards[0] == Some(Guard::Values)
            && !self.tokens[0].has(Cue::Values)
        {
            let value = key(self.tokens[0].unquoted());
            let restates = self.tokens[self.start..].iter().any(|token| key(token.text) == value);
            let is_terse = self.tokens.len() - self.start <= MAX_MEANING_TOKENS && self.tokens[0].kind == Kind::Literal;
            self.add(
                self.start - 1..self.tokens.len(),
                if is_terse && !restates { Loss::Phrase } else { Loss::Remark },
            );
        }
    }
}
