//! An audit as text and JSON.

mod json;
mod text;
mod words;

pub(crate) use json::json;
pub(crate) use text::{misses, text};
