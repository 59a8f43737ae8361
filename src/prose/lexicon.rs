//! Finds the phrases of `lexicon.txt` among tokens.

use std::ops::Range;
use std::sync::{Arc, LazyLock};

use super::cue::{Cue, Cues, SECTIONS};
use super::index::{Key, is_unspaced, key};
use super::token::{Gap, Kind, Token};

fn token_key(token: &Token) -> Key {
    match token.kind {
        Kind::Number => key("<number>"),
        Kind::Literal | Kind::Fence | Kind::Tag => key("<literal>"),
        _ if token.is_comma() => key("<comma>"),
        _ if token.is_colon() => key(":"),
        _ => key(token.text),
    }
}

#[derive(Clone)]
enum Step {
    /// One of some words; any word if there are none.
    OneOf(Vec<Key>),
    Maybe(Vec<Key>),
    ClauseEnd,
}

/// A phrase, less the first word under which it is filed.
struct Phrase {
    cue: Cue,
    starts_clause: bool,
    /// The [`bit`]s of the words that can come second. It rules out most phrases without a look at their steps.
    seconds: u64,
    rest: Arc<[Step]>,
    /// The steps between braces, counting the first word.
    spare: Range<u8>,
}

fn bit(word: Key) -> u64 {
    1 << (word >> 32 & 63)
}

/// The [`bit`]s of the words that these steps can start with.
fn first_bits(steps: &[Step]) -> u64 {
    let bits = |words: &[Key]| words.iter().map(|&word| bit(word)).reduce(|all, bit| all | bit).unwrap_or(u64::MAX);
    match steps {
        [Step::OneOf(words), ..] => bits(words),
        [Step::Maybe(words), later @ ..] => bits(words) | first_bits(later),
        _ => u64::MAX,
    }
}

/// The phrases, in buckets by the key of their first word.
struct Lexicon(Vec<Vec<(Key, Phrase)>>);

const BUCKETS: usize = 1024;

static LEXICON: LazyLock<Lexicon> = LazyLock::new(|| Lexicon::parse(include_str!("lexicon.txt")));

pub(crate) fn warm_up() {
    LazyLock::force(&LEXICON);
}

impl Lexicon {
    fn parse(source: &str) -> Self {
        let mut lexicon = Self((0..BUCKETS).map(|_| Vec::new()).collect());
        let mut section = None;
        for line in source.lines().filter(|line| !line.is_empty() && !line.starts_with('#')) {
            if let Some(name) = line.strip_prefix('[').and_then(|line| line.strip_suffix(']')) {
                section = SECTIONS.iter().find(|(known, _)| *known == name).map(|&(_, cue)| cue);
            } else {
                let cue = section.expect("every section of lexicon.txt is named after a cue");
                line.split(", ").for_each(|phrase| lexicon.add(cue, phrase));
            }
        }
        lexicon
    }

    fn add(&mut self, cue: Cue, phrase: &str) {
        let (mut steps, mut spare) = (Vec::new(), 0..0);
        for marked in phrase.trim_start_matches('^').split(' ') {
            let word = marked.trim_matches(['{', '}']);
            if marked.starts_with('{') {
                spare.start = steps.len() as u8;
            }
            if marked.ends_with('}') {
                spare.end = steps.len() as u8 + 1;
            }
            assert!(!word.is_empty(), "one space parts the words of a phrase: {phrase}");
            assert!(!word.contains("<word>") || !word.contains('|'), "<word> stands by itself: {phrase}");
            let choices = |word: &str| word.split('|').filter(|&word| word != "<word>").map(key).collect();
            match word.strip_suffix('?') {
                Some(word) => steps.push(Step::Maybe(choices(word))),
                None if word == "$" => steps.push(Step::ClauseEnd),

                None if word.starts_with(is_unspaced) => {
                    steps.extend(word.split_inclusive(is_unspaced).map(|letter| Step::OneOf(choices(letter))));
                }
                None => steps.push(Step::OneOf(choices(word))),
            }
        }
        let [Step::OneOf(firsts), rest @ ..] = &steps[..] else { panic!("a phrase starts with a word: {phrase}") };
        assert!(!firsts.is_empty(), "a phrase does not start with <word>: {phrase}");
        let (starts_clause, seconds, rest) = (phrase.starts_with('^'), first_bits(rest), Arc::<[Step]>::from(rest));
        for &first in firsts {
            let phrase = Phrase { cue, starts_clause, seconds, rest: rest.clone(), spare: spare.clone() };
            self.0[first as usize % BUCKETS].push((first, phrase));
        }
    }

