//! How much each unit would be missed.
//!
//! One logistic model gives each word its chance of carrying a fact that a caller needs. A unit's loss is the sum over
//! its own words, so it reads as the number of facts that can be expected to go with it.

mod company;
mod features;
mod model;
#[cfg(feature = "train")]
mod train;

use super::cue::Cue;
use super::lexer::tokenize;
use super::name_echo::restates_name;
use super::outline::Section;
use super::segment::{Cut, Segments};
use super::subject::Subject;
use super::token::{Kind, Token};
use features::{Reader, is_scored, word_feature};
pub(crate) use model::FACT;
use model::{Model, damping};
#[cfg(feature = "train")]
pub(crate) use train::{Labelled, train};

/// The loss of what only a forced cut may take, whatever the model thinks.
pub(super) const VITAL: u64 = 100 * FACT;
/// Added for what is too often a fact to go on the model's word alone.
const DOUBT: u64 = FACT / 4;
/// A model that knows fewer of a sentence's words, in percent, cannot judge it.
const LEAST_KNOWN: usize = 50;

/// For each unit, the loss of its own tokens.
pub(super) fn losses(segments: &Segments, subject: &Subject) -> Vec<u64> {
    let mut losses = by_sentence(segments, subject);
    for (at, text) in company::set_apart(&segments.outline) {
        let unit = segments.owners[at];
        let alone = Segments::new(&text, subject);
        let own = alone.units.iter().zip(by_sentence(&alone, subject)).filter(|(unit, _)| unit.sentence > 0);
        losses[unit] = losses[unit].max(own.map(|(_, loss)| loss).sum());
    }
    company::hints(&segments.outline).for_each(|at| losses[segments.owners[at]] += DOUBT);
    losses
}

fn by_sentence(segments: &Segments, subject: &Subject) -> Vec<u64> {
    let (model, outline, reader) = (Model::BUILT_IN, &segments.outline, Reader::new(segments, subject));
    let mut features = Vec::with_capacity(128);
    let mut sum = |fill: &dyn Fn(&mut Vec<_>)| {
        features.clear();
        fill(&mut features);
        (model.sum(&features), features.len())
    };
    let is_foreign_text = is_foreign(model, &outline.tokens);
    let (mut shared, mut is_unknown) = (0, false);
    let mut losses = Vec::with_capacity(segments.units.len());
    for (index, unit) in segments.units.iter().enumerate() {
        if unit.cut == Cut::Sentence {
            let (context, words) = sum(&|out| reader.context(unit.sentence, out));
            shared = sum(&|out| reader.sentence(unit.sentence, out)).0 + context / damping(words);
            is_unknown = is_foreign_text || is_foreign(model, outline.body(unit.sentence));
        }
        let mut loss = if is_unknown { VITAL } else { 0 };
        if unit.cut != Cut::Article {
            let shared = shared + sum(&|out| reader.unit(index, out)).0;
            for (at, _) in segments.own_tokens(index).filter(|(_, token)| is_scored(token)) {
                loss += model::chance(shared + sum(&|out| reader.word(at, out)).0);
            }
        }
        losses.push(loss);
    }
    add_vital(segments, subject, &mut losses);
    add_sole_descriptions(segments, subject, &mut losses);
    if let Some(at) =
        reader.first_format.filter(|_| !subject.is_tool && !subject.has_format && subject.values.is_empty())
    {
        losses[segments.owners[at]] += DOUBT;
    }
    losses
}

/// Whether the words are in a language that the model has not seen. Names and code are in none.
fn is_foreign(model: Model, tokens: &[Token]) -> bool {
    let is_plain = |token: &&Token| token.kind == Kind::Word && !token.is_capitalised() && !token.is_from_code();
    let (mut words, mut known) = (0, 0);
    for word in tokens.iter().filter(is_plain) {
        (words, known) = (words + 1, known + usize::from(model.get(word_feature(word)).is_some()));
    }
    (known + 1) * 100 < words * LEAST_KNOWN
}

/// Rules stay, and so does a parameter's default, since its keyword may have been dropped in its favour.
fn add_vital(segments: &Segments, subject: &Subject, losses: &mut [u64]) {
    let tokens = &segments.outline.tokens;
    for sentence in &segments.outline.sentences {
        let mut default_until = 0;
        for at in sentence.body.clone() {
            let (token, owner) = (&tokens[at], segments.owners[at]);
            if (token.has(Cue::Rule) && !token.has(Cue::Harmless)) || quotes_rule(token) {
                losses[owner] += VITAL;
            }
            if token.has(Cue::Default) && !subject.is_tool {
                losses[owner] += 10 * VITAL;
                default_until = sentence.body.end;
            }
            if token.has(Cue::Default) && subject.is_tool {
                losses[owner] += DOUBT;
            }
            let may_be_value =
                matches!(token.kind, Kind::Number | Kind::Literal) || matches!(token.text, "true" | "false");
            if at < default_until && may_be_value {
                losses[owner] += VITAL;
            }
        }
    }
}

/// A line that is all that describes a parameter counts as a fact: moved to that parameter, it would stay.
fn add_sole_descriptions(segments: &Segments, subject: &Subject, losses: &mut [u64]) {
    let outline = &segments.outline;
    for (index, unit) in segments.units.iter().enumerate().filter(|(_, unit)| unit.cut == Cut::Sentence) {
        let (sentence, name) = (&outline.sentences[unit.sentence], outline.body(unit.sentence)[0].unquoted());
        let is_bare = subject.parameter(name).is_some_and(|parameter| parameter.description.is_empty());
        if !is_bare || sentence.section != Section::Body {
            continue;
        }
        let Some(colon) = outline.label_end(sentence.body.start) else { continue };
        let said = outline.source(colon + 1..sentence.body.end);
        if !said.is_empty() && !restates_name(said, &Subject { name, owner: subject.name, ..Subject::default() }) {
            losses[index] += FACT;
        }
    }
}

/// Whether a block of code has a rule in it, as in a comment.
fn quotes_rule(token: &Token) -> bool {
    let is_block = token.kind == Kind::Fence || (token.kind == Kind::Literal && token.text.starts_with('{'));
    is_block
        && token
            .text
            .split('"')
            .step_by(2)
            .flat_map(tokenize)
            .any(|word| word.has(Cue::Rule) && word.kind == Kind::Word)
}
