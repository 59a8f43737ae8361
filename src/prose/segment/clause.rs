//! Where a sentence can be cut and stay a whole sentence that says nothing new.

use std::ops::Range;

use super::filler;
use super::unit::Cut;
use crate::prose::cue::Cue;
use crate::prose::lexicon::phrase_length;
use crate::prose::outline::{Outline, Section, Shape};
use crate::prose::subject::Subject;
use crate::prose::token::{Gap, Kind, Token};

/// A longer sentence is data, or has lost its stops. It stays or goes whole, which also keeps the work linear.
const MAX_SENTENCE_TOKENS: usize = 150;
/// With more words between quoted examples, the sentence has gone on to something else.
const MAX_WORDS_AMONG_QUOTES: usize = 4;
/// Fewer words at the start of a tool's description only name its category.
const LEAST_PURPOSE_WORDS: usize = 3;

pub(super) fn cuts(outline: &Outline, index: usize, subject: &Subject) -> Vec<(Range<usize>, Cut)> {
    let (sentence, tokens) = (&outline.sentences[index], &outline.tokens[..]);
    let body = sentence.body.clone();
    let is_sample = sentence.section == Section::Examples && sentence.parent.is_some();
    let is_prose = matches!(sentence.shape, Shape::Prose | Shape::Item) && tokens[body.start].text != "|";
    if !is_prose || is_sample || body.len() > MAX_SENTENCE_TOKENS {
        return Vec::new();
    }
    let label_end = outline.label_end(body.start).filter(|&end| end + 1 < body.end && sentence.shape == Shape::Item);
    let start = label_end.map_or(body.start, |end| end + 1);
    let cuts = filler::cuts(tokens, start..body.end, index, subject);
    let opening = cuts.first().filter(|(words, cut)| words.start == start && *cut == Cut::Filler);
    let start = opening.map_or(start, |(words, _)| words.end);
    let mut finder = Finder { tokens, subject, is_item: sentence.shape == Shape::Item, cuts };
    if outline.leads_in(index) && !outline.trails_off(index) {
        // Its last words lead to the list.
        finder.asides(start..body.end - 1);
    } else {
        finder.clauses(start..body.end, index == 0 && subject.is_tool);
    }
    // "This is why…" may speak of the last words before it.
    let is_leant_on = tokens.get(sentence.stop.end).is_some_and(|next| points_back(next) && next.gap < Gap::Paragraph);
    finder.cuts.retain(|(words, cut)| !(is_leant_on && words.end == body.end && *cut == Cut::Clause));
    finder.cuts
}

fn points_back(opening: &Token) -> bool {
    opening.has(Cue::LeansBack) || opening.has(Cue::PointsBack)
}

struct Finder<'a> {
    tokens: &'a [Token<'a>],
    subject: &'a Subject<'a>,
    is_item: bool,
    cuts: Vec<(Range<usize>, Cut)>,
}

