//! Shortening to a cap, and the check that no guard was lost on the way.

use std::borrow::Cow;
use std::collections::{HashMap, HashSet};

use super::cut::Loss;
use super::echo::without_echoes;
use super::extract::{Extract, write_tokens};
use super::force::{force, truncate};
use super::guard::Reading;
use super::lexicon::{Cue, Key, key};
use super::plan::Plan;
use super::token::{Token, plain_words};
use super::whitespace::tidy;
use super::{MAX_ROUNDS, Subject};

#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub(crate) struct Shortened {
    pub text: String,
    pub over_cap: bool,
    /// When over the cap, the guards that hold it there. None if the purpose alone is too long.
    pub guards: Vec<String>,
    /// The guards that had to go, which happens only when they need not be kept.
    pub lost_guards: Vec<String>,
}

/// Shortens a description to `cap` characters by removing text.
///
/// With `keep_guards` the purpose and the guards stay even if they exceed the cap; without, the cap always holds.
/// Shortening the result again changes nothing.
pub(crate) fn shorten(text: &str, cap: usize, subject: &Subject, keep_guards: bool) -> Shortened {
    Job { cap, subject, distinction: None }.run(text, keep_guards)
}

/// As [`shorten`], but keeps something that tells the description from `other`.
pub(crate) fn shorten_apart(text: &str, other: &str, cap: usize, subject: &Subject, keep_guards: bool) -> Shortened {
    let shared: HashSet<Key> = plain_words(other).map(key).collect();
    let cleaned = clean(text, subject);
    let reading = Reading::new(&cleaned, subject, None);
    let own_word = |token: &Token| plain_words(token.text).map(key).find(|word| !shared.contains(word));
    let tokens = || reading.outline.tokens.iter();
    let distinction =
        tokens().filter(|t| !t.has(Cue::Function)).find_map(own_word).or_else(|| tokens().find_map(own_word));
    let job = Job { cap, subject, distinction };
    let shortened = job.run(text, keep_guards);
    // Texts of the same words differ only as wholes, so the longer one stays whole.
    if keep_guards
        && text.len() >= other.len()
        && text != other
        && shortened.text == shorten(other, cap, subject, true).text
    {
        return job.outcome(text.to_owned());
    }
    shortened
}

/// The guards of `old` that `new` no longer carries.
pub(crate) fn lost_guards(old: &str, new: &str, subject: &Subject) -> Vec<String> {
    if new.starts_with(old) || without_echoes(old, subject).is_some_and(|rest| rest.trim().is_empty()) {
        return Vec::new();
    }
    let old = clean(old, subject);
    let reading = Reading::new(&old, subject, None);
    let mut places = None;
    let mut is_carried = |guard: &[&Token]| {
        let places: &HashMap<_, _> = places.get_or_insert_with(|| word_places(new));
        let mut words = guard.iter().filter(|token| !token.has(Cue::Article)).flat_map(|token| plain_words(token.text));
        let next_place = |from: usize, word| {
            let places: &Vec<usize> = places.get(&key(word))?;
            places.get(places.partition_point(|&place| place < from)).map(|place| place + 1)
        };
        words.try_fold(0, next_place).is_some()
    };
    guard_clauses(&reading).filter(|guard| !is_carried(guard)).map(|guard| quote(&guard)).collect()
}

fn word_places(text: &str) -> HashMap<Key, Vec<usize>> {
    let mut places: HashMap<_, Vec<_>> = HashMap::new();
    for (place, word) in plain_words(text).enumerate() {
        places.entry(key(word)).or_default().push(place);
    }
    places
}

/// For each sentence with a guard, its tokens without all that it may lose; only its brackets if they hold every guard.
fn guard_clauses<'a>(reading: &'a Reading<'a>) -> impl Iterator<Item = Vec<&'a Token<'a>>> {
    (0..reading.outline.sentences.len()).filter(|&index| reading.guard(index).is_some()).map(|index| {
        let extract = Extract::new(reading, index, Loss::Phrase);
        let is_in_brackets = extract.tokens().all(|(at, token)| token.is_nested || reading.guards[at].is_none());
        extract.tokens().map(|(_, token)| token).filter(|token| token.is_nested || !is_in_brackets).collect()
    })
}

