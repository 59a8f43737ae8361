//! Shortening when the cap outranks the guards.

use unicode_segmentation::UnicodeSegmentation;

use super::cut::Loss;
use super::default::mentions;
use super::extract::{Extract, full_stop_after, write_tokens};
use super::guard::{Guard, Reading};
use super::lexicon::Cue;
use super::plan::Plan;
use super::token::{Gap, Kind, Token};

/// A text within the cap: a stated default, as much of the purpose as fits, and the weightiest guards that then do.
pub(super) fn force(reading: &Reading, cap: usize) -> String {
    let mut plan = Plan::empty(reading, cap);
    let purpose = Extract::new(reading, plan.purpose, Loss::Phrase);
    plan.put(plan.purpose, Some(purpose.clone()));
    let default = stated_default(reading);
    if plan.fits() && default.is_none_or(|(sentence, _)| plan.try_keep([sentence].into_iter())) {
        let sentences = 0..reading.outline.sentences.len();
        let mut guards: Vec<_> = sentences.filter_map(|index| Some((reading.guard(index)?, index))).collect();
        guards.sort_unstable();
        plan.try_keep_each(guards.into_iter().map(|(_, index)| index));
        plan.fill();
        return plan.write();
    }
    let clause = default.and_then(|(sentence, at)| default_clause(reading, sentence, at, cap));
    let (clause_start, clause) = clause.unwrap_or((usize::MAX, String::new()));
    let is_purpose = default.is_some_and(|(sentence, _)| sentence == plan.purpose);
    let head: Vec<_> = purpose.tokens().filter(|(at, _)| !is_purpose || *at < clause_start).map(|(_, t)| t).collect();
    if clause.is_empty() {
        return opening(&head, cap).unwrap_or_else(|| truncate(reading.outline.text, cap));
    }
    match opening(&head, cap.saturating_sub(clause.chars().count() + 1)) {
        Some(opening) => format!("{opening} {clause}"),
        None => clause,
    }
}

/// The sentence and the token at which the default is stated; of several, the one that has the schema's value.
fn stated_default(reading: &Reading) -> Option<(usize, usize)> {
    let outline = &reading.outline;
    let stated = outline.sentences.iter().enumerate().filter_map(|(index, sentence)| {
        Some((index, sentence.body.clone().find(|&at| reading.guards[at] == Some(Guard::Default))?))
    });
    // With no value to go by, the plainest statement is the one that starts with the word.
    stated.min_by_key(|&(index, at)| {
        let body = outline.sentences[index].body.clone();
        let has_value = reading.subject.default.is_some_and(|value| mentions(outline.source(body.clone()), value));
        (!has_value, at != body.start, std::cmp::Reverse(index))
    })
}

/// The clause around the word "default" as a sentence within the cap, and the token that it starts at.
fn default_clause(reading: &Reading, sentence: usize, at: usize, cap: usize) -> Option<(usize, String)> {
    let tokens = &reading.outline.tokens;
    let body = reading.outline.sentences[sentence].body.clone();
    let mut start = (body.start..at).rfind(|&at| tokens[at].parts_clauses()).map_or(body.start, |at| at + 1);
    let mut end = at;
    while end < body.end && tokens[end].kind != Kind::Close && tokens[end].text != ";" {
        end += tokens[end].reach + 1;
    }
    // In "'fast' (default)" the value comes first.
    if end == at + 1 && start == at && at >= body.start + 2 && tokens[at - 1].reach == 2 && tokens[at - 2].is_content()
    {
        (start, end) = (at - 2, at + 2);
    }
    [start, at].into_iter().find_map(|start| {
        let clause: Vec<_> = tokens[start..end]
            .iter()
            .take_while(|t| start < at || t.kind != Kind::Close || tokens[at + 1].kind != Kind::Close)
            .collect();
        let text =
            sentence_of(&clause, true).filter(|text| text.chars().count() <= cap).or_else(|| opening(&clause, cap))?;
        (text.len() > tokens[at].end() - tokens[start].start + 1).then_some((start, text))
    })
}

fn sentence_of(tokens: &[&Token], capitalise: bool) -> Option<String> {
    let mut text = String::new();
    write_tokens(tokens.iter().copied(), capitalise, &mut text);
    Some(text + full_stop_after(tokens.last()?))
}

/// The longest start of a sentence that fits, stopping outside brackets and on a word that can end one.
fn opening(tokens: &[&Token], cap: usize) -> Option<String> {
    let (mut length, mut open) = (0, 0_usize);
    let (mut at_word, mut at_phrase) = (None, None);
    for (index, token) in tokens.iter().enumerate() {
        length += token.width + usize::from(index > 0 && token.gap != Gap::None);
        if length >= cap {
            break;
        }
        open = (open + usize::from(token.kind == Kind::Open)).saturating_sub(usize::from(token.kind == Kind::Close));
        let next = tokens.get(index + 1);
        let is_whole = next.is_none_or(|next| next.gap >= Gap::Space || next.parts_clauses() || !next.text.is_ascii());
        if open == 0 && is_whole && (token.is_content() || token.kind == Kind::Close) && !token.has(Cue::Function) {
            at_word = Some(index);
            let ends_phrase = next.is_none_or(|next| next.parts_clauses() || next.has(Cue::Function));
            if ends_phrase && !token.text.ends_with("ed") && (length * 2 >= cap || next.is_none()) {
                at_phrase = Some(index);
            }
        }
    }
    sentence_of(&tokens[..=at_phrase.or(at_word)?], tokens[0].start > 0)
}

/// The start of a text in whole graphemes, or in characters if the first grapheme alone is too long.
pub(super) fn truncate(text: &str, cap: usize) -> String {
    let text = text.trim_start();
    let limit = text.char_indices().nth(cap).map_or(text.len(), |(at, _)| at);
    let ends = text.grapheme_indices(true).map(|(at, grapheme)| at + grapheme.len());
    text[..ends.take_while(|&end| end <= limit).last().unwrap_or(limit)].trim_end().to_owned()
}
