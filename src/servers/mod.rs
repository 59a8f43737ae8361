//! Tools that live in code: asking the configured servers for them, and finding and fixing their descriptions.

mod answer;
mod ask;
mod code;
mod compare;
mod fix;
mod index;
mod locate;
mod plan;
mod reach;
mod report;
mod review;
#[cfg(test)]
mod tests;

pub(crate) use ask::{Servers, ask, build};
pub(crate) use fix::fix;
pub(crate) use report::by_file;
pub(crate) use review::Review;
