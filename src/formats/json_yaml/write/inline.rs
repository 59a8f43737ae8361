//! Values in JSON and in YAML's flow style: kept, moved or new.

use serde_json::Value;

use super::item::{Item, ItemContent};
use super::plan::Planner;
use super::writer::Writer;
use super::{json_text, yaml_text};
use crate::formats::json_yaml::style::escapes_beyond_ascii;
use crate::formats::json_yaml::tree::{Notation, TextNode};
use crate::text::lines::{BREAKS, has_break};

impl<'a> Writer<'a> {
    /// Writes a key, if there is one, and its value. `is_expanded` puts the entries of a new container on own lines.
    pub(super) fn inline_entry(&mut self, item: &Item<'a>, is_expanded: bool) {
        if let Some(key) = item.key {
            self.key(item, key, false);
            match item.former.filter(|former| !former.in_block) {
                Some(former) => {
                    self.copy(former.head_end..former.value_start);
                    if self.is_yaml() && former.head_end == former.value_start && !self.keeps_tight_colon(item, key) {
                        self.push(" ");
                    }
                }
                None => self.push(self.style.after_colon),
            }
        }
        self.inline_value(item, is_expanded);
    }

    /// YAML needs no space after the colon of a quoted key, nor before a value that is left out.
    fn keeps_tight_colon(&self, item: &Item, key: &str) -> bool {
        let is_quoted = |former: &TextNode| self.source[..former.head_end].ends_with("\":");
        item.former.is_some_and(|former| former.key == key && (item.in_place().is_some() || is_quoted(former)))
    }

    /// Writes `key` and its colon, as the source spells them if it can.
    pub(super) fn key(&mut self, item: &Item<'a>, key: &str, in_block: bool) {
        let fits = |node: &&TextNode| {
            let head = &self.source[node.start..node.head_end];
            let is_portable = || !has_break(head) && yaml_text::is_portable(head.trim_end_matches(':').trim_end());
            node.key == key && head.ends_with(':') && (node.in_block == in_block || is_portable())
        };
        if let Some(node) = item.former.filter(fits).or(item.model.filter(fits)) {
            return self.copy(node.start..node.head_end);
        }
        let is_escaped = self.style.is_escaped;
        let spelled = if self.is_yaml() {
            let form = if self.style.has_quoted_keys { Notation::DoubleQuoted } else { Notation::Plain };
            yaml_text::string(key, form, in_block, is_escaped)
        } else {
            json_text::string(key, "", is_escaped)
        };
        self.push(&format!("{spelled}{}:", self.style.before_colon));
    }

    pub(super) fn inline_value(&mut self, item: &Item<'a>, is_expanded: bool) {
        let content = &item.content;
        match content.source {
            Some(source) if source.form.is_block_collection() || source.form == Notation::Stream => {
                self.as_brackets(source, content);
            }
            Some(source) if item.in_place().is_some() && !source.in_block => {
                self.as_written(source, content, is_expanded)
            }
            Some(source) if matches!(source.form, Notation::Braces | Notation::Brackets) => {
                self.moved(source, content, is_expanded)
            }
            _ => match &content.items {
                Some(items) => self.new_brackets(content.value, items, is_expanded, None),
                None => self.scalar(item, false),
            },
        }
    }

    /// Writes a value from its `source`, which is not in block style.
    pub(super) fn as_written(&mut self, source: &'a TextNode<'a>, content: &ItemContent<'a>, is_expanded: bool) {
        let Some(items) = &content.items else {
            return self.copy(source.value_start..source.end);
        };
        self.copy(source.value_start..source.body);
        if source.children.is_empty() && self.document.comments_in(source.body..source.end).is_empty() {
            self.new_brackets(content.value, items, is_expanded, None);
        } else {
            self.edit_brackets(source, items);
        }
    }

    fn moved(&mut self, source: &'a TextNode<'a>, content: &ItemContent<'a>, is_expanded: bool) {
        let text = &self.source[source.value_start..source.end];
        if !has_break(text) {
            return self.as_written(source, content, is_expanded);
        }
        let from = self.indent_at(self.source, source.value_start).len();
        // YAML allows less in lines that are no deeper than their key, so those are moved further in.
        let (from, to) = match least_indent(text).filter(|&least| self.is_yaml() && least <= from) {
            Some(least) => (least, self.continuation_indent()),
            None => (from, self.indent()),
        };
        self.shifted(from, to, |writer| writer.as_written(source, content, is_expanded));
    }

    /// Writes a block collection in a place where only brackets will do.
    fn as_brackets(&mut self, source: &'a TextNode<'a>, content: &ItemContent<'a>) {
        match &content.items {
            Some(items) => self.new_brackets(content.value, items, false, Some(source)),
            None => {
                self.new_brackets(content.value, &Planner::untouched_items(source, content.value), false, Some(source))
            }
        }
    }

