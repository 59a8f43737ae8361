//! Which sentences stay whatever they hold, and which make no sense without the one before.

use super::list::is_numbered_label;
use crate::prose::cue::Cue;
use crate::prose::name_echo::{name_stems, stem};
use crate::prose::outline::{Outline, Section, Shape};
use crate::prose::subject::Subject;
use crate::prose::token::{Gap, Kind};

/// Where a description opens with a label, or a tool's with a warning, the sentences that may say what it does.
pub(super) fn late_purposes(outline: &Outline, subject: &Subject) -> Vec<usize> {
    let Some(opening) = outline.sentences.first() else { return Vec::new() };
    let (words, name) = (outline.body(0), name_stems(subject.name));
    let named = |index| outline.body(index).iter().filter(|word| name.contains(&stem(word.text))).count();
    let is_label = opening.shape == Shape::Heading || (words.len() <= 2 && named(0) == 0);
    if !(is_label || (subject.is_tool && (words[0].has(Cue::Preamble) || words[0].has(Cue::Rule)))) {
        return Vec::new();
    }
    let body = (1..outline.sentences.len()).filter(|&index| outline.sentences[index].section == Section::Body);
    let starts_with_name = |index| name.contains(&stem(outline.body(index)[0].text));
    let named_first = named(0);
    let by_name = body.clone().find(|&index| starts_with_name(index) || named(index) > named_first);
    let by_label = body.clone().find(|&index| outline.body(index)[0].has(Cue::Purpose));
    let by_subject = body.clone().find(|&index| outline.body(index)[0].has(Cue::OwnSubject));
    let found: Vec<_> = [by_name, by_subject, by_label].into_iter().flatten().collect();
    let is_next = found.is_empty() || opening.shape == Shape::Heading;
    found.into_iter().chain(is_next.then_some(1)).collect()
}

/// Whether the sentence before promises this one, or both are entries of one table.
pub(super) fn completes(outline: &Outline, previous: usize, index: usize) -> bool {
    let (before, body) = (outline.body(previous), outline.body(index));
    let announces_list =
        outline.sentences[index].shape == Shape::Item && before.iter().any(|token| token.has(Cue::Values));
    let is_sample = body.len() == 1 && (body[0].kind == Kind::Fence || body[0].text.starts_with('{'));
    let cites_examples = outline.sentences[previous].section == Section::Body
        && outline.sentences[index].section == Section::Examples
        && before.iter().any(|token| token.has(Cue::ExampleNoun));
    // A line such as `heat: 200` is part of a sample too.
    let is_setting = matches!(body, [name, colon, value] if name.gap == Gap::Line && !name.is_capitalised()
        && colon.is_colon() && matches!(value.kind, Kind::Literal | Kind::Number));
    let promises = outline.leads_in(previous)
        || matches!(body[0].text, "→" | "=")
        || announces_list
        || before.iter().any(|token| token.has(Cue::PointsAhead))
        || (is_sample && outline.sentences[previous].stop.is_empty())
        || cites_examples;
    let is_row = before[0].text == "|" && body[0].text == "|";
    let has_steps = is_numbered_label(outline, previous) && !outline.sentences[index].bullet.is_empty();
    (promises && outline.descendants(previous).is_empty())
        || is_row
        || is_setting
        || has_steps
        || are_entries(outline, previous, index)
}

/// As in "For rye: steam. For oats: none." or "Needs: bake: an oven. cool: a rack.", where one would seem the only case.
fn are_entries(outline: &Outline, previous: usize, index: usize) -> bool {
    let (before, own) = (&outline.sentences[previous], &outline.sentences[index]);
    let (tokens, first) = (&outline.tokens, &outline.tokens[own.body.start]);
    let Some(mark) = outline.label_end(own.body.start) else { return false };
    let is_value = mark == own.body.start + 1 && !first.is_capitalised() && (first.gap == Gap::Space || previous == 0);
    let is_case = first.has(Cue::Subordinate) || own.shape == Shape::Prose;
    let is_like = |at: usize| {
        let is_same_kind = is_value && tokens[at].kind == first.kind && !tokens[at].is_capitalised();
        (is_same_kind || (is_case && tokens[at].text == first.text))
            && outline.label_end(at).is_some_and(|end| tokens[end].text == tokens[mark].text)
    };
    before.body.clone().any(|at| (at == before.body.start || tokens[at - 1].is_colon()) && is_like(at))
}

pub(super) fn leans_back(outline: &Outline, previous: usize, index: usize) -> bool {
    let (before, first) = (&outline.body(previous)[0], &outline.body(index)[0]);
    // After "This tool bakes", the "It" of "It also cools" is the tool, and needs no sentence to explain it.
    let is_about_tool =
        first.has(Cue::OwnSubject) || (first.text == "It" && (before.has(Cue::OwnSubject) || before.text == "It"));
    // A sentence in lower case may be the rest of one that a stray stop or line break cut short, as may "28" after "Art."
    let is_fragment = outline.sentences[index].shape == Shape::Prose
        && match first.kind {
            Kind::Mark | Kind::Open => true,
            Kind::Number => first.gap == Gap::Space,
            _ => first.text.starts_with(char::is_lowercase) && (before.is_capitalised() || first.has(Cue::Verb)),
        };
    // "Options are:" does not say of what.
    let lists_its_values = outline.body(index).iter().take(2).any(|word| word.has(Cue::Values))
        && outline.leads_in(index)
        && first.gap < Gap::Paragraph;
    let ends_on_reference =
        outline.body(index).last().is_some_and(|last| matches!(last.text, "it" | "them" | "instead"))
            && outline.sentences[index].shape == Shape::Prose;
    let opens_on_pronoun = outline.body(index).iter().take(3).any(|word| word.has(Cue::Plural));
    // Bullets belong to the sentence above them, even without a colon.
    let starts_list = !outline.sentences[index].bullet.is_empty() && outline.sentences[previous].shape == Shape::Prose;
    lists_its_values
        || opens_on_pronoun
        || starts_list
        || ends_on_reference
        || (previous > 0 && outline.body(index).iter().any(|word| word.text.eq_ignore_ascii_case("also")))
        || first.has(Cue::LeansBack)
        || (first.has(Cue::PointsBack) && !is_about_tool)
        || is_fragment
}
