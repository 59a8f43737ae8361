//! `schemacomp rewrite`: filling the rewrites file, with a model or as a worksheet. The linter applies it.

mod author;
mod brief;
mod report;
mod survey;
mod worksheet;

pub(crate) use author::Author;
pub(crate) use report::RewriteReport;
pub(crate) use survey::Survey;
pub(crate) use worksheet::Worksheet;
