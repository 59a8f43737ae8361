//! Where a sentence can stop early.

use std::ops::Range;

use super::{Finder, Loss};
use crate::prose::guard::Guard;

use crate::prose::index::Key;
use crate::prose::lexicon::{Cue, phrase_length};
use crate::prose::name_echo::{name_stems, stem};
use crate::prose::token::{Gap, Kind, Token};

/// The fewest words, articles aside, that a sentence keeps when it loses a remark, and when it loses a phrase.
const MIN_CLAUSE_WORDS: usize = 2;
const MIN_PHRASE_WORDS: usize = 3;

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
        if loss == Some(Loss::Example) {
            self.add_more_examples(tail.clone());
        }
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
                is_break && !token.is_nested && self.guards[at + 1].is_some() && self.head_guard(at).is_none()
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
            let is_remedy = head_guard.is_some() && self.tokens[tail].iter().any(|token| token.text == "instead");
            (!is_paired
                && !is_remedy
                && !second.has(Cue::Restriction)
                && !(second.has(Cue::LeansBack) && second.has(Cue::Article)))
            .then_some(if is_example { Loss::Example } else { Loss::Remark })
        } else if is_example {
            let spells_out = self.tokens[tail.start - 1].has(Cue::FormatNoun) && first.is_content();
            // "Accepts options such as …" says nothing but its examples.
            let is_hollow = !self.is_purpose && head_guard.is_none() && head_words <= MIN_PHRASE_WORDS;
            // In "Use a date like '2031-05-06' without a time", the rule goes on after its example.
            let goes_on = head_guard.is_some() && self.tokens[tail.clone()].iter().any(|token| token.text == "without");
            (!spells_out && !is_hollow && !goes_on && !self.holds_main_verb(tail)).then_some(Loss::Example)
        } else if self.repeats_default(tail.clone()) {
            Some(Loss::Filler)
        } else if first.has(Cue::Reason) {
            matches!(head_guard, Some(Guard::Rule | Guard::Condition) if head_words > MIN_PHRASE_WORDS)
                .then_some(Loss::Remark)
        } else if first.has(Cue::Afterthought) || first.text == "，" {
            let narrows_guard = head_guard.is_some()
                && (first.text != ","
                    || (second.has(Cue::Phrase) && second.text != "to")
                    || second.text == "including"
                    || (second.text == "and"
                        && self.tokens[..tail.start].iter().skip(2).any(|t| t.is_comma() && !t.is_nested)
                        && !self.tokens[self.start].has(Cue::Subordinate)));
            let is_clause = second.has(Cue::Relative)
                || matches!(second.text, "so" | "because" | "since" | "as" | "and" | "indicating" | "meaning");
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
            (expands
                && !is_label
                && !is_one_of_many
                && !points_ahead
                && !self.tokens[tail.start - 1].has(Cue::Function)
                && head_guard.is_none())
            .then_some(Loss::Remark)
        }
    }

    fn is_whole_word(&self, at: usize) -> bool {
        self.is_spaced_word(at) && self.tokens.get(at + 1).is_none_or(|next| next.gap != Gap::Hyphen)
    }

    /// Whether the tail is the "if omitted" of "Defaults to 5 if omitted".
    pub(super) fn repeats_default(&self, tail: Range<usize>) -> bool {
        phrase_length(self.tokens, tail.start, Cue::Fallback) == tail.len()
            && self.tokens[..tail.start].iter().any(|token| token.has(Cue::DefaultIs))
    }

    /// The weightiest guard outside brackets before `end`.
    fn head_guard(&self, end: usize) -> Option<Guard> {
        (0..end).filter(|&at| !self.tokens[at].is_nested).filter_map(|at| self.guards[at]).min()
    }

    /// Whether the sentence's own verb comes in the tail, as in "Files such as logs are skipped".
    fn holds_main_verb(&self, tail: Range<usize>) -> bool {
        let outer = self.tokens[tail].iter().filter(|token| !token.is_nested);
        outer.take_while(|token| !token.has(Cue::Relative) && token.text != ";").any(|token| token.has(Cue::Verb))
    }

    /// Whether what comes before a purpose's trailing phrase is still whole, true and specific without it.
    fn can_lose_phrase(&self, tail: Range<usize>, head_words: usize) -> bool {
        let (head, phrase) = (&self.tokens[self.start..tail.start], &self.tokens[tail.clone()]);
        let first = &phrase[0];
        let is_start =
            first.has(Cue::Phrase) && phrase.len() > 1 && (first.is_comma() || self.is_whole_word(tail.start));
        if !self.is_purpose || !is_start || !is_whole(head, first) || self.holds_main_verb(tail.clone()) {
            return false;
        }
        let narrows_guard = match self.head_guard(tail.start) {
            None | Some(Guard::Distinction) => false,
            Some(Guard::Form) => {
                !matches!(first.text, "to" | "for" | "that") || phrase.iter().any(|t| t.kind == Kind::Number)
            }
            Some(_) => true,
        };
        let restricts =
            phrase[1..].iter().any(|token| (token.has(Cue::Restriction) || token.text == "all") && !token.is_nested);
        // In "a loaf for the shop or a bun", the bun is no part of the phrase.
        let has_alternative =
            phrase.windows(2).any(|pair| pair[0].text == "or" && pair[1].has(Cue::Article) && !pair[0].is_nested);
        !narrows_guard
            && !restricts
            && !(has_alternative && head[0].has(Cue::Article) && !self.reading.subject.is_tool)
            && self.is_specific(head, phrase, head_words)
    }

    /// Whether a purpose still says enough without a phrase.
    fn is_specific(&self, head: &[Token], phrase: &[Token], head_words: usize) -> bool {
        let subject = self.reading.subject;
        let is_long = head_words >= MIN_PHRASE_WORDS && phrase[0].text != "of";
        if subject.is_tool {
            // A tool's name says what matters most about it.
            return is_long && !adds_name_word(subject.name, phrase, head);
        }
        // The caller sees the names too, so a phrase that repeats them can go from a shorter sentence.
        let is_noun_phrase = !head[1..].iter().any(|token| token.has(Cue::Article));
        let (own, tool) = (name_stems(subject.name), name_stems(subject.tool_name));
        let named = own.iter().filter(|&&word| mentions(head, word)).count();
        let names_itself = named > 0 && (head_words >= MIN_CLAUSE_WORDS || named == own.len());
        let said = || phrase.iter().filter(|token| token.is_content() && !token.is_nested && !token.has(Cue::Function));
        let in_tool_name = said().filter(|token| tool.contains(&stem(token.text))).count();
        let repeats_own = head_words >= MIN_CLAUSE_WORDS && adds_name_word(subject.name, phrase, head);
        let repeats_tool = names_itself && in_tool_name > 0 && 2 * in_tool_name >= said().count();
        if phrase[0].text == "of" && head[head.len() - 1].has(Cue::Quantity) {
            return false;
        }
        if head[0].has(Cue::Action) && adds_name_word(subject.name, phrase, head) {
            return false;
        }
        let is_recognisable =
            named > 0 || repeats_own || head_words > MIN_PHRASE_WORDS || head.iter().any(|token| token.text == "of");
        (is_long && is_recognisable)
            || (is_noun_phrase && (repeats_own || repeats_tool || (own.len() > 1 && named == own.len())))
    }
}

