//! Which sentence says what a tool or a parameter is for.

use super::guard::{Guard, Reading};
use super::lexicon::Cue;
use super::outline::{Outline, Section, Shape};
use super::token::Token;

/// How many sentences may come before the purpose.
const MAX_PREAMBLE: usize = 5;
/// A sentence this short that opens with "This" or "It" says nothing by itself: "This tool helps".
const MAX_EMPTY_WORDS: usize = 3;

/// The first sentence, unless that is a heading, a lone flag such as "Beta." or a tool's preamble.
pub(super) fn purpose(reading: &Reading) -> usize {
    let outline = &reading.outline;
    if reading.subject.is_tool
        && let Some(labelled) = under_label(outline)
    {
        return labelled;
    }
    let opening = 0..outline.sentences.len().min(MAX_PREAMBLE + 1);
    let first_has = |index: usize, cue| outline.body(index)[0].has(cue);
    let is_statement = |&index: &usize| {
        let sentence = &outline.sentences[index];
        let is_lone_word =
            sentence.body.len() == 1 && (reading.guard_so_far(index).is_some() || outline.leads_in(index));
        !matches!(sentence.shape, Shape::Heading | Shape::Code)
            && (sentence.section == Section::Body || index == 0)
            && !is_lone_word
            && outline.body(index).iter().any(|token| token.is_content())
    };
    let statements = || opening.clone().filter(is_statement);
    let is_direct = |&index: &usize| {
        let is_empty = first_has(index, Cue::PointsBack) && index > 0 && outline.body(index).len() <= MAX_EMPTY_WORDS;
        outline.sentences[index].shape == Shape::Prose
            && !first_has(index, Cue::Preamble)
            && !first_has(index, Cue::LeansBack)
            && !is_empty
            && !outline.body(index).iter().any(|token| token.has(Cue::PointsAhead) && index > 0)
    };
    // Under a lead-in, "description:" names a parameter.
    let is_labelled =
        |&index: &usize| first_has(index, Cue::PurposeLabel) && outline.sentences[index].shape == Shape::Prose;
    let follows_rule = |&index: &usize| {
        index == 1
            && reading.guard_so_far(0) == Some(Guard::Rule)
            && (first_has(index, Cue::LeadToVerb) || opens_with_verb(outline.body(index)))
            && reading.guard_so_far(index).is_none()
    };
    let of_tool = || {
        statements().find(|index| is_labelled(index) || follows_rule(index)).or_else(|| statements().find(is_direct))
    };
    // As in "Update only."
    let names_case = |index: usize| matches!(outline.body(index), [_, only] if only.text == "only");
    let opens_with_rule = |index: usize| first_has(index, Cue::Status) || names_case(index);
    let of_parameter = || statements().take(2).find(|&index| !opens_with_rule(index));
    (if reading.subject.is_tool { of_tool() } else { of_parameter() }).or_else(|| statements().next()).unwrap_or(0)
}

/// The sentence after a line that says only "Purpose", or after a first line that says "Description".
fn under_label(outline: &Outline) -> Option<usize> {
    let is_label = |index: usize| match outline.body(index) {
        [word] => word.has(Cue::PurposeHeading) && (index == 0 || word.text.eq_ignore_ascii_case("purpose")),
        _ => false,
    };
    (1..outline.sentences.len()).take(MAX_PREAMBLE + 1).find(|&index| is_label(index - 1))
}

/// "Bakes a loaf", which is also what shortening leaves of "This tool bakes a loaf".
fn opens_with_verb(sentence: &[Token]) -> bool {
    matches!(sentence, [verb, next, ..] if verb.text.ends_with('s') && !verb.has(Cue::Function) && next.has(Cue::Article))
}
