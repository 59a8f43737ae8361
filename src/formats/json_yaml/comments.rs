//! Which comments belong to which entry.

use std::ops::Range;

use rustc_hash::FxHashSet;
use serde_json::Value;

use super::parsed::Document;
use super::tree::{Notation, TextNode};
use crate::text::lines::{BREAKS, bom_len, has_break, line_end, skip_blanks, skip_blanks_back};
use crate::text::pointer;
use crate::tool::{Draft, Edit};

impl Document<'_> {
    /// Whether a comment would go with what `edits` remove from `draft`. One inside what they move out is safe.
    pub(super) fn drops_comment(&self, draft: &Draft, edits: &[Edit]) -> bool {
        if self.landmarks.comments.is_empty() {
            return false;
        }
        let (mut moved, mut going) = (FxHashSet::default(), Vec::new());
        for edit in edits {
            match edit {
                Edit::Move { from, .. } => drop(moved.insert(from)),
                Edit::Remove(at) => going.extend(pointer::get(draft.value(), at).map(|value| (at.clone(), value))),
                Edit::Set(..) => {}
            }
        }
        // The draft is walked and not the text, since a member that an earlier fix removed took its comment along.
        while let Some((at, value)) = going.pop() {
            if moved.contains(&at) {
                continue;
            }
            if draft.origin(&at).and_then(|origin| self.root.find(&origin)).is_some_and(|node| self.owns_comment(node))
            {
                return true;
            }
            match value {
                Value::Object(members) => {
                    going.extend(members.iter().map(|(key, held)| (pointer::child(&at, key), held)))
                }
                Value::Array(items) => {
                    going.extend(items.iter().enumerate().map(|(index, held)| (format!("{at}/{index}"), held)))
                }
                _ => {}
            }
        }
        false
    }

    /// Whether a comment goes with `node` and with none of its entries.
    fn owns_comment(&self, node: &TextNode) -> bool {
        let count = |node: &TextNode| self.comments_in(self.extent(node)).len();
        count(node) > node.children.iter().map(count).sum()
    }

    /// The comments that start in `range`.
    pub(super) fn comments_in(&self, range: Range<usize>) -> &[Range<usize>] {
        let comments = &self.landmarks.comments;
        let from = &comments[comments.partition_point(|comment| comment.start < range.start)..];
        &from[..from.partition_point(|comment| comment.start < range.end)]
    }

    pub(super) fn comment_ending_at(&self, offset: usize) -> Option<&Range<usize>> {
        let comments = &self.landmarks.comments;
        comments.binary_search_by_key(&offset, |comment| comment.end).ok().map(|index| &comments[index])
    }

    /// Where the line ends, if only blanks and comments stand between `offset` and there.
    pub(super) fn blank_to_line_end(&self, offset: usize) -> Option<usize> {
        let mut at = skip_blanks(self.text, offset);
        while let [comment] = self.comments_in(at..at + 1)
            && !has_break(&self.text[comment.clone()])
        {
            at = skip_blanks(self.text, comment.end);
        }
        (at == self.text.len() || self.text[at..].starts_with(BREAKS)).then_some(at)
    }

    /// Where the line starts, if only blanks and comments stand between there and `offset`.
    fn blank_from_line_start(&self, offset: usize) -> Option<usize> {
        let mut at = skip_blanks_back(self.text, offset);
        while let Some(comment) = self.comment_ending_at(at)
            && !has_break(&self.text[comment.clone()])
        {
            at = skip_blanks_back(self.text, comment.start);
        }
        (at == bom_len(self.text) || self.text[..at].ends_with(BREAKS)).then_some(at)
    }

    /// The lines of an entry between brackets, if it shares them with nothing but its comma and comments.
    pub(super) fn own_lines(&self, node: &TextNode) -> Option<Range<usize>> {
        let after = skip_blanks(self.text, node.end);
        let after = self.comments_in(after..after + 1).first().map_or(after, |comment| comment.end);
        let after = skip_blanks(self.text, after);
        let after_comma = if self.text[after..].starts_with(',') { after + 1 } else { node.end };
        Some(self.blank_from_line_start(node.start)?..self.blank_to_line_end(after_comma)?)
    }

    /// The text that goes when `node` goes.
    pub(super) fn extent(&self, node: &TextNode) -> Range<usize> {
        if node.in_block || node.form.is_block_collection() {
            node.start..line_end(self.text, node.end)
        } else {
            self.own_lines(node).unwrap_or(node.start..node.end)
        }
    }

    /// The comment that ends the line of `node`. It outlives a replacement of the value, and follows a move.
    pub(super) fn remark(&self, node: &TextNode) -> Option<&Range<usize>> {
        if self.landmarks.comments.is_empty() {
            return None;
        }
        let place = match node.form {
            Notation::BlockMapping | Notation::BlockSequence => {
                node.head_end..line_end(self.text, node.head_end).min(node.body)
            }
            Notation::BlockScalar(_) => node.body..line_end(self.text, node.body),
            _ => node.end..self.extent(node).end,
        };
        self.comments_in(place).last()
    }

    /// The comments in `range`, less the remark of `node`.
    pub(super) fn comments_besides_remark(
        &self,
        node: &TextNode,
        range: Range<usize>,
    ) -> impl Iterator<Item = &Range<usize>> {
        let remark = self.remark(node);
        self.comments_in(range).iter().filter(move |&comment| Some(comment) != remark)
    }
}
