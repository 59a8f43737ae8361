//! A server's answer as the linter sees it: JSON in which only the descriptions that are written as literals can change.

use std::ops::Range;

use rustc_hash::FxHashMap;
use serde_json::Value;

use crate::formats::Document;
use crate::tool::{Change, Draft, Obstacle, ToolFile};

pub(super) struct Answer<'a> {
    pub document: &'a Document<'a>,
    /// Each description's place, with what keeps it from being rewritten.
    pub descriptions: FxHashMap<&'a str, Option<Obstacle>>,
}

impl ToolFile for Answer<'_> {
    fn text(&self) -> &str {
        self.document.text()
    }

    fn value(&self) -> &Value {
        self.document.value()
    }

    fn span(&self, pointer: &str) -> Range<usize> {
        self.document.span(pointer)
    }

    fn obstacle(&self, pointer: &str, change: Change) -> Option<Obstacle> {
        match (self.descriptions.get(pointer), change) {
            (None, _) | (_, Change::Move) => Some(Obstacle::Generated),
            (Some(obstacle), Change::Replace) => *obstacle,
            (Some(_), _) => Some(Obstacle::OutsideLiteral),
        }
    }

    fn with_drafts(&self, drafts: &[&Draft]) -> String {
        self.document.with_drafts(drafts)
    }

    fn reread<'t>(&'t self, text: &'t str) -> Option<Box<dyn ToolFile + 't>> {
        self.document.reread(text)
    }
}
