//! The calls that led to a request: one for each reply in its history.
//!
//! Each repeats the one before, so the blocks that no cut will change again are folded into their sums. A call then
//! takes the same time however long the conversation is.

#[cfg(test)]
mod tests;

use super::cuts::Scenarios;
use crate::conversation::{Marks, Request, Role, Sum};
use crate::trim::Trimmer;

const CALLS_BETWEEN_FOLDS: usize = 8;

pub(super) struct Replay<'r, 'a> {
    whole: &'r Request<'a>,
    /// The tokens of each of its blocks.
    block_tokens: &'r [usize],
    /// The first `taken` blocks, partly folded.
    so_far: Request<'a>,
    taken: usize,
    calls: usize,
}

impl<'r, 'a> Replay<'r, 'a> {
    pub(super) fn new(whole: &'r Request<'a>, block_tokens: &'r [usize]) -> Self {
        Self { whole, block_tokens, so_far: whole.beginning(0), taken: 0, calls: 0 }
    }

    /// The next request, and the tokens of the reply to it.
    pub(super) fn next(&mut self, scenarios: &Scenarios, trimmer: &mut Trimmer) -> Option<(Request<'a>, usize)> {
        let blocks = &self.whole.blocks;
        let is_reply = |index: &usize| blocks[*index].role == Role::Model;
        let start = (self.taken + 1..blocks.len()).find(|index| is_reply(index) && !is_reply(&(index - 1)))?;
        let reply_tokens = (start..blocks.len()).take_while(is_reply).map(|index| self.block_tokens[index]).sum();
        self.calls += 1;
        if self.calls.is_multiple_of(CALLS_BETWEEN_FOLDS) {
            self.fold(scenarios, trimmer);
        }
        self.so_far.blocks.extend_from_slice(&blocks[self.taken..start]);
        self.taken = start;

        // A client that marks its last block did so then too.
        let mut request = self.so_far.clone();
        if let Some(last) = request.blocks.last_mut().filter(|last| !last.marks.any()) {
            last.marks = blocks.last().map_or_else(Marks::default, |last| last.marks);
        }
        Some((request, reply_tokens))
    }

    fn fold(&mut self, scenarios: &Scenarios, trimmer: &mut Trimmer) {
        let views = scenarios.trimmed(trimmer, &self.so_far);
        let measures: Vec<_> = views.iter().map(|view| (trimmer.estimate(view), view.history_digests())).collect();
        let (mut blocks, mut start) = (Vec::new(), 0);
        for run in trimmer.spent_blocks(&views).chunk_by(|a, b| a == b) {
            let end = start + run.len();
            if run[0] {
                let sums = views.iter().zip(&measures).map(|(view, (estimate, history))| {
                    Sum::of(&view.blocks[start..end], &estimate.items[view.offers.len() + start..], history[end - 1])
                });
                blocks.push(self.so_far.blocks[start].standing_for(sums.collect()));
            } else {
                blocks.extend_from_slice(&self.so_far.blocks[start..end]);
            }
            start = end;
        }
        self.so_far.blocks = blocks;
    }
}
