//! The parts that a sentence can lose and still be a true sentence.

use std::ops::Range;

use super::guard::{Guard, Reading};
use super::identifier::words;
use super::lexicon::{Cue, key, phrase_length};
use super::outline::Shape;
use super::token::{Gap, Kind, Token, is_unspaced};

/// A sentence of more tokens than this is data rather than prose, and is kept or dropped whole.
const MAX_TOKENS: usize = 250;
/// The fewest words that a sentence keeps when it loses a remark, and when it loses a phrase.
const MIN_CLAUSE_WORDS: usize = 2;
const MIN_PHRASE_WORDS: usize = 4;

/// What a cut takes away, least missed first.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Loss {
    Filler,
    /// The examples after the first.
    MoreExamples,
    Example,
    Aside,
    Remark,
    Article,
    Phrase,
}

#[derive(Clone, Debug)]
pub(super) struct Cut {
    /// Counted from the start of the sentence's body.
    pub tokens: Range<usize>,
    pub loss: Loss,
}

/// The cuts that a sentence allows, in the order in which to make them. None touches a guard.
pub(super) fn cuts(reading: &Reading, sentence: usize) -> Vec<Cut> {
    let body = reading.outline.sentences[sentence].body.clone();
    if body.len() > MAX_TOKENS {
        return Vec::new();
    }
    let is_item = reading.outline.sentences[sentence].shape == Shape::Item;
    let label = reading.outline.label_end(body.start).filter(|end| is_item && *end < body.end);
    let mut finder = Finder {
        reading,
        tokens: &reading.outline.tokens[body.clone()],
        guards: &reading.guards[body.clone()],
        start: label.map_or(0, |end| end + 1 - body.start),
        cuts: Vec::new(),
    };
    finder.find_opening();
    finder.find_padding();
    finder.find_asides();
    if !reading.outline.leads_in(sentence) {
        finder.find_tails();
    }
    finder.cuts.sort_by_key(|cut| (cut.loss, std::cmp::Reverse(cut.tokens.start)));
    finder.cuts
}

struct Finder<'a> {
    reading: &'a Reading<'a>,
    tokens: &'a [Token<'a>],
    guards: &'a [Option<Guard>],
    /// Where the sentence proper starts, after a label or a lead-in.
    start: usize,
    cuts: Vec<Cut>,
}

