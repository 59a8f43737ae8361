//! An audit as text and JSON.

mod json;
mod text;
mod words;

pub(crate) use json::json;
pub(crate) use text::{misses, text};

use crate::audit::{Audit, Place};

pub(crate) struct Report<'a> {
    pub audit: &'a Audit,
    /// The names of the logs, by [`Place::log`].
    pub logs: &'a [String],
    pub bad_lines: usize,
    /// The first of the bad lines.
    pub named: &'a [BadLine],
}

pub(crate) struct BadLine {
    pub place: Place,
    pub message: String,
}
