//! Prose that only repeats a parameter's schema.

use std::ops::Range;

use super::cue::Cue;
use super::index::{WordIndex, keys, plain_words};
use super::lexicon::phrase_length;
use super::name_echo::{name_stems, repeats_name, stem};
use super::outline::{Outline, Shape};
use super::render::capitalise_word;
use super::subject::Subject;
use super::token::{Gap, Kind, Token};

/// Removing one echo can bring another to light. A text that has not settled after this many rounds is left alone.
const MAX_ROUNDS: usize = 5;
/// The most words and numbers in a bound that is plainly one, such as "min 1" or "1-50".
const MAX_BOUND_WORDS: usize = 2;

/// The description without its echoes: empty if it has nothing else, `None` if it has none.
pub(crate) fn without_echoes(text: &str, subject: &Subject) -> Option<String> {
    if subject.is_tool {
        return None;
    }
    let mut rest = remove_echoes(text, subject)?;
    for _ in 0..MAX_ROUNDS {
        match remove_echoes(&rest, subject) {
            Some(shorter) => rest = shorter,
            None => return Some(rest),
        }
    }
    None
}

fn remove_echoes(text: &str, subject: &Subject) -> Option<String> {
    if repeats_name(text, subject) {
        return Some(String::new());
    }
    if !may_echo(text, subject) {
        return None;
    }
    let outline = Outline::new(text);
    let value_words = WordIndex::new(subject.values.iter().map(String::as_str));
    let finder = Finder { outline: &outline, subject, value_words };
    let mut echoes: Vec<_> = (0..outline.sentences.len()).flat_map(|index| finder.echoes(index)).collect();
    // Several bounds in one text belong to several things, and the schema's numbers do not say which is whose.
    if echoes.iter().filter(|echo| echo.kind == Repeats::Bound).count() > 1 {
        echoes.retain(|echo| echo.kind != Repeats::Bound);
    }
    (!echoes.is_empty()).then(|| remove(&outline, &echoes))
}

/// A quick test that spares most descriptions from being parsed.
fn may_echo(text: &str, subject: &Subject) -> bool {
    let has_value = || {
        let is_named = |value: &String| keys(value).next().is_none_or(|word| keys(text).any(|own| own == word));
        subject.values.first().is_some_and(is_named) && subject.values.last().is_some_and(is_named)
    };
    let may_have_bound = !subject.bounds.is_empty() && text.contains(|c: char| c.is_ascii_digit());
    let has_presence = match subject.required {
        Some(true) => text.contains("equired") || text.contains("REQUIRED"),
        Some(false) => text.contains("ptional") || text.contains("OPTIONAL"),
        None => false,
    };
    may_have_bound || has_presence || has_value() || (text.contains("for pagi") && is_about_pages(subject))
}

fn is_about_pages(subject: &Subject) -> bool {
    name_stems(subject.name).contains(&stem("page"))
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Repeats {
    Name,
    Presence,
    Values,
    Bound,
}

struct Echo {
    tokens: Range<usize>,
    kind: Repeats,
    /// Whether the text after it takes its place at the start of a sentence.
    is_opening: bool,
}

struct Finder<'a> {
    outline: &'a Outline<'a>,
    subject: &'a Subject<'a>,
    value_words: WordIndex,
}

