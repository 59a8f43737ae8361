//! One block that stands for a run of old ones, so that replaying a call need not walk the whole history.

use std::rc::Rc;

use super::block::{Block, Content};
use super::digest::Digest;
use super::request::Request;
use super::sum::{Fold, Sum};

impl<'a> Sum<'a> {
    pub(crate) fn of(blocks: &[Block<'a>], tokens: &[usize], history: Digest) -> Self {
        let mut sum = Self { history, ..Self::default() };
        for (block, &tokens) in blocks.iter().zip(tokens) {
            sum.parts.add(block, tokens);
            for (name, tokens) in block.result_tokens(tokens) {
                *sum.results.entry(name).or_default() += tokens;
            }
        }
        sum
    }
}

impl<'a> Block<'a> {
    /// The block that stands for a run which begins with this one.
    pub(crate) fn standing_for(&self, sums: Rc<[Sum<'a>]>) -> Self {
        Self { digest: sums[0].history, content: Content::Folded(Fold { sums, choice: 0 }), ..*self }
    }

    pub(super) fn folded(&self) -> Option<&Sum<'a>> {
        if let Content::Folded(fold) = &self.content { Some(&fold.sums[fold.choice]) } else { None }
    }

    /// The tool of each result that it is or stands for, with that result's part of the block's `tokens`.
    pub(crate) fn result_tokens(&self, tokens: usize) -> impl Iterator<Item = (Option<&'a str>, usize)> {
        let folded = self.folded().into_iter().flat_map(|sum| &sum.results).map(|(&name, &tokens)| (name, tokens));
        self.result().map(|result| (result.name, tokens)).into_iter().chain(folded)
    }
}

impl Request<'_> {
    /// The request with its folds as they are sent under one choice of cuts.
    pub(crate) fn choosing(&self, choice: usize) -> Self {
        let mut request = self.clone();
        for block in &mut request.blocks {
            if let Content::Folded(fold) = &mut block.content {
                fold.choice = choice;
            }
        }
        request
    }
}
