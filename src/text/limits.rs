//! How much of a text we read.

/// The largest file or log line that we read.
pub const MAX_BYTES: usize = 64 << 20;

/// How many objects and arrays may lie inside each other.
pub const MAX_DEPTH: usize = 128;