impl Finder<'_> {
    /// The echoes of a sentence, in order. Lists are left alone: their lines speak of other things than the subject.
    fn echoes(&self, index: usize) -> Vec<Echo> {
        let (sentence, tokens) = (&self.outline.sentences[index], &self.outline.tokens);
        let body = sentence.body.clone();
        if sentence.shape != Shape::Prose || sentence.parent.is_some() || self.outline.leads_in(index) {
            return Vec::new();
        }
        let is_leant_on = tokens.get(sentence.stop.end).is_some_and(|next| next.has(Cue::LeansBack));
        let mut echoes = Vec::new();
        if let Some(kind) = self.repeats(body.clone()).filter(|_| !is_leant_on) {
            echoes.push(Echo { tokens: body.start..sentence.stop.end, kind, is_opening: true });
        } else {
            echoes.extend(self.opening(body.clone(), index == 0));
            let from = echoes.first().map_or(body.start, |opening| opening.tokens.end);
            // Without a stop, only its closing bracket parts a sentence from the next.
            let is_closed = !sentence.stop.is_empty() || tokens.get(body.end).is_none_or(|next| next.gap >= Gap::Line);
            let ending = self
                .ending(from..body.end, index == 0)
                .filter(|_| is_closed)
                .or_else(|| self.value_tail(from..body.end))
                .or_else(|| self.paging(from..body.end));
            let remark = || self.inserted(from..body.end).or_else(|| self.later_minimum(from..body.end));
            echoes.extend(ending.or_else(|| remark().filter(|_| index == 0)));
        }
        echoes.retain(|echo| !self.touches_bold(&echo.tokens));
        echoes
    }

    /// "Optional:", "(Optional)", "Optionally" or "An optional" before the description proper.
    fn opening(&self, body: Range<usize>, is_first: bool) -> Option<Echo> {
        let tokens = &self.outline.tokens[body.clone()];
        let is_optional = |word: &Token| self.subject.required == Some(false) && word.has(Cue::Optional);
        let length = match tokens {
            [word, mark, ..] if self.is_presence(word) && mark.text == ";" => 2,
            _ if !is_first => return None,
            [open, word, ..] if open.reach == 2 && self.is_presence(word) => 3,
            [word, mark, ..] if self.is_presence(word) && (mark.is_colon() || mark.is_dash()) => 2,
            [word, next, ..] if is_optional(word) && word.text.ends_with("ly") => 1 + usize::from(next.is_comma()),
            [word, rest @ ..] if is_optional(word) && names_subject(rest) => 1,
            [article, word, rest @ ..] if article.has(Cue::Article) && is_optional(word) && names_subject(rest) => 2,
            _ => return None,
        };
        let is_followed = tokens.get(length).is_some_and(|next| next.is_content() && next.gap == Gap::Space);
        is_followed.then(|| Echo { tokens: body.start..body.start + length, kind: Repeats::Presence, is_opening: true })
    }

    /// The first of several remarks: "(optional, default 3)", ", optional, default 3", "(min 1, max 40)" or
    /// "(1-40, default 3)".
    fn inserted(&self, body: Range<usize>) -> Option<Echo> {
        let tokens = &self.outline.tokens[..body.end];
        (body.start + 1..body.end).find_map(|at| {
            let (length, kind) = match &tokens[at - 1..] {
                [before, word, comma, next, ..] if self.is_presence(word) && (comma.is_comma() || comma.is_dash()) => {
                    let is_remark = before.kind == Kind::Open || before.is_comma();
                    (is_remark && (next.has(Cue::Default) || next.has(Cue::Fallback)))
                        .then_some((2, Repeats::Presence))?
                }
                [open, first, number, comma, next, ..] if open.kind == Kind::Open && comma.is_comma() => {
                    let is_minimum = first.has(Cue::BoundEcho) && next.has(Cue::Limit);
                    let is_range = is_bound(first, self.subject) && number.gap == Gap::Hyphen && next.has(Cue::Default);
                    ((is_minimum || is_range) && is_bound(number, self.subject)).then_some((3, Repeats::Bound))?
                }
                _ => return None,
            };
            Some(Echo { tokens: at..at + length, kind, is_opening: true })
        })
    }

    /// A minimum after another remark: "(default 3, min 1)".
    fn later_minimum(&self, body: Range<usize>) -> Option<Echo> {
        let is_minimum = |tokens: &[Token]| {
            matches!(tokens, [comma, word, number, next] if comma.is_comma() && comma.is_nested
                && word.has(Cue::BoundEcho) && is_bound(number, self.subject) && (next.is_comma() || next.kind == Kind::Close))
        };
        let at = body.start + self.outline.tokens[body].windows(4).position(is_minimum)?;
        Some(Echo { tokens: at..at + 3, kind: Repeats::Bound, is_opening: false })
    }

    /// The last words of "Page number for pagination".
    fn paging(&self, body: Range<usize>) -> Option<Echo> {
        let tokens = &self.outline.tokens;
        let start = (body.start + 1..body.end).find(|&at| tokens[at].has(Cue::PagingEcho) && !tokens[at].is_nested)?;
        let is_echo =
            is_about_pages(self.subject) && tokens[start - 1].is_telling() && !tokens[start - 1].text.ends_with("ed");
        let end = start + phrase_length(tokens, start, Cue::PagingEcho);
        (is_echo && end <= body.end).then_some(Echo { tokens: start..end, kind: Repeats::Name, is_opening: false })
    }

    /// The enum's bare values after a colon, a dash or a comma: "Crust to aim for: soft or dark".
    fn value_tail(&self, body: Range<usize>) -> Option<Echo> {
        let tokens = &self.outline.tokens;
        let is_break = |token: &Token| !token.is_nested && (token.is_colon() || token.is_dash() || token.is_comma());
        let start = body.clone().find(|&at| is_break(&tokens[at]))?;
        let head = &tokens[body.start..start];
        let is_whole = head.len() >= 2
            && !head[0].has(Cue::Subordinate)
            && !head[head.len() - 1].has(Cue::Incomplete)
            && !head
                .iter()
                .any(|token| token.has(Cue::Values) || token.has(Cue::Default) || self.value_words.covers(token.text));
        (is_whole && self.lists_values(&tokens[start + 1..body.end])).then_some(Echo {
            tokens: start..body.end,
            kind: Repeats::Values,
            is_opening: false,
        })
    }

    /// The brackets that close a sentence. In mid-sentence, or in a later one, "(optional)" may speak of a part.
    fn ending(&self, body: Range<usize>, is_first: bool) -> Option<Echo> {
        let tokens = &self.outline.tokens;
        let start =
            (body.start + 1..body.end).find(|&at| tokens[at].reach > 0 && at + tokens[at].reach + 1 == body.end)?;
        let (before, open) = (&tokens[start - 1], &tokens[start]);
        let is_apart = open.gap == Gap::Space && before.kind != Kind::Mark && !before.has(Cue::Incomplete);
        let lists_parts = tokens[body.start..start].iter().any(|t| t.is_comma() || t.is_colon() || t.text == "and");
        let kind = self.repeats(start + 1..body.end - 1).filter(|_| is_apart)?;
        (kind == Repeats::Values || (is_first && !lists_parts)).then_some(Echo {
            tokens: start..body.end,
            kind,
            is_opening: false,
        })
    }

    fn touches_bold(&self, echo: &Range<usize>) -> bool {
        let tokens = &self.outline.tokens;
        let start = echo.start.checked_sub(1).map_or(0, |before| tokens[before].end());
        self.outline.text[start..tokens.get(echo.end).map_or(self.outline.text.len(), |next| next.start)].contains("**")
    }

    fn repeats(&self, range: Range<usize>) -> Option<Repeats> {
        match &self.outline.tokens[range] {
            [word] if self.is_presence(word) => Some(Repeats::Presence),
            [open, word, _] if open.reach == 2 && self.is_presence(word) => Some(Repeats::Presence),
            tokens if self.lists_values(tokens) => Some(Repeats::Values),
            tokens if self.states_bounds(tokens) => Some(Repeats::Bound),
            _ => None,
        }
    }

    fn is_presence(&self, word: &Token) -> bool {
        self.subject.required.is_some_and(|is| word.text.eq_ignore_ascii_case(if is { "required" } else { "optional" }))
    }

    /// Whether the tokens name every value of the enum, and say nothing of any.
    fn lists_values(&self, tokens: &[Token]) -> bool {
        let is_value =
            |token: &&Token| token.is_content() && self.value_words.covers(token.text) && !token.has(Cue::Default);
        let says_always = |token: &Token| token.text == "Always" && self.subject.values.len() == 1;
        tokens
            .iter()
            .all(|token| token.has(Cue::ValueEcho) || is_list_mark(token) || is_value(&token) || says_always(token))
            && tokens.iter().any(|token| is_value(&token))
            && self.value_words.is_within(&WordIndex::new(tokens.iter().filter(is_value).map(|token| token.text)))
    }

    fn states_bounds(&self, tokens: &[Token]) -> bool {
        let is_number = |token: &&Token| token.kind == Kind::Number;
        let is_glue =
            |token: &Token| token.has(Cue::ValueEcho) || token.is_colon() || token.is_comma() || token.text == "to";
        let said = || tokens.iter().filter(|token| !is_glue(token));
        let numbers = said().filter(is_number).count();
        let is_range = numbers == 2 && tokens.iter().any(|token| token.gap == Gap::Hyphen || token.text == "to");
        (is_range || (numbers > 0 && said().count() > numbers))
            && said().flat_map(|token| plain_words(token.text)).count() <= MAX_BOUND_WORDS
            && said().all(|token| token.has(Cue::BoundEcho) || (is_number(&token) && is_bound(token, self.subject)))
    }
}

