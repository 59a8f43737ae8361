//! `schemacomp enrich`: having a model write the ways in which a user might ask for each tool.

mod ask;
mod plan;
mod report;
mod sift;
mod store;

pub(crate) use ask::{ask, brief, estimate};
pub(crate) use plan::Plan;
pub(crate) use report::Report;
pub(crate) use sift::sift;
pub(crate) use store::store;
