//! Text in; findings, new text and counts out. Nothing here reads or writes a file.

mod api;
mod compress;
mod compressed;
mod diagnostic;
mod engine;
mod entries;
mod files;
mod gate;
mod ignores;
mod job;
mod lists;
mod options;
mod outcome;
mod part;
mod savings;
mod tally;
#[cfg(test)]
mod tests;
mod thrift;

pub(crate) use api::compress_document;
pub use api::{Compression, compress_text, compress_tool};
pub(crate) use compress::warm_up;
pub(crate) use compressed::Tokens;
pub(crate) use diagnostic::OverCap;
pub use diagnostic::{AppliedFix, Diagnostic};
pub(crate) use files::{drafts, drafts_of_values, lint};
pub(crate) use gate::origin;
pub(crate) use ignores::{Ignore, Ignores};
pub(crate) use job::LintFile;
pub use options::Options;
pub(crate) use outcome::{Linted, Mode};
pub(crate) use tally::{ByRule, Tally};