/// Whether the words after "optional" name the parameter itself. "Optional toppings" may be toppings that are optional.
fn names_subject(tokens: &[Token]) -> bool {
    let mut noun_phrase = tokens.iter().take_while(|token| token.is_telling()).peekable();
    noun_phrase.peek().is_some_and(|first| !first.has(Cue::Subordinate))
        && noun_phrase
            .last()
            .is_some_and(|noun| !noun.text.ends_with('s') || noun.text.ends_with("ss") || noun.has(Cue::PartsOfCall))
}

pub(super) fn is_bound(number: &Token, subject: &Subject) -> bool {
    let value = number.text.replace(',', "").parse::<f64>().ok();
    value.is_some() && subject.bounds.iter().any(|bound| bound.parse().ok() == value)
}

fn is_list_mark(token: &Token) -> bool {
    token.is_comma() || token.is_colon() || matches!(token.text, "|" | "/" | "[" | "]" | ".")
}

/// The text without some of its tokens. Every other byte stays, but for the capital that starts a sentence.
fn remove(outline: &Outline, echoes: &[Echo]) -> String {
    let (text, tokens) = (outline.text, &outline.tokens);
    let mut out = String::with_capacity(text.len());
    let (mut from, mut capitals) = (0, Vec::new());
    for echo in echoes {
        let (first, next) = (&tokens[echo.tokens.start], tokens.get(echo.tokens.end));
        out.push_str(&text[from.min(first.start)..first.start]);
        from = tokens[echo.tokens.end - 1].end();
        // Of the space on the two sides, the wider stays.
        let next =
            next.filter(|next| echo.is_opening && (out.trim_end().is_empty() || next.gap <= first.gap.max(Gap::Space)));
        match next {
            Some(next) => from = next.start,
            None => out.truncate(out.trim_end().len()),
        }
        if let Some(next) = next.filter(|_| first.is_capitalised() && !first.is_nested) {
            capitals.push(out.len()..out.len() + next.text.len());
        }
    }
    out.push_str(&text[from..]);
    for word in capitals {
        out.get_mut(word).into_iter().for_each(capitalise_word);
    }
    out
}
