//! JSON and YAML as the linter sees them.

use std::ops::Range;

use serde_json::Value;

use super::parsed::Document;
use super::part::Part;
use super::syntax::Syntax;
use super::tree::{Landmarks, Notation};
use crate::tool::{Change, Draft, DuplicateKey, Edit, Obstacle, ToolFile};

impl ToolFile for Document<'_> {
    fn text(&self) -> &str {
        self.text
    }

    fn value(&self) -> &Value {
        &self.value
    }

    fn span(&self, pointer: &str) -> Range<usize> {
        Document::span(self.unfolded(pointer).as_ref().unwrap_or(self), pointer)
    }

    fn obstacle(&self, pointer: &str, change: Change) -> Option<Obstacle> {
        self.obstacle_to(pointer, change)
    }

    fn with_drafts(&self, drafts: &[&Draft]) -> String {
        self.rewrite(drafts.iter().copied())
    }

    fn reread<'t>(&'t self, text: &'t str) -> Option<Box<dyn ToolFile + 't>> {
        let parse = if self.root.count_folded() > 0 { Document::parse_folded } else { Document::parse };
        Some(Box::new(parse(text, self.syntax).ok()?))
    }

    fn is_free_of_obstacles(&self) -> bool {
        let Landmarks { comments, repeated_keys, inexact_numbers, .. } = &self.landmarks;
        let is_plain = comments.is_empty() && repeated_keys.0.is_empty() && inexact_numbers.0.is_empty();
        self.syntax == Syntax::Json && !self.is_stream() && is_plain
    }

    fn loses_comment(&self, draft: &Draft, edits: &[Edit]) -> bool {
        self.drops_comment(draft, edits)
    }

    fn has_parts(&self) -> bool {
        self.syntax == Syntax::Json
    }

    fn part<'p>(&'p self, pointer: &'p str) -> Option<(usize, Box<dyn ToolFile + 'p>)> {
        let part = self.has_parts().then(|| Part::new(self, pointer))??;
        Some((part.range.start, Box::new(part)))
    }

    fn is_stream(&self) -> bool {
        self.root.form == Notation::Stream
    }

    fn duplicate_keys(&self) -> &[DuplicateKey] {
        &self.duplicate_keys
    }
}