impl Finder<'_> {
    fn add(&mut self, tokens: Range<usize>, loss: Loss) {
        if !tokens.is_empty() && self.guards[tokens.clone()].iter().all(Option::is_none) {
            self.cuts.push(Cut { tokens, loss });
        }
    }

    fn is_spaced_word(&self, at: usize) -> bool {
        self.tokens.get(at).is_some_and(|token| token.kind == Kind::Word && token.gap >= Gap::Space)
    }

    fn find_opening(&mut self) {
        if self.start > 0 {
            return;
        }
        loop {
            let length = phrase_length(self.tokens, self.start, Cue::LeadIn);
            if length == 0 || !self.is_spaced_word(self.start + length) || self.start + length + 1 == self.tokens.len()
            {
                break;
            }
            self.start += length;
        }
        self.add(0..self.start, Loss::Filler);
        let (first, rest) = (&self.tokens[self.start], &self.tokens[self.start + 1..]);
        if !self.is_spaced_word(self.start + 1) || rest.len() < 2 {
            return;
        }
        // "Optional features" may be features that are optional; "Optional path" only repeats the schema.
        let is_optional = first.text == "Optional" && self.reading.subject.required == Some(false);
        if is_optional && !rest[0].has(Cue::Function) && !rest[0].text.ends_with('s') {
            self.add(self.start..self.start + 1, Loss::Filler);
        }
        let mut main_clause = rest.iter().take_while(|token| !token.has(Cue::Relative) && !token.parts_clauses());
        let is_noun_phrase = !main_clause.any(|token| token.has(Cue::Verb));
        if first.has(Cue::Article) && is_noun_phrase && !self.reading.subject.is_tool && !rest[0].has(Cue::Function) {
            self.add(self.start..self.start + 1, Loss::Article);
        }
    }

    fn find_padding(&mut self) {
        for at in 1..self.tokens.len() {
            if !self.tokens[at].has(Cue::Padding) || !self.is_spaced_word(at + 1) {
                continue;
            }
            let next = &self.tokens[at + 1];
            let agrees = match self.tokens[at - 1].text {
                "the" | "The" => true,
                "a" | "A" => next.text.starts_with(|c: char| c.is_ascii_lowercase() && !"aeiouh".contains(c)),
                _ => false,
            };
            if agrees && !next.has(Cue::Function) {
                self.add(at..at + 1, Loss::Filler);
            }
        }
    }

    fn find_asides(&mut self) {
        let mut at = 1;
        at += self.tokens[0].reach;
        while let Some(token) = self.tokens.get(at) {
            let end = at + token.reach + 1;
            if token.kind == Kind::Open && self.is_aside(at..end) {
                self.add_aside(at..end);
            }
            at = end;
        }
    }

    /// Whether brackets hold a remark, rather than a call's arguments, a link's target or a plural's ending.
    fn is_aside(&self, brackets: Range<usize>) -> bool {
        let (before, open) = (&self.tokens[brackets.start - 1], &self.tokens[brackets.start]);
        let runs_on = self.tokens.get(brackets.end).is_some_and(|next| next.is_content() && next.gap < Gap::Space);
        let is_apart = open.gap >= Gap::Space || open.text == "（" || before.text.ends_with(is_unspaced);
        let is_needed = before.has(Cue::Function) || (before.kind == Kind::Mark && before.text != "%");
        matches!(open.text, "(" | "（") && is_apart && !runs_on && !is_needed
    }

    fn add_aside(&mut self, brackets: Range<usize>) {
        let inside = brackets.start + 1..brackets.end - 1;
        let example = inside.clone().find(|&at| self.tokens[at].has(Cue::Example));
        if example == Some(inside.start) {
            self.add_more_examples(inside);
            return self.add(brackets, Loss::Example);
        }
        if let Some(at) = example.filter(|&at| self.tokens[at - 1].is_comma() && self.is_flat(inside.start..at)) {
            self.add(at - 1..inside.end, Loss::Example);
        }
        // The brackets after a guard's words mostly spell it out: "in ISO format (date only)".
        let completes_guard =
            self.guards[..brackets.start].iter().rev().take(5).any(|guard| *guard == Some(Guard::Form));
        let restricts = self.tokens[inside].iter().any(|token| token.has(Cue::Restriction));
        if !completes_guard {
            self.add(brackets, if restricts { Loss::Remark } else { Loss::Aside });
        }
    }

    fn is_flat(&self, range: Range<usize>) -> bool {
        self.tokens[range].iter().all(|token| token.kind != Kind::Open)
    }

    /// Lets a run of quoted examples end after any one of them.
    fn add_more_examples(&mut self, examples: Range<usize>) {
        for at in examples.start + 1..examples.end.saturating_sub(1) {
            let [before, token, after] = [at - 1, at, at + 1].map(|at| &self.tokens[at]);
            let parts_examples = (token.is_comma() || token.text == "or") && after.kind == Kind::Literal;
            if parts_examples && before.kind == Kind::Literal && self.is_flat(examples.start..at) {
                self.add(at..examples.end, Loss::MoreExamples);
            }
        }
    }

    fn find_tails(&mut self) {
        let end = self.tail_end();
        let Some(main_start) = self.main_clause_start() else { return };
        if self.guards[0] == Some(Guard::Values) && self.start > 0 && self.tokens[0].cues.has(Cue::Values) == false {
            // In a list of allowed values the value is the guard, and its gloss is not.
            self.add(self.start - 1..self.tokens.len(), Loss::Remark);
        }
        let mut head_words = 0;
        for at in main_start..end {
            let token = &self.tokens[at];
            if !token.is_nested && head_words >= MIN_CLAUSE_WORDS && self.can_end_before(at) {
                match self.tail_loss(at..end) {
                    Some(Loss::Phrase) if head_words < MIN_PHRASE_WORDS => {}
                    Some(Loss::Phrase) => self.add(at..end, Loss::Phrase),
                    Some(loss) => self.add_remark(at..end, loss),
                    None => {}
                }
            }
            head_words += usize::from(token.is_content() && !token.is_nested && token.gap != Gap::Hyphen);
        }
    }

    fn add_remark(&mut self, tail: Range<usize>, loss: Loss) {
        if loss == Loss::Example {
            self.add_more_examples(tail.clone());
        }
        self.add(tail, loss);
    }

    /// Where tails end: before a closing aside such as "(default: 10)", which speaks of the whole sentence.
    fn tail_end(&self) -> usize {
        let length = self.tokens.len();
        let closes_sentence =
            |&at: &usize| self.tokens[at].kind == Kind::Open && at + self.tokens[at].reach + 1 == length;
        let is_about_all = |&at: &usize| self.guards[at + 1].is_some_and(|guard| guard != Guard::Values);
        (1..length).find(closes_sentence).filter(is_about_all).unwrap_or(length)
    }

    /// Where the main clause starts: after the comma of "If it is set, …". `None` if that cannot be told.
    fn main_clause_start(&self) -> Option<usize> {
        if !self.tokens.get(self.start)?.has(Cue::Subordinate) {
            return Some(self.start);
        }
        (self.start..self.tokens.len())
            .find(|&at| !self.tokens[at].is_nested && self.tokens[at].is_comma())
            .map(|at| at + 1)
    }

    fn can_end_before(&self, at: usize) -> bool {
        let last = &self.tokens[at - 1];
        (last.is_content() || last.kind == Kind::Close) && !last.has(Cue::Function)
    }

    fn tail_loss(&self, tail: Range<usize>) -> Option<Loss> {
        let (first, second) = (&self.tokens[tail.start], self.tokens[tail.clone()].get(1)?);
        let is_break = matches!(first.text, ";" | "；" | "—") || (first.is_dash() && second.gap >= Gap::Space);
        let is_word = first.gap >= Gap::Space && second.gap != Gap::Hyphen;
        let is_example = if first.is_content() { is_word && first.has(Cue::Example) } else { second.has(Cue::Example) };
        if is_break {
            let is_paired = first.is_dash() && self.tokens.iter().filter(|token| token.is_dash()).count() > 1;
            let loss = if is_example { Loss::Example } else { Loss::Remark };
            return (!is_paired && !second.has(Cue::Restriction)).then_some(loss);
        }
        if is_example && (first.is_content() || first.is_comma() || first.is_colon()) {
            return (!self.holds_main_verb(tail)).then_some(Loss::Example);
        }
        let is_remark = (first.has(Cue::Afterthought) && (is_word || first.is_comma())) || first.text == "，";
        if is_remark && !self.has_guard(0..tail.start) || is_remark && first.is_comma() && !second.has(Cue::Phrase) {
            return (!self.holds_main_verb(tail.clone()) || second.has(Cue::Relative) || second.text == "so")
                .then_some(Loss::Remark);
        }
        if first.is_colon() && second.gap >= Gap::Space && tail.start >= self.start + MIN_PHRASE_WORDS {
            let points_ahead = self.tokens[..tail.start].iter().any(|token| token.has(Cue::PointsAhead));
            return (!points_ahead && !self.has_guard(0..tail.start)).then_some(Loss::Remark);
        }
        (is_word && first.has(Cue::Phrase) && self.can_lose_phrase(tail)).then_some(Loss::Phrase)
    }

    fn has_guard(&self, range: Range<usize>) -> bool {
        range.into_iter().any(|at| self.guards[at].is_some() && !self.tokens[at].is_nested)
    }

    /// Whether the sentence's own verb comes in the tail, as in "Files such as logs are skipped".
    fn holds_main_verb(&self, tail: Range<usize>) -> bool {
        let outer = self.tokens[tail].iter().filter(|token| !token.is_nested);
        outer.take_while(|token| !token.has(Cue::Relative) && token.text != ";").any(|token| token.has(Cue::Verb))
    }

    /// Whether what comes before a trailing phrase is still whole, true and specific without it.
    fn can_lose_phrase(&self, tail: Range<usize>) -> bool {
        let (head, phrase) = (&self.tokens[self.start..tail.start], &self.tokens[tail.clone()]);
        let has = |tokens: &[Token], cue| tokens.iter().any(|token| token.has(cue) && !token.is_nested);
        let last = &head[head.len() - 1];
        let is_participle = last.text.ends_with("ed") || last.text.ends_with("ing");
        let is_complement = matches!(phrase[0].text, "to" | "with" | "from") && has(head, Cue::NeedsComplement);
        // In "the branch that the job starts from", no word before the clause's end is a place to stop.
        let is_in_clause = has(&head[1..], Cue::Relative);
        !(is_participle
            || is_complement
            || is_in_clause
            || self.has_guard(0..tail.start)
            || has(head, Cue::Sweeping)
            || has(phrase, Cue::Restriction)
            || self.holds_main_verb(tail)
            || self.loses_name(head, phrase))
    }

    /// Whether only the phrase has one of the words of the subject's name.
    fn loses_name(&self, head: &[Token], phrase: &[Token]) -> bool {
        let stem = |word: &str| key(word.strip_suffix('s').unwrap_or(word));
        let mentions = |tokens: &[Token], word| tokens.iter().any(|t| !t.has(Cue::Function) && stem(t.text) == word);
        words(self.reading.subject.name)
            .iter()
            .map(|word| stem(word))
            .any(|w| mentions(phrase, w) && !mentions(head, w))
    }
}
