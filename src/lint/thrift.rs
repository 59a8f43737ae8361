//! Which fixes to give up, so that a tool does not grow.

use crate::rules::Fix;
use crate::tool::Edit;

/// A tool is fixed at each of these in turn, until it comes out no larger than it was.
#[derive(Clone, Copy)]
pub(super) enum Thrift {
    EveryFix,
    NoNewSentences,
    RemovalsOnly,
}

impl Thrift {
    pub fn stricter(self) -> Option<Self> {
        match self {
            Self::EveryFix => Some(Self::NoNewSentences),
            Self::NoNewSentences => Some(Self::RemovalsOnly),
            Self::RemovalsOnly => None,
        }
    }

    pub fn allows(self, fix: &Fix) -> bool {
        match self {
            Self::EveryFix => true,
            Self::NoNewSentences => !fix.adds_sentence,
            Self::RemovalsOnly => only_remove(&fix.edits),
        }
    }
}

/// Such edits cannot add a token.
pub(super) fn only_remove(edits: &[Edit]) -> bool {
    edits.iter().all(|edit| matches!(edit, Edit::Remove(_)))
}
