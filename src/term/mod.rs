//! What every report is made of: colours, escaping, tables and diffs. Nothing here prints.

pub(crate) mod diff;
pub(crate) mod escape;
pub(crate) mod page;
pub(crate) mod style;
pub(crate) mod table;
