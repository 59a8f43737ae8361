//! Where a sentence can stop early.

use std::ops::Range;

use super::{Finder, Loss};
use crate::prose::guard::Guard;
use crate::prose::lexicon::{Cue, phrase_length};
use crate::prose::token::{Gap, Kind, Token};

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
    fn tail_end(&self) -> usize {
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
        let is_outer_comma = |&at: &usize| !self.tokens[at].is_nested && self.tokens[at].is_comma();
        (self.start..self.tokens.len()).find(is_outer_comma).map(|comma| comma + 1)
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

    /// What is lost with a tail that the sentence is complete without; `None` if it is no such tail.
    fn remark_loss(&self, tail: Range<usize>, head_words: usize) -> Option<Loss> {
        let [first, second, ..] = &self.tokens[tail.clone()] else { return None };
        let is_start = if first.is_content() { self.is_whole_word(tail.start) } else { first.parts_clauses() };
        let is_example = if first.is_content() { first.has(Cue::Example) } else { second.has(Cue::Example) };
        let head_guard = self.head_guard(tail.start);
        if !is_start || first.kind == Kind::Open {
            None
        } else if matches!(first.text, ";" | "；" | "—") || (first.is_dash() && second.gap >= Gap::Space) {
            let is_paired = first.is_dash() && self.tokens.iter().filter(|token| token.is_dash()).count() > 1;
            let is_warned = self.tokens[0].has(Cue::Rule) && self.tokens[1].is_colon() && second.has(Cue::Imperative);
            let is_remedy = head_guard.is_some() && (is_warned || self.holds_remedy(tail));
            // As in "one is gas; the other is wood".
            let is_second_half = second.has(Cue::LeansBack) && second.has(Cue::Article);
            // In "Baker's tool - Shapes a loaf", the purpose is what follows the dash.
            let is_label = self.is_purpose
                && self.reading.subject.is_tool
                && head_words <= MIN_CLAUSE_WORDS
                && second.is_capitalised();
            (!is_paired && !is_label && !is_remedy && !is_second_half && !second.has(Cue::Restriction))
                .then_some(if is_example { Loss::Example } else { Loss::Remark })
        } else if is_example {
            let spells_out = self.tokens[tail.start - 1].has(Cue::FormatNoun) && first.is_content();
            // "Accepts options such as …" says nothing but its examples.
            let is_hollow = !self.is_purpose
                && head_words <= if head_guard.is_none() { MIN_PHRASE_WORDS } else { MIN_CLAUSE_WORDS };
            // In "Use a date like '2031-05-06' without a time", the rule goes on after its example.
            let goes_on = head_guard.is_some() && self.tokens[tail.clone()].iter().any(|token| token.text == "without");
            // So they do in "Accepts 'rye', 'oat' or mixes like 'rye+oat'".
            let shows_values = head_guard == Some(Guard::Values) && first.is_content();
            (!spells_out && !shows_values && !is_hollow && !goes_on && !self.holds_main_verb(tail))
                .then_some(Loss::Example)
        } else if self.repeats_default(tail.clone()) {
            Some(Loss::Filler)
        } else if first.has(Cue::Reason) {
            let has_reason = match head_guard {
                Some(Guard::Rule | Guard::Condition) => head_words > MIN_PHRASE_WORDS,
                // In "Defaults to keep the crust", the "to" brings in the value.
                Some(Guard::Default) => !self.tokens[tail.start - 1].has(Cue::Default),
                _ => false,
            };
            has_reason.then_some(Loss::Remark)
        } else if first.has(Cue::IfSeveral) {
            matches!(self.tokens[tail.start - 1].text, "separated" | "delimited").then_some(Loss::Wordiness)
        } else if first.has(Cue::Afterthought) || first.text == "，" {
            let ends_list = second.text == "and"
                && self.tokens[..tail.start].iter().skip(2).any(|token| token.is_comma() && !token.is_nested)
                && !self.tokens[self.start].has(Cue::Subordinate);
            let narrows_guard = head_guard.is_some()
                && (first.text != ","
                    || (second.has(Cue::Phrase) && second.text != "to")
                    || second.text == "including"
                    || ends_list);
            // "It bakes, cools, and returns a loaf" would lose its only "and".
            if ends_list && !self.tokens[..tail.start].iter().any(|token| matches!(token.text, "and" | "or")) {
                return None;
            }
            let is_clause = second.has(Cue::Relative)
                || matches!(second.text, "so" | "because" | "since" | "as" | "and" | "indicating" | "meaning");
            // "Never bake it because it is late" forbids only that reason.
            if first.text == "because"
                && self.tokens[..tail.start].iter().any(|token| token.text.eq_ignore_ascii_case("never"))
            {
                return None;
            }
            let is_reason = matches!(first.text, "because" | "so") || second.text == "which";
            let is_cut_short = first.is_content() && head_words <= MIN_PHRASE_WORDS;
            (is_reason || (!narrows_guard && !is_cut_short && (is_clause || !self.holds_main_verb(tail))))
                .then_some(Loss::Remark)
        } else {
            let points_ahead = self.tokens[..tail.start].iter().any(|token| token.has(Cue::PointsAhead));
            let expands =
                self.is_purpose && first.is_colon() && second.gap >= Gap::Space && head_words >= MIN_PHRASE_WORDS;
            let is_one_of_many = self.tokens[..tail.start].iter().any(Token::is_colon);
            // In "READ THIS FIRST: Bake a loaf", the purpose is what follows the colon.
            let is_label = self.tokens[0].text.is_ascii()
                && !self.tokens[..tail.start].iter().any(|token| token.text.contains(char::is_lowercase));
            // "Where it is: a path, a URL, or a name" lists what a string may be.
            let lists_forms = !self.reading.subject.is_tool
                && self.reading.subject.values.is_empty()
                && self.tokens[tail.clone()]
                    .windows(2)
                    .any(|pair| pair[0].is_comma() && pair[1].text == "or" && !pair[0].is_nested);
            (expands
                && !lists_forms
                && !is_label
                && !is_one_of_many
                && !self.tokens[tail.start - 1].has(Cue::FormatNoun)
                && !points_ahead
                && !self.tokens[tail.start - 1].has(Cue::Function)
                && head_guard.is_none())
            .then_some(Loss::Remark)
        }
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

    /// Whether these tokens say what to do instead.
    pub(super) fn holds_remedy(&self, tokens: Range<usize>) -> bool {
        let tokens = &self.tokens[tokens];
        let Some(instead) = tokens.iter().position(|token| token.text == "instead") else { return false };
        // "It warns instead of baking" only tells what happens.
        tokens.get(instead + 1).is_none_or(|next| next.text != "of")
            || tokens[..instead].iter().any(|token| token.has(Cue::Action) && !token.text.ends_with('s'))
    }

    /// Whether the sentence's own verb comes in the tail, as in "Files such as logs are skipped".
    pub(super) fn holds_main_verb(&self, tail: Range<usize>) -> bool {
        let outer = self.tokens[tail].iter().filter(|token| !token.is_nested);
        outer.take_while(|token| !token.has(Cue::Relative) && token.text != ";").any(|token| token.has(Cue::Verb))
    }
}
