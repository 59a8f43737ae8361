//! YAML, from the events of `granit_parser`.

use std::borrow::Cow;
use std::collections::HashSet;

use granit_parser::{Event, Marker, Parser, ScalarKind, ScalarStyle, Span, StrInput, StructureStyle, Tag};
use rustc_hash::FxHashMap;
use serde_json::{Map, Value};

use super::shared::{Parsed, mark_repeated, uncapitalised};
use super::yaml_cursor::Cursor;
use super::yaml_scalar;
use crate::formats::json_yaml::syntax::ParseError;
use crate::formats::json_yaml::tree::{BlockScalar, KeyRole, Landmarks, Notation, TextNode};
use crate::text::MAX_DEPTH;

/// How many values anchors and aliases may copy, on top of one for each byte of the text.
const BASE_COPY_ALLOWANCE: usize = 250_000;
/// This many bytes of a string or key count as one more value.
const BYTES_PER_VALUE: usize = 64;

type Spanned<'t> = (Event<'t>, Span);

pub(super) fn read(text: &str) -> Result<(Vec<Parsed<'_>>, Landmarks), ParseError> {
    let mut reader = Reader {
        text,
        parser: Parser::new_from_str_with_options(text, granit_parser::options! { emit_comments: false }),
        cursor: Cursor::new(text),
        anchors: FxHashMap::default(),
        copy_allowance: BASE_COPY_ALLOWANCE + text.len(),
        landmarks: Landmarks::default(),
    };
    let mut records = reader.documents()?;
    if matches!(records.as_slice(), [(_, node)] if node.start == node.end) {
        records.clear();
    }
    let mut landmarks = reader.landmarks;
    landmarks.comments = reader.cursor.comments;
    landmarks.shared_values.0.sort_unstable();
    landmarks.links.0.sort_unstable();
    Ok((records, landmarks))
}

struct Reader<'t> {
    text: &'t str,
    parser: Parser<'t, StrInput<'t>>,
    cursor: Cursor<'t>,
    anchors: FxHashMap<usize, Anchor>,
    copy_allowance: usize,
    landmarks: Landmarks,
}

struct Anchor {
    value: Value,
    size: Size,
    value_start: usize,
    is_exact: bool,
}

#[derive(Clone, Copy)]
struct Size {
    values: usize,
    levels: usize,
}

