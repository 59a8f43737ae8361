//! YAML strings under a `|` or `>` header.

use super::item::Item;
use super::seam::Seam;
use super::writer::Writer;
use super::yaml_text::is_printable;
use crate::formats::json_yaml::read::block_header;
use crate::formats::json_yaml::tree::{Notation, TextNode};
use crate::text::lines::{BLANKS, column, line_end};

impl<'a> Writer<'a> {
    /// Notes the seam if `node`, which was just copied, ends in a block scalar.
    pub(super) fn note_seam(&mut self, mut node: &TextNode) {
        while let Some(last) = node.children.last().filter(|_| node.form.is_block_collection()) {
            node = last;
        }
        let Notation::BlockScalar(scalar) = node.form else { return };
        let header = block_header(self.source, node.body);
        let owner = column(self.source, node.start);
        self.seams.push(Seam {
            offset: self.out.len(),
            owner: self.shifted_column(owner),
            indent: self.shifted_column((owner + 1).max(scalar.indent as usize)),
            keeps_blank_lines: header.contains('+'),
            needs_break: !header.contains('-') && node.end < self.source.len(),
        });
    }

    /// Writes a string that was a block scalar as one again, for an entry at column `owner`, if its text allows.
    pub(super) fn try_block_scalar(&mut self, item: &Item<'a>, owner: usize) -> bool {
        let Some((model, Notation::BlockScalar(scalar))) = item.model.map(|model| (model, model.form)) else {
            return false;
        };
        let header_line_end = line_end(self.source, model.body);
        let model_owner = column(self.source, model.start);
        if item.content.source.is_some() && model.in_block {
            self.copy(model.value_start..model.body + block_header(self.source, model.body).len());
            self.remarks(item);
            self.shifted(model_owner, " ".repeat(owner), |writer| {
                writer.copy(header_line_end..model.end);
                writer.note_seam(model);
            });
            return true;
        }
        let Some(text) = item.content.value.as_str().filter(|text| fits_block(text)) else { return false };
        let (body, needs_break) = text.strip_suffix('\n').map_or((text, false), |body| (body, true));
        let is_folded = scalar.is_folded && !body.split('\n').any(|line| line.starts_with(BLANKS));
        self.keep_properties(item);
        self.push(if is_folded { ">" } else { "|" });
        self.push(if needs_break { "" } else { "-" });
        self.remarks(item);

        let model_indent = scalar.indent as usize;
        let indent =
            owner + if model_indent > model_owner { model_indent - model_owner } else { self.style.indent.len() };
        let lines = if is_folded {
            fold(body, fold_width(&self.source[header_line_end..model.end]))
        } else {
            body.split('\n').collect()
        };
        let spaces = " ".repeat(indent);
        for line in lines {
            self.new_line(if line.is_empty() { "" } else { &spaces });
            self.push(line);
        }
        self.seams.push(Seam { offset: self.out.len(), owner, indent, keeps_blank_lines: false, needs_break });
        true
    }
}

/// Whether `text` can be a block scalar without an indentation indicator or trailing blank lines.
fn fits_block(text: &str) -> bool {
    let body = text.strip_suffix('\n').unwrap_or(text);
    body.trim_start_matches('\n').starts_with(|first: char| !first.is_whitespace())
        && body.rsplit('\n').next().is_some_and(|last| !last.trim().is_empty())
        && body.chars().all(|character| is_printable(character) || matches!(character, '\n' | '\t'))
}

/// Shorter lines were broken for some other reason than width.
const NARROWEST_FOLD: usize = 20;

/// The width at which the lines of a folded scalar were wrapped; unbounded if they were not.
fn fold_width(lines: &str) -> usize {
    let widths: Vec<usize> = lines.lines().map(|line| line.trim().chars().count()).collect();
    let is_wrapped = widths.windows(2).any(|pair| pair[0] > 0 && pair[1] > 0);
    widths.into_iter().max().filter(|_| is_wrapped).map_or(usize::MAX, |widest| widest.max(NARROWEST_FOLD))
}

/// The lines of a folded scalar, in which one line break reads as a space and each further one as a line break.
fn fold(text: &str, width: usize) -> Vec<&str> {
    let mut lines = Vec::new();
    let mut has_text = false;
    for paragraph in text.split('\n') {
        if paragraph.is_empty() || has_text {
            lines.push("");
        }
        if !paragraph.is_empty() {
            wrap(paragraph, width, &mut lines);
            has_text = true;
        }
    }
    lines
}

/// Breaks `paragraph` at single spaces into lines of at most `width` characters, where it can.
fn wrap<'p>(paragraph: &'p str, width: usize, lines: &mut Vec<&'p str>) {
    let is_single = |&at: &usize| {
        !paragraph[..at].ends_with(BLANKS) && paragraph[at + 1..].starts_with(|next| !BLANKS.contains(&next))
    };
    let word_ends = paragraph.match_indices(' ').map(|(at, _)| at).filter(is_single).chain([paragraph.len()]);
    let (mut start, mut end, mut used) = (0, 0, 0);
    for word_end in word_ends {
        let added = paragraph[end..word_end].chars().count();
        if end > start && used + added > width {
            lines.push(&paragraph[start..end]);
            (start, used) = (end + 1, added - 1);
        } else {
            used += added;
        }
        end = word_end;
    }
    lines.push(&paragraph[start..]);
}
