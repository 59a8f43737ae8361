//! Tails that a sentence is complete without.

use std::ops::Range;

use super::tail::{MIN_CLAUSE_WORDS, MIN_PHRASE_WORDS};
use super::{Finder, Loss};
use crate::prose::guard::Guard;
use crate::prose::lexicon::Cue;
use crate::prose::token::{Gap, Kind, Token};

impl Finder<'_> {
    /// What is lost with a tail that the sentence is complete without; `None` if it is no such tail.
    pub(super) fn remark_loss(&self, tail: Range<usize>, head_words: usize) -> Option<Loss> {
        let [first, second, ..] = &self.tokens[tail.clone()] else { return None };
        let is_start = if first.is_content() { self.is_whole_word(tail.start) } else { first.parts_clauses() };
        let is_example = if first.is_content() { first.has(Cue::Example) } else { second.has(Cue::Example) };
        if !is_start || first.kind == Kind::Open {
            None
        } else if first.has(Cue::OptionalElsewhere) && self.tokens[self.start].text == "Required" {
            Some(Loss::Wordiness)
        } else if matches!(first.text, ";" | "；" | "—") || (first.is_dash() && second.gap >= Gap::Space) {
            self.can_lose_clause(tail, head_words).then_some(if is_example { Loss::Example } else { Loss::Remark })
        } else if is_example {
            self.can_lose_examples(tail, head_words).then_some(Loss::Example)
        } else if self.repeats_default(tail.clone()) {
            Some(Loss::Filler)
        } else if first.has(Cue::Reason) {
            self.can_lose_reason(tail.start, head_words).then_some(Loss::Remark)
        } else if self.is_aim_of_source(tail.clone()) {
            Some(Loss::Remark)
        } else if first.has(Cue::IfSeveral) {
            matches!(self.tokens[tail.start - 1].text, "separated" | "delimited").then_some(Loss::Wordiness)
        } else if first.has(Cue::Afterthought) || first.text == "，" {
            self.can_lose_afterthought(tail, head_words).then_some(Loss::Remark)
        } else {
            self.can_lose_expansion(tail, head_words).then_some(Loss::Remark)
        }
    }

    /// The clause after a semicolon or a dash.
    fn can_lose_clause(&self, tail: Range<usize>, head_words: usize) -> bool {
        let (first, second) = (&self.tokens[tail.start], &self.tokens[tail.start + 1]);
        let is_paired = first.is_dash() && self.tokens.iter().filter(|token| token.is_dash()).count() > 1;
        let is_warned = self.tokens[0].has(Cue::Rule) && self.tokens[1].is_colon() && second.has(Cue::Imperative);
        let is_remedy = self.head_guard(tail.start).is_some() && (is_warned || self.holds_remedy(tail));
        // As in "one is gas; the other is wood".
        let is_second_half = second.has(Cue::LeansBack) && second.has(Cue::Article);
        // In "Baker's tool - Shapes a loaf", the purpose is what follows the dash.
        let is_label = self.is_purpose
            && self.reading.subject.is_tool
            && head_words <= MIN_CLAUSE_WORDS
            && second.is_capitalised();
        !is_paired && !is_label && !is_remedy && !is_second_half && !second.has(Cue::Restriction)
    }

    fn can_lose_examples(&self, tail: Range<usize>, head_words: usize) -> bool {
        let (first, head_guard) = (&self.tokens[tail.start], self.head_guard(tail.start));
        let spells_out = self.tokens[tail.start - 1].has(Cue::FormatNoun) && first.is_content();
        // "Accepts options such as …" says nothing but its examples.
        let is_hollow =
            !self.is_purpose && head_words <= if head_guard.is_none() { MIN_PHRASE_WORDS } else { MIN_CLAUSE_WORDS };
        // So they do in "Accepts 'rye', 'oat' or mixes like 'rye+oat'".
        let shows_values = head_guard == Some(Guard::Values) && first.is_content();
        // In "Use a date like '2031-05-06' without a time", the rule goes on after its example.
        let goes_on = head_guard.is_some() && self.tokens[tail.clone()].iter().any(|token| token.text == "without");
        !spells_out && !shows_values && !is_hollow && !goes_on && !self.holds_main_verb(tail)
    }

    /// The reason for a guard: "… to keep the crust".
    fn can_lose_reason(&self, start: usize, head_words: usize) -> bool {
        match self.head_guard(start) {
            Some(Guard::Rule | Guard::Condition) => head_words > MIN_PHRASE_WORDS,
            // In "Defaults to keep the crust", the "to" brings in the value.
            Some(Guard::Default) => !self.tokens[start - 1].has(Cue::Default),
            _ => false,
        }
    }

    /// The last words of "Use the token from the previous response to get the next page".
    fn is_aim_of_source(&self, tail: Range<usize>) -> bool {
        self.tokens[tail.start].text == "to" && self.tokens[tail.start.saturating_sub(2)].has(Cue::EarlierCall)
    }

    fn can_lose_afterthought(&self, tail: Range<usize>, head_words: usize) -> bool {
        let (head, first, second) =
            (&self.tokens[..tail.start], &self.tokens[tail.start], &self.tokens[tail.start + 1]);
        let ends_list = second.text == "and"
            && head.iter().skip(2).filter(|token| token.is_outer_comma()).count()
                > usize::from(self.tokens[self.start].has(Cue::Subordinate));
        // "It bakes, cools, and returns a loaf" would lose its only "and".
        if ends_list && !head.iter().any(|token| matches!(token.text, "and" | "or")) {
            return false;
        }
        // "Never bake it because it is late" forbids only that reason.
        if first.text == "because" && head.iter().any(|token| token.text.eq_ignore_ascii_case("never")) {
            return false;
        }
        let narrows_guard = self.head_guard(tail.start).is_some()
            && (first.text != ","
                || (second.has(Cue::Phrase) && second.text != "to")
                || second.text == "including"
                || ends_list);
        let is_clause = second.has(Cue::Relative)
            || matches!(second.text, "so" | "because" | "since" | "as" | "and" | "indicating" | "meaning");
        let is_reason = matches!(first.text, "because" | "so") || second.text == "which";
        let is_instruction =
            !self.is_purpose && head_words == MIN_PHRASE_WORDS && head.iter().any(|token| token.has(Cue::Imperative));
        // "It holds an object" has yet to say of what.
        let is_hollow = matches!(head, [.., article, noun] if article.has(Cue::Article) && matches!(noun.text, "object" | "list" | "array"));
        // "All trays, including those that are bent" is what a flag is about.
        if second.text == "including"
            && self.tokens.get(tail.start + 2).is_some_and(|next| next.text == "those")
            && !self.reading.subject.is_tool
        {
            return false;
        }
        let is_cut_short = first.is_content() && (is_hollow || (head_words <= MIN_PHRASE_WORDS && !is_instruction));
        is_reason || (!narrows_guard && !is_cut_short && (is_clause || !self.holds_main_verb(tail)))
    }

    /// What a purpose adds after a colon.
    fn can_lose_expansion(&self, tail: Range<usize>, head_words: usize) -> bool {
        let (head, tail) = (&self.tokens[..tail.start], &self.tokens[tail]);
        let expands =
            self.is_purpose && tail[0].is_colon() && tail[1].gap >= Gap::Space && head_words >= MIN_PHRASE_WORDS;
        if !expands {
            return false;
        }
        let (subject, last) = (self.reading.subject, &head[head.len() - 1]);
        let points_ahead = head.iter().any(|token| token.has(Cue::PointsAhead));
        let is_one_of_many = head.iter().any(Token::is_colon);
        // In "READ THIS FIRST: Bake a loaf", the purpose is what follows the colon.
        let is_label = head[0].text.is_ascii() && !head.iter().any(|token| token.text.contains(char::is_lowercase));
        // "Where it is: a path, a URL, or a name" lists what a string may be.
        let lists_forms = !subject.is_tool
            && subject.values.is_empty()
            && tail.windows(2).any(|pair| pair[0].is_outer_comma() && pair[1].text == "or");
        !lists_forms
            && !is_label
            && !is_one_of_many
            && !points_ahead
            && !last.has(Cue::FormatNoun)
            && !last.has(Cue::Function)
            && self.head_guard(head.len()).is_none()
    }

    /// Whether these tokens say what to do instead.
    pub(super) fn holds_remedy(&self, tokens: Range<usize>) -> bool {
        let tokens = &self.tokens[tokens];
        let Some(instead) = tokens.iter().position(|token| token.text == "instead") else { return false };
        // "It warns instead of baking" only tells what happens.
        tokens.get(instead + 1).is_none_or(|next| next.text != "of")
            || tokens[..instead].iter().any(|token| token.has(Cue::Action) && !token.text.ends_with('s'))
    }
}
