//! Words that speak of something as known, such as "these fields" or `next_page`, and the words that made it known.

use rustc_hash::FxHashMap;

use super::cue::Cue;
use super::index::Key;
use super::name_echo::{name_stems, stem};
use super::outline::{Outline, Shape};
use super::subject::Subject;
use super::token::{Gap, Kind, Token};
use crate::text::identifier::is_identifier;

/// About one sentence. A plain word that was last used further back has only come up again.
const NEAR_TOKENS: usize = 30;

/// For each reference that stays while every earlier mention goes, the nearest of those.
pub(super) fn lost_antecedents(outline: &Outline, stays: &[bool], subject: &Subject) -> Vec<usize> {
    let tokens = &outline.tokens;
    let is_before_cut = |at: &usize| stays[*at] || !tokens[*at].is_telling();
    let first_cut = (0..tokens.len()).take_while(is_before_cut).count();
    let Some(end) = (first_cut..tokens.len()).rfind(|&at| stays[at] && tokens[at].is_telling()) else {
        return Vec::new();
    };
    // The last place of each word so far, unless it also stands in what stays.
    let mut mentions = FxHashMap::<Key, Option<usize>>::default();
    let (mut lost, mut last_cut) = (Vec::new(), None);
    for sentence in outline.sentences.iter().take_while(|sentence| sentence.body.start <= end) {
        for (number, at) in sentence.body.clone().filter(|&at| tokens[at].is_telling()).enumerate() {
            // A sentence opens on what it is about: "Pass force to skip it. Force is slow."
            let is_topic = number == 0 && sentence.shape == Shape::Prose;
            if let Some(reach) = (at > first_cut && stays[at]).then(|| reach(tokens, at, is_topic)).flatten() {
                // "These topics" may sum up what came just before in other words.
                let sums_up = matches!(tokens[at - 1].text, "these" | "those" | "These" | "Those");
                let summed_up = last_cut.filter(|cut| sums_up && at - cut <= NEAR_TOKENS);
                let term = tokens[at].unquoted();
                let antecedent = mentions.get(&stem(term)).copied().unwrap_or(summed_up);
                lost.extend(antecedent.filter(|earlier| at - earlier <= reach && !is_in_schema(term, subject)));
            }
            let place = (!stays[at]).then_some(at);
            last_cut = place.or(last_cut);
            for word in tokens[at].text.split(|c: char| !c.is_alphanumeric() && c != '_') {
                mentions.entry(stem(word)).and_modify(|last| *last = last.and(place)).or_insert(place);
            }
        }
    }
    lost
}

/// How many tokens back a word can point, if it points back at all.
fn reach(tokens: &[Token], at: usize, is_topic: bool) -> Option<usize> {
    let (token, before, name) = (&tokens[at], &tokens[at - 1], tokens[at].unquoted());
    let is_name = (token.text.starts_with('`') || (token.kind == Kind::Word && is_identifier(name)))
        && name.bytes().all(|byte| byte.is_ascii_alphanumeric() || byte == b'_');
    let is_word = token.kind == Kind::Word && token.gap >= Gap::Space;
    // "The returned ID" is an ID.
    let is_definite = matches!(before.text, "the" | "The" | "each" | "Each")
        || (before.text.ends_with("ed") && at >= 2 && matches!(tokens[at - 2].text, "the" | "The"));
    if is_name || (is_word && before.has(Cue::Demonstrative)) {
        Some(usize::MAX)
    } else {
        (is_word && (is_definite || is_topic)).then_some(NEAR_TOKENS)
    }
}

fn is_in_schema(term: &str, subject: &Subject) -> bool {
    let is_in_name = [subject.name, subject.owner].into_iter().flat_map(name_stems).any(|word| word == stem(term));
    is_in_name || subject.parameter(term).is_some() || subject.values.iter().any(|value| value == term)
}
