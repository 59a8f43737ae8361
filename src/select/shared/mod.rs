//! A registry in Postgres that many agents share. It ranks with the embedded index's own code.

mod changed;
mod changes;
mod indexed;
mod model;
mod reader;
mod shortlist;
mod writer;

pub(crate) use changed::Changed;
pub(crate) use changes::{Push, push, record, remove};
pub(crate) use reader::Shared;
pub(crate) use writer::Access;
