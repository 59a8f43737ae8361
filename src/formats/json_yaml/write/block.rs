//! YAML's block mappings and sequences. An entry is written up to the end of its last line.

use std::ops::Range;

use super::item::Item;
use super::plan::taken_slots;
use super::writer::Writer;
use crate::formats::json_yaml::tree::TextNode;
use crate::text::lines::{break_len, column, last_break, line_end, line_start};

/// How far the text after `- ` is indented.
const DASH_WIDTH: usize = 2;

impl<'a> Writer<'a> {
    /// Writes a document in the place of the block collection `node`, and gives the offset at which the source goes on.
    pub(super) fn block_record(&mut self, item: &Item<'a>, node: &'a TextNode<'a>) -> usize {
        if item.in_place().is_some_and(|former| former.is(node)) {
            self.block_in_place(node, item);
        } else if self.is_block_collection(item) && self.out[line_start(&self.out, self.out.len())..].trim().is_empty()
        {
            let column = column(&self.out, self.out.len());
            self.comments_above(item, column);
            self.block_collection(item, column);
        } else {
            self.inline_value(item, false);
        }
        line_end(self.source, node.end)
    }

    /// Writes an entry whose key or dash stands at `column`, where the current line has got to.
    fn block_entry(&mut self, item: &Item<'a>, column: usize) {
        self.least_flow_indent = column + self.style.indent.len();
        match item.key {
            Some(key) => self.key(item, key, true),
            None => self.push("-"),
        }
        match item.in_place() {
            Some(node) => self.block_in_place(node, item),
            None => self.block_replacement(item, column),
        }
    }

    fn block_in_place(&mut self, node: &'a TextNode<'a>, item: &Item<'a>) {
        let end = line_end(self.source, node.end);
        match &item.content.items {
            None => {
                self.copy(node.head_end..end);
                self.note_seam(node);
            }
            Some(_) if !node.form.is_block_collection() => {
                self.copy(node.head_end..node.value_start);
                self.as_written(node, &item.content, false);
                self.copy(node.end..end);
            }
            Some(items) if items.is_empty() => self.emptied(node),
            Some(items) => {
                self.copy(node.head_end..node.body);
                self.edit_block(node, items);
            }
        }
    }

    /// Writes `{}` or `[]` for a collection that lost every entry, and the comments that stood between them.
    fn emptied(&mut self, node: &'a TextNode<'a>) {
        // The brackets go after the tag and the anchor, and before any comment that follows those.
        let mut at = self.source[..node.body].trim_ascii_end().len();
        while let Some(comment) = self.document.comment_ending_at(line_end(self.source, at)).filter(|c| c.start < at) {
            at = self.source[..comment.start].trim_ascii_end().len();
        }
        let at = at.max(node.head_end);
        self.copy(node.head_end..at);
        self.push(if at > node.start { " " } else { "" });
        self.push(if node.form.is_object() { "{}" } else { "[]" });
        self.copy(self.without_last_line(at..node.body));
        for slot in 1..node.children.len() {
            self.copy(self.without_last_line(self.gap_before(node, slot)));
        }
    }

