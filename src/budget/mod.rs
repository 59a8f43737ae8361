//! What each tool weighs, and whether a set of tools fits its budget.

mod change;
mod cost;
mod deferred;
mod entries;
mod inventory;
mod options;
mod rest;
mod share;
#[cfg(test)]
mod tests;
mod verdict;
mod weigh;

pub(crate) use change::Changes;
pub(crate) use cost::{Caching, DAYS_A_MONTH, MonthlyCost};
pub(crate) use inventory::{Inventory, Skipped, Weight};
pub(crate) use options::Options;
pub(crate) use rest::{Origin, Rest, UsageLog};
pub(crate) use share::Share;
pub(crate) use verdict::{Outcome, Verdict};
pub(crate) use weigh::weigh;
