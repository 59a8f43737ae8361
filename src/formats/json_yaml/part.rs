//! One tool of a JSON text as a file of its own, and large texts that hold their tools folded until then.

use std::ops::Range;

use serde_json::Value;

use super::parsed::Document;
use super::read;
use super::syntax::{ParseError, Syntax};
use super::tree::{Notation, TextNode};
use crate::text::lines::has_break;
use crate::text::pointer;
use crate::tool::{self, Change, Draft, Edit, Obstacle, ToolFile};

/// Tools are folded after this many values. That spares a small text a second reading, and leaves enough to show its style.
const VALUES_BEFORE_FOLDING: usize = 20_000;

impl<'t> Document<'t> {
    /// As [`Self::parse`], but the later tools of a large JSON text keep only what it takes to find and list them.
    /// [`ToolFile::part`] has the rest, and is the only way to rewrite them.
    pub(crate) fn parse_folded(text: &'t str, syntax: Syntax) -> Result<Self, ParseError> {
        let document = Self::read(text, syntax, VALUES_BEFORE_FOLDING)?;
        let is_folded = |tool: &&tool::Tool| document.root.find(tool.pointer()).is_some_and(|node| node.is_folded);
        // The reader goes by an object's own members. Only its surroundings tell whether it is a tool.
        let folded = document.root.count_folded();
        let are_tools = || tool::find(&document.value).iter().filter(is_folded).count() == folded;
        if folded == 0 || (document.landmarks.repeated_keys.0.is_empty() && are_tools()) {
            return Ok(document);
        }
        drop(document);
        Self::parse(text, syntax)
    }

    /// The folded tool at or above `at`, read in full.
    pub(super) fn unfolded(&self, at: &str) -> Option<Self> {
        let (depth, node) = self.root.path(at).enumerate().last().filter(|(_, node)| node.is_folded)?;
        let at = pointer::ancestry(at).nth(pointer::tokens(at).count() - depth)?;
        let mut document = Self::of_part(self.text, at, node.start, node.value_start..node.end)?;
        document.style = self.style().clone().into();
        Some(document)
    }

    /// Reads the one value in `range`, and puts it at `at` in objects that hold nothing else. Its key starts at `start`.
    fn of_part(text: &'t str, at: &str, start: usize, range: Range<usize>) -> Option<Self> {
        let tokens: Vec<_> = pointer::tokens(at).collect();
        let ((mut value, mut root), landmarks) = read::json_value(text, range.clone(), tokens.len())?;
        root.start = start;
        for token in tokens.into_iter().rev() {
            value = Value::from_iter([(token.as_ref(), value)]);
            root.key = token.into_owned().into();
            root = TextNode::new(Notation::Braces, start..range.end).with_children([root].into());
        }
        Some(Self::new(text, Syntax::Json, (value, root, landmarks)))
    }
}

/// The text of a tool with its key. Pointers are still those of the whole file.
pub(super) struct Part<'a> {
    whole: &'a Document<'a>,
    unfolded: Option<Document<'a>>,
    pointer: &'a str,
    pub range: Range<usize>,
    /// The length of the key and its colon.
    head: usize,
}

impl<'a> Part<'a> {
    pub fn new(whole: &'a Document<'a>, pointer: &'a str) -> Option<Self> {
        let node = whole.root.find(pointer)?;
        let (range, head) = (node.start..node.end, node.value_start - node.start);
        Some(Self { whole, unfolded: whole.unfolded(pointer), pointer, range, head })
    }

    fn document(&self) -> &Document<'a> {
        self.unfolded.as_ref().unwrap_or(self.whole)
    }
}

impl ToolFile for Part<'_> {
    fn text(&self) -> &str {
        &self.whole.text[self.range.clone()]
    }

    fn value(&self) -> &Value {
        &self.document().value
    }

    fn span(&self, pointer: &str) -> Range<usize> {
        let span = self.document().span(pointer);
        span.start - self.range.start..span.end - self.range.start
    }

    fn obstacle(&self, pointer: &str, change: Change) -> Option<Obstacle> {
        self.document().obstacle(pointer, change)
    }

    fn with_drafts(&self, drafts: &[&Draft]) -> String {
        drafts.first().and_then(|draft| self.document().rewrite_alone(draft)).unwrap_or_else(|| self.text().to_owned())
    }

    fn reread<'t>(&'t self, text: &'t str) -> Option<Box<dyn ToolFile + 't>> {
        // A record of JSON Lines has to stay on its line.
        let fits = text.starts_with(&self.text()[..self.head]) && (has_break(self.text()) || !has_break(text));
        Some(Box::new(fits.then(|| Document::of_part(text, self.pointer, 0, self.head..text.len()))??))
    }

    fn is_free_of_obstacles(&self) -> bool {
        self.document().is_free_of_obstacles()
    }

    fn loses_comment(&self, draft: &Draft, edits: &[Edit]) -> bool {
        self.document().loses_comment(draft, edits)
    }
}
