//! The floor under every cut of a description: what it may never do, whatever a model thinks.
//!
//! It shares no code with `prose`, so that the two do not share their blind spots.

use std::cell::LazyCell;
use std::hash::{BuildHasher, Hasher};

use rustc_hash::{FxBuildHasher, FxHashMap, FxHashSet};

const NEGATIONS: [&str; 5] = ["not", "no", "never", "cannot", "without"];
const CONDITIONS: [&str; 5] = ["if", "when", "unless", "except", "until"];
const RULE_STARTS: [&str; 4] = ["must", "never", "do", "don"];
const GLUE: [&str; 8] = ["a", "an", "the", "be", "to", "of", "not", "t"];
/// How many words after "must" or "never" say what the rule is about.
const RULE_WORDS: usize = 3;

/// Runs of letters and digits, and each mark that ends a clause.
fn pieces(text: &str) -> impl Iterator<Item = &str> + Clone {
    let mut rest = text;
    std::iter::from_fn(move || {
        // Most text is ASCII, which needs no decoding.
        let may_start = |byte: u8| byte.is_ascii_alphanumeric() || !byte.is_ascii() || ends_clause(byte.into());
        rest = &rest[rest.bytes().position(may_start)?..];
        let mut end = rest.bytes().position(|byte| !byte.is_ascii_alphanumeric()).unwrap_or(rest.len());
        if rest.as_bytes().get(end).is_some_and(|byte| !byte.is_ascii()) {
            rest = &rest[rest.find(|c: char| c.is_alphanumeric() || ends_clause(c))?..];
            // Scripts without spaces are compared by their letters.
            end = rest.find(|c: char| !c.is_alphanumeric() || c >= '\u{2e80}').unwrap_or(rest.len());
        }
        let piece;
        (piece, rest) = rest.split_at(rest.ceil_char_boundary(end.max(1)));
        Some(piece)
    })
}

fn ends_clause(mark: char) -> bool {
    matches!(mark, '.' | '!' | '?' | ':' | ';' | ',' | '(' | ')' | '\n' | '—' | '。' | '，' | '；')
}

fn is_word(piece: &&str) -> bool {
    !piece.starts_with(ends_clause)
}

fn is_among(word: &str, words: &[&str]) -> bool {
    words.iter().any(|own| own.eq_ignore_ascii_case(word))
}

/// A word's identity in any letter case. All marks are 0.
fn key(piece: &str) -> u64 {
    let mut hasher = FxBuildHasher.build_hasher();
    piece.bytes().for_each(|byte| hasher.write_u8(byte.to_ascii_lowercase()));
    if is_word(&piece) { hasher.finish() } else { 0 }
}

/// The words of some texts.
#[derive(Default)]
pub(crate) struct Vocabulary(FxHashSet<u64>);

impl Vocabulary {
    pub fn of(text: &str) -> Self {
        let mut words = Self::default();
        words.add(text);
        words
    }

    pub fn add(&mut self, text: &str) {
        self.0.reserve(text.len().min(4096) / 6);
        self.0.extend(pieces(text).map(key));
    }

    /// The words of `text` that are not here.
    pub fn lacks<'t>(&self, text: &'t str) -> impl Iterator<Item = &'t str> {
        pieces(text).filter(is_word).filter(|word| !self.0.contains(&key(word)))
    }
}

/// The sentences of `old` that lose a word of their own in `new`.
pub(crate) fn cut_sentences<'t>(old: &'t str, new: &str) -> impl Iterator<Item = &'t str> {
    let kept = Vocabulary::of(new);
    let sentences = old.lines().flat_map(|line| line.split_inclusive(". ")).map(str::trim);
    sentences.filter(move |sentence| kept.lacks(sentence).any(|word| !is_among(word, &GLUE)))
}

/// A must, never or do-not statement of `old` that `new` lacks. With `is_bounded`, a schema says what a value must be.
pub(crate) fn lost_rule<'t>(old: &'t str, new: &str, is_bounded: bool) -> Option<&'t str> {
    let lower_case = old.to_ascii_lowercase();
    RULE_STARTS.iter().find(|start| lower_case.contains(*start))?;
    let mut kept = None;
    rules(old).filter(|(_, marker, _)| !(is_bounded && *marker == "must")).find_map(|(clause, marker, about)| {
        let kept = kept.get_or_insert_with(|| {
            let words: Vec<_> = pieces(new).filter(is_word).collect();
            let markers = (0..words.len()).filter_map(|at| Some((rule_marker(&words[at..])?, at)));
            let near = |at: usize| words[at..].iter().take(3 * RULE_WORDS);
            markers.flat_map(|(marker, at)| near(at).map(move |word| (marker, key(word)))).collect::<FxHashSet<_>>()
        });
        (!about.iter().any(|word| kept.contains(&(marker, key(word))))).then_some(clause.trim())
    })
}

