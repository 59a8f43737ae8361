//! Whether a reworded text still forbids what the old one did. It knows only English.

use rust_stemmers::{Algorithm, Stemmer};
use rustc_hash::{FxHashMap, FxHashSet};

#[rustfmt::skip]
const NEGATIONS: &[&str] = &[
    "not", "no", "never", "cannot", "without", "nor", "neither", "none", "nothing", "avoid", "omit", "skip", "exclude",
    "excluding", "forbidden", "prohibited", "disallowed",
];
/// "Do not call it unless asked" may become "Only when asked".
const EXCEPTIONS: &[&str] = &["unless", "except", "until", "without", "other", "before", "outside"];
/// Before "do not", these still leave it a command.
const OPENERS: &[&str] = &["please", "and", "but", "so", "or", "then", "you", "just", "otherwise"];
#[rustfmt::skip]
const GLUE: &[&str] = &[
    "a", "an", "the", "be", "is", "are", "to", "of", "for", "in", "on", "with", "and", "or", "it", "this", "that", "you",
    "do", "must", "should", "as", "s", "any", "tool", "allowed", "permitted",
];

/// The words between two marks, in lower case, with "n't" spelled out.
struct Clause<'t> {
    text: &'t str,
    words: Vec<String>,
    /// Whether a negation earlier in its sentence may reach it, as in "Never stack, wash or bend trays".
    follows_negation: bool,
}

/// A prohibition of `old` that `new` lacks, or turns into its opposite.
pub(super) fn lost<'t>(old: &'t str, new: &str) -> Option<&'t str> {
    let (before, after) = (clauses(old), clauses(new));
    let negated = |clauses: &[Clause<'_>]| {
        let mut counts = FxHashMap::<String, usize>::default();
        for clause in clauses.iter().filter(|clause| clause.follows_negation || clause.has(NEGATIONS)) {
            FxHashSet::from_iter(stems(&clause.words))
                .into_iter()
                .for_each(|stem| *counts.entry(stem).or_default() += 1);
        }
        counts
    };
    let (was_negated, is_negated) = (negated(&before), negated(&after));
    let is_restricted: FxHashSet<_> =
        after.iter().filter(|clause| clause.has(&["only", "first"])).flat_map(|clause| stems(&clause.words)).collect();
    let (was_affirmed, is_affirmed) = (affirmed(&before), affirmed(&after));
    let pairs = |clause: &Clause<'_>| stems(&clause.words).array_windows().cloned().collect::<Vec<[String; 2]>>();
    let is_forbidden: FxHashSet<_> =
        after.iter().filter(|clause| clause.prohibition().is_some()).flat_map(pairs).collect();
    let is_possible = |clauses: &[Clause<'_>]| -> FxHashSet<_> {
        clauses.iter().filter(|clause| !clause.has(NEGATIONS)).filter_map(|clause| clause.stem_after("can")).collect()
    };
    let newly_possible = &is_possible(&after) - &is_possible(&before);

    let is_lost = |clause: &&Clause<'_>| {
        // "Cannot be undone" may become "permanent", but not "can be undone".
        if clause.stem_after("cannot").is_some_and(|stem| newly_possible.contains(&stem)) && !clause.has(EXCEPTIONS) {
            return true;
        }
        let Some(marker) = clause.prohibition() else { return false };
        let following = stems(&clause.words[marker + 1..]);
        let start = following.first_chunk::<2>();
        let is_turned =
            |start| is_affirmed.contains(start) && !was_affirmed.contains(start) && !is_forbidden.contains(start);
        if start.is_some_and(is_turned) {
            return true;
        }
        // "Never stack trays" is not kept by "Do not wash trays", if the old text said both.
        let about = if following.is_empty() { stems(&clause.words) } else { following };
        let has_own = about.iter().any(|stem| was_negated.get(stem) == Some(&1));
        let mut telling = about.iter().filter(|stem| !has_own || was_negated.get(*stem) == Some(&1));
        let has_exception = clause.has(EXCEPTIONS);
        match about.is_empty() {
            true => !after.iter().any(|clause| clause.has(NEGATIONS)),
            false => {
                !telling.any(|stem| is_negated.contains_key(stem) || (has_exception && is_restricted.contains(stem)))
            }
        }
    };
    before.iter().find(is_lost).map(|clause| clause.text.trim())
}

/// Each two neighbouring words that no negation stands before in their clause.
fn affirmed(clauses: &[Clause<'_>]) -> FxHashSet<[String; 2]> {
    let is_turned = |clause: &&Clause<'_>| clause.has(&["only", "first", "forbidden", "prohibited", "allowed"]);
    let plain = clauses.iter().filter(|clause| !is_turned(clause)).map(|clause| {
        let end = clause.words.iter().position(|word| NEGATIONS.contains(&word.as_str()));
        stems(&clause.words[..end.unwrap_or(clause.words.len())])
    });
    plain.flat_map(|stems| stems.array_windows().cloned().collect::<Vec<_>>()).collect()
}

impl Clause<'_> {
    fn has(&self, wanted: &[&str]) -> bool {
        self.words.iter().any(|word| wanted.contains(&word.as_str()))
    }

    fn stem_after(&self, word: &str) -> Option<String> {
        let at = self.words.iter().position(|own| own == word)?;
        stems(&self.words[at + 1..]).into_iter().next()
    }

    /// The index of the word that forbids. "Trays that do not fit" forbids nothing.
    fn prohibition(&self) -> Option<usize> {
        let word = |at: Option<usize>| at.and_then(|at| self.words.get(at)).map_or("", String::as_str);
        (0..self.words.len()).find(|&at| {
            let [opener, verb, own, next] = [at.checked_sub(2), at.checked_sub(1), Some(at), Some(at + 1)].map(word);
            match (verb, own, next) {
                (_, "not", "hesitate" | "worry" | "need" | "have" | "know" | "forget") => false,
                (_, "never" | "forbidden" | "prohibited", _) | ("must" | "should" | "shall", "not", _) => true,
                (_, "not", "allowed" | "permitted") | ("you", "cannot", _) => true,
                ("do", "not", _) => opener.is_empty() || OPENERS.contains(&opener) || self.text.contains("NOT"),
                _ => false,
            }
        })
    }
}

fn clauses(text: &str) -> Vec<Clause<'_>> {
    let sentences = text.split(['\n', ';', '!', '?']).flat_map(|part| part.split(". "));
    let mut clauses = Vec::new();
    for sentence in sentences {
        let mut follows_negation = false;
        for text in sentence.split([',', ':', '(', ')', '—', '–']).flat_map(|part| part.split(" - ")) {
            let spelled_out = text.to_lowercase().replace('’', "'").replace("can't", "cannot").replace("n't", " not");
            let words = spelled_out.split(|c: char| !c.is_alphanumeric()).filter(|word| !word.is_empty());
            let clause = Clause { text, words: words.map(str::to_owned).collect(), follows_negation };
            follows_negation |= clause.has(NEGATIONS);
            clauses.push(clause);
        }
    }
    clauses
}

fn stems(words: &[String]) -> Vec<String> {
    let stemmer = Stemmer::create(Algorithm::English);
    let is_telling = |word: &&String| !GLUE.contains(&word.as_str()) && !NEGATIONS.contains(&word.as_str());
    words.iter().filter(is_telling).map(|word| stemmer.stem(word).into_owned()).collect()
}
