//! Where a logged agent's bill goes, what breaks its cache, and what each cut would save.
//!
//! A log is read once. What has to be remembered between calls sits in bounded tables.

mod auditor;
mod bill;
mod cache;
mod call;
mod cause;
mod cuts;
mod difference;
mod health;
mod outcome;
mod problems;
mod replay;
pub(crate) mod report;
mod settings;
mod spending;
#[cfg(test)]
mod tests;
mod threads;

pub(crate) use auditor::Auditor;
pub(crate) use outcome::{AuditReport, BadLine};
pub(crate) use settings::AuditSettings;