impl<'a> Finder<'a> {
    /// The places in a range that no bracket within it holds.
    fn outer(&self, range: Range<usize>) -> impl Iterator<Item = usize> + Clone + use<'a> {
        let (tokens, end) = (self.tokens, range.end);
        let next = move |&at: &usize| Some(at + tokens[at].reach + 1).filter(|&next| next < end);
        std::iter::successors(Some(range.start).filter(|&start| start < end), next)
    }

    fn has(&self, range: Range<usize>, cue: Cue) -> bool {
        self.outer(range).any(|at| self.tokens[at].has(cue))
    }

    fn clauses(&mut self, range: Range<usize>, opens_tool: bool) {
        let tokens = self.tokens;
        // Two dashes may enclose a remark, and after a colon a semicolon may part the items of a list.
        let has_one_dash = self.outer(range.clone()).filter(|&at| tokens[at].is_dash()).count() == 1;
        let parts = |&at: &usize| {
            let is_range = tokens[at - 1].kind == Kind::Number && tokens[at + 1].kind == Kind::Number;
            let is_sign = tokens[at].text == "-" && tokens[at + 1].gap < Gap::Space;
            matches!(tokens[at].text, ";" | "；") || (has_one_dash && tokens[at].is_dash() && !is_range && !is_sign)
        };
        let lists = |&at: &usize| tokens[at].is_colon() || tokens[at].text == "=";
        let inner =
            self.outer(range.clone()).take_while(|at| !lists(at)).filter(|&at| at > range.start && at + 1 < range.end);
        // As in "baking - Heats a loaf", where the purpose follows the dash.
        let telling = |end: usize| self.outer(range.start..end).filter(|&at| !tokens[at].has(Cue::Function)).count();
        let is_category = |at: usize| opens_tool && tokens[at].is_dash() && telling(at) < LEAST_PURPOSE_WORDS;
        let mut ends: Vec<_> =
            inner.filter(parts).filter(|&at| self.is_whole(range.start..at) && !is_category(at)).collect();
        ends.push(range.end);
        self.clause(range.start..ends[0]);
        for (number, pair) in ends.windows(2).enumerate() {
            let first = &tokens[pair[0] + 1];
            let narrows = first.has(Cue::Restriction) && (tokens[pair[0]].is_dash() || !first.has(Cue::Subordinate));
            if !narrows && first.text != "or" {
                let leans = |&end: &usize| end < range.end && points_back(&tokens[end + 1]);
                let end = ends[number + 1..].iter().find(|end| !leans(end)).map_or(range.end, |&end| end);
                self.cuts.push((pair[0]..end, Cut::Clause));
            }
            self.clause(pair[0] + 1..pair[1]);
        }
    }

    fn clause(&mut self, range: Range<usize>) {
        self.asides(range.clone());
        // What follows a dash speaks of the words just before it.
        if self.tokens.get(range.end).is_some_and(|next| next.is_dash() && next.gap < Gap::Line) {
            return;
        }
        // A closing "(default 3)" speaks of the whole, and outlives the remark before it.
        let last = self.outer(range.clone()).last().unwrap_or(range.end);
        let has_default =
            self.tokens.get(last).is_some_and(|open| open.reach > 0) && self.has(last + 1..range.end, Cue::Default);
        let end = if has_default { last } else { range.end };
        let mut free = range.start + 1;
        for at in self.outer(range.start..end) {
            // In "a tin, a tray such as ours, or a rack", the rack is no example.
            let is_in_list = || self.outer(range.start..at.saturating_sub(1)).any(|own| self.tokens[own].is_comma());
            if self.tokens[at].has(Cue::Example) && !is_in_list() {
                self.later_examples(at..end);
            }
            let is_start = at >= free && at + 1 < end && self.tokens[at].gap != Gap::Hyphen;
            if let Some(cut) = is_start.then(|| self.ending(range.start..at, at..end)).flatten() {
                self.cuts.push((at..end, cut));
                free = at + 2;
            }
        }
    }

    fn asides(&mut self, range: Range<usize>) {
        for at in self.outer(range.clone()).filter(|&at| at > range.start) {
            let (before, open) = (&self.tokens[at - 1], &self.tokens[at]);
            // Brackets that touch a word are part of it, as in `bake(tray)` or "loaf(s)".
            if open.reach < 2 || !(open.text == "（" || (open.text == "(" && open.gap >= Gap::Space)) {
                continue;
            }
            let inside = at + 1..at + open.reach;
            let is_apart = before.is_telling() || before.kind == Kind::Close;
            // The words on its two sides would run together in a script without spaces, or if it holds the full stop.
            let holds_stop = self.tokens[inside.end - 1].text == "." && inside.end + 1 == range.end;
            let runs_on =
                |next: &Token| next.is_content() && (next.gap == Gap::None || (holds_stop && next.gap == Gap::Space));
            let is_closed = !self.tokens.get(inside.end + 1).is_some_and(runs_on);
            if is_apart && is_closed && !self.is_needed_aside(range.clone(), at) {
                self.cuts.push((at..inside.end + 1, Cut::Aside));
            }
            self.clauses(inside, false);
        }
    }

    /// Whether the brackets at `at` are syntax, narrow the clause, make a demand, belong to a label, or tell one value
    /// from its fellows.
    fn is_needed_aside(&self, clause: Range<usize>, at: usize) -> bool {
        let (tokens, close) = (self.tokens, at + self.tokens[at].reach);
        let follows_value = |&open: &usize| tokens[open].reach > 0 && tokens[open - 1].is_from_code();
        let is_one_of_several =
            follows_value(&at) && self.outer(clause.clone()).skip(1).filter(follows_value).count() > 1;
        let completes_item = self.is_item && at - clause.start <= 2 && close + 1 == clause.end;
        let ends_label = tokens.get(close + 1).is_some_and(Token::is_colon)
            && (at == clause.start + 1 || self.has(at + 1..close, Cue::Values));
        let opening = |open: usize| tokens[open + 1].text.split('=').next();
        let is_like = |open: usize| match tokens[open].reach {
            0 => false,
            reach if tokens[open + reach - 1].text == tokens[close - 1].text => true,
            reach => reach == tokens[at].reach && opening(open) == opening(at),
        };
        let has_twin = self.outer(clause.clone()).any(|open| open != at && is_like(open));
        // As in "The size (for `bake`) is in grams".
        let sets_scope =
            tokens[at + 1].has(Cue::Subordinate) || matches!(tokens[at + 1].text, "or" | "and" | "plus" | "+");
        !tokens[at..close].iter().any(Token::is_content)
            || tokens[at + 1].has(Cue::Restriction)
            || tokens[at + 1].has(Cue::Preamble)
            || ((self.is_item || self.subject.is_tool) && tokens[at + 1].has(Cue::Optional))
            || ends_label
            || ((is_one_of_several || completes_item || has_twin || sets_scope) && !tokens[at + 1].has(Cue::Example))
    }

    /// The cut, if any, that parts a clause's ending from its head.
    fn ending(&self, head: Range<usize>, ending: Range<usize>) -> Option<Cut> {
        let (first, second) = (&self.tokens[ending.start], &self.tokens[ending.start + 1]);
        // Without a comma, "questions like 'why'" means only those.
        let is_example = (first.has(Cue::Example) && first.text != "like")
            || ((first.is_comma() || first.is_dash()) && second.has(Cue::Example));
        if !(is_example || first.has(Cue::Afterthought)) || !self.is_whole(head.clone()) {
            return None;
        }
        let has_own_verb =
            matches!(second.text, "which" | "so" | "because" | "since" | "and" | "as") || first.text == "so";
        // A verb or a condition further on belongs to the head: "Trays, such as tins, are washed unless they are hot".
        let after_comma = self.outer(ending.start + 1..ending.end).find(|&at| self.tokens[at].is_comma());
        let rest =
            if has_own_verb && first.is_comma() { after_comma.unwrap_or(ending.end) } else { ending.start }..ending.end;
        let verbs = self.outer(rest.clone()).filter(|&at| self.tokens[at].has(Cue::Verb)).count();
        if self.has(rest, Cue::Restriction) || verbs > usize::from(has_own_verb && !first.is_comma()) {
            return None;
        }
        // As in "ovens, trays, and this room", "which rose, which sank" or "a tin, a tray such as ours, or a rack".
        let may_join = second.text == "and" || after_comma.is_some();
        let began_list = |word: &Token| (may_join && word.is_comma()) || (first.is_comma() && word.text == second.text);
        let ends_list = self.outer(head.clone()).any(|at| began_list(&self.tokens[at]));
        // After "Default is true", the remark is all that says of what.
        let explains_default = head.start == 0 && self.tokens[0].has(Cue::Default);
        match is_example {
            _ if ends_list => None,
            true => Some(Cut::Examples),
            false => (!explains_default).then_some(Cut::Tail),
        }
    }

    /// Whether the tokens can end a sentence.
    fn is_whole(&self, head: Range<usize>) -> bool {
        let (first, last) = (&self.tokens[head.start], &self.tokens[head.end - 1]);
        let has_main_clause = || self.outer(head.start..head.end - 2).any(|at| self.tokens[at].is_comma());
        self.outer(head.clone()).nth(1).is_some()
            && (last.is_content() || last.kind == Kind::Close)
            && !last.has(Cue::Function)
            && !last.text.ends_with("ly")
            && !(last.text.ends_with("ed") && self.tokens[head.end - 2].has(Cue::Article))
            && !self.tokens[head.end - 2].is_comma()
            && self.tokens[head.end - 2].text != ";"
            && (!first.has(Cue::Subordinate) || has_main_clause())
            && !self.has(head, Cue::PointsAhead)
    }

    /// The examples after the first, where each is one quote or a few words: "e.g. rye, spelt or oat".
    fn later_examples(&mut self, range: Range<usize>) {
        let tokens = self.tokens;
        let after_cue = range.start + phrase_length(tokens, range.start, Cue::Example);
        let is_mark = |at: &usize| matches!(tokens[*at].text, "." | "," | ":");
        let is_quoted_cue = tokens[after_cue - 1].kind == Kind::Literal;
        let first = if is_quoted_cue { Some(after_cue - 1) } else { (after_cue..range.end).find(|at| !is_mark(at)) };
        let Some(first) = first.filter(|&first| first < range.end) else { return };
        let parts = |at: usize| {
            (tokens[at].is_comma() || tokens[at].text == "or") && at + 1 < range.end && tokens[at + 1].gap >= Gap::Space
        };
        let Some(start) = self.outer(first + 1..range.end).find(|&at| parts(at)) else { return };
        let is_quoted = tokens[first].kind == Kind::Literal;
        let starts_item =
            |&at: &usize| parts(at - 1) && !parts(at) && tokens[at].text != "and" && !tokens[at].has(Cue::OpenEnded);
        let mut items = self.outer(start..range.end).skip(1).filter(starts_item);
        let is_plain =
            ![Cue::Verb, Cue::Restriction, Cue::Default].into_iter().any(|cue| self.has(first..range.end, cue));
        let words = self.outer(start..range.end).filter(|&at| tokens[at].kind == Kind::Word);
        // Without quotes, "Paris, France" may be one example, and so may "a tin, a lid and a tray".
        if is_plain
            && items.all(|at| tokens[at].kind == tokens[first].kind)
            && (!is_quoted || words.count() <= MAX_WORDS_AMONG_QUOTES)
            && (is_quoted || self.outer(start..range.end).filter(|&at| parts(at)).count() > 1)
            && !tokens[first].has(Cue::Article)
        {
            self.cuts.push((start..range.end, Cut::Examples));
        }
    }
}
