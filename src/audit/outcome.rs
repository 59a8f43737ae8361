//! What an audit comes to.

use std::collections::BTreeSet;

use super::bill::Bill;
use super::cuts::Savings;
use super::health::Metric;
use super::problems::Problem;
use super::spending::Spending;
use crate::conversation::{Api, LogPlace, Usage};

/// What a log came to.
#[derive(Debug)]
pub(crate) struct Audit {
    /// Logged usage where there is any, and estimates for the other calls.
    pub bill: Bill,
    pub estimated_calls: usize,
    /// Calls that were answered with an error, and are in no other figure.
    pub failed_calls: usize,
    /// Among the calls that have a request.
    pub conversations: usize,
    /// Models that are counted as a relative or without prices, with a sentence that says so.
    pub model_notes: BTreeSet<String>,
    pub spending: Spending,
    pub health: [Metric; 5],
    pub problems: Vec<Problem>,
    pub savings: Savings,
    /// The K with which selection was tried.
    pub top_k: usize,
    /// Empty unless they were asked for.
    pub calls: Vec<CallRecord>,
}

/// The figures of one call.
#[derive(Clone, Copy, Debug)]
pub(crate) struct CallRecord {
    pub place: LogPlace,
    pub usage: Usage,
    pub is_logged: bool,
    pub request: Option<RequestRecord>,
}

#[derive(Clone, Copy, Debug)]
pub(crate) struct RequestRecord {
    pub api: Api,
    pub conversation: usize,
    pub estimated_input: usize,
}

pub(crate) struct AuditReport<'a> {
    pub audit: &'a Audit,
    /// The names of the logs, by [`LogPlace::log`].
    pub logs: &'a [String],
    pub bad_lines: usize,
    /// The first of the bad lines.
    pub named: &'a [BadLine],
}

pub(crate) struct BadLine {
    pub place: LogPlace,
    pub message: String,
}
