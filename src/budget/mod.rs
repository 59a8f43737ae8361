//! What each tool weighs, and whether a set of tools fits its budget.

mod change;
mod cost;
mod deferred;
mod entries;
mod inventory;
pub(crate) mod report;
mod rest;
mod set;
mod settings;
mod share;
mod skipped;
mod survey;
#[cfg(test)]
mod tests;
mod verdict;
mod weigh;

pub(crate) use set::BudgetSet;
pub(crate) use settings::BudgetSettings;
pub(crate) use share::Share;
pub(crate) use survey::Survey;
pub(crate) use verdict::Standing;
