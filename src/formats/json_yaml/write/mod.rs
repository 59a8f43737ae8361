//! Writes drafts back: source text wherever it still holds, and new text in the style of the old.

mod block;
mod block_scalar;
mod brackets;
mod hidden;
mod inline;
mod item;
mod json_text;
mod plan;
mod seam;
mod writer;
mod yaml_text;

use super::parsed::Document;
use super::syntax::Syntax;
use super::tree::{Notation, TextNode};
use crate::text::lines::has_break;
use crate::tool::Draft;
use item::Item;
pub(crate) use json_text::minify;
use plan::Planner;
use writer::Writer;

impl Document<'_> {
    /// The text with the edits of `drafts`, none of which may lie inside another.
    /// An edit against which there is an [`Obstacle`](super::Obstacle) may lose comments or come out wrong.
    pub(crate) fn rewrite<'d>(&'d self, drafts: impl IntoIterator<Item = &'d Draft>) -> String {
        let plan = Planner(self).document(drafts);
        if plan.in_place().is_some() && plan.content.items.is_none() {
            return self.text.to_owned();
        }
        let mut writer = Writer::new(self, self.text.len());
        match (self.root.form, &plan.content.items) {
            (Notation::Stream, Some(records)) if plan.in_place().is_some() => writer.records(records),
            _ => {
                writer.copy(0..self.root.start);
                let end = writer.record(&plan, &self.root);
                writer.copy(end..self.text.len());
            }
        }
        writer.finish()
    }

    /// The new text of the JSON value that `draft` is of, with its key.
    pub(super) fn rewrite_alone(&self, draft: &Draft) -> Option<String> {
        let plan = Planner(self).draft(draft);
        let node = plan.former?;
        let is_expanded = has_break(&self.text[node.start..node.end]);
        let mut writer = Writer::new(self, node.end - node.start);
        // New lines are indented from the one that the value starts on.
        let indent = if is_expanded { writer.indent_at(self.text, node.start) } else { String::new() };
        writer.out.extend([&indent, &self.text[node.start..node.value_start]]);
        writer.inline_value(&plan, is_expanded);
        Some(writer.finish()[indent.len()..].to_owned())
    }

    /// The value of `draft` as plain JSON. Where the source is JSON, its layout, escapes and numbers are kept.
    pub(crate) fn excerpt(&self, draft: &Draft) -> String {
        if self.syntax == Syntax::Yaml {
            return format!("{:#}", draft.value());
        }
        let plan = Planner(self).draft(draft);
        let is_expanded = plan.former.is_some_and(|node| has_break(&self.text[node.body..node.end]));
        let mut writer = Writer::new(self, 0);
        writer.inline_value(&Item { former: None, ..plan }, is_expanded);
        json_text::without_extensions(&writer.finish())
    }
}

impl<'a> Writer<'a> {
    /// Writes a top-level value in the place of `node`, and gives the offset at which the source goes on.
    fn record(&mut self, item: &Item<'a>, node: &'a TextNode<'a>) -> usize {
        if node.form.is_block_collection() {
            return self.block_record(item, node);
        }
        if node.start == node.end && item.in_place().is_none() && node.start > 0 {
            // An empty YAML document ends right after its `---`.
            self.push(" ");
        }
        self.inline_value(item, has_break(&self.source[node.body..node.end]));
        node.end
    }

    /// Writes a stream. The text between records stays, and records fill its gaps in order.
    fn records(&mut self, records: &[Item<'a>]) {
        let nodes = &self.document.root.children;
        let mut copied = 0;
        for (index, record) in records.iter().enumerate() {
            if let Some(node) = nodes.get(index) {
                self.copy(copied..node.start);
                copied = self.record(record, node);
                continue;
            }
            if index > 0 {
                self.new_line("");
            }
            self.push(if self.is_yaml() { "--- " } else { "" });
            self.inline_value(record, false);
        }
        let last_end = nodes.last().map_or(0, |last| last.end);
        self.copy(copied.max(last_end)..self.source.len());
    }
}