    /// Writes the entries of `node`, starting where its first entry stood.
    fn edit_block(&mut self, node: &'a TextNode<'a>, items: &[Item<'a>]) {
        let column = self.shifted_column(column(self.source, node.body));
        let is_taken = taken_slots(items, node);
        let first_removed_before = |slot| is_taken[..slot].iter().rposition(|&taken| taken).map_or(0, |at| at + 1);
        for (position, item) in items.iter().enumerate() {
            let slots = item.slot.map_or(0..0, |slot| first_removed_before(slot).max(1)..slot + 1);
            let lead_start = self.out.len();
            for slot in slots {
                self.copy(self.without_last_line(self.gap_before(node, slot)));
            }
            match item.slot {
                Some(slot @ 1..) => {
                    let gap = self.gap_before(node, slot);
                    self.copy(self.without_last_line(gap.clone()).end..gap.end);
                }
                _ => self.new_line(&" ".repeat(column)),
            }
            if position == 0 {
                self.join_first_line(lead_start);
            }
            self.block_entry(item, column);
        }
        for slot in first_removed_before(is_taken.len()).max(1)..is_taken.len() {
            self.copy(self.without_last_line(self.gap_before(node, slot)));
        }
    }

    /// A collection's first entry needs no line break before it, so takes out the one written at `lead_start`.
    fn join_first_line(&mut self, lead_start: usize) {
        let line = line_start(&self.out, lead_start);
        let surplus = if self.out[line..lead_start].trim_ascii().is_empty() {
            line..lead_start + break_len(&self.out, lead_start)
        } else {
            lead_start..self.out.len() - self.out[lead_start..].trim_ascii_start().len()
        };
        self.out.replace_range(surplus, "");
    }

    /// The line break, comments, blank lines and indentation before an entry other than the first.
    fn gap_before(&self, node: &TextNode, slot: usize) -> Range<usize> {
        let start = node.children[slot].start;
        line_end(self.source, node.children[slot - 1].end).min(start)..start
    }

    fn without_last_line(&self, gap: Range<usize>) -> Range<usize> {
        gap.start..last_break(self.source, gap.clone()).unwrap_or(gap.start)
    }

    /// The comments of a block collection that are on none of its entries' lines.
    pub(super) fn comments_between_entries(&self, node: &'a TextNode<'a>) -> Vec<&'a Range<usize>> {
        let document = self.document;
        let between = (1..node.children.len()).flat_map(|slot| document.comments_in(self.gap_before(node, slot)));
        document.comments_besides_remark(node, node.head_end..node.body).chain(between).collect()
    }

    /// Writes a moved or new value after the colon or the dash of an entry at `column`.
    fn block_replacement(&mut self, item: &Item<'a>, column: usize) {
        if self.is_block_collection(item) {
            let inner = column + self.nesting(item);
            let head_end = self.out.len();
            self.remarks(item);
            if item.key.is_none() && self.out.len() == head_end {
                self.push(" ");
            } else {
                self.new_line(&" ".repeat(inner));
            }
            self.comments_above(item, inner);
            return self.block_collection(item, inner);
        }
        self.push(" ");
        if self.try_block_scalar(item, column) {
            return;
        }
        if item.content.value.is_object() || item.content.value.is_array() {
            self.inline_value(item, false);
        } else {
            self.scalar(item, true);
        }
        self.remarks(item);
    }

    fn is_block_collection(&self, item: &Item) -> bool {
        let content = &item.content;
        let has_entries = content.items.as_ref().map_or(content.source.is_some(), |items| !items.is_empty());
        has_entries
            && content.source.map_or(!self.is_inline_list(content.value), |source| source.form.is_block_collection())
    }

    /// How much further than its key or dash a moved or new collection is indented.
    fn nesting(&self, item: &Item) -> usize {
        let was_member = |source: &&TextNode| source.in_block && self.source[..source.head_end].ends_with(':');
        match item.content.source.filter(was_member) {
            _ if item.key.is_none() => DASH_WIDTH,
            Some(source) => column(self.source, source.body).saturating_sub(column(self.source, source.start)),
            None if item.content.value.is_array() && self.style.has_flush_lists => 0,
            None => self.style.indent.len(),
        }
    }

    /// Writes the comments that stood above the first entry of a moved collection.
    fn comments_above(&mut self, item: &Item<'a>, column: usize) {
        let Some(source) = item.content.source else { return };
        for comment in self.document.comments_besides_remark(source, source.head_end..source.body) {
            self.copy(comment.clone());
            self.new_line(&" ".repeat(column));
        }
    }

    /// Writes the entries of a moved or new collection at `to`, the column that the current line has got to.
    fn block_collection(&mut self, item: &Item<'a>, to: usize) {
        let (items, indent) = (item.content.items.as_deref(), " ".repeat(to));
        let Some(source) = item.content.source else {
            for (position, item) in items.unwrap_or_default().iter().enumerate() {
                if position > 0 {
                    self.new_line(&indent);
                }
                self.block_entry(item, to);
            }
            return;
        };
        self.shifted(column(self.source, source.body), indent, |writer| match items {
            Some(items) => writer.edit_block(source, items),
            None => {
                writer.copy(source.body..line_end(writer.source, source.end));
                writer.note_seam(source);
            }
        });
    }
}
