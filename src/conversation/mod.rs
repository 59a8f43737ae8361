//! The five APIs' requests, usage and logs behind one view.
//!
//! A [`Request`] is what the model is sent, in the order of the prompt: [`Offer`]s of tools, then [`Block`]s. It borrows
//! from the parsed body and is cheap to clone, so `trim` edits the view and `audit` prices edited views.

mod api;
mod block;
mod digest;
mod estimate;
mod fault;
mod fold;
mod log;
mod log_reader;
mod marker;
mod messages;
mod offer;
mod records;
mod repeats;
mod request;
mod response;
mod sum;
mod terms;
#[cfg(test)]
mod tests;
mod usage;

pub(crate) use api::Api;
pub(crate) use block::{Block, Content, Role, ToolResult};
pub(crate) use digest::{Digest, Memo, Unmarked};
pub(crate) use estimate::{Estimate, Estimator};
pub(crate) use fault::RecordFault;
pub(crate) use log::LogEntry;
pub(crate) use log_reader::{LogPlace, LogReader, read_log};
pub(crate) use marker::{MARKER_KEYS, Marks};
pub(crate) use offer::{Offer, is_deferred_toolset, toolset_defers};
pub(crate) use records::{Record, Records};
pub(crate) use repeats::{Answer, Repeats};
pub(crate) use request::Request;
pub(crate) use sum::Sum;
pub(crate) use usage::{BilledPass, Usage};