/// Whether `phrase` has a word of the name that `head` lacks.
fn adds_name_word(name: &str, phrase: &[Token], head: &[Token]) -> bool {
    name_stems(name).into_iter().any(|word| mentions(phrase, word) && !mentions(head, word))
}

fn mentions(tokens: &[Token], word: Key) -> bool {
    tokens.iter().any(|token| !token.has(Cue::Function) && stem(token.text) == word)
}

/// Whether the start of a sentence is grammatical, and claims no more, without the phrase that `next` starts.
fn is_whole(head: &[Token], next: &Token) -> bool {
    let has = |tokens: &[Token], cue| tokens.iter().any(|token| token.has(cue) && !token.is_nested);
    let last = &head[head.len() - 1];
    let is_participle = (last.text.ends_with("ed") || last.text.ends_with("ing")) && !last.has(Cue::NounLikeVerb);
    let is_complement = matches!(next.text, "to" | "with" | "from" | "into" | "as") && has(head, Cue::NeedsComplement);
    // In "the branch that the job starts from", no word before the clause's end is a place to stop.
    let is_in_clause = has(&head[1..], Cue::Relative) && !next.is_comma() && !next.has(Cue::Restriction);
    // An "All" that opens the sentence is not narrowed by what follows a later noun.
    let skipped = usize::from(head[0].text == "All" && has(head, Cue::Article));
    let sweeps = has(&head[skipped..], Cue::Sweeping) && !next.is_comma();
    // An adverb belongs to the phrase after it, a quoted value is followed by its meaning, and "will try" by what.
    let is_bare_verb =
        next.text == "to" && head.len() > 1 && matches!(head[head.len() - 2].text, "will" | "can" | "may");
    let leads_on = is_bare_verb || last.text.ends_with("ly") || last.kind == Kind::Literal;
    // In "rye for buns or oats for cakes", the first phrase would seem to cover both.
    let is_parallel = head.iter().skip_while(|token| token.text != next.text).any(|token| token.text == "or");
    !(is_parallel || is_participle || leads_on || is_complement || is_in_clause || sweeps)
}
