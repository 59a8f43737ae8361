//! What can be wrong with a line of a log.

use crate::text::MAX_BYTES;

/// Why a record is of no use. The records after it still are.
#[derive(Debug, thiserror::Error)]
pub(crate) enum RecordFault {
    #[error("longer than the limit of {} MiB", MAX_BYTES >> 20)]
    TooLong,
    #[error("not UTF-8, nor UTF-16 with a byte order mark")]
    Encoding,
    #[error("not valid JSON: {0}")]
    Syntax(String),
    #[error("neither a request (with `messages`, `input` or `contents`) nor a response with usage")]
    Shape,
    #[error("`expected_tools` is not a list of names")]
    ExpectedTools,
    #[error("`{0}` is not a time in RFC 3339 or RFC 2822, nor a count since 1970")]
    Time(&'static str),
}
