//! `schemacomp eval`: whether a model calls the changed tools as well as the original ones. No tool is ever run.

mod chance;
mod changes;
mod generate;
mod report;
mod task;
mod toolset;
mod trial;

pub(crate) use generate::Generator;
pub(crate) use report::EvalReport;
pub(crate) use task::Task;
pub(crate) use toolset::Toolset;
pub(crate) use trial::Trial;
