//! Which line breaks end a paragraph or an item, and which only wrap it.

use super::{Outline, is_stop};
use crate::prose::cue::Cue;
use crate::prose::token::{Gap, Kind, Token};
use crate::text::identifier::is_identifier;

/// A line this long that stops without punctuation was probably wrapped by an editor.
const WRAPPED_LINE_BYTES: usize = 55;

impl Outline<'_> {
    /// Where the paragraph, bullet or heading that starts at `start` ends. `is_item` says whether it stands in a list.
    pub(super) fn block_end(&self, start: usize, is_item: bool) -> usize {
        let stands_alone = |token: &Token| matches!(token.kind, Kind::Fence | Kind::Tag);
        let mut line_start = start;
        let mut at = start + self.tokens[start].reach + 1;
        while let Some(token) = self.tokens.get(at) {
            if stands_alone(token) || stands_alone(&self.tokens[start]) || token.gap == Gap::Paragraph {
                break;
            }
            if token.gap == Gap::Line {
                if self.heading_length(start) > 0 || !self.continues_line(start, line_start, at, is_item) {
                    break;
                }
                line_start = at;
            }
            at += token.reach + 1;
        }
        at
    }

    /// In doubt a line goes on, since two sentences taken for one are only cut less.
    fn continues_line(&self, block_start: usize, line_start: usize, at: usize, is_item: bool) -> bool {
        let (last, first) = (&self.tokens[at - 1], &self.tokens[at]);
        let is_ended = is_stop(last) && self.ends_sentence(at - 1);
        let is_open = matches!(last.text, "/" | "," | "+" | "&" | "=") || (is_stop(last) && !is_ended);
        let is_marked = self.bullet_length(at) > 0
            || self.heading_length(at) > 0
            || (!is_open && matches!(first.text, "|" | ":" | "@"));
        if is_marked || last.is_colon() || self.indentation(at).is_none() || self.underline_end(at).is_some() {
            return false;
        }
        let is_unfinished = is_open || (last.has(Cue::Function) && !last.is_capitalised());
        let is_long = self.ends_long_line(at) || (line_start > block_start && !is_item);
        if let Some(end) = self.label_end(at).filter(|_| !last.has(Cue::Article)) {
            // A parameter's line has one word before its colon, and follows the purpose or another such line.
            let is_one_word = self.tokens[at + 1..end].iter().all(|own| own.is_nested);
            let is_listed = is_item || is_identifier(first.text) || (line_start == 0 && self.tokens[end].is_colon());
            let starts_anew = is_ended || !(is_long || is_unfinished) || (first.is_capitalised() && !is_open);
            if (is_one_word && is_listed) || (starts_anew && (is_one_word || self.tokens[end].is_colon())) {
                return false;
            }
        }
        if (is_item && self.indent(at) > self.indent(block_start)) || self.is_between_bullets(block_start, at) {
            return true;
        }
        let is_lower_case = first.text.starts_with(char::is_lowercase);
        let is_title = first.is_capitalised() && !is_long && (line_start == 0 || self.line_ends_on_colon(at));
        let is_prose = !is_item || (is_long && (!first.is_capitalised() || self.indent(at) == self.indent(line_start)));
        is_unfinished || (!is_ended && is_prose && !is_title) || (is_lower_case && first.has(Cue::Function))
    }

    /// Whether the line before the token at `at` is long enough for an editor to have wrapped it.
    pub fn ends_long_line(&self, at: usize) -> bool {
        let before = &self.text[..self.tokens[at - 1].end()];
        before.rsplit('\n').next().is_some_and(|line| line.trim_start().len() >= WRAPPED_LINE_BYTES)
    }

    fn line_ends_on_colon(&self, at: usize) -> bool {
        let line = self.tokens[at + 1..].iter().take_while(|token| token.gap < Gap::Line);
        line.last().is_some_and(Token::is_colon)
    }

    /// Whether the line at `at` is a sentence between a bullet and the next, and so part of the first, indented or not.
    fn is_between_bullets(&self, block_start: usize, at: usize) -> bool {
        let next_line = || (at + 1..self.tokens.len()).find(|&next| self.tokens[next].gap >= Gap::Line);
        self.bullet_length(block_start) > 0
            && next_line().is_some_and(|next| {
                self.tokens[next].gap == Gap::Line && self.bullet_length(next) > 0 && self.tokens[next - 1].text == "."
            })
    }
}
