//! The five APIs' requests, usage and logs behind one view.
//!
//! A [`Request`] is what the model is sent, in the order of the prompt: [`Offer`]s of tools, then [`Block`]s. It borrows
//! from the parsed body and is cheap to clone, so `trim` edits the view and `audit` prices edited views.

mod api;
mod block;
mod digest;
mod estimate;
mod fold;
mod log;
mod log_reader;
mod messages;
mod offer;
mod records;
mod repeats;
mod request;
mod response;
mod terms;
#[cfg(test)]
mod tests;
mod usage;

pub(crate) use api::Api;
pub(crate) use block::{Block, Call, Content, Marks, Piece, Role, ToolResult};
pub(crate) use digest::{Digest, Memo, Unmarked};
pub(crate) use estimate::{Estimate, Estimator, Parts};
pub(crate) use fold::{Fold, Sum};
pub(crate) use log::Entry;
pub(crate) use log_reader::{LogReader, Place, read_log};
pub(crate) use offer::{Offer, is_deferred_toolset, toolset_defers};
pub(crate) use records::{Fault, Record, Records};
pub(crate) use repeats::{Answer, Repeats};
pub(crate) use request::Request;
pub(crate) use usage::{Pass, Usage};

/// What Anthropic, OpenAI and Bedrock call a cache marker.
pub(crate) const MARKER_KEYS: [&str; 3] = ["cache_control", "prompt_cache_breakpoint", "cachePoint"];

/// The members under which a block holds other blocks, each of which can carry a marker.
const NESTING_KEYS: [&str; 4] = ["content", "output", "source", "tool_references"];
