//! The parts that a sentence can lose and still be a true sentence: openings, padding and asides.

mod tail;

use std::cmp::Reverse;
use std::ops::Range;

use super::guard::{Guard, Reading};
use super::lexicon::{Cue, phrase_length};
use super::outline::Shape;
use super::token::{Gap, Kind, Token, is_unspaced};

/// A sentence of more tokens than this is data rather than prose, and is kept or dropped whole.
const MAX_TOKENS: usize = 250;

/// What a cut takes away, least missed first.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Loss {
    Filler,
    /// The examples after the first.
    MoreExamples,
    Example,
    Aside,
    Remark,
    /// A word such as "the", without which the sentence is terse but says the same.
    Grammar,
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
        is_purpose: sentence == reading.purpose,
        start: label.map_or(0, |end| end + 1 - body.start),
        cuts: Vec::new(),
    };
    if label.is_none() {
        finder.find_opening();
    }
    finder.find_padding();
    finder.find_asides();
    if !outline.leads_in(sentence) {
        finder.find_gloss();
        finder.find_tails();
    }
    finder.cuts.sort_by_key(|cut| (cut.loss, Reverse(cut.tokens.start)));
    finder.cuts
}

struct Finder<'a> {
    reading: &'a Reading<'a>,
    tokens: &'a [Token<'a>],
    guards: &'a [Option<Guard>],
    is_purpose: bool,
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

    /// Whether a word stands by itself and another follows, so that the two sides meet cleanly without it.
    fn is_between_words(&self, at: usize) -> bool {
        self.tokens.get(at + 1).is_some_and(|next| next.is_content() && next.gap >= Gap::Space)
            && self.is_spaced_word(at)
    }

    fn find_opening(&mut self) {
        loop {
            let end = self.start + self.lead_in_length();
            let is_followed = self.tokens.get(end).is_some_and(|next| next.is_content() && next.gap >= Gap::Space)
                && end + 1 < self.tokens.len();
            if end == self.start || !is_followed || self.guards[self.start..end].iter().any(Option::is_some) {
                break;
            }
            self.start = end;
        }
        self.add(0..self.start, Loss::Filler);
        let (first, rest) = (&self.tokens[self.start], &self.tokens[self.start + 1..]);
        if !first.has(Cue::Article)
            || rest.len() < 2
            || !self.is_between_words(self.start)
            || rest[0].has(Cue::Function)
        {
            return;
        }
        let mut main_clause = rest.iter().take_while(|token| !token.has(Cue::Relative) && !token.parts_clauses());
        let is_noun_phrase = !main_clause.any(|token| token.has(Cue::Verb)) && !self.reading.subject.is_tool;
        let is_idle = rest[0].has(Cue::DefaultIs) || (is_noun_phrase && self.is_purpose);
        self.add(self.start..self.start + 1, if is_idle { Loss::Aside } else { Loss::Grammar });
    }

    /// How many tokens at the present start only clear the throat.
    fn lead_in_length(&self) -> usize {
        let (tokens, subject) = (&self.tokens[self.start..], self.reading.subject);
        let length_if = |cue, fits: &dyn Fn(&[Token]) -> bool| {
            let length = phrase_length(tokens, 0, cue);
            (length > 0 && length < tokens.len() && fits(&tokens[length..])).then_some(length)
        };
        let idle_subject = if subject.is_tool { Cue::LeadToVerb } else { Cue::LeadToVerbOfParameter };
        // "Optional features" may be features that are optional; "Optional path" only repeats the schema.
        let repeats_schema = |rest: &[Token]| {
            let is_plural = rest[0].text.ends_with('s') && !rest[0].text.ends_with("ss");
            let is_label = !tokens[1].is_content();
            subject.required == Some(false)
                && (is_label || tokens[0].text.ends_with("ly") || !(rest[0].has(Cue::Subordinate) || is_plural))
        };
        length_if(Cue::Courtesy, &|_| true)
            .or_else(|| length_if(Cue::LeadIn, &|_| self.is_purpose))
            .or_else(|| {
                length_if(Cue::LeadToNoun, &|rest| !subject.is_tool && self.is_purpose && opens_noun_phrase(&rest[0]))
            })
            .or_else(|| length_if(idle_subject, &|rest| is_finite_verb(&rest[0])))
            .or_else(|| length_if(Cue::Optional, &repeats_schema))
            .or_else(|| length_if(Cue::Fallback, &|rest| is_default_next(rest)).map(|length| length + 1))
            .unwrap_or(0)
    }

    fn find_padding(&mut self) {
        for at in self.start + 1..self.tokens.len() {
            let (before, token) = (&self.tokens[at - 1], &self.tokens[at]);
            let is_last = self.tokens.get(at + 1).is_none_or(Token::parts_clauses);
            if token.has(Cue::NameOfKind) && before.kind == Kind::Literal && is_last && self.is_spaced_word(at) {
                let has_article =
                    self.tokens[..at].iter().rfind(|t| t.has(Cue::Function)).is_some_and(|t| t.has(Cue::Article));
                self.add(at..at + usize::from(!has_article), Loss::Grammar);
            } else if !self.is_between_words(at) || before.has(Cue::Restriction) {
                continue;
            } else if (token.has(Cue::Adverb) && !self.is_restricted(at))
                || (token.has(Cue::Praise) && self.can_lose_adjective(at))
            {
                self.add(at..at + 1, Loss::Filler);
            } else if token.has(Cue::Padding)
                && self.can_lose_adjective(at)
                && !self.tokens[at + 1].text.ends_with('s')
                && !self.contrasts(at)
            {
                self.add(at..at + 1, Loss::Grammar);
            } else if matches!(token.text, "the" | "a" | "an") && before.kind == Kind::Word && self.can_lose_article(at)
            {
                self.add(at..at + 1, Loss::Grammar);
            } else if token.has(Cue::ThatIs) && !before.has(Cue::Function) {
                let end = at + phrase_length(self.tokens, at, Cue::ThatIs);
                if self.tokens.get(end).is_some_and(|next| next.text.ends_with("ed") && next.gap >= Gap::Space) {
                    self.add(at..end, Loss::Grammar);
                }
            }
        }
    }

    fn is_restricted(&self, at: usize) -> bool {
        self.tokens[..at].iter().any(|token| token.has(Cue::Restriction))
    }

    /// Whether "specific" tells one from any or all: "with a specific licence", "a given node or all nodes".
    fn contrasts(&self, at: usize) -> bool {
        (at > 1 && self.tokens[at - 2].text == "with")
            || self.is_restricted(at)
            || self.tokens[at..].iter().any(|token| token.text == "all")
    }

    fn can_lose_adjective(&self, at: usize) -> bool {
        let next = &self.tokens[at + 1];
        let agrees = match self.tokens[at - 1].text {
            "the" | "The" => true,

            "a" | "A" => next.text.starts_with(|c: char| c.is_ascii_lowercase() && !"aeiouh".contains(c)),
            _ => false,
        };
        agrees && !next.has(Cue::Function)
    }

    /// An article stays in "the same" and "a few", and where it shows that a clause's subject comes next.
    fn can_lose_article(&self, at: usize) -> bool {
        let next = &self.tokens[at + 1];
        let has_subject_role = self.tokens[at - 1].has(Cue::Relative) && self.tokens[at - 1].text != "whether";
        !next.has(Cue::Function) && !next.has(Cue::Sweeping) && !next.has(Cue::Padding) && !has_subject_role
    }

    fn find_asides(&mut self) {
        let mut at = self.tokens[0].reach + 1;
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
        let is_example = self.tokens[brackets.start + 1].has(Cue::Example);
        let is_needed =
            (before.has(Cue::Incomplete) && !is_example) || (before.kind == Kind::Mark && before.text != "%");
        let is_condition =
            matches!(self.tokens[brackets.start + 1].text, "if" | "when") && brackets.end < self.tokens.len();
        matches!(open.text, "(" | "（") && !is_condition && is_apart && !runs_on && !is_needed
    }

    fn add_aside(&mut self, brackets: Range<usize>) {
        let inside = brackets.start + 1..brackets.end - 1;
        // The brackets after a format's name mostly spell it out: "in the vendor's format (e.g. 'ab.12')".
        let spells_out = self.tokens[..brackets.start].last().is_some_and(|before| before.has(Cue::FormatNoun));
        let is_example = self.tokens[inside.start].has(Cue::Example);
        if is_example {
            self.add_more_examples(inside.clone());
        } else {
            self.add_inner_tails(inside.clone());
        }
        let restricts = self.tokens[inside].iter().any(|token| token.has(Cue::Restriction));
        let loss = match () {
            () if spells_out => Loss::Phrase,
            () if is_example => Loss::Example,
            () if restricts => Loss::Remark,
            () => Loss::Aside,
        };
        self.add(brackets, loss);
    }

    /// Lets brackets that hold a guard lose the "optional" before it, and the example or the remark after it.
    fn add_inner_tails(&mut self, inside: Range<usize>) {
        if inside.len() > 2
            && self.tokens[inside.start].has(Cue::Optional)
            && self.tokens[inside.start + 1].is_comma()
            && self.reading.subject.required == Some(false)
        {
            self.add(inside.start..inside.start + 2, Loss::Filler);
        }
        for at in inside.start + 1..inside.end.saturating_sub(1) {
            let (token, next) = (&self.tokens[at], &self.tokens[at + 1]);
            if self.tokens[at - 1].kind == Kind::Open {
                return;
            } else if (token.is_comma() || token.text == ";") && next.has(Cue::Example) {
                self.add(at..inside.end, Loss::Example);
            } else if token.is_comma() && token.has(Cue::Afterthought) {
                self.add(at..inside.end, Loss::Aside);
            }
        }
    }

    /// Lets a run of quoted examples end after any one of them.
    fn add_more_examples(&mut self, examples: Range<usize>) {
        for at in examples.start + 1..examples.end.saturating_sub(1) {
            let [before, token, after] = [at - 1, at, at + 1].map(|at| &self.tokens[at]);
            let is_past_cue = at > examples.start + 3;
            if before.kind == Kind::Open
                || (is_past_cue && before.kind == Kind::Word && before.text != "or")
                || self.reading.is_listed_value(before)
            {
                return;
            }
            if before.kind == Kind::Literal && (token.is_comma() || token.text == "or") && after.kind == Kind::Literal {
                self.add(at..examples.end, Loss::MoreExamples);
            }
        }
    }

    /// In a list of allowed values the value is the guard, and what is said of it is not.
    fn find_gloss(&mut self) {
        let is_labelled =
            self.start > 0 && (self.tokens[self.start - 1].is_colon() || self.tokens[self.start - 1].is_dash());
        let lists_values = self.tokens[self.start].kind == Kind::Literal;
        if is_labelled && !lists_values && self.guards[0] == Some(Guard::Values) && !self.tokens[0].has(Cue::Values) {
            self.add(self.start - 1..self.tokens.len(), Loss::Remark);
        }
    }
}

fn opens_noun_phrase(token: &Token) -> bool {
    token.has(Cue::Article) || matches!(token.text, "whether" | "which" | "how" | "one")
}

fn is_finite_verb(token: &Token) -> bool {
    let is_third_person = token.text.ends_with('s') && !token.text.ends_with("ss") && !token.has(Cue::Verb);
    token.text.starts_with(char::is_lowercase)
        && (is_third_person || matches!(token.text, "can" | "cannot" | "must" | "should"))
}

/// Whether ", defaults to" comes next, which needs no "If omitted" before it.
pub(super) fn is_default_next(tokens: &[Token]) -> bool {
    matches!(tokens, [comma, next, ..] if comma.is_comma() && next.has(Cue::DefaultIs))
}
