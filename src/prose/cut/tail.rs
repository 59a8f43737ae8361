//! Where a sentence can stop early.

use std::ops::Range;

use super::{Finder, Loss};
use crate::prose::guard::Guard;
use crate::prose::lexicon::{Cue, phrase_length};
use crate::prose::token::{Gap, Kind};

/// The fewest words, articles aside, that a sentence keeps when it loses a remark, and when it loses a phrase.
pub(super) const MIN_CLAUSE_WORDS: usize = 2;
pub(super) const MIN_PHRASE_WORDS: usize = 3;

impl Finder<'_> {
    pub(super) fn find_tails(&mut self) {
        let Some(main_start) = self.main_clause_start() else { return };
        let end = self.tail_end();
        let last_hint = self.closing_hint().filter(|&start| start < end);
        let mut head_words = 0;
        for at in main_start..end {
            let token = &self.tokens[at];
            if !token.is_nested && head_words > 0 && self.can_end_before(at) {
                self.add_tail(at..last_hint.filter(|&start| at < start).unwrap_or(end), head_words);
            }
            let is_word = token.is_content() && !token.is_nested && token.gap != Gap::Hyphen;
            head_words += usize::from(
                is_word
                    && !token.has(Cue::Article)
                    && !matches!(token.text, "this" | "is")
                    && !token.text.ends_with("ly"),
            );
        }
    }

    fn add_tail(&mut self, tail: Range<usize>, head_words: usize) {
        let loss = self.remark_loss(tail.clone(), head_words).filter(|_| head_words >= MIN_CLAUSE_WORDS);
        // In "Never add fillers such as bran", the examples say what is forbidden.
        let names_forbidden = self.tokens[tail.start].text == "such"
            && matches!(self.head_guard(tail.start), Some(Guard::Rule | Guard::Condition));
        if loss == Some(Loss::Example) && !names_forbidden {
            self.add_more_examples(tail.clone());
        }
        let loss = loss.map(|loss| if names_forbidden { Loss::Hint } else { loss });
        let loss = loss.or_else(|| self.only_repeats(tail.clone(), head_words).then_some(Loss::Remark));
        if let Some(loss) = loss.or_else(|| self.can_lose_phrase(tail.clone(), head_words).then_some(Loss::Phrase)) {
            self.add(tail, loss);
        }
    }

    /// Where tails end: before a guard that speaks of the whole sentence, such as "(default: 10)" or "; at most 5".
    pub(super) fn tail_end(&self) -> usize {
        let length = self.tokens.len();
        let starts_guard = |&at: &usize| {
            let token = &self.tokens[at];
            if token.kind == Kind::Open && at + token.reach + 1 == length {
                // "(NOT the tray)" corrects the words just before it, and means nothing after any others.
                let is_contrast = self.tokens[at + 1].text.eq_ignore_ascii_case("not");
                self.guards[at + 1].is_some_and(|guard| guard != Guard::Values && !is_contrast)
                    || self.guards[at..].contains(&Some(Guard::Default))
            } else {
                let is_break = token.text == ";" || (token.is_comma() && self.guards[at + 1] == Some(Guard::Default));
                let names_format = self.is_purpose
                    && !self.reading.subject.is_tool
                    && token.text == "in"
                    && self.guards[at] == Some(Guard::Form)
                    && self
                        .tokens
                        .get(at + phrase_length(self.tokens, at, Cue::Format))
                        .is_none_or(|next| next.kind == Kind::Open);
                (names_format || (is_break && self.guards[at + 1].is_some()))
                    && !token.is_nested
                    && self.head_guard(at).is_none()
            }
        };
        (1..length.saturating_sub(1)).find(starts_guard).unwrap_or(length)
    }

    /// Where the brackets that end a parameter's purpose start, if they hold a hint. It outlasts the phrases before it.
    fn closing_hint(&self) -> Option<usize> {
        let closes_sentence =
            |&at: &usize| self.tokens[at].reach > 0 && at + self.tokens[at].reach + 1 == self.tokens.len();
        let start = (1..self.tokens.len()).find(closes_sentence)?;
        let is_own_cut = self.cuts.iter().any(|cut| cut.tokens.start == start && cut.loss == Loss::Hint);
        (is_own_cut && self.is_purpose && !self.reading.subject.is_tool).then_some(start)
    }

    /// Where the main clause starts: after the comma of "If it is set, …". `None` if that cannot be told.
    fn main_clause_start(&self) -> Option<usize> {
        if !self.tokens[self.start].has(Cue::Subordinate) {
            return Some(self.start);
        }
        (self.start..self.tokens.len()).find(|&at| self.tokens[at].is_outer_comma()).map(|comma| comma + 1)
    }

    fn can_end_before(&self, at: usize) -> bool {
        let last = &self.tokens[at - 1];
        // Before punctuation the author let the clause end there: "the field to sort by; …".
        let is_complete =
            if self.tokens[at].is_content() { !last.has(Cue::Function) } else { !last.has(Cue::Incomplete) };
        let splits_phrase =
            at >= 2 && self.tokens[at - 2].is_content() && phrase_length(self.tokens, at - 2, Cue::Afterthought) > 2;
        (last.is_content() || last.kind == Kind::Close) && is_complete && !splits_phrase
    }

    pub(super) fn is_whole_word(&self, at: usize) -> bool {
        self.is_spaced_word(at) && self.tokens.get(at + 1).is_none_or(|next| next.gap != Gap::Hyphen)
    }

    /// Whether the tail is the "if omitted" of "Defaults to 5 if omitted".
    pub(super) fn repeats_default(&self, tail: Range<usize>) -> bool {
        phrase_length(self.tokens, tail.start, Cue::Fallback) == tail.len()
            && self.tokens[..tail.start].iter().any(|token| token.has(Cue::DefaultIs))
    }

    /// The weightiest guard outside brackets before `end`.
    pub(super) fn head_guard(&self, end: usize) -> Option<Guard> {
        (0..end).filter(|&at| !self.tokens[at].is_nested).filter_map(|at| self.guards[at]).min()
    }

    /// Whether the sentence's own verb comes in the tail, as in "Files such as logs are skipped".
    pub(super) fn holds_main_verb(&self, tail: Range<usize>) -> bool {
        let outer = self.tokens[tail].iter().filter(|token| !token.is_nested);
        outer.take_while(|token| !token.has(Cue::Relative) && token.text != ";").any(|token| token.has(Cue::Verb))
    }
}
