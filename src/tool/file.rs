//! What the linter needs of a file that holds tools.

use std::fmt;
use std::ops::Range;

use serde_json::Value;

use super::draft::{Draft, Edit};

/// What is about to happen at a place.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Change {
    Remove,
    /// It gets another value.
    Replace,
    /// The place is a member that does not exist yet.
    Insert,
    /// It goes elsewhere.
    Move,
    /// Its value will be spelled anew from the parsed value.
    Restate,
}

/// Why a change has to be withheld.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Obstacle {
    SharedAnchor,
    Alias,
    Comment,
    InexactNumber,
    DuplicateKey,
    Unsupported,
    /// The rest are for tools that live in code.
    Generated,
    ServedLayout,
    Computed,
    FoundTwice,
    NotFound,
    SharedLiteral,
    OutsideLiteral,
    Doctest,
}

impl Obstacle {
    /// Whether no edit of a string could mend the finding, which makes it a note.
    pub fn is_beyond_literals(self) -> bool {
        matches!(self, Self::Generated | Self::ServedLayout)
    }
}

impl fmt::Display for Obstacle {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.write_str(match self {
            Self::SharedAnchor => "it is shared through a YAML anchor",
            Self::Alias => "it depends on a YAML anchor, alias or `<<`",
            Self::Comment => "a comment would be lost",
            Self::InexactNumber => "a number could not be restated exactly",
            Self::DuplicateKey => "a key is written twice",
            Self::Unsupported => "it is written in a form that cannot be edited safely",
            Self::Generated => {
                "it is in the schema that the server builds; run the server behind `schemacomp proxy` to remove it"
            }
            Self::ServedLayout => {
                "the SDK serves the docstring's indentation; Python 3.13 and `schemacomp proxy` remove it"
            }
            Self::Computed => "the text is computed",
            Self::FoundTwice => "several literals in the server's `sources` have this text",
            Self::NotFound => "no literal that could be read in the server's `sources` has the text",
            Self::SharedLiteral => "other descriptions use this literal too, and would not change alike",
            Self::OutsideLiteral => "the code around the literal would have to change",
            Self::Doctest => "a doctest would be lost",
        })
    }
}

/// A key that its object already has.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct DuplicateKey {
    pub(crate) pointer: String,
    /// The later member.
    pub(crate) span: Range<usize>,
}

/// A parsed text with tools in it. Pointers lead into [`Self::value`].
///
/// A format in which only some places can be written, such as source code, names an obstacle for all the others.
pub(crate) trait ToolFile: Sync {
    fn text(&self) -> &str;

    /// What the text stands for.
    fn value(&self) -> &Value;

    /// The bytes that spell the place, or else its nearest ancestor in the text.
    fn span(&self, pointer: &str) -> Range<usize>;

    /// What stands in the way of making `change` at a place of the text as it was read.
    fn obstacle(&self, pointer: &str, change: Change) -> Option<Obstacle>;

    /// The text with the edits of `drafts`, none of which lies inside another.
    fn with_drafts(&self, drafts: &[&Draft]) -> String;

    /// Reads a rewritten text as this one was read, so that it can be verified. `None` if it is malformed.
    fn reread<'t>(&'t self, text: &'t str) -> Option<Box<dyn ToolFile + 't>>;

    /// Whether every change can be made, as in most JSON, so that there is no need to ask for each.
    fn is_free_of_obstacles(&self) -> bool {
        false
    }

    /// Whether a comment would go with what `edits` remove from `draft`.
    fn loses_comment(&self, _draft: &Draft, _edits: &[Edit]) -> bool {
        false
    }

    /// Whether each tool can be written and read back without the rest of the file.
    fn has_parts(&self) -> bool {
        false
    }

    /// If so, the offset at which the tool at `pointer` starts, and a file of just its text with the same pointers.
    fn part<'p>(&'p self, _pointer: &'p str) -> Option<(usize, Box<dyn ToolFile + 'p>)> {
        None
    }

    /// Whether the text holds several records or none, rather than one value.
    fn is_stream(&self) -> bool {
        false
    }

    /// Every repetition of a key within one object, in the order of the text.
    fn duplicate_keys(&self) -> &[DuplicateKey] {
        &[]
    }
}
