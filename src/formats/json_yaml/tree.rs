//! Where each value stands in the text.

use std::borrow::Cow;
use std::collections::HashMap;
use std::ops::Range;

use crate::text::pointer;

/// Above this many members an object gets an index of its keys.
const MAX_SCANNED_MEMBERS: usize = 32;

/// One member, element or record as it is written. The offsets are in ascending order.
#[derive(Debug, Default)]
pub(super) struct TextNode<'t> {
    /// Empty unless this is a member.
    pub(super) key: Cow<'t, str>,
    /// Where the key or the dash starts; without either, the value.
    pub(super) start: usize,
    /// Just after the colon or the dash; without either, `start`.
    pub(super) head_end: usize,
    /// Where the value starts, with its YAML tag and anchor.
    pub(super) value_start: usize,
    /// Where the value starts, after its YAML tag and anchor.
    pub(super) body: usize,
    pub(super) end: usize,
    pub(super) form: Notation,
    pub(super) role: KeyRole,
    /// Whether this is an entry of a YAML block collection, and so has the rest of its last line to itself.
    pub(super) in_block: bool,
    /// A YAML construct that the writer leaves alone, such as a custom tag or an explicit `?` key.
    pub(super) is_opaque: bool,
    /// A tool whose children were let go, to save memory.
    pub(super) is_folded: bool,
    pub(super) children: Box<[TextNode<'t>]>,
    key_index: Option<Box<KeyIndex<'t>>>,
}

#[derive(Debug)]
struct KeyIndex<'t>(HashMap<Cow<'t, str>, usize>);

/// How a value is written.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(super) enum Notation {
    /// A number, a keyword or an unquoted YAML string.
    #[default]
    Plain,
    SingleQuoted,
    DoubleQuoted,
    BlockScalar(BlockScalar),
    Alias,
    Braces,
    Brackets,
    BlockMapping,
    BlockSequence,
    /// The records of JSON Lines, or several YAML documents.
    Stream,
}

/// A YAML string under a `|` or `>` header.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) struct BlockScalar {
    pub(super) is_folded: bool,
    /// The column of its text, or 0 if it has none.
    pub(super) indent: u32,
}

/// What a member contributes to its object.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(super) enum KeyRole {
    #[default]
    Ordinary,
    /// Its key is written more than once. The first gives the position and the last the value.
    Repeated,
    /// A YAML `<<`.
    Merge,
    /// It hides a member that a `<<` brings in.
    Override,
}

impl Notation {
    pub(super) fn is_object(self) -> bool {
        matches!(self, Self::Braces | Self::BlockMapping)
    }

    pub(super) fn is_array(self) -> bool {
        matches!(self, Self::Brackets | Self::BlockSequence | Self::Stream)
    }

    pub(super) fn is_block_collection(self) -> bool {
        matches!(self, Self::BlockMapping | Self::BlockSequence)
    }
}

impl<'t> TextNode<'t> {
    /// A value without a key, a tag or children.
    pub(super) fn new(form: Notation, range: Range<usize>) -> Self {
        let Range { start, end } = range;
        Self { start, head_end: start, value_start: start, body: start, end, form, ..Self::default() }
    }

    pub(super) fn with_children(mut self, children: Box<[Self]>) -> Self {
        if self.form.is_object() && children.len() > MAX_SCANNED_MEMBERS {
            let members = children.iter().enumerate().filter(|(_, child)| child.role != KeyRole::Merge);
            self.key_index = Some(Box::new(KeyIndex(members.map(|(at, child)| (child.key.clone(), at)).collect())));
        }
        self.children = children;
        self
    }

    /// The index of the child that gives the value for a key or an array index.
    pub(super) fn position(&self, token: &str) -> Option<usize> {
        match &self.key_index {
            Some(index) => index.0.get(token).copied(),
            None if self.form.is_object() => {
                self.children.iter().rposition(|child| child.key == token && child.role != KeyRole::Merge)
            }
            None => pointer::index(token).filter(|&index| index < self.children.len()),
        }
    }

    pub(super) fn child(&self, token: &str) -> Option<&Self> {
        self.position(token).map(|index| &self.children[index])
    }

    /// This node and those below it on the way to `pointer`, as far as they exist.
    pub(super) fn path<'n>(&'n self, pointer: &str) -> impl Iterator<Item = &'n Self> {
        let mut tokens = pointer::tokens(pointer);
        std::iter::successors(Some(self), move |node| node.child(&tokens.next()?))
    }

    pub(super) fn find(&self, pointer: &str) -> Option<&Self> {
        pointer::tokens(pointer).try_fold(self, |node, token| node.child(&token))
    }

    pub(super) fn count_folded(&self) -> usize {
        usize::from(self.is_folded) + self.children.iter().map(Self::count_folded).sum::<usize>()
    }

    pub(super) fn is(&self, other: &Self) -> bool {
        std::ptr::eq(self, other)
    }
}

/// What a reader notices besides values. Each list is in the order of the text.
#[derive(Debug, Default)]
pub(super) struct Landmarks {
    pub(super) comments: Vec<Range<usize>>,
    /// Members whose key was written before in the same object.
    pub(super) repeated_keys: Offsets,
    /// Numbers that their `Value` only approximates.
    pub(super) inexact_numbers: Offsets,
    /// Values with an anchor that an alias refers to.
    pub(super) shared_values: Offsets,
    /// Anchors, aliases and `<<` keys, whose meaning depends on where they stand.
    pub(super) links: Offsets,
}

/// Byte offsets in ascending order.
#[derive(Debug, Default)]
pub(super) struct Offsets(pub(super) Vec<usize>);

impl Offsets {
    pub(super) fn any_in(&self, range: Range<usize>) -> bool {
        self.0.get(self.0.partition_point(|&offset| offset < range.start)).is_some_and(|&offset| offset < range.end)
    }

    pub(super) fn contains(&self, offset: usize) -> bool {
        self.0.binary_search(&offset).is_ok()
    }
}
