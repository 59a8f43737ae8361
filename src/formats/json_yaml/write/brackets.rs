//! Edits the entries between a pair of brackets or braces, in JSON and in YAML's flow style.

use std::ops::Range;

use super::item::Item;
use super::plan::taken_slots;
use super::writer::Writer;
use crate::formats::json_yaml::parsed::Document;
use crate::formats::json_yaml::tree::TextNode;
use crate::text::lines::{has_break, last_break};

/// The white space and comments in a container: `{` head (lead entry pause `,` tail)* foot `}`.
struct Gaps {
    head: Range<usize>,
    entries: Vec<Around>,
    foot: Range<usize>,
}

struct Around {
    lead: Range<usize>,
    pause: Range<usize>,
    has_comma: bool,
    /// The rest of the line, if nothing else stands on it.
    tail: Range<usize>,
}

impl Gaps {
    fn of(document: &Document, container: &TextNode) -> Self {
        let rest_of_line = |from| from..document.blank_to_line_end(from).unwrap_or(from);
        let close = container.end - 1;
        let head = rest_of_line(container.body + 1);
        let mut at = head.end;
        let limits = container.children.iter().skip(1).map(|next| next.start).chain([close]);
        let entries = container.children.iter().zip(limits).map(|(child, limit)| {
            let comma = find_comma(document, child.end..limit);
            let tail = rest_of_line(comma.map_or(child.end, |comma| comma + 1));
            let lead = std::mem::replace(&mut at, tail.end)..child.start;
            Around { lead, pause: child.end..comma.unwrap_or(child.end), has_comma: comma.is_some(), tail }
        });
        let entries = entries.collect();
        Self { head, entries, foot: at..close }
    }
}

fn find_comma(document: &Document, gap: Range<usize>) -> Option<usize> {
    let mut from = gap.start;
    for comment in document.comments_in(gap.clone()).iter().chain([&(gap.end..gap.end)]) {
        if let Some(at) = document.text[from..comment.start].find(',') {
            return Some(from + at);
        }
        from = comment.end;
    }
    None
}

/// A container under edit.
struct List<'a> {
    children: &'a [TextNode<'a>],
    gaps: Gaps,
    is_taken: Vec<bool>,
}

impl List<'_> {
    /// The removed entries right before `slot`.
    fn removed_before(&self, slot: usize) -> Range<usize> {
        self.is_taken[..slot].iter().rposition(|&is_taken| is_taken).map_or(0, |taken| taken + 1)..slot
    }
}

impl<'a> Writer<'a> {
    /// Writes `container` from its opening to its closing bracket, with `items` for entries.
    pub(super) fn edit_brackets(&mut self, container: &'a TextNode<'a>, items: &[Item<'a>]) {
        let gaps = Gaps::of(self.document, container);
        let ends_in_comma = gaps.entries.last().is_some_and(|last| last.has_comma);
        let list = List { children: &container.children, gaps, is_taken: taken_slots(items, container) };

        self.copy(container.body..container.body + 1);
        let inside = self.out.len();
        self.copy(list.gaps.head.clone());
        for (position, item) in items.iter().enumerate() {
            let starts_line = self.lead(&list, item.slot, position == 0);
            self.inline_entry(item, starts_line);
            self.close_entry(&list, item, ends_in_comma || position + 1 < items.len());
        }
        self.leave_comments(&list, list.removed_before(list.children.len()));
        self.copy(list.gaps.foot);
        if items.is_empty() && self.out[inside..].trim_ascii().is_empty() {
            self.out.truncate(inside);
        }
        self.copy(container.end - 1..container.end);
    }

    /// Writes what comes before an entry, and tells whether the entry starts a line.
    fn lead(&mut self, list: &List, slot: Option<usize>, is_first: bool) -> bool {
        let entries = &list.gaps.entries;
        let spacing = |slot: usize| self.spacing(entries[slot].lead.clone());
        let breaks = |range: &Range<usize>| has_break(&self.source[range.clone()]);
        let removed = slot.map_or(0..0, |slot| list.removed_before(slot));
        let own = slot.map(|slot| entries[slot].lead.clone());

        let lead = own.clone().filter(|own| breaks(own) || self.has_comments(own));
        let lead =
            lead.or_else(|| removed.clone().rev().map(spacing).find(breaks)).or_else(|| match (slot, entries.len()) {
                (_, 0) => is_first.then_some(0..0),
                _ if is_first => Some(spacing(0)),
                (Some(1..), _) => own,
                (_, 1) => Some(spacing(0)).filter(breaks),
                (_, count) => Some(spacing(count - 1)),
            });
        let starts_line = lead.as_ref().is_some_and(breaks);
        self.leave_comments(list, removed);
        match lead {
            Some(lead) => self.copy(lead),
            None => self.push(self.style.after_comma),
        }
        starts_line
    }

    /// The white space that ends `lead`, from its last line break on.
    fn spacing(&self, lead: Range<usize>) -> Range<usize> {
        let start = self.document.comments_in(lead.clone()).last().map_or(lead.start, |comment| comment.end);
        last_break(self.source, start..lead.end).unwrap_or(start)..lead.end
    }

    /// Writes the comma and the comments that follow an entry.
    fn close_entry(&mut self, list: &List, item: &Item, needs_comma: bool) {
        let around = item.slot.map(|slot| &list.gaps.entries[slot]);
        let is_heir = item.former.is_none();
        let is_dropped = |gap: &Range<usize>| is_heir && self.has_comments(gap);
        let pause = around.map(|around| &around.pause).filter(|pause| !is_dropped(pause));
        let tail = around.map(|around| &around.tail).filter(|tail| !is_dropped(tail));
        if let Some(pause) = pause.filter(|pause| needs_comma || self.has_comments(pause)) {
            self.copy(pause.clone());
        }
        if needs_comma {
            self.push(",");
        }
        if let Some(tail) = tail {
            self.copy(tail.clone());
        }
        if let Some(slot) = item.slot.filter(|_| is_heir) {
            self.leave_following_comments(list, slot);
        }
        if let Some(remark) = item.moved_in().and_then(|source| self.document.remark(source)) {
            self.append_comment(remark);
        }
    }

    /// Writes the comments and blank lines around removed entries that are not on those entries' own lines.
    fn leave_comments(&mut self, list: &List, removed: Range<usize>) {
        for slot in removed {
            let lead = list.gaps.entries[slot].lead.clone();
            let end = match self.document.own_lines(&list.children[slot]) {
                Some(_) => last_break(self.source, lead.clone()),
                None => self.document.comments_in(lead.clone()).last().map(|comment| comment.end),
            };
            self.copy(lead.start..end.unwrap_or(lead.start));
            self.leave_following_comments(list, slot);
        }
    }

    fn leave_following_comments(&mut self, list: &List, removed: usize) {
        let document = self.document;
        let after_own_lines = document.extent(&list.children[removed]).end;
        for comment in document.comments_in(after_own_lines..list.gaps.entries[removed].tail.end) {
            self.append_comment(comment);
        }
    }

    fn has_comments(&self, range: &Range<usize>) -> bool {
        !self.document.comments_in(range.clone()).is_empty()
    }
}
