//! A registry's tables in Postgres. All SQL is here, and every name, query and text in it is a parameter.

mod address;
mod postings;
mod session;
mod tools;
mod transaction;
mod usage;
mod vectors;

pub(crate) use address::Address;
pub(crate) use postings::{Posting, PostingEdits};
pub(crate) use session::Session;
pub(crate) use tools::{Id, ToolRow, is_storable_name};
pub(crate) use transaction::Totals;
