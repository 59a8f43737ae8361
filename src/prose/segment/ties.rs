//! Which sentences stay whatever they hold, and which make no sense without the one before.

use crate::prose::cue::Cue;
use crate::prose::name_echo::{name_stems, stem};
use crate::prose::outline::{Outline, Section, Shape};
use crate::prose::subject::Subject;
use crate::prose::token::{Gap, Kind, Token};

/// So many words at the start of a sentence say what it is about.
const TOPIC_WORDS: usize = 2;
/// Keeps the search for a word in another sentence linear.
const MAX_SEARCHED_TOKENS: usize = 100;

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
    let promises = outline.leads_in(previous)
        || matches!(body[0].text, "→" | "=")
        || announces_list
        || before.iter().any(|token| token.has(Cue::PointsAhead))
        || (is_sample && outline.sentences[previous].stop.is_empty())
        || cites_examples;
    let is_row = (before[0].text == "|" && body[0].text == "|") || continues_labels(outline, previous, index);
    // Of "For rye: steam. For oats: none.", one alone would seem to be the only case.
    let is_parallel = (before[0].has(Cue::Subordinate) || outline.sentences[index].shape == Shape::Prose)
        && before[0].key == body[0].key
        && [previous, index].iter().all(|&own| outline.has_colon_label(outline.sentences[own].body.start));
    (promises && outline.descendants(previous).is_empty()) || is_row || is_parallel || may_run_on(outline, index)
}

/// Whether only a line break parts a sentence from the one before. The two may be one, or lines of one sample.
fn may_run_on(outline: &Outline, index: usize) -> bool {
    let (before, own) = (&outline.sentences[index - 1], &outline.sentences[index]);
    let first = &outline.tokens[own.body.start];
    let is_title = first.is_capitalised() && (outline.leads_in(index) || outline.has_colon_label(own.body.start));
    before.stop.is_empty()
        && before.shape == Shape::Prose
        && (index > 1 || !first.is_capitalised())
        && first.gap == Gap::Line
        && own.bullet.is_empty()
        && outline.indentation(own.body.start).is_some()
        && !is_title
}

/// As in "Needs: bake: an oven. cool: a rack.", where a missing entry would seem to need nothing.
fn continues_labels(outline: &Outline, previous: usize, index: usize) -> bool {
    let is_label = |word: &Token, next: &Token| word.kind == Kind::Word && !word.is_capitalised() && next.is_colon();
    let opens_with_label = |body: &[Token]| matches!(body, [word, next, ..] if is_label(word, next));
    let (before, body) = (outline.body(previous), outline.body(index));
    (body[0].gap == Gap::Space || previous == 0)
        && opens_with_label(body)
        && (opens_with_label(before) || before.split(Token::is_colon).count() > 2)
}

pub(super) fn leans_back(outline: &Outline, previous: usize, index: usize, subject: &Subject) -> bool {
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
    let lists_its_values = first.has(Cue::Values) && outline.leads_in(index) && first.gap < Gap::Paragraph;
    let ends_on_pronoun = outline.body(index).last().is_some_and(|last| matches!(last.text, "it" | "them"))
        && outline.sentences[index].shape == Shape::Prose;
    let opens_on_pronoun = outline.body(index).iter().take(3).any(|word| word.has(Cue::Plural));
    // Bullets belong to the sentence above them, even without a colon.
    let starts_list = !outline.sentences[index].bullet.is_empty() && outline.sentences[previous].shape == Shape::Prose;
    lists_its_values
        || opens_on_pronoun
        || starts_list
        || ends_on_pronoun
        || (previous > 0 && outline.body(index).iter().any(|word| word.text.eq_ignore_ascii_case("also")))
        || first.has(Cue::LeansBack)
        || (first.has(Cue::PointsBack) && !is_about_tool)
        || is_fragment
        || takes_up_topic(outline, previous, index, subject)
}

/// Whether a sentence is about something that the one before it brought in: "Pass `force` to … Force is slow."
fn takes_up_topic(outline: &Outline, previous: usize, index: usize, subject: &Subject) -> bool {
    let is_statement = outline.sentences[index].shape == Shape::Prose && !outline.leads_in(index);
    if previous == 0 || outline.leads_in(previous) || !is_statement {
        return false;
    }
    let is_telling = |token: &&Token| token.kind == Kind::Word && !token.has(Cue::Function);
    let has = |tokens: &[Token], word| {
        tokens.iter().take(MAX_SEARCHED_TOKENS).filter(is_telling).any(|other| stem(other.text) == word)
    };
    let (before, body) = (outline.body(previous), outline.body(index));
    // "On Windows, …" sets the scene for as long as Windows is spoken of.
    let scene = before.iter().position(Token::is_comma).filter(|_| before[0].has(Cue::Subordinate));
    let mut names = before[1..scene.unwrap_or(1)].iter().filter(|word| word.is_capitalised());
    if names.any(|name| has(body, stem(name.text))) {
        return true;
    }
    let is_named = |word| name_stems(subject.name).contains(&word) || name_stems(subject.owner).contains(&word);
    let mut topic = body.iter().filter(is_telling).take(TOPIC_WORDS).map(|word| stem(word.text));
    topic.any(|word| has(before, word) && !has(outline.body(0), word) && !is_named(word))
}
