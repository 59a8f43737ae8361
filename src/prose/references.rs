//! Words that speak of something as known, such as "these fields" or `next_page`, and the words that made it known.

use super::cue::Cue;
use super::name_echo::{name_stems, stem};
use super::subject::Subject;
use super::token::{Gap, Kind, Token};
use crate::text::identifier::is_identifier;

/// Keeps the search linear.
const MAX_REFERENCES: usize = 40;
/// About one sentence.
const NEAR_TOKENS: usize = 30;

/// For each reference that stays while every earlier mention goes, the first of those.
pub(super) fn lost_antecedents(tokens: &[Token], stays: &[bool], subject: &Subject) -> Vec<usize> {
    let is_cut = |at: usize| !stays[at] && tokens[at].is_content() && !tokens[at].has(Cue::Function);
    let first_cut = (0..tokens.len()).find(|&at| is_cut(at)).unwrap_or(tokens.len());
    let references = (first_cut..tokens.len()).filter(|&at| stays[at]).filter_map(|at| Some((at, term(tokens, at)?)));
    let lost = references.take(MAX_REFERENCES).filter_map(|(at, term)| {
        let mut mentions = (0..at).filter(|&earlier| mentions(&tokens[earlier], term));
        // "These topics" may sum up what came just before in other words.
        let sums_up = matches!(tokens[at - 1].text, "these" | "those" | "These" | "Those");
        let nearest = || (at.saturating_sub(NEAR_TOKENS)..at).rfind(|&earlier| sums_up && is_cut(earlier));
        let first = mentions.next().or_else(nearest).filter(|&first| !stays[first])?;
        (mentions.all(|later| !stays[later]) && !is_in_schema(term, subject)).then_some(first)
    });
    lost.collect()
}

/// The noun after "this" or "these", or a name from code.
fn term<'a>(tokens: &[Token<'a>], at: usize) -> Option<&'a str> {
    let (token, before) = (&tokens[at], &tokens[at.checked_sub(1)?]);
    let is_noun = token.kind == Kind::Word && token.gap >= Gap::Space && !token.has(Cue::Function);
    let name = token.unquoted();
    let is_name = (token.text.starts_with('`') || (token.kind == Kind::Word && is_identifier(name)))
        && name.bytes().all(|byte| byte.is_ascii_alphanumeric() || byte == b'_');
    ((is_noun && before.has(Cue::Demonstrative)) || is_name).then_some(name)
}

fn mentions(token: &Token, term: &str) -> bool {
    let is_term = |word: &str| word.trim_end_matches('s').eq_ignore_ascii_case(term.trim_end_matches('s'));
    match token.kind {
        Kind::Literal => token.text.split(|c: char| !c.is_alphanumeric() && c != '_').any(is_term),
        _ => is_term(token.text),
    }
}

fn is_in_schema(term: &str, subject: &Subject) -> bool {
    let is_in_name = [subject.name, subject.owner].into_iter().flat_map(name_stems).any(|word| word == stem(term));
    is_in_name || subject.parameter(term).is_some() || subject.values.iter().any(|value| value == term)
}