/// Each clause outside quotes that states a rule, with the word that makes it one and those that it is about.
fn rules(text: &str) -> impl Iterator<Item = (&str, &'static str, Vec<&str>)> {
    let unquoted = text.lines().flat_map(|line| line.split('"').step_by(2));
    unquoted.flat_map(|part| part.split(ends_clause)).filter_map(|clause| {
        pieces(clause).find(|word| is_among(word, &RULE_STARTS))?;
        let words: Vec<_> = pieces(clause).collect();
        // "Trays that do not fit" forbids nothing.
        let marker = |at: usize| rule_marker(&words[at..]).filter(|&marker| marker != "do not" || at == 0);
        let (at, marker) = (0..words.len()).find_map(|at| Some((at, marker(at)?)))?;
        let about: Vec<_> =
            words[at + 1..].iter().copied().filter(|word| !is_among(word, &GLUE)).take(RULE_WORDS).collect();
        match about.first() {
            Some(first) if is_among(first, &["hesitate", "worry"]) => None,
            Some(_) => Some((clause, marker, about)),
            None => Some((clause, marker, vec![words[at]])),
        }
    })
}

fn rule_marker(words: &[&str]) -> Option<&'static str> {
    match words {
        [first, second, ..] if is_among(first, &["do", "don"]) && is_among(second, &["not", "t"]) => Some("do not"),
        [first, ..] => ["must", "never"].into_iter().find(|marker| marker.eq_ignore_ascii_case(first)),
        [] => None,
    }
}

/// A negation or a condition of `old` whose statement stands in `new` without it.
pub(crate) fn lost_qualifier<'t>(old: &'t str, new: &str) -> Option<&'t str> {
    pieces(old).find(|word| is_among(word, &NEGATIONS) || is_among(word, &CONDITIONS))?;
    fn sequence(text: &str) -> Vec<&str> {
        let pieces = pieces(text).filter(|piece| !is_among(piece, &["a", "an", "the", "\n"]));
        [".", "."].into_iter().chain(pieces).chain([".", "."]).collect()
    }
    let before = sequence(old);
    let keys = |pieces: &[&str]| pieces.iter().copied().map(key).collect::<Vec<_>>();
    let is: FxHashSet<[u64; 3]> = keys(&sequence(new)).array_windows().copied().collect();
    let was = LazyCell::new(|| {
        let mut was = FxHashMap::<[u64; 3], usize>::default();
        keys(&before).array_windows().for_each(|three| *was.entry(*three).or_default() += 1);
        was
    });
    (2..before.len() - 2).find_map(|at| {
        let near = |at: usize| key(before[at]);
        // The three pieces that meet where the qualifier is cut out.
        let splice = if is_among(before[at], &NEGATIONS) {
            [near(at - 1), near(at + 1), near(at + 2)]
        } else if !is_among(before[at], &CONDITIONS) {
            return None;
        } else if near(at - 1) != 0 {
            [near(at - 2), near(at - 1), 0]
        } else {
            let end = (at..before.len() - 2).find(|&end| near(end) == 0).filter(|&end| before[end] == ",")?;
            [0, near(end + 1), near(end + 2)]
        };
        let is_there = is.contains(&[near(at - 1), near(at), near(at + 1)]);
        let is_telling = splice.iter().filter(|&&piece| piece != 0).count() > 1;
        // After a leading condition, the old text has them once by itself, from the comma on.
        let is_new =
            || was.get(&splice).is_none_or(|&count| count == 1 && splice[0] == 0 && is_among(before[at], &CONDITIONS));
        (is_telling && !is_there && is.contains(&splice) && is_new()).then_some(before[at])
    })
}

#[cfg(test)]
mod tests {
    use super::{Vocabulary, cut_sentences, lost_qualifier, lost_rule};

    #[test]
    fn a_rule_may_be_tightened_but_not_dropped() {
        let old = "Bake. The oven must be hot, which helps. Never open the door. Don't stack trays.";
        assert_eq!(lost_rule(old, "Oven must be hot. Never open door. Don't stack trays.", false), None);
        assert_eq!(lost_rule(old, "Oven must be hot. Don't stack trays.", false), Some("Never open the door"));
        assert_eq!(lost_rule(old, "Oven must be hot. Never open door.", false), Some("Don't stack trays"));
        assert_eq!(lost_rule("It must be hot. It must be clean.", "It must be hot.", false), Some("It must be clean"));
    }

    #[test]
    fn what_only_looks_like_a_rule_may_go() {
        for old in ["Bake. Trays that do not fit wait.", "Bake. Do not hesitate to ask.", "Bake, e.g. \"never again\"."]
        {
            assert_eq!(lost_rule(old, "Bake.", false), None, "{old}");
        }
        assert_eq!(lost_rule("Flour. Must be rye or oat.", "Flour.", true), None);
    }

    #[test]
    fn a_statement_keeps_its_negation_and_its_condition() {
        for (old, new, lost) in [
            ("The tray is not washed first.", "Tray is washed first.", Some("not")),
            ("Discards the loaf if it is burnt.", "Discards loaf.", Some("if")),
            ("Bake. When it is burnt, discard the loaf.", "Bake. Discard the loaf.", Some("When")),
            ("Bake. When it is burnt, discard the loaf.", "Bake.", None),
            ("Discards the loaf if it is burnt, which is rare.", "Discards loaf if it is burnt.", None),
        ] {
            assert_eq!(lost_qualifier(old, new), lost, "{new}");
        }
    }

    #[test]
    fn words_are_compared_in_any_case() {
        assert_eq!(Vocabulary::of("Bake the rye, 烤面包").lacks("Rye loaf. 面包").collect::<Vec<_>>(), ["loaf"]);
        assert_eq!(cut_sentences("Bake the rye. Cool it.", "Bake rye.").collect::<Vec<_>>(), ["Cool it."]);
    }
}
