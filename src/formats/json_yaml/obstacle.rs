//! Edits that cannot be written back without harm.

use super::parsed::Document;
use super::tree::{KeyRole, Notation, TextNode};
use crate::text::pointer;
use crate::tool::{Change, Obstacle};

impl Document<'_> {
    /// What stands in the way of making `change` at `pointer`, a position in the text as it was read.
    pub(super) fn obstacle_to(&self, pointer: &str, change: Change) -> Option<Obstacle> {
        if change == Change::Restate {
            let node = self.root.path(pointer).last()?;
            return self.landmarks.inexact_numbers.any_in(node.start..node.end).then_some(Obstacle::InexactNumber);
        }
        let (mut node, mut value) = (&self.root, Some(&self.value));
        let mut tokens = pointer::tokens(pointer).peekable();
        while let Some(token) = tokens.next() {
            let changes_records = node.form == Notation::Stream && tokens.peek().is_none() && change != Change::Replace;
            if let Some(obstacle) = self.obstacle_within(node).or(changes_records.then_some(Obstacle::Unsupported)) {
                return Some(obstacle);
            }
            let Some(child) = node.child(&token) else {
                // Only a `<<` gives a value a member that its text does not have.
                return pointer::step(value?, &token).map(|_| Obstacle::Alias);
            };
            (node, value) = (child, pointer::step(value?, &token));
        }
        self.obstacle_within(node).or_else(|| self.obstacle_at(node, change))
    }

    /// What forbids any change to `node` or below it.
    fn obstacle_within(&self, node: &TextNode) -> Option<Obstacle> {
        first([
            (node.role == KeyRole::Repeated, Obstacle::DuplicateKey),
            (node.form == Notation::Alias, Obstacle::Alias),
            (self.landmarks.shared_values.contains(node.value_start), Obstacle::SharedAnchor),
            (node.is_opaque, Obstacle::Unsupported),
        ])
    }

    fn obstacle_at(&self, node: &TextNode, change: Change) -> Option<Obstacle> {
        let landmarks = &self.landmarks;
        let (whole, inside) = (node.start..node.end, node.body..node.end);
        let extent = self.extent(node);
        let is_block = node.in_block || node.form.is_block_collection();
        let has_comment = |range| self.comments_besides_remark(node, range).next().is_some();
        let holds_shared = (landmarks.shared_values.any_in(whole.clone()), Obstacle::SharedAnchor);
        let uncovers_merged = (node.role == KeyRole::Override, Obstacle::Alias);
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
