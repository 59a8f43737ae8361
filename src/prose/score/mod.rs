//! How much each unit would be missed.
//!
//! One small network gives each word its chance of carrying a fact that a caller needs. A unit's loss is the sum over
//! its own words, so it reads as the number of facts that can be expected to go with it.

mod features;
mod model;
#[cfg(feature = "train")]
mod train;

use std::cell::LazyCell;
use std::ops::Range;

use super::cue::Cue;
use super::lexer::tokenize;
use super::name_echo::restates_name;
use super::outline::Section;
use super::segment::Segments;
use super::subject::Subject;
use super::token::{Kind, Token};
use features::{Reader, is_scored, word_feature};
pub(crate) use model::FACT;
use model::{BUILT_IN, Model, Vector, WIDTH};
#[cfg(feature = "train")]
pub(crate) use train::{Labelled, train};

/// The loss of what only a forced cut may take, whatever the model thinks.
pub(super) const VITAL: u64 = 100 * FACT;
/// Added for a word of harm, of consent or of a proviso. A call made without knowing of one does the most damage.
const DOUBT: u64 = FACT / 3;
/// A model that knows fewer of a sentence's words, in percent, cannot judge it.
const LEAST_KNOWN: usize = 50;

/// The loss of each token. The first unit goes only in a forced cut, so it is not scored otherwise.
pub(super) fn losses(segments: &Segments, subject: &Subject, is_forced: bool) -> Vec<u64> {
    let (model, outline) = (&BUILT_IN, &segments.outline);
    let reader = LazyCell::new(|| Reader::new(segments, subject));
    let words: Vec<_> = (0..outline.sentences.len()).map(|index| known_words(model, outline.body(index))).collect();
    let is_foreign_text = is_foreign(words.iter().fold((0, 0), |(known, all), own| (known + own.0, all + own.1)));
    let mut losses = vec![0; outline.tokens.len()];
    for (index, units) in segments.by_sentence().enumerate() {
        let own = outline.sentences[index].tokens();
        let scored = own.clone().filter(|&at| is_scored(&outline.tokens[at]) && (is_forced || segments.owners[at] > 0));
        if is_foreign_text || is_foreign(words[index]) {
            losses[own].fill(VITAL);
        } else if scored.clone().next().is_some() {
            let vectors = vectors(model, &reader, units, own.clone());
            let context = model.context(&vectors[1..=own.len()]);
            for at in scored {
                let window = vectors[at - own.start..].first_chunk().expect("every token has a vector on each side");
                losses[at] = model.chance(window, &context);
            }
        }
    }
    add_cued(segments, subject, &mut losses);
    add_sole_descriptions(segments, subject, &mut losses);
    losses
}

/// Those of one sentence's tokens, between two empty ones.
fn vectors(model: &Model, reader: &Reader, units: Range<usize>, tokens: Range<usize>) -> Vec<Vector> {
    let mut vectors = vec![[0; WIDTH]; tokens.len() + 2];
    reader.read(units, [0; WIDTH], |token, features, shared| {
        let sum = model.add(features, shared);
        if let Some(at) = token {
            vectors[at - tokens.start + 1] = sum.map(|value| value.max(0));
        }
        sum
    });
    vectors
}

/// How many words the model knows, and how many there are. Names and code are in no language.
fn known_words(model: &Model, tokens: &[Token]) -> (usize, usize) {
    let is_plain = |token: &&Token| token.kind == Kind::Word && !token.is_capitalised() && !token.is_from_code();
    let count = |(known, all), word| (known + usize::from(model.knows(word_feature(word))), all + 1);
    tokens.iter().filter(is_plain).fold((0, 0), count)
}

fn is_foreign((known, all): (usize, usize)) -> bool {
    (known + 1) * 100 < all * LEAST_KNOWN
}

/// What counts whatever the model thinks. Rules stay, and so does a parameter's default, since its keyword may have
/// been dropped in its favour.
fn add_cued(segments: &Segments, subject: &Subject, losses: &mut [u64]) {
    let tokens = &segments.outline.tokens;
    for sentence in &segments.outline.sentences {
        let mut default_until = 0;
        for at in sentence.body.clone() {
            let token = &tokens[at];
            if (token.has(Cue::Rule) && !token.has(Cue::Harmless)) || quotes_rule(token) {
                losses[at] += VITAL;
            }
            if [Cue::Harm, Cue::Consent, Cue::Proviso].into_iter().any(|cue| token.has(cue)) {
                losses[at] += DOUBT;
            }
            if token.has(Cue::Default) && !subject.is_tool {
                losses[at] += 10 * VITAL;
                default_until = sentence.body.end;
            }
            let may_be_value =
                matches!(token.kind, Kind::Number | Kind::Literal) || matches!(token.text, "true" | "false");
            if at < default_until && may_be_value {
                losses[at] += VITAL;
            }
        }
    }
}

/// A line that is all that describes a parameter counts as a fact: moved to that parameter, it would stay.
fn add_sole_descriptions(segments: &Segments, subject: &Subject, losses: &mut [u64]) {
    let outline = &segments.outline;
    for sentence in &outline.sentences {
        let name = outline.tokens[sentence.body.start].unquoted();
        let is_bare = subject.parameter(name).is_some_and(|parameter| parameter.description.is_empty());
        if !is_bare || sentence.section != Section::Body {
            continue;
        }
        let Some(colon) = outline.label_end(sentence.body.start) else { continue };
        let said = outline.source(colon + 1..sentence.body.end);
        if !said.is_empty() && !restates_name(said, &Subject { name, owner: subject.name, ..Subject::default() }) {
            losses[sentence.body.start] += FACT;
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
