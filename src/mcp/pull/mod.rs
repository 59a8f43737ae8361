//! Reading a live server's whole tool list.

#[cfg(feature = "http")]
mod headers;
#[cfg(feature = "http")]
mod http;
#[cfg(feature = "http")]
mod http_error;
mod listing;
mod outcome;
mod pretty;
mod run;
mod stderr_tail;
mod stdio;
mod transport;

#[cfg(feature = "http")]
pub(crate) use http::from_url;
pub(crate) use pretty::indent as indent_json;
pub(crate) use run::output_of;
pub(crate) use stdio::from_command;
#[cfg(feature = "http")]
pub(super) use {
    headers::Headers,
    http::{bounded_body, http_client},
    http_error::describe,
    outcome::quote,
};

#[cfg(not(feature = "http"))]
pub(crate) fn from_url(
    _: &str,
    _: &[String],
    _: std::time::Duration,
) -> Result<outcome::PulledTools, outcome::PullError> {
    let advice = "a server's URL needs the `http` feature: add `--features http` to the `cargo install` command";
    Err(outcome::PullError::Other(advice.to_owned()))
}
