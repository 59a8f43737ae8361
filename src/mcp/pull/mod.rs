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
mod stderr_tail;
mod stdio;
mod transport;

#[cfg(feature = "http")]
pub(crate) use http::from_url;
pub(crate) use outcome::PulledTools;
pub(crate) use stdio::from_command;