    /// Each phrase that starts at `at`, with its length.
    fn matches(&self, tokens: &[Token], at: usize) -> impl Iterator<Item = (&Phrase, usize)> {
        let (first, second) = (tokens[at].key, tokens.get(at + 1).map_or(u64::MAX, |token| bit(token.key)));
        // A line that ends on "to" or "the" was wrapped in mid-clause.
        let is_wrapped =
            move || tokens[at].gap == Gap::Line && !tokens[at].is_capitalised() && tokens[at - 1].has(Cue::Function);
        let starts_clause =
            move || at == 0 || (tokens[at].gap >= Gap::Line && !is_wrapped()) || tokens[at - 1].parts_clauses();
        self.0[first as usize % BUCKETS]
            .iter()
            .filter(move |(key, phrase)| {
                *key == first && phrase.seconds & second != 0 && (!phrase.starts_clause || starts_clause())
            })
            .filter_map(move |(_, phrase)| Some((phrase, 1 + match_length(&phrase.rest, &tokens[at + 1..])?)))
    }
}

fn match_length(steps: &[Step], tokens: &[Token]) -> Option<usize> {
    let Some((step, later)) = steps.split_first() else { return Some(0) };
    // A phrase may be wrapped, but does not run into the next sentence or item.
    let starts_item = || tokens[0].kind == Kind::Number && tokens.get(1).is_some_and(|mark| mark.text == ".");
    let next = tokens
        .first()
        .filter(|token| token.gap < Gap::Line || (token.gap == Gap::Line && !token.is_capitalised() && !starts_item()));
    let take = |fits: bool| if fits { match_length(later, &tokens[1..]).map(|length| length + 1) } else { None };
    let is_among = |keys: &[Key]| {
        next.is_some_and(|token| if keys.is_empty() { token.is_content() } else { keys.contains(&token.key) })
    };
    match step {
        Step::OneOf(keys) => take(is_among(keys)),
        Step::Maybe(keys) => take(is_among(keys)).or_else(|| match_length(later, tokens)),

        Step::ClauseEnd => next.is_none_or(|token| token.parts_clauses() || token.gap == Gap::Line).then_some(0),
    }
}

/// Gives each token the cues of the phrases that start at it. None starts inside a compound such as `read-only`.
pub(super) fn mark(tokens: &mut [Token]) {
    let lexicon = &*LEXICON;
    tokens.iter_mut().for_each(|token| token.key = token_key(token));
    for at in 0..tokens.len() {
        let mut cues = Cues::default();
        for (&Phrase { cue, .. }, _) in lexicon.matches(tokens, at) {
            if tokens[at].gap != Gap::Hyphen || matches!(cue, Cue::Format | Cue::Rule) {
                cues.add(cue);
            }
        }
        tokens[at].cues = cues;
    }
}

/// How many tokens the longest phrase of `cue` that starts at `at` takes; 0 if there is none.
pub(super) fn phrase_length(tokens: &[Token], at: usize, cue: Cue) -> usize {
    if !tokens.get(at).is_some_and(|token| token.has(cue)) {
        return 0;
    }
    LEXICON.matches(tokens, at).filter(|found| found.0.cue == cue).map(|found| found.1).max().unwrap_or(0)
}

/// The most tokens that a [`Cue::Filler`] that starts at `at` can do without.
pub(super) fn spare_words(tokens: &[Token], at: usize) -> Option<Range<usize>> {
    let after = |phrase: &Phrase, steps: u8| match usize::from(steps).checked_sub(1) {
        Some(later) => Some(at + 1 + match_length(&phrase.rest[..later], &tokens[at + 1..])?),
        None => Some(at),
    };
    let phrases = LEXICON.matches(tokens, at).filter(|(phrase, _)| phrase.cue == Cue::Filler);
    phrases
        .filter_map(|(phrase, _)| Some(after(phrase, phrase.spare.start)?..after(phrase, phrase.spare.end)?))
        .max_by_key(ExactSizeIterator::len)
}