    /// Writes a container in new brackets, with the comments between the entries of its `source`.
    fn new_brackets(&mut self, value: &Value, items: &[Item<'a>], is_expanded: bool, source: Option<&'a TextNode<'a>>) {
        let (open, close, padding) = match value {
            Value::Object(_) => ("{", "}", if items.is_empty() { "" } else { self.style.brace_padding }),
            _ => ("[", "]", ""),
        };
        let is_expanded = is_expanded && !items.is_empty() && !self.is_inline_list(value);
        let outer = is_expanded.then(|| self.indent());
        let inner = outer.as_ref().map(|outer| format!("{outer}{}", self.style.indent));
        self.push(open);
        for comment in source.map(|source| self.comments_between_entries(source)).unwrap_or_default() {
            self.append_comment(comment);
        }
        for (position, item) in items.iter().enumerate() {
            self.separate(inner.as_deref(), if position == 0 { padding } else { self.style.after_comma });
            self.inline_entry(item, is_expanded);
            if position + 1 < items.len() || is_expanded && self.style.has_trailing_commas {
                self.push(",");
            }
            self.remarks(item);
        }
        self.separate(outer.as_deref(), padding);
        self.push(close);
    }

    fn separate(&mut self, indent: Option<&str>, space: &str) {
        match indent {
            Some(indent) => self.new_line(indent),
            None => self.push(space),
        }
    }

    /// Whether `value` is a list that this text would put on one line.
    pub(super) fn is_inline_list(&self, value: &Value) -> bool {
        let is_scalar = |element: &Value| !element.is_object() && !element.is_array();
        self.style.has_inline_lists && value.as_array().is_some_and(|elements| elements.iter().all(is_scalar))
    }

    /// Writes the comments that ended the lines of an entry and of the value that was moved into it.
    pub(super) fn remarks(&mut self, item: &Item<'a>) {
        let document = self.document;
        for remark in item.former.into_iter().chain(item.moved_in()).filter_map(|node| document.remark(node)) {
            self.append_comment(remark);
        }
    }

    /// Writes a moved or new scalar on one line.
    pub(super) fn scalar(&mut self, item: &Item<'a>, in_block: bool) {
        let value = item.content.value;
        if let Some(source) = item.content.source.filter(|source| self.can_copy(source, value, in_block)) {
            return self.copy(source.value_start..source.end);
        }
        let model = item.model.map_or("", |model| &self.source[model.body..model.end]);
        let is_escaped = self.style.is_escaped || model.is_ascii() && escapes_beyond_ascii(model);
        let spelled = match value {
            Value::String(text) if self.is_yaml() => {
                self.keep_properties(item);
                let usual = if self.style.has_quoted_keys { Notation::DoubleQuoted } else { Notation::Plain };
                let quoted = item.model.map(|model| model.form).filter(|form| *form != Notation::Plain);
                yaml_text::string(text, quoted.unwrap_or(usual), in_block, is_escaped)
            }
            Value::String(text) => json_text::string(text, model, is_escaped),
            Value::Number(number) if self.is_yaml() => yaml_text::number(number),
            _ => value.to_string(),
        };
        self.push(&spelled);
    }

    /// Writes the anchor and the `!!str` tag of a string that is being replaced by another.
    pub(super) fn keep_properties(&mut self, item: &Item<'a>) {
        let Some(former) = item.former.filter(|_| item.moved_in().is_none()) else { return };
        let properties = self.source[former.value_start..former.body].lines().next().unwrap_or_default();
        let properties = properties.split_ascii_whitespace().take_while(|word| !word.starts_with('#'));
        for property in properties.filter(|property| property.starts_with('&') || *property == "!!str") {
            self.push(property);
            self.push(" ");
        }
    }

    fn can_copy(&self, source: &TextNode, value: &Value, in_block: bool) -> bool {
        let text = &self.source[source.body..source.end];
        match source.form {
            _ if text.is_empty() || has_break(&self.source[source.value_start..source.end]) => false,
            Notation::BlockScalar(_) => false,
            Notation::Plain if value.is_string() => source.in_block && in_block || yaml_text::is_portable(text),
            _ => true,
        }
    }
}

/// The least indentation of the lines after the first, leaving out blank lines, comments and closing brackets.
fn least_indent(text: &str) -> Option<usize> {
    let indent = |line: &str| line.find(|first| first != ' ').filter(|&at| !line[at..].starts_with(['#', '}', ']']));
    text.split(BREAKS).skip(1).filter_map(indent).min()
}
