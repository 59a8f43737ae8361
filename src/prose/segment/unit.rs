//! One part of a description that can go.

use std::ops::Range;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Cut {
    /// A sentence, a list item, a heading or a block of code.
    Sentence,
    /// What follows a semicolon or a dash.
    Clause,
    /// Brackets and what they hold.
    Aside,
    /// A closing remark such as ", which saves time".
    Tail,
    /// The examples that end a clause, or those after the first.
    Examples,
    Filler,
    Article,
    /// The rest of a sentence or of its brackets, which only a forced cut takes.
    Rest,
}

#[derive(Clone, Debug)]
pub(in crate::prose) struct Unit {
    pub cut: Cut,
    pub sentence: usize,
    /// Its tokens, with those of the cuts inside it.
    pub tokens: Range<usize>,
    /// The unit that it cannot stay without.
    pub parent: Option<usize>,
    /// The index after the last unit under it.
    pub end: usize,
    /// Whether it stays as long as its parent does.
    pub is_tied: bool,
    /// Whether it is a heading, which cannot stay without one of the sentences under it.
    pub needs_child: bool,
}
