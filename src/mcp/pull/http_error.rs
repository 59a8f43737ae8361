//! Failures over HTTP, in words.

use std::error::Error as _;

use rmcp::transport::streamable_http_client::StreamableHttpError;

pub(super) type HttpError = StreamableHttpError<reqwest::Error>;

/// The cause of a failure, without the URL, whose query may hold a key.
pub(in crate::mcp) fn describe(error: &HttpError) -> String {
    match error {
        HttpError::Client(error) => {
            let root = std::iter::successors(error.source(), |&cause| cause.source()).last();
            format!("the request failed: {}", root.map_or_else(|| "no cause is known".to_owned(), ToString::to_string))
        }
        HttpError::AuthRequired(_) => "the server wants credentials (HTTP 401); send them with --header".to_owned(),
        HttpError::InsufficientScope(_) => "the server denies access with these credentials (HTTP 403)".to_owned(),
        HttpError::UnexpectedContentType(kind) => {
            format!("the server answered with {}, not with MCP", kind.as_deref().unwrap_or("no content type"))
        }
        HttpError::UnexpectedServerResponse(what) => {
            let words: Vec<_> = what.trim_end_matches([' ', ':']).split_whitespace().collect();
            format!("the server answered with {}", words.join(" "))
        }
        HttpError::Io(error) => error.to_string(),
        other => other.to_string(),
    }
}
