//! Shortening when the cap outranks the guards.

use std::cmp::Reverse;
use std::ops::Range;

use unicode_segmentation::UnicodeSegmentation;

use super::cut::Loss;
use super::default::mentions;
use super::extract::{Extract, full_stop_after, is_parted, write_tokens};
use super::guard::{Guard, Reading};
use super::lexicon::Cue;
use super::plan::Plan;
use super::token::{Gap, Kind, Token};

/// A text within the cap: a stated default, as much of the purpose as fits, and the weightiest guards that then do.
///
/// `None` if not even one word fits.
pub(super) fn force(reading: &Reading, cap: usize) -> Option<String> {
    // In a tool's text a default speaks of some part of the call, and is one guard among others.
    let default = stated_default(reading).filter(|_| !reading.subject.is_tool);
    let purpose = Extract::new(reading, reading.purpose, Loss::Hint);
    let mut plan = Plan::empty(reading, cap);
    plan.put(reading.purpose, Some(purpose.clone()));
    if plan.fits() && plan.try_keep(default.iter().map(|&(sentence, _)| sentence)) {
        plan.keep_weightiest_guards();
        plan.fill();
        return Some(plan.write());
    }
    let clause = default.and_then(|(sentence, at)| default_clause(reading, sentence, at, cap));
    let Some((clause_tokens, clause)) = clause else {
        return opening(&purpose.tokens().map(|(_, token)| token).collect::<Vec<_>>(), cap);
    };
    let head = purpose.tokens().take_while(|(at, _)| !clause_tokens.contains(at)).map(|(_, token)| token);
    match opening(&head.collect::<Vec<_>>(), cap.saturating_sub(clause.chars().count() + 1)) {
        Some(opening) => Some(format!("{opening} {clause}")),
        None => Some(clause),
    }
}

/// The sentence and the token at which the default is stated. Of several, that with the schema's value; failing
/// that, the plainest and last.
fn stated_default(reading: &Reading) -> Option<(usize, usize)> {
    let outline = &reading.outline;
    let stated = outline.sentences.iter().enumerate().filter_map(|(index, sentence)| {
        Some((index, sentence.body.clone().find(|&at| reading.guards[at] == Some(Guard::Default))?))
    });
    stated.min_by_key(|&(index, at)| {
        let body = outline.sentences[index].body.clone();
        let has_value = reading.subject.default.is_some_and(|value| mentions(outline.source(body.clone()), value));
        (!has_value, at != body.start, Reverse(index))
    })
}

/// The longest clause around the word "default" that makes a sentence within the cap, and its tokens.
fn default_clause(reading: &Reading, sentence: usize, at: usize, cap: usize) -> Option<(Range<usize>, String)> {
    let tokens = &reading.outline.tokens;
    let body = reading.outline.sentences[sentence].body.clone();
    let start = (body.start..at).rfind(|&at| tokens[at].parts_clauses()).map_or(body.start, |at| at + 1);
    let end_at = |ends: fn(&Token) -> bool| {
        let mut end = at;
        while end < body.end && tokens[end].kind != Kind::Close && !ends(&tokens[end]) {
            end += tokens[end].reach + 1;
        }
        end
    };
    let long_end = end_at(|token| token.text == ";");
    let short_end = end_at(|token| token.text == ";" || token.is_comma() || token.kind == Kind::Open);
    // In "'fast' (default)" the value comes first.
    let is_tag = at >= body.start + 2 && tokens[at - 1].reach == 2 && tokens[at - 2].is_content();
    let tagged = is_tag.then(|| at - 2..at + 2);
    let clauses = tagged.into_iter().chain([start..long_end, start..short_end, at..short_end]);
    clauses.filter(|clause| clause.len() > 1).find_map(|clause| {
        let text = sentence_of(&tokens[clause.clone()].iter().collect::<Vec<_>>(), true);
        let fitting =
            [text.as_str(), text.trim_end_matches('.')].into_iter().find(|text| text.chars().count() <= cap)?;
        Some((clause, fitting.to_owned()))
    })
}

fn sentence_of(tokens: &[&Token], capitalise: bool) -> String {
    let mut text = String::new();
    write_tokens(tokens.iter().copied(), capitalise, &mut text);
    text + tokens.last().map_or("", |last| full_stop_after(last))
}

/// The longest start of a sentence that fits, stopping outside brackets and on a word that can end one.
fn opening(tokens: &[&Token], cap: usize) -> Option<String> {
    let (mut length, mut open) = (0, 0_usize);
    let (mut at_word, mut at_phrase) = (None, None);
    for (index, token) in tokens.iter().enumerate() {
        length += token.width + usize::from(is_parted(tokens[..index].last().copied(), token));
        if length >= cap {
            break;
        }
        open = (open + usize::from(token.kind == Kind::Open)).saturating_sub(usize::from(token.kind == Kind::Close));
        let next = tokens.get(index + 1);
        let is_whole = next.is_none_or(|next| next.gap >= Gap::Space || next.parts_clauses() || !next.text.is_ascii());
        if open == 0 && is_whole && (token.is_content() || token.kind == Kind::Close) && !token.has(Cue::Function) {
            at_word = Some(index);
            let ends_phrase = next.is_none_or(|next| next.parts_clauses() || next.has(Cue::Function));
            // A phrase's end reads better than a word's, but is not worth most of the room.
            if ends_phrase
                && !token.text.ends_with("ed")
                && !token.text.ends_with("ly")
                && (length * 3 >= cap || next.is_none())
            {
                at_phrase = Some(index);
            }
        }
    }
    Some(sentence_of(&tokens[..=at_phrase.or(at_word)?], tokens[0].start > 0))
}

/// The start of a text in whole graphemes, or in characters if the first grapheme alone is too long.
pub(super) fn truncate(text: &str, cap: usize) -> String {
    let text = text.trim_start();
    let limit = text.char_indices().nth(cap).map_or(text.len(), |(at, _)| at);
    let ends = text.grapheme_indices(true).map(|(at, grapheme)| at + grapheme.len());
    text[..ends.take_while(|&end| end <= limit).last().unwrap_or(limit)].trim_end().to_owned()
}
