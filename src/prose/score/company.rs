//! Facts in poor company. The model reads a word by its whole sentence and heading, so it misses those in "This is really
//! handy, but ask first" and in "Raises: If it is over 500".

use std::ops::Range;

use crate::prose::cue::Cue;
use crate::prose::outline::{Outline, Section};
use crate::prose::render::capitalise_word;
use crate::prose::token::{Kind, Token};
use crate::text::identifier::is_identifier;

/// These bound the work for a sentence, and for the opening that each clause is read after.
const MAX_TOKENS: usize = 100;
const MAX_CLAUSES: usize = 3;

/// Each sentence that praises or gives a use case, from there on.
fn chatter(outline: &Outline) -> impl Iterator<Item = Range<usize>> {
    let is_chatter = |&at: &usize| outline.tokens[at].has(Cue::Praise) || outline.tokens[at].has(Cue::OpenList);
    let short = outline.sentences.iter().filter(|own| own.section == Section::Body && own.body.len() <= MAX_TOKENS);
    short.filter_map(move |sentence| Some(sentence.body.clone().find(is_chatter)?..sentence.body.end))
}

/// Each clause that is joined to chatter: its first token, and a text with it as the second sentence.
pub(super) fn set_apart(outline: &Outline) -> impl Iterator<Item = (usize, String)> {
    chatter(outline).flat_map(move |Range { start, end }| {
        let starts = (start..end).filter_map(move |at| Some(at + joint_length(&outline.tokens[at..end])?));
        starts.take(MAX_CLAUSES).map(move |start| {
            let opening = &outline.sentences[0].body;
            let opening = outline.source(opening.start..opening.end.min(opening.start + MAX_TOKENS).min(start));
            let mut clause = outline.source(start..end).to_owned();
            capitalise_word(&mut clause[..outline.tokens[start].text.len()]);
            (start, format!("{opening}. {clause}."))
        })
    })
}

/// How many tokens join a further clause to the sentence.
fn joint_length(tokens: &[Token]) -> Option<usize> {
    let [mark, word, _, _, ..] = tokens else { return None };
    match word.text {
        _ if mark.is_nested || word.kind == Kind::Mark => None,
        "and" | "so" if mark.is_comma() => Some(2),
        "but" | "yet" | "though" | "although" => Some(2),
        _ => (mark.text == ";" || mark.is_colon() || mark.is_dash()).then_some(1),
    }
}

/// The tokens that hint at a fact: in chatter a condition, consent or a unit, and under "Returns" or "Raises" a limit or
/// the next call.
pub(super) fn hints(outline: &Outline) -> impl Iterator<Item = usize> {
    let tokens = &outline.tokens;
    let in_chatter = chatter(outline).flat_map(|words| words.skip(1)).filter(|&at| {
        // "When the user asks" is only a use case.
        let is_consent = tokens[at].has(Cue::Consent) && tokens[at].text != "asks";
        let is_condition = matches!(tokens[at].text, "provided" | "as" | "unless" | "once" | "after" | "only");
        (is_condition && tokens[at - 1].is_comma())
            || is_consent
            || (tokens[at].has(Cue::Unit) && tokens[at - 1].text == "in")
    });
    let output = outline.sentences.iter().filter(|sentence| sentence.section == Section::Output);
    let in_output = output.flat_map(move |sentence| {
        let condition = sentence.body.clone().find(|&at| tokens[at].text.eq_ignore_ascii_case("if"));
        sentence.body.clone().skip(1).filter(move |&at| {
            let is_limit = tokens[at].kind == Kind::Number && condition.is_some_and(|condition| condition < at);
            is_limit || (is_identifier(tokens[at].text) && matches!(tokens[at - 1].text, "by" | "to"))
        })
    });
    in_chatter.chain(in_output)
}
