//! A parsed JSON or YAML text.

use std::ops::Range;
use std::sync::OnceLock;

use serde_json::Value;

use super::read;
use super::style::Style;
use super::syntax::{ParseError, Syntax};
use super::tree::{Landmarks, TextNode};
use crate::tool::DuplicateKey;

/// A parsed text.
#[derive(Debug)]
pub(crate) struct Document<'t> {
    pub(super) text: &'t str,
    pub(super) syntax: Syntax,
    pub(super) value: Value,
    pub(super) root: TextNode<'t>,
    pub(super) landmarks: Landmarks,
    pub(super) duplicate_keys: Vec<DuplicateKey>,
    pub(super) style: OnceLock<Style>,
}

impl<'t> Document<'t> {
    /// Reads `text`. A leading byte order mark is kept, and a text without a value is a stream of no records.
    pub(crate) fn parse(text: &'t str, syntax: Syntax) -> Result<Self, ParseError> {
        Self::read(text, syntax, usize::MAX)
    }

    pub(super) fn read(text: &'t str, syntax: Syntax, fold_after: usize) -> Result<Self, ParseError> {
        Ok(Self::new(text, syntax, read::read(text, syntax, fold_after)?))
    }

    pub(super) fn new(
        text: &'t str,
        syntax: Syntax,
        (value, root, landmarks): (Value, TextNode<'t>, Landmarks),
    ) -> Self {
        let duplicate_keys = read::duplicate_keys(&root, &landmarks);
        Self { text, syntax, value, root, landmarks, duplicate_keys, style: OnceLock::new() }
    }

    pub(crate) fn text(&self) -> &'t str {
        self.text
    }

    /// The value, with YAML aliases and `<<` resolved. For a stream, the array of its records.
    pub(crate) fn value(&self) -> &Value {
        &self.value
    }

    /// The bytes from the key at `pointer` to the end of its value, or those of its nearest ancestor in the text.
    pub(crate) fn span(&self, pointer: &str) -> Range<usize> {
        let (mut parent, mut node) = (&self.root, &self.root);
        for next in self.root.path(pointer) {
            (parent, node) = (node, next);
        }
        let start = if parent.form.is_object() { node.start } else { node.value_start };
        start..node.end
    }

    pub(super) fn style(&self) -> &Style {
        self.style.get_or_init(|| Style::of(self.text, &self.root, self.syntax))
    }
}
