//! Shortening to a cap, and the check that no guard was lost on the way.

use std::borrow::Cow;
use std::cell::LazyCell;
use std::rc::Rc;

use super::cut::Loss;
use super::echo::without_echoes;
use super::extract::{Extract, write_tokens};
use super::force::{force, truncate};
use super::guard::Reading;
use super::index::{Key, WordIndex, keys, plain_words};
use super::lexicon::Cue;
use super::plan::Plan;
use super::recent::Recent;
use super::token::Token;
use super::whitespace::tidy;
use super::{MAX_ROUNDS, Subject};

#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub(crate) struct Shortened {
    pub text: String,
    pub over_cap: bool,
    /// When over the cap, the guards that hold it there. Empty if the purpose alone is too long.
    pub guards: Vec<String>,
    /// The guards that had to go, which happens only when they need not be kept.
    pub lost_guards: Vec<String>,
}

impl Shortened {
    fn within_cap(text: impl Into<String>) -> Self {
        Self { text: text.into(), ..Self::default() }
    }

    fn held_by_guards(text: &str, reading: &Reading) -> Self {
        let guards = guard_clauses(reading).map(|guard| quote(&guard)).collect();
        Self { text: text.to_owned(), over_cap: true, guards, lost_guards: Vec::new() }
    }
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
    let shared = WordIndex::new([other]);
    let reading = Reading::new(text, subject, None);
    let own_word = |token: &Token| keys(token.text).find(|&word| !shared.contains(word));
    let tokens = || reading.outline.tokens.iter();
    let telling_word = tokens().filter(|token| !token.has(Cue::Function)).find_map(own_word);
    let job = Job { cap, subject, distinction: telling_word.or_else(|| tokens().find_map(own_word)) };
    let shortened = job.run(text, keep_guards);
    // Texts of the same words differ only as wholes, so the longer one stays whole.
    let must_stay = keep_guards && !job.fits(text) && text.len() >= other.len() && text != other;
    if must_stay && shortened.text == shorten(other, cap, subject, true).text {
        return Shortened::held_by_guards(text, &reading);
    }
    shortened
}

/// The guards of `old` that `new` no longer carries.
pub(crate) fn lost_guards(old: &str, new: &str, subject: &Subject) -> Vec<String> {
    if new.starts_with(old) {
        return Vec::new();
    }
    let old = clean(old, subject);
    if old == new {
        return Vec::new();
    }
    let reading = LazyCell::new(|| Reading::new(&old, subject, None));
    let guards = recent_guard_words(&old, subject, || guard_words(&reading));
    let missing = missing(&guards, new);
    if missing.is_empty() {
        return Vec::new();
    }
    let clauses: Vec<_> = guard_clauses(&reading).collect();
    missing.into_iter().map(|index| quote(&clauses[index])).collect()
}

/// For each guard, the words that carry it.
type GuardWords = Rc<[Vec<Key>]>;

fn guard_words(reading: &Reading) -> GuardWords {
    let words = |guard: Vec<&Token>| {
        guard.iter().filter(|token| !token.has(Cue::Article)).flat_map(|token| keys(token.text)).collect()
    };
    guard_clauses(reading).map(words).collect()
}

fn recent_guard_words(text: &str, subject: &Subject, work_out: impl FnOnce() -> GuardWords) -> GuardWords {
    thread_local!(static GUARDS: Recent<GuardWords> = Recent::new());
    // Only forcing a text under its cap looks at the `default` keyword.
    GUARDS.with(|guards| guards.get(text, &Subject { default: None, ..*subject }, work_out))
}

/// The indices of the guards that `text` does not carry.
fn missing(guards: &[Vec<Key>], text: &str) -> Vec<usize> {
    let words = LazyCell::new(|| WordIndex::new([text]));
    (0..guards.len()).filter(|&index| !words.has_in_order(guards[index].iter().copied())).collect()
}

