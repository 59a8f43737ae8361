//! Which line breaks end a paragraph or an item, and which only wrap it.

use super::{Outline, is_stop};
use crate::prose::cue::Cue;
use crate::prose::token::{Gap, Kind, Token};
use crate::text::identifier::is_identifier;

/// A line this long that stops without punctuation was probably wrapped by an editor.
const WRAPPED_LINE_BYTES: usize = 55;
/// How far the end of a wrapped sentence is looked for.
const MAX_WRAPPED_TOKENS: usize = 40;

impl Outline<'_> {
    /// Where the paragraph, bullet or heading that starts at `start` ends.
    pub(super) fn block_end(&self, start: usize) -> usize {
        let stands_alone = |token: &Token| matches!(token.kind, Kind::Fence | Kind::Tag);
        let mut line_start = start;
        let mut at = start + self.tokens[start].reach + 1;
        while let Some(token) = self.tokens.get(at) {
            if stands_alone(token) || stands_alone(&self.tokens[start]) || token.gap == Gap::Paragraph {
                break;
            }
            if token.gap == Gap::Line {
                if self.heading_length(start) > 0 || !self.continues_line(start, line_start, at) {
                    break;
                }
                line_start = at;
            }
            at += token.reach + 1;
        }
        at
    }

    fn continues_line(&self, block_start: usize, line_start: usize, at: usize) -> bool {
        let (last, first) = (&self.tokens[at - 1], &self.tokens[at]);
        let is_open = matches!(last.text, "/" | "," | "+" | "&") || (last.text == "." && !self.ends_sentence(at - 1));
        let is_marked = self.bullet_length(at) > 0
            || self.heading_length(at) > 0
            || (!is_open && matches!(first.text, "|" | ":" | "@"));
        if is_marked || last.is_colon() || self.indentation(at).is_none() {
            return false;
        }
        let is_item = self.opens_item(block_start);
        // A parameter's line has one word before its colon, and follows the purpose or another such line.
        let is_listed = || {
            let is_further_left = self.indent(at) < self.indent(block_start);
            is_item || is_further_left || is_identifier(first.text) || (block_start == 0 && self.has_colon_label(at))
        };
        let is_one_word = |end: usize| self.tokens[at + 1..end].iter().all(|own| own.is_nested);
        let has_name = self.label_end(at).is_some_and(is_one_word) && is_listed();
        let fills_line = || self.is_long_line(line_start, at) && self.reaches_stop(at);
        // A line that holds the end of one sentence and the start of another is running text, however short.
        let is_running = || self.has_inner_stop(line_start, at) || (line_start > block_start && !is_item);
        let goes_on = || last.has(Cue::Article) || (!has_name && (is_running() || fills_line()));
        if !first.is_capitalised() && ((is_open && !has_name) || (!is_stop(last) && goes_on())) {
            return true;
        }
        if self.is_wrapped(block_start, line_start, at) {
            return true;
        }
        if self.label_end(at).is_some_and(|end| self.tokens[end].is_colon() || end == at + 1) {
            return false;
        }
        if (is_item && self.indent(at) > self.indent(block_start)) || self.is_between_bullets(block_start, at) {
            return true;
        }
        let is_long = self.is_long_line(line_start, at);
        let is_sentence = !is_item && self.tokens[block_start].is_capitalised();
        let is_unfinished = last.is_comma() || (last.has(Cue::Function) && !last.is_capitalised());
        let is_lower_case = first.kind == Kind::Word && first.text.starts_with(char::is_lowercase);
        let opens_sentence =
            first.is_capitalised() && (first.has(Cue::Preamble) || !first.text.chars().skip(1).any(char::is_uppercase));
        is_unfinished
            || (!is_stop(last) && ((is_long && !opens_sentence) || (is_lower_case && is_sentence)))
            || (is_lower_case && first.has(Cue::Function) && !first.has(Cue::Action))
    }

    /// Whether punctuated prose was broken in mid-sentence before `at`, whatever the next line starts with.
    fn is_wrapped(&self, block_start: usize, line_start: usize, at: usize) -> bool {
        let last = &self.tokens[at - 1];
        let breaks_prose = || {
            let is_in_name = at > 1 && last.is_capitalised() && self.tokens[at - 2].has(Cue::Article);
            let is_running = || line_start > block_start || self.has_inner_stop(line_start, at);
            matches!(last.text, "their" | "its" | "your" | "of")
                || ((is_in_name || self.is_long_line(line_start, at)) && is_running())
        };
        let goes_on = last.text == ";" || (last.kind == Kind::Word && !self.opens_item(block_start) && breaks_prose());
        goes_on && !self.has_colon_label(at) && self.reaches_stop(at)
    }

    fn opens_item(&self, at: usize) -> bool {
        self.bullet_length(at) > 0 || self.label_end(at).is_some()
    }

    fn is_long_line(&self, start: usize, end: usize) -> bool {
        self.tokens[end - 1].end() - self.tokens[start].start >= WRAPPED_LINE_BYTES
    }

    fn has_inner_stop(&self, start: usize, end: usize) -> bool {
        (start + 1..end - 1).any(|stop| self.ends_sentence(stop))
    }

    /// Whether a full stop comes before the paragraph or the list goes on to something else.
    fn reaches_stop(&self, start: usize) -> bool {
        let is_in_prose = |&at: &usize| {
            self.tokens[at].gap < Gap::Line || (self.tokens[at].gap == Gap::Line && self.bullet_length(at) == 0)
        };
        let ahead = start..self.tokens.len().min(start + MAX_WRAPPED_TOKENS);
        ahead.take_while(is_in_prose).any(|at| is_stop(&self.tokens[at]))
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
