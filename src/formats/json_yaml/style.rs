//! The habits of a text, for new text to follow.

use std::iter;

use super::syntax::Syntax;
use super::tree::{Notation, TextNode};
use crate::text::lines::{column, has_break, line_end, line_start, skip_blanks, skip_blanks_back};

/// How many values are looked at.
const SAMPLE_SIZE: usize = 2000;

#[derive(Clone, Debug)]
pub(crate) struct Style {
    pub(super) newline: &'static str,
    /// One level of indentation.
    pub(super) indent: String,
    pub(super) before_colon: &'static str,
    pub(super) after_colon: &'static str,
    /// What follows a comma within a line.
    pub(super) after_comma: &'static str,
    /// What stands inside the braces of an object on one line.
    pub(super) brace_padding: &'static str,
    /// Whether a container on several lines ends in a comma.
    pub(super) has_trailing_commas: bool,
    /// Whether a list of scalars goes on one line.
    pub(super) has_inline_lists: bool,
    /// Whether the dashes of a YAML list stand right under its key.
    pub(super) has_flush_lists: bool,
    /// Whether YAML keys are quoted, as when the text is really JSON.
    pub(super) has_quoted_keys: bool,
    /// Whether characters beyond ASCII are escaped.
    pub(super) is_escaped: bool,
}

impl Style {
    pub(super) fn of(text: &str, root: &TextNode, syntax: Syntax) -> Self {
        let sample = sample(root);
        let of_form = |form| sample.iter().copied().filter(move |node| node.form == form);
        let is_inline = |node: &&TextNode| !has_break(&text[node.body..node.end]);
        let bracketed =
            || sample.iter().copied().filter(|node| matches!(node.form, Notation::Braces | Notation::Brackets));
        let space_after = |offset| space_if(skip_blanks(text, offset) > offset);
        let space_before = |offset| space_if(skip_blanks_back(text, offset) < offset);
        let first_member = sample.iter().find(|node| node.form.is_object()).map(|object| &object.children[0]);

        // YAML needs the space after a colon, whatever its first member does.
        let colon = first_member.filter(|_| syntax == Syntax::Json).map(|member| member.head_end);
        let after_colon = colon.map_or(" ", space_after);
        let inline_comma = bracketed().filter(is_inline).find_map(|node| node.children.get(1));
        let first_break = line_end(text, 0);
        Self {
            newline: ["\r\n", "\r"]
                .into_iter()
                .find(|newline| text[first_break..].starts_with(newline))
                .unwrap_or("\n"),
            indent: sample.iter().find_map(|node| indent_step(text, node, syntax)).unwrap_or("  ").to_owned(),
            before_colon: colon.map_or("", |colon| space_before(colon - 1)),
            after_colon,
            after_comma: inline_comma.map_or(after_colon, |second| space_before(second.start)),
            brace_padding: of_form(Notation::Braces)
                .find(is_inline)
                .map_or("", |node| space_before(node.children[0].start)),
            has_trailing_commas: bracketed()
                .find(|node| !is_inline(node))
                .and_then(|node| node.children.last())
                .is_some_and(|last| text[last.end..].starts_with(',')),
            has_inline_lists: of_form(Notation::Brackets).any(|node| is_inline(&node)),
            has_flush_lists: of_form(Notation::BlockSequence)
                .find(|list| text[..list.head_end].ends_with(':'))
                .is_some_and(|list| column(text, list.body) == column(text, list.start)),
            has_quoted_keys: first_member.is_some_and(|member| text[member.start..].starts_with('"')),
            is_escaped: text.is_ascii() && escapes_beyond_ascii(text),
        }
    }
}

/// The first containers that hold anything, outer ones first.
fn sample<'n, 't>(root: &'n TextNode<'t>) -> Vec<&'n TextNode<'t>> {
    let mut stack = vec![std::slice::from_ref(root).iter()];
    let nodes = iter::from_fn(|| {
        loop {
            if let Some(node) = stack.last_mut()?.next() {
                stack.push(node.children.iter());
                return Some(node);
            }
            stack.pop();
        }
    });
    nodes.take(SAMPLE_SIZE).filter(|node| !node.children.is_empty() && !node.is_opaque).collect()
}

fn space_if(condition: bool) -> &'static str {
    if condition { " " } else { "" }
}

/// How much further than `node` its first child is indented, if that starts a line.
fn indent_step<'t>(text: &'t str, node: &TextNode, syntax: Syntax) -> Option<&'t str> {
    let child = node.children[0].start;
    let is_telling = syntax == Syntax::Json || node.form == Notation::BlockMapping;
    if !is_telling || node.form == Notation::Stream || !has_break(&text[node.start..child]) {
        return None;
    }
    let (outer, inner) = (line_start(text, node.start), line_start(text, child));
    let outer_width = if node.in_block { node.start - outer } else { skip_blanks(text, outer) - outer };
    text[inner..skip_blanks(text, inner)].get(outer_width..).filter(|step| !step.is_empty())
}

/// Whether `text` spells a character beyond ASCII as an escape.
pub(super) fn escapes_beyond_ascii(text: &str) -> bool {
    // A search for these is far quicker than a stop at every escaped line break.
    let mut rest = if ["\\u", "\\x", "\\U"].iter().any(|start| text.contains(start)) { text } else { "" };
    while let Some((_, escape)) = rest.split_once('\\') {
        let digits = match escape.bytes().next() {
            Some(b'x') => escape.get(1..3),
            Some(b'u') => escape.get(1..5),
            Some(b'U') => escape.get(1..9),
            _ => None,
        };
        if digits.and_then(|digits| u32::from_str_radix(digits, 16).ok()).is_some_and(|code| code > 0x7F) {
            return true;
        }
        rest = escape.strip_prefix('\\').unwrap_or(escape);
    }
    false
}
