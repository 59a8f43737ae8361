//! As much of a file's structure as it takes to tell equal literals apart.

use std::ops::Range;

use super::literal::Literal;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Role {
    /// A function, class or variable, which other code can mention.
    Definition,
    /// A parameter, a keyword argument or an object's member.
    Member,
    /// A call's arguments under the function's name, an object, a list or the whole file.
    Group,
}

#[derive(Debug)]
pub(crate) struct Block {
    pub role: Role,
    pub span: Range<usize>,
    /// Empty if it has none.
    pub name: Range<usize>,
    pub parent: Option<usize>,
}

#[derive(Debug, Default)]
pub(crate) struct Outline {
    /// In the order of the text, starting with the whole file.
    pub blocks: Vec<Block>,
    pub literals: Vec<Literal>,
    /// The names that the code uses, in the order of the text.
    pub mentions: Vec<Range<usize>>,
}

impl Outline {
    /// A block and those around it, from the inside out.
    pub fn outwards(&self, block: usize) -> impl Iterator<Item = usize> {
        std::iter::successors(Some(block), |&block| self.blocks[block].parent)
    }

    /// A block and all inside it.
    pub fn inwards(&self, block: usize) -> Range<usize> {
        block..self.blocks.partition_point(|other| other.span.start < self.blocks[block].span.end)
    }

    pub fn mentions_in(&self, block: usize) -> &[Range<usize>] {
        let first_from = |offset| self.mentions.partition_point(|mention| mention.start < offset);
        &self.mentions[first_from(self.blocks[block].span.start)..first_from(self.blocks[block].span.end)]
    }
}