fn quote(tokens: &[&Token]) -> String {
    let mut text = String::new();
    write_tokens(tokens.iter().copied(), false, &mut text);
    text
}

/// The text after the lossless fixes, unless they would leave nothing.
fn clean<'a>(text: &'a str, subject: &Subject) -> Cow<'a, str> {
    let tidied = tidy(text).map_or(Cow::Borrowed(text), Cow::Owned);
    match without_echoes(&tidied, subject).filter(|rest| !rest.trim().is_empty()) {
        Some(rest) => Cow::Owned(tidy(&rest).unwrap_or(rest)),
        None => tidied,
    }
}

fn is_within(text: &str, cap: usize) -> bool {
    text.len() <= cap || text.chars().count() <= cap
}

struct Job<'a> {
    cap: usize,
    subject: &'a Subject<'a>,
    distinction: Option<Key>,
}

impl Job<'_> {
    fn run(&self, text: &str, keep_guards: bool) -> Shortened {
        if is_within(text, self.cap) {
            return Shortened { text: text.to_owned(), ..Shortened::default() };
        }
        let cleaned = clean(text, self.subject);
        let settled = self.settle(&cleaned).filter(|short| short.is_empty() == cleaned.is_empty());
        match settled {
            Some(short) if keep_guards || (is_within(&short, self.cap) && !short.is_empty()) => self.outcome(short),
            None if keep_guards => self.outcome(text.to_owned()),
            _ => {
                let forced = self.forced(&cleaned).unwrap_or_else(|| text.chars().take(self.cap).collect());
                Shortened {
                    lost_guards: lost_guards(text, &forced, self.subject),
                    text: forced,
                    ..Shortened::default()
                }
            }
        }
    }

    /// Shortens until the text fits or stops shrinking. `None` if it does neither, or only at the cost of a guard.
    fn settle(&self, original: &str) -> Option<String> {
        let mut text = original.to_owned();
        for round in 0..MAX_ROUNDS {
            let shorter = if is_within(&text, self.cap) { None } else { self.step(&text) };
            let Some(shorter) = shorter else {
                return (round == 0 || lost_guards(original, &text, self.subject).is_empty()).then_some(text);
            };
            text = shorter;
        }
        None
    }

    fn step(&self, text: &str) -> Option<String> {
        let reading = Reading::new(text, self.subject, self.distinction);
        if reading.outline.sentences.is_empty() {
            return None;
        }
        let planned = Plan::keeping_guards(&reading, self.cap);
        // A closing full stop is not worth a word, nor a warning.
        let planned = match planned.strip_suffix('.') {
            Some(bare) if !is_within(&planned, self.cap) && is_within(bare, self.cap) => bare,
            _ => &planned,
        };
        let shorter = clean(planned, self.subject);
        let is_progress = plain_words(&shorter).count() < plain_words(text).count() || is_within(&shorter, self.cap);
        (is_progress && self.says_something(&shorter)).then(|| shorter.into_owned())
    }

    /// Whether a text would outlive the rule against echoes.
    fn says_something(&self, text: &str) -> bool {
        !text.is_empty() && without_echoes(text, self.subject).is_none()
    }

    fn forced(&self, text: &str) -> Option<String> {
        let reading = Reading::new(text, self.subject, self.distinction);
        let chosen = (!reading.outline.sentences.is_empty()).then(|| force(&reading, self.cap));
        let candidates = chosen.into_iter().chain([truncate(text, self.cap)]);
        let mut cleaned = candidates.map(|text| clean(&text, self.subject).into_owned());
        cleaned.find(|text| is_within(text, self.cap) && self.says_something(text))
    }

    fn outcome(&self, text: String) -> Shortened {
        if is_within(&text, self.cap) {
            return Shortened { text, ..Shortened::default() };
        }
        let reading = Reading::new(&text, self.subject, self.distinction);
        let guards = guard_clauses(&reading).map(|guard| quote(&guard)).collect();
        Shortened { text, over_cap: true, guards, lost_guards: Vec::new() }
    }
}