impl<'t> Reader<'t> {
    fn documents(&mut self) -> Result<Vec<Parsed<'t>>, ParseError> {
        let mut records = Vec::new();
        loop {
            let (event, span) = self.next()?;
            match event {
                Event::StreamEnd { .. } => return Ok(records),
                Event::DocumentStart { explicit, .. } => {
                    self.cursor.advance_to(offset(if explicit { span.end } else { span.start }).min(self.text.len()));
                    let root = self.next()?;
                    records.push(self.node(root, 0)?);
                    self.cursor.next_token();
                }
                _ => {}
            }
        }
    }

    fn next(&mut self) -> Result<Spanned<'t>, ParseError> {
        let ended = || ParseError::new(self.text, self.text.len(), "unexpected end of the text");
        self.parser.next_event().ok_or_else(ended)?.map_err(|error| match error.kind() {
            granit_parser::ErrorKind::RecursionLimitExceeded => {
                ParseError::too_deep(self.text, offset(*error.marker()))
            }
            _ => ParseError::new(self.text, offset(*error.marker()), uncapitalised(&error.info())),
        })
    }

    fn node(&mut self, (event, span): Spanned<'t>, depth: usize) -> Result<Parsed<'t>, ParseError> {
        let anchor = event.anchor_id();
        let has_custom_tag = event.tag().is_some_and(|tag| !tag.is_yaml_core_schema());
        let value_start = self.properties(usize::from(anchor.is_some()) + usize::from(event.tag().is_some()));
        let (value, mut node) = match event {
            Event::Scalar { value, style, tag, .. } => self.scalar(value, style, tag.as_deref(), span),
            Event::Alias { anchor_id, .. } => self.alias(anchor_id, span, depth)?,
            _ if depth == MAX_DEPTH => return Err(ParseError::too_deep(self.text, offset(span.start))),
            Event::SequenceStart { style, .. } => self.sequence(style == StructureStyle::Block, depth + 1)?,
            Event::MappingStart { style, .. } => self.mapping(style == StructureStyle::Block, span, depth + 1)?,
            _ => return Err(ParseError::new(self.text, offset(span.start), "expected a value")),
        };
        if let Some(start) = value_start {
            (node.start, node.head_end, node.value_start) = (start, start, start);
        }
        // The parser does not say where the header of a top-level block scalar is.
        node.is_opaque |= has_custom_tag || depth == 0 && matches!(node.form, Notation::BlockScalar(_));
        if let Some(id) = anchor {
            self.define(id, &value, &node)?;
        }
        Ok((value, node))
    }

    /// Steps over a node's tag and anchor, and gives where the first starts.
    fn properties(&mut self, count: usize) -> Option<usize> {
        let start = (count > 0).then(|| self.cursor.next_token());
        (0..count).for_each(|_| self.cursor.eat_property());
        start
    }

    fn scalar(&mut self, text: Cow<'t, str>, style: ScalarStyle, tag: Option<&Tag>, span: Span) -> Parsed<'t> {
        let is_string = tag.map_or(!style.is_plain(), |tag| tag.core_suffix().is_none_or(|suffix| suffix == "str"));
        if style.is_omitted() {
            let end = self.cursor.token_end();
            return (if is_string { "".into() } else { Value::Null }, TextNode::new(Notation::Plain, end..end));
        }
        let start = self.cursor.next_token();
        // The span of a block scalar starts at its text.
        let indent = text.contains(|character| character != '\n').then(|| span.start.col());
        let form = match style.kind() {
            ScalarKind::SingleQuoted => Notation::SingleQuoted,
            ScalarKind::DoubleQuoted => Notation::DoubleQuoted,
            ScalarKind::Literal | ScalarKind::Folded => {
                let indent = indent.and_then(|indent| indent.try_into().ok()).unwrap_or(0);
                Notation::BlockScalar(BlockScalar { is_folded: style.is_folded(), indent })
            }
            _ => Notation::Plain,
        };
        if let Notation::BlockScalar(_) = form {
            self.cursor.eat_block_scalar(indent, offset(span.end));
        } else {
            self.cursor.advance_to(offset(span.end).max(start));
        }
        let resolved = if is_string { None } else { yaml_scalar::resolve(&text) };
        let (value, is_exact) = resolved.unwrap_or_else(|| (text.into(), true));
        if !is_exact {
            self.landmarks.inexact_numbers.0.push(start);
        }
        (value, TextNode::new(form, start..self.cursor.token_end()))
    }

    fn define(&mut self, id: usize, value: &Value, node: &TextNode) -> Result<(), ParseError> {
        let size = measure(value);
        self.charge(size, node.value_start)?;
        let is_exact = !self.landmarks.inexact_numbers.any_in(node.body..node.end);
        self.anchors.insert(id, Anchor { value: value.clone(), size, value_start: node.value_start, is_exact });
        self.landmarks.links.0.push(node.value_start);
        Ok(())
    }

    fn alias(&mut self, id: usize, span: Span, depth: usize) -> Result<Parsed<'t>, ParseError> {
        let range = offset(span.start)..offset(span.end);
        self.cursor.next_token();
        self.cursor.advance_to(range.end);
        let Some(size) = self.anchors.get(&id).map(|anchor| anchor.size) else {
            return Err(ParseError::new(self.text, range.start, "an alias inside the value that it refers to"));
        };
        if depth + size.levels > MAX_DEPTH {
            return Err(ParseError::too_deep(self.text, range.start));
        }
        self.charge(size, range.start)?;
        let anchor = &self.anchors[&id];
        self.landmarks.shared_values.0.push(anchor.value_start);
        self.landmarks.links.0.push(range.start);
        if !anchor.is_exact {
            self.landmarks.inexact_numbers.0.push(range.start);
        }
        Ok((anchor.value.clone(), TextNode::new(Notation::Alias, range)))
    }

    fn charge(&mut self, size: Size, offset: usize) -> Result<(), ParseError> {
        self.copy_allowance = self.copy_allowance.checked_sub(size.values).ok_or_else(|| {
            let limit = BASE_COPY_ALLOWANCE + self.text.len();
            ParseError::new(self.text, offset, format!("aliases expand past this file's limit of {limit} values"))
        })?;
        Ok(())
    }

    fn sequence(&mut self, is_block: bool, depth: usize) -> Result<Parsed<'t>, ParseError> {
        let start = self.cursor.next_token();
        if !is_block {
            self.cursor.eat('[');
        }
        let (mut values, mut children) = (Vec::new(), Vec::new());
        while let Some(event) = self.next_entry(is_block)? {
            let dash = self.cursor.next_token();
            let has_dash = is_block && self.cursor.eat('-');
            let (value, mut node) = self.node(event, depth)?;
            if has_dash {
                (node.start, node.head_end, node.in_block) = (dash, dash + 1, true);
            }
            values.push(value);
            children.push(node);
        }
        if !is_block {
            self.cursor.eat(']');
        }
        let form = if is_block { Notation::BlockSequence } else { Notation::Brackets };
        Ok((Value::Array(values), self.container(form, start, children)))
    }

    fn mapping(&mut self, is_block: bool, span: Span, depth: usize) -> Result<Parsed<'t>, ParseError> {
        let start = self.cursor.next_token();
        // The one pair in `[key: value]` is a flow mapping without braces.
        let has_braces = !is_block && !span.is_empty() && self.cursor.eat('{');
        let mut is_regular = is_block || has_braces;
        let (mut values, mut children) = (Vec::new(), Vec::new());
        while let Some(event) = self.next_entry(!has_braces)? {
            let (value, mut node) = self.member(event, depth, &mut is_regular)?;
            node.in_block = is_block;
            values.push(value);
            children.push(node);
        }
        if has_braces {
            self.cursor.eat('}');
        }
        let members = self.members(values, &mut children);
        is_regular &= children.iter().filter(|child| child.role == KeyRole::Merge).count() <= 1;
        let mut node =
            self.container(if is_block { Notation::BlockMapping } else { Notation::Braces }, start, children);
        node.is_opaque = !is_regular;
        Ok((Value::Object(members), node))
    }

    /// The first event of a collection's next entry.
    fn next_entry(&mut self, is_without_commas: bool) -> Result<Option<Spanned<'t>>, ParseError> {
        let next = self.next()?;
        if !is_without_commas {
            self.cursor.eat(',');
        }
        Ok(Some(next).filter(|(event, _)| !matches!(event, Event::SequenceEnd { .. } | Event::MappingEnd { .. })))
    }

    fn container(&self, form: Notation, start: usize, children: Vec<TextNode<'t>>) -> TextNode<'t> {
        TextNode::new(form, start..self.cursor.token_end().max(start)).with_children(children.into())
    }

    /// Reads a key and its value. Clears `is_regular` unless they have the form `scalar: value`.
    fn member(&mut self, key: Spanned<'t>, depth: usize, is_regular: &mut bool) -> Result<Parsed<'t>, ParseError> {
        let start = self.cursor.next_token();
        let key_text = if let Event::Scalar { value, .. } = &key.0 { Some(value.clone()) } else { None };
        let starts_plain_key = key_text.as_ref().is_some_and(|_| offset(key.1.start) == start && !key.1.is_empty());
        let is_explicit = !starts_plain_key && self.cursor.eat('?');
        let (key_value, key_node) = self.node(key, depth)?;
        let has_colon = self.cursor.eat(':');
        *is_regular &= has_colon && !is_explicit && key_text.is_some() && key_node.start < key_node.end;

        let head_end = self.cursor.token_end();
        let event = self.next()?;
        let (value, mut node) = self.node(event, depth)?;
        (node.start, node.head_end) = (start, head_end);
        node.key =
            key_text.unwrap_or_else(|| key_value.as_str().map_or_else(|| key_value.to_string(), Into::into).into());
        let has_merge_key = node.key == "<<" && key_node.form == Notation::Plain;
        // With another value, a `<<` that merges nothing could start to.
        node.is_opaque |= has_merge_key;
        if has_merge_key && merge_sources(&value).iter().all(Value::is_object) {
            node.role = KeyRole::Merge;
            self.landmarks.links.0.push(start);
        }
        Ok((value, node))
    }

    /// The object that `children` make. Merged members stand where their `<<` stands, unless written out as well.
    fn members(&mut self, values: Vec<Value>, children: &mut [TextNode<'t>]) -> Map<String, Value> {
        let own = || children.iter().filter(|child| child.role != KeyRole::Merge);
        let own_count = own().count();
        let own_keys: HashSet<&str> =
            if own_count < children.len() { own().map(|child| child.key.as_ref()).collect() } else { HashSet::new() };
        let mut members = Map::with_capacity(children.len());
        let (mut hidden, mut has_repeats) = (HashSet::new(), false);
        for (child, value) in children.iter().zip(values) {
            if child.role != KeyRole::Merge {
                has_repeats |= members.insert(child.key.to_string(), value).is_some();
                continue;
            }
            for (key, value) in merge_sources(&value).iter().filter_map(Value::as_object).flatten() {
                if own_keys.contains(key.as_str()) {
                    hidden.insert(key.clone());
                } else {
                    members.entry(key).or_insert_with(|| value.clone());
                }
            }
        }
        for child in children.iter_mut().filter(|child| child.role != KeyRole::Merge && hidden.contains(&*child.key)) {
            child.role = KeyRole::Override;
        }
        if has_repeats {
            mark_repeated(children, &mut self.landmarks);
        }
        members
    }
}

fn merge_sources(value: &Value) -> &[Value] {
    value.as_array().map_or(std::slice::from_ref(value), Vec::as_slice)
}

fn measure(value: &Value) -> Size {
    let add = |total: Size, (key_len, child): (usize, &Value)| {
        let child = measure(child);
        Size {
            values: total.values + child.values + key_len / BYTES_PER_VALUE,
            levels: total.levels.max(child.levels + 1),
        }
    };
    let empty = Size { values: 1, levels: 1 };
    match value {
        Value::Object(members) => members.iter().map(|(key, child)| (key.len(), child)).fold(empty, add),
        Value::Array(elements) => elements.iter().map(|child| (0, child)).fold(empty, add),
        scalar => Size { values: 1 + scalar.as_str().map_or(0, str::len) / BYTES_PER_VALUE, levels: 0 },
    }
}

/// A parser that reads from a string always knows its byte offset.
fn offset(marker: Marker) -> usize {
    marker.byte_offset().unwrap_or_default()
}
