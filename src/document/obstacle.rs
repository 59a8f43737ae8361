//! Edits that cannot be written back without harm.

use std::fmt;

use super::tree::{Form, Landmarks, Node, Role};
use super::{Document, Syntax, pointer};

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
        })
    }
}

impl Document<'_> {
    /// Whether every change can be made, as in most JSON, so that there is no need to ask for each.
    pub(crate) fn is_free_of_obstacles(&self) -> bool {
        let Landmarks { comments, repeated_keys, inexact_numbers, .. } = &self.landmarks;
        self.syntax == Syntax::Json
            && self.root.form != Form::Stream
            && comments.is_empty()
            && repeated_keys.0.is_empty()
            && inexact_numbers.0.is_empty()
    }

    /// What stands in the way of making `change` at `pointer`, a position in the text as it was read.
    pub(crate) fn obstacle(&self, pointer: &str, change: Change) -> Option<Obstacle> {
        if change == Change::Restate {
            let node = self.root.path(pointer).last()?;
            return self.landmarks.inexact_numbers.any_in(node.start..node.end).then_some(Obstacle::InexactNumber);
        }
        let (mut node, mut value) = (&self.root, Some(&self.value));
        let mut tokens = pointer::tokens(pointer).peekable();
        while let Some(token) = tokens.next() {
            let changes_records = node.form == Form::Stream && tokens.peek().is_none() && change != Change::Replace;
            if let Some(obstacle) = self.obstacle_within(node).or(changes_records.then_some(Obstacle::Unsupported)) {
                return Some(obstacle);
            }
            let Some(child) = node.child(&token) else {
                // Only a `<<` gives a value a member that its text does not have.
                return super::child(value?, &token).map(|_| Obstacle::Alias);
            };
            (node, value) = (child, super::child(value?, &token));
        }
        self.obstacle_within(node).or_else(|| self.obstacle_at(node, change))
    }

    /// What forbids any change to `node` or below it.
    fn obstacle_within(&self, node: &Node) -> Option<Obstacle> {
        first([
            (node.role == Role::Repeated, Obstacle::DuplicateKey),
            (node.form == Form::Alias, Obstacle::Alias),
            (self.landmarks.shared_values.contains(node.value_start), Obstacle::SharedAnchor),
            (node.is_opaque, Obstacle::Unsupported),
        ])
    }

    fn obstacle_at(&self, node: &Node, change: Change) -> Option<Obstacle> {
        let landmarks = &self.landmarks;
        let (whole, inside) = (node.start..node.end, node.body..node.end);
        let extent = self.extent(node);
        let is_block = node.in_block || node.form.is_block_collection();
        let has_comment = |range| self.comments_besides_remark(node, range).next().is_some();
        let holds_shared = (landmarks.shared_values.any_in(whole.clone()), Obstacle::SharedAnchor);
        let uncovers_merged = (node.role == Role::Override, Obstacle::Alias);
        match change {
            Change::Remove => first([holds_shared, uncovers_merged]),
            Change::Move => first([
                holds_shared,
                uncovers_merged,
                (landmarks.links.any_in(whole), Obstacle::Alias),
                (landmarks.repeated_keys.any_in(inside), Obstacle::DuplicateKey),
                (node.form.is_block_collection() && node.value_start < node.body, Obstacle::Unsupported),
                (!node.form.is_block_collection() && has_comment(extent.start..node.body), Obstacle::Comment),
                (!node.form.is_block_collection() && has_comment(node.end..extent.end), Obstacle::Comment),
            ]),
            Change::Replace | Change::Insert | Change::Restate => first([
                holds_shared,
                (landmarks.links.any_in(inside), Obstacle::Alias),
                (has_comment(if is_block { extent } else { node.value_start..node.end }), Obstacle::Comment),
            ]),
        }
    }
}

fn first<const N: usize>(candidates: [(bool, Obstacle); N]) -> Option<Obstacle> {
    candidates.into_iter().find_map(|(applies, obstacle)| applies.then_some(obstacle))
}
