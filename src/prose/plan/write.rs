//! Lays out the sentences that stay.

use super::Plan;
use crate::prose::outline::Shape;
use crate::prose::token::Gap;

impl Plan<'_> {
    /// An item's indentation and bullet.
    pub(super) fn bullet(&self, index: usize) -> String {
        let outline = &self.reading.outline;
        let sentence = &outline.sentences[index];
        let depth = std::iter::successors(self.needed_parent(index), |&parent| self.needed_parent(parent)).count();
        if sentence.shape != Shape::Item {
            return String::new();
        }
        match outline.source(sentence.bullet.clone()) {
            "" => " ".repeat(depth),
            bullet => format!("{}{bullet} ", " ".repeat(depth.saturating_sub(1))),
        }
    }

    /// A number would show that an item before it is gone, so the rest of such a list gets dashes.
    fn written_bullet(&self, index: usize, has_gaps: &[bool]) -> String {
        let sentence = &self.reading.outline.sentences[index];
        let bullet = self.bullet(index);
        if sentence.is_numbered() && sentence.parent.is_some_and(|parent| has_gaps[parent]) {
            return format!("{}- ", &bullet[..bullet.len() - bullet.trim_start().len()]);
        }
        bullet
    }

    /// For each sentence, whether a numbered item under it is gone.
    fn gaps(&self) -> Vec<bool> {
        let mut has_gaps = vec![false; self.kept.len()];
        for (sentence, kept) in self.reading.outline.sentences.iter().zip(&self.kept) {
            if let Some(parent) = sentence.parent.filter(|_| sentence.is_numbered() && kept.is_none()) {
                has_gaps[parent] = true;
            }
        }
        has_gaps
    }

    pub fn write(&self) -> String {
        let outline = &self.reading.outline;
        let (mut out, has_gaps) = (String::new(), self.gaps());
        let mut last: Option<usize> = None;
        for (index, extract) in self.kept.iter().enumerate().filter_map(|(index, kept)| Some((index, kept.as_ref()?))) {
            if let Some(last) = last {
                self.end_lead_in(last, Some(index), &mut out);
                out.push_str(self.separator(last, index, &out));
            }
            // With a bullet, an item whose lead-in is gone would seem to belong to the list before it.
            if outline.sentences[index].parent.is_some_and(|parent| self.kept[parent].is_some()) {
                out.push_str(&self.written_bullet(index, &has_gaps));
            }
            if outline.sentences[index].shape == Shape::Code {
                out.push_str(outline.body(index)[0].text);
            } else {
                extract.write(&mut out);
            }
            last = Some(index);
        }
        if let Some(last) = last {
            self.end_lead_in(last, None, &mut out);
        }
        out
    }

    /// Turns the colon of a lead-in whose list is gone into a full stop.
    fn end_lead_in(&self, index: usize, next: Option<usize>, out: &mut String) {
        let outline = &self.reading.outline;
        let list = outline.descendants(index);
        let is_list_gone =
            outline.leads_in(index) && !list.is_empty() && !next.is_some_and(|next| list.contains(&next));
        if let Some(extract) = self.kept[index].as_ref().filter(|_| is_list_gone) {
            out.truncate(out.len() - extract.stop().len());
            out.push(if extract.stop().is_ascii() { '.' } else { '。' });
        }
    }

    fn separator(&self, last: usize, next: usize, out: &str) -> &'static str {
        let outline = &self.reading.outline;
        let is_prose = |index: usize| outline.sentences[index].shape == Shape::Prose;
        let parent = outline.sentences[next].parent;
        let continues_item = parent == Some(last) && !outline.leads_in(last);
        let is_same_level = is_prose(last) && self.needed_parent(last) == self.needed_parent(next);
        let ends_list = outline.sentences[last].shape == Shape::Code || !(continues_item || is_same_level);
        if !is_prose(next) || ends_list || !out.ends_with(['.', '!', '?', '。', '！', '？']) {
            "\n"
        } else if !out.ends_with(|c: char| c.is_ascii()) && outline.body(next)[0].gap != Gap::Space {
            ""
        } else {
            " "
        }
    }
}
