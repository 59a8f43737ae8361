//! Further cuts for when the cap outranks the text. They leave no whole sentence, so an ellipsis shows each.

use std::ops::Range;

use super::unit::Cut;
use crate::prose::cue::Cue;
use crate::prose::outline::{Outline, Shape};
use crate::prose::token::{Gap, Token};

/// Keeps the work linear: no cap has room for more.
const MAX_TOKENS: usize = 150;

/// Each place from which the rest of a sentence, or of its brackets, can go.
pub(super) fn cuts(outline: &Outline, index: usize) -> Vec<(Range<usize>, Cut)> {
    let (sentence, tokens) = (&outline.sentences[index], &outline.tokens);
    if !matches!(sentence.shape, Shape::Prose | Shape::Item) || outline.leads_in(index) {
        return Vec::new();
    }
    let (mut cuts, mut ends) = (Vec::new(), vec![sentence.body.end]);
    // "If it is hot…" says nothing without its main clause, and "only rye…" is false without "or oat".
    let (mut waits, mut is_restricted) = (tokens[sentence.body.start].has(Cue::Subordinate), false);
    for at in sentence.body.clone().take(MAX_TOKENS) {
        ends.pop_if(|end| *end == at);
        let Some(&end) = ends.last() else { break };
        if tokens[at].reach > 0 {
            ends.push(at + tokens[at].reach);
        } else if at >= sentence.body.start + 2 && at + 1 < end && parts(&tokens[at - 1..=at + 1]) {
            if !waits && !is_restricted {
                cuts.push((at..end, Cut::Rest));
            }
            waits &= !tokens[at].is_comma();
        }
        is_restricted |= !waits && (tokens[at].has(Cue::Restriction) || tokens[at].has(Cue::Rule));
        is_restricted &= tokens[at].text != ";" && ends.last() != Some(&(at + 1));
    }
    cuts
}

/// Whether a new part starts with the middle token, and the words before it are true without it.
fn parts(tokens: &[Token]) -> bool {
    let [before, first, second] = tokens else { return false };
    let joins = first.is_comma()
        || first.text == ";"
        || first.is_dash()
        || (first.gap >= Gap::Space && (matches!(first.text, "and" | "or") || first.has(Cue::Phrase)));
    let can_end = before.is_telling() || before.text == ")";
    joins && can_end && !second.has(Cue::Restriction)
}
