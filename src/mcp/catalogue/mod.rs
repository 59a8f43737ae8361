//! The tools that the proxy offers: their names, which are permitted, how they are found, and which calls may pass.

mod call;
mod entries;
pub(super) mod lazy;
mod list;
mod names;
mod policy;
mod search;
mod summary;

pub(super) use call::{Call, Request};
pub(super) use entries::{Catalogue, Shelf};
pub(super) use list::ToolList;
pub(super) use names::Names;
pub(crate) use policy::{Lazy, Patterns, Policy};
