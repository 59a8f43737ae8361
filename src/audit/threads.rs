//! Finding the call that another one continues, by id or by shared history.

use std::rc::Rc;

use super::cache::Prompt;
use super::call::LoggedCall;
use super::cuts::Ends;
use crate::conversation::{Block, Digest, LogPlace, Memo, Request, Role};

/// What is kept of a call, to compare the next one with.
pub(super) struct Sent {
    pub place: LogPlace,
    /// Its position among all calls.
    pub number: usize,
    pub conversation: usize,
    pub model: String,
    pub time: Option<f64>,
    pub lifetime: Option<f64>,
    pub tokens: usize,
    /// The tools in the prompt, by name.
    pub tools: Vec<(String, Digest)>,
    pub settings: Vec<Digest>,
    pub blocks: Vec<Digest>,
    pub system_len: usize,
    /// Whether the provider held the tools and the system prompt, so that they are not known.
    pub is_partial: bool,
    pub ends: Ends,
}

/// The recent calls, under every key by which a later one may look for them.
pub(super) struct Threads {
    calls: Memo<Rc<Sent>>,
    pub latest: Option<Rc<Sent>>,
    pub conversations: usize,
}

impl Default for Threads {
    fn default() -> Self {
        Self { calls: Memo::with_megabytes(16), latest: None, conversations: 0 }
    }
}

impl Threads {
    /// The call before this one in its conversation.
    pub(super) fn previous(&mut self, call: &LoggedCall, request: &Request, prompt: &Prompt) -> Option<Rc<Sent>> {
        if let Some(id) = call.conversation_id.or(request.server_history()) {
            return self.calls.get(Digest::of(id));
        }
        // It ended where the latest reply begins, or earlier if the log has gaps.
        let before_reply = request.blocks.iter().rposition(|block| block.turn < request.turns())?;
        (request.system_len()..=before_reply).rev().find_map(|end| {
            let unchanged = self.calls.get(prompt.digests[request.offers.len() + end]);
            unchanged.or_else(|| self.calls.get(ending(&request.blocks[..=end])))
        })
    }

    /// The number of the conversation that a call belongs to, from 1.
    pub(super) fn conversation_after(&mut self, previous: Option<&Sent>) -> usize {
        self.conversations += usize::from(previous.is_none());
        previous.map_or(self.conversations, |previous| previous.conversation)
    }

    pub(super) fn remember(&mut self, sent: Sent, call: &LoggedCall, request: &Request, prompt: &Prompt) {
        let names: usize = sent.tools.iter().map(|(name, _)| name.len() + size_of::<(String, Digest)>()).sum();
        let bytes = size_of::<Sent>() + names + size_of_val(&*sent.blocks) + size_of_val(&*sent.ends);
        let sent = Rc::new(sent);
        let ids = [call.conversation_id, call.response_id, request.body.get("conversation")];
        let by_history = [prompt.digests.last().copied(), Some(ending(&request.blocks))];
        for key in ids.into_iter().flatten().map(Digest::of).chain(by_history.into_iter().flatten()) {
            self.calls.insert(key, Rc::clone(&sent), bytes);
        }
        self.latest = Some(sent);
    }
}

/// Recognises a history by its last two blocks, and so even after its start or its results were rewritten.
fn ending(blocks: &[Block]) -> Digest {
    let last_two = blocks.iter().rev().take(2).filter(|block| block.role != Role::System);
    let identity = |block: &Block| block.result().map_or(block.digest, |result| result.digest(std::iter::empty()));
    std::iter::once(Digest::of("ending")).chain(last_two.map(identity)).collect()
}