/// For each sentence with a guard, its tokens without all that it may lose; only its brackets if they hold every guard.
fn guard_clauses<'a>(reading: &'a Reading<'a>) -> impl Iterator<Item = Vec<&'a Token<'a>>> {
    reading.guarded().map(|(_, index)| {
        let extract = Extract::new(reading, index, Loss::DEEPEST);
        let is_in_brackets = extract.tokens().all(|(at, token)| token.is_nested || reading.guards[at].is_none());
        extract.tokens().map(|(_, token)| token).filter(|token| token.is_nested || !is_in_brackets).collect()
    })
}

fn quote(tokens: &[&Token]) -> String {
    let mut text = String::new();
    write_tokens(tokens.iter().copied(), false, &mut text);
    text
}

/// The text after the lossless fixes.
fn clean<'a>(text: &'a str, subject: &Subject) -> Cow<'a, str> {
    let tidied = tidy(text).map_or(Cow::Borrowed(text), Cow::Owned);
    without_echoes(&tidied, subject).map_or(tidied, |rest| Cow::Owned(tidy(&rest).unwrap_or(rest)))
}

struct Job<'a> {
    cap: usize,
    subject: &'a Subject<'a>,
    distinction: Option<Key>,
}

impl Job<'_> {
    fn fits(&self, text: &str) -> bool {
        text.len() <= self.cap || text.chars().count() <= self.cap
    }

    fn run(&self, text: &str, keep_guards: bool) -> Shortened {
        if self.fits(text) {
            return Shortened::within_cap(text);
        }
        let cleaned = clean(text, self.subject);
        if self.fits(&cleaned) && (keep_guards || !cleaned.is_empty()) {
            return Shortened::within_cap(cleaned);
        }
        let reading = Reading::new(if cleaned.is_empty() { text } else { &cleaned }, self.subject, self.distinction);
        match self.settle(&reading) {
            Some(shortened) if keep_guards || !shortened.over_cap => shortened,
            None if keep_guards => Shortened::held_by_guards(&cleaned, &reading),
            _ => {
                let forced = self.forced(&reading);
                Shortened { lost_guards: lost_guards(text, &forced, self.subject), ..Shortened::within_cap(forced) }
            }
        }
    }

    /// Shortens until the text fits or stops shrinking. `None` if it cannot start, or settles only by losing a guard.
    fn settle(&self, original: &Reading) -> Option<Shortened> {
        let mut text = self.step(original)?;
        let guards = match self.distinction {
            None => recent_guard_words(original.outline.text, self.subject, || guard_words(original)),
            Some(_) => guard_words(original),
        };
        for _ in 0..MAX_ROUNDS {
            if !missing(&guards, &text).is_empty() {
                return None;
            }
            if self.fits(&text) {
                return Some(Shortened::within_cap(text));
            }
            let reading = Reading::new(&text, self.subject, self.distinction);
            match self.step(&reading) {
                Some(shorter) => text = shorter,
                None => return Some(Shortened::held_by_guards(&text, &reading)),
            }
        }
        None
    }

    /// A text that fits or has fewer words, if there is one.
    fn step(&self, reading: &Reading) -> Option<String> {
        if reading.outline.sentences.is_empty() {
            return None;
        }
        let planned = Plan::keeping_guards(reading, self.cap);
        // A closing full stop is not worth a warning.
        let bare = planned.strip_suffix('.').filter(|bare| !self.fits(&planned) && self.fits(bare));
        let planned = bare.unwrap_or(&planned);
        let is_progress =
            self.fits(planned) || plain_words(planned).count() < plain_words(reading.outline.text).count();
        is_progress.then(|| clean(planned, self.subject).into_owned()).filter(|shorter| !shorter.is_empty())
    }

    /// A text within the cap, whatever it costs. Even an echo is better than none.
    fn forced(&self, reading: &Reading) -> String {
        let text = reading.outline.text;
        let chosen = (!reading.outline.sentences.is_empty()).then(|| force(reading, self.cap)).flatten();
        let short = chosen.filter(|chosen| self.fits(chosen)).unwrap_or_else(|| truncate(text, self.cap));
        let cleaned = clean(&short, self.subject);
        [&cleaned, short.as_str()].into_iter().find(|short| !short.is_empty()).unwrap_or(" ").to_owned()
    }
}
