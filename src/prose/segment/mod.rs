//! The units that a description can lose, as a tree: what is left without a unit and those under it is still whole.

mod clause;
mod filler;
mod forced;
mod list;
mod ties;
mod unit;

use std::ops::Range;

use super::outline::{Outline, Shape};
use super::subject::Subject;
use super::token::{Kind, Token};
use ties::{completes, late_purposes, leans_back};
pub(crate) use unit::Cut;
use unit::Unit;

pub(super) struct Segments<'a> {
    pub outline: Outline<'a>,
    /// Each unit comes before those under it.
    pub units: Vec<Unit>,
    /// For each token, the innermost unit that holds it.
    pub owners: Vec<usize>,
}

impl<'a> Segments<'a> {
    pub fn new(text: &'a str, subject: &Subject) -> Self {
        Self::with_cuts(Outline::unflattened(text, subject), subject, false)
    }

    /// The same tokens in the finer units of a forced cut.
    pub fn finer(&self, subject: &Subject) -> Self {
        Self::with_cuts(self.outline.clone(), subject, true)
    }

    fn with_cuts(outline: Outline<'a>, subject: &Subject, is_forced: bool) -> Self {
        let mut segments = Self { owners: vec![0; outline.tokens.len()], units: Vec::new(), outline };
        let count = segments.outline.sentences.len();
        let whole_lists = list::whole_lists(&segments.outline, subject);
        let purposes = late_purposes(&segments.outline, subject);
        let mut unit_of = Vec::with_capacity(count);
        // The last sentence so far under each sentence, and at the top.
        let mut latest = vec![None; count + 1];
        for index in 0..count {
            let (outline, above) = (&segments.outline, segments.outline.sentences[index].parent);
            let previous = latest[above.unwrap_or(count)].replace(index);
            let is_listed = outline.sentences[index].shape != Shape::Prose && whole_lists[above.unwrap_or(count)];
            let (parent, is_tied) = match previous {
                Some(previous) if completes(outline, previous, index) => (Some(previous), true),
                Some(previous) if is_listed && above.is_none() && outline.sentences[previous].shape == Shape::Item => {
                    (Some(previous), true)
                }
                Some(previous) if (!is_listed || above.is_none()) && leans_back(outline, previous, index) => {
                    (Some(previous), false)
                }
                _ => (above, is_listed && above.is_some()),
            };
            unit_of.push(segments.units.len());
            let is_tied = is_tied || (above.is_some() && list::hides_heading(outline, index));
            let is_tied = is_tied || index == 0;
            let is_tied = is_tied || list::is_numbered_label(outline, index);
            let is_tied =
                is_tied || purposes.iter().any(|at| (index..outline.sentences[index].family_end).contains(at));
            let mut cuts = clause::cuts(outline, index, subject);
            if is_forced {
                cuts.extend(forced::cuts(outline, index));
            }
            segments.add_sentence(index, parent.map(|parent| unit_of[parent]), is_tied, cuts);
        }
        segments.pair_tags();
        for index in (0..segments.units.len()).rev() {
            if let Unit { parent: Some(parent), end, .. } = segments.units[index] {
                segments.units[parent].end = segments.units[parent].end.max(end);
            }
        }
        segments
    }

    /// The units of each sentence. The first is the sentence itself.
    pub fn by_sentence(&self) -> impl Iterator<Item = Range<usize>> {
        let mut end = 0;
        self.units.chunk_by(|one, next| one.sentence == next.sentence).map(move |units| {
            end += units.len();
            end - units.len()..end
        })
    }

    /// The tokens that a unit holds itself, with their places.
    pub fn own_tokens(&self, unit: usize) -> impl Iterator<Item = (usize, &Token<'a>)> + Clone {
        let own = self.units[unit].tokens.clone().filter(move |&at| self.owners[at] == unit);
        own.map(|at| (at, &self.outline.tokens[at]))
    }

    fn add_sentence(
        &mut self,
        sentence: usize,
        parent: Option<usize>,
        is_tied: bool,
        mut cuts: Vec<(Range<usize>, Cut)>,
    ) {
        let own = &self.outline.sentences[sentence];
        let is_heading = own.shape == Shape::Heading || self.outline.leads_in(sentence);
        let needs_child = is_heading && !self.outline.trails_off(sentence);
        let tokens = own.tokens();
        let mut open = vec![self.units.len()];
        self.add(Unit { cut: Cut::Sentence, sentence, tokens, parent, end: 0, is_tied, needs_child });

        cuts.sort_by_key(|(tokens, _)| (tokens.start, std::cmp::Reverse(tokens.end)));
        for (mut tokens, cut) in cuts {
            while open.pop_if(|outer| self.units[*outer].tokens.end <= tokens.start).is_some() {}
            let Some(&outer) = open.last() else { break };
            if cut == Cut::Rest && self.units[outer].cut != Cut::Filler {
                tokens.end = tokens.end.min(self.units[outer].tokens.end);
            }
            if tokens.end <= self.units[outer].tokens.end && tokens != self.units[outer].tokens {
                open.push(self.units.len());
                self.add(Unit {
                    cut,
                    sentence,
                    tokens,
                    parent: Some(outer),
                    end: 0,
                    is_tied: false,
                    needs_child: false,
                });
            }
        }
    }

    fn add(&mut self, unit: Unit) {
        self.owners[unit.tokens.clone()].fill(self.units.len());
        self.units.push(Unit { end: self.units.len() + 1, ..unit });
    }

    /// A closing tag is in no sentence. It stays or goes with its opening tag.
    fn pair_tags(&mut self) {
        let mut open = Vec::new();
        for (at, tag) in self.outline.tokens.iter().enumerate().filter(|(_, token)| token.kind == Kind::Tag) {
            match tag.text.strip_prefix("</") {
                None => open.push(at),
                Some(name) => {
                    let pair = open
                        .pop_if(|open| self.outline.tokens[*open].text[1..].starts_with(name.trim_end_matches('>')));
                    self.owners[at] = pair.map_or(0, |pair| self.owners[pair]);
                }
            }
        }
    }
}
