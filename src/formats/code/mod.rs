//! Python, TypeScript and JavaScript: the string literals in a source file, and a new text in a literal's own style.

mod language;
mod layout;
mod literal;
mod outline;
mod passage;
mod quoting;
mod scan;
#[cfg(test)]
mod tests;
mod write;

pub(crate) use language::Language;
pub(crate) use literal::{Kind, Literal};
pub(crate) use outline::{Block, Outline, Role};
pub(crate) use passage::{Opening, Passage, squashed};
pub(crate) use scan::scan;
pub(crate) use write::{Splice, rewrite};
