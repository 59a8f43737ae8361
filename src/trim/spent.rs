//! Which old blocks no step will change or look at again, however the conversation goes on.

use rustc_hash::FxHashSet;

use super::prune;
use super::trimmer::Trimmer;
use crate::conversation::{Block, Content, Request, Role};

/// Turns before the end of the pruned history. Its marker may go a little before that end, and looks back 20 blocks.
const MARGIN: usize = 12;

/// What a step learns from the first block that shows it, and never from a later one.
#[derive(PartialEq, Eq, Hash)]
enum Lesson<'a> {
    Uses(&'a str),
    SignsThinking,
    IsPrunedIn(usize),
    /// Selection ends once there are as many of the user's messages as tools.
    Query(usize),
}

impl Trimmer {
    /// Whether each block is spent in all of `views`, which are one request under different cuts. The blocks of one
    /// message are all spent or all not.
    pub(crate) fn spent_blocks(&self, views: &[Request]) -> Vec<bool> {
        let request = &views[0];
        let old_turns = 1..prune::last_pruned_turn(request.turns(), &self.options).saturating_sub(MARGIN);
        let is_query =
            |block: &Block| block.role == Role::User && block.text().is_some_and(|text| !text.trim().is_empty());
        let (mut learnt, mut queries, mut spent) = (FxHashSet::default(), 0, Vec::new());
        for message in request.blocks.chunk_by(|a, b| a.message == b.message) {
            let (known, mut is_old) = (learnt.len(), true);
            queries += usize::from(message.iter().any(is_query));
            learnt.insert(Lesson::Query(queries.min(request.offers.len())));
            for (index, block) in (spent.len()..).zip(message) {
                learnt.extend(
                    block.call().map(|call| call.name).into_iter().chain(block.named_tools()).map(Lesson::Uses),
                );
                learnt.extend(
                    matches!(block.content, Content::Thinking { signed: true, .. }).then_some(Lesson::SignsThinking),
                );
                is_old &= old_turns.contains(&block.turn) && block.offers().is_empty();
                for (number, view) in views.iter().enumerate() {
                    let sent = &view.blocks[index];
                    learnt.extend(sent.result().is_some_and(prune::is_pruned).then_some(Lesson::IsPrunedIn(number)));
                    is_old &= !sent.marks.any();
                }
            }
            spent.extend(std::iter::repeat_n(is_old && learnt.len() == known, message.len()));
        }
        spent
    }
}
