//! `schemacomp check`: linting the files of one or more projects, and writing the fixes. Nothing here prints.

mod accept;
mod batches;
mod checked;
mod config_file;
mod excerpt;
mod project;
mod remaining;
pub(crate) mod report;
mod request;
mod run;
mod served;

pub(crate) use accept::add_ignores;
pub(crate) use checked::Checked;
pub(crate) use project::{Project, find_projects};
pub(crate) use request::{CheckRequest, ReportNeeds, ShownDiff};
pub(crate) use run::run;
