//! Shortening when the cap outranks the guards.

use std::cmp::Reverse;
use std::ops::Range;

use unicode_segmentation::UnicodeSegmentation;

use super::cut::Loss;
use super::default::mentions;
use super::extract::Extract;
use super::guard::{Guard, Reading};
use super::name_echo::repeats_name;
use super::opening::{opening, sentence_of};
use super::plan::Plan;
use super::token::{Kind, Token};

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
        let text = plan.write();
        return Some(if repeats_name(&text, reading.subject) {
            beyond_echo(reading, cap).unwrap_or(text)
        } else {
            text
        });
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

/// An echo of the name would be dropped next, so its room goes to the guards, or to the start of a format.
fn beyond_echo(reading: &Reading, cap: usize) -> Option<String> {
    let mut plan = Plan::empty(reading, cap);
    plan.keep_weightiest_guards();
    let start = || {
        let weightiest = reading.guarded().min();
        // The start of a condition or of a list of values would mislead.
        let index =
            weightiest.map_or(Some(reading.purpose), |(guard, index)| (guard == Guard::Form).then_some(index))?;
        let extract = Extract::new(reading, index, Loss::Filler);
        opening(&extract.tokens().map(|(_, token)| token).collect::<Vec<_>>(), cap)
    };
    Some(plan.write()).filter(|guards| !guards.is_empty()).or_else(start)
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
        // "By default" says nothing without what follows its comma.
        let mut end = if tokens.get(at + 1).is_some_and(Token::is_comma) && at == start + 1 { at + 2 } else { at };
        while end < body.end && tokens[end].kind != Kind::Close && !ends(&tokens[end]) {
            end += tokens[end].reach + 1;
        }
        end
    };
    let long_end = end_at(|token| token.text == ";");
    let short_end = end_at(|token| token.text == ";" || token.is_comma() || token.kind == Kind::Open);
    // In "'fast' (default)" the value comes first.
    let is_value = |at: usize| {
        let opens_clause = at == body.start || tokens[at - 1].parts_clauses() || tokens[at - 1].text == "or";
        tokens[at].kind == Kind::Literal || (tokens[at].is_content() && opens_clause)
    };
    let is_tag = at >= body.start + 2 && tokens[at - 1].reach == 2 && is_value(at - 2);
    let tagged = is_tag.then(|| at - 2..at + 2);
    let clauses = tagged.into_iter().chain([start..long_end, start..short_end, at..short_end]);
    let has_value = |clause: &Range<usize>| match &tokens[clause.clone()] {
        [] | [_] => false,
        [_, last] => !matches!(last.text, "default" | "behavior" | "behaviour"),
        _ => true,
    };
    clauses.filter(has_value).find_map(|clause| {
        let text = sentence_of(&tokens[clause.clone()].iter().collect::<Vec<_>>(), true);
        let fitting =
            [text.as_str(), text.trim_end_matches('.')].into_iter().find(|text| text.chars().count() <= cap)?;
        Some((clause, fitting.to_owned()))
    })
}

/// The start of a text in whole graphemes, or in characters if the first grapheme alone is too long.
pub(super) fn truncate(text: &str, cap: usize) -> String {
    let text = text.trim_start();
    let limit = text.char_indices().nth(cap).map_or(text.len(), |(at, _)| at);
    let ends = text.grapheme_indices(true).map(|(at, grapheme)| at + grapheme.len());
    text[..ends.take_while(|&end| end <= limit).last().unwrap_or(limit)].trim_end().to_owned()
}
