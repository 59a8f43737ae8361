//! The sentences that a kept one cannot be understood without.

use super::{MAX_ATTEMPTS, Plan};
use crate::prose::extract::Extract;
use crate::prose::guard::Guard;
use crate::prose::lexicon::Cue;
use crate::prose::outline::{Section, Shape};
use crate::prose::token::{Gap, Kind};

impl Plan<'_> {
    /// Keeps a sentence with those that it cannot be understood without, and notes in `added` which are new.
    pub(super) fn keep_in_context(&mut self, index: usize, added: &mut Vec<usize>) {
        let outline = &self.reading.outline;
        let mut todo = vec![(index, true)];
        while let Some((index, is_wanted)) = todo.pop() {
            if self.kept[index].is_some() {
                continue;
            }
            self.put(index, Some(Extract::new(self.reading, index, self.depth)));
            added.push(index);
            todo.extend(self.needed_parent(index).map(|parent| (parent, false)));
            if outline.body(index)[0].has(Cue::LeansBack)
                || outline.body(index).iter().any(|token| token.has(Cue::RefersBack))
            {
                todo.extend(index.checked_sub(1).map(|previous| (previous, false)));
            }
            todo.extend(self.case_label(index).map(|label| (label, false)));
            if !self.needs_its_list(index) {
                continue;
            }
            if is_wanted {
                let section = outline.sentences[index].section;
                let children = outline.children(index).filter(|&child| outline.sentences[child].section == section);
                todo.extend(children.map(|child| (child, true)));
            } else {
                // As in "If the URL looks like:", with the URL on the next line.
                let is_shown = |&next: &usize| matches!(outline.body(next), [only] if matches!(only.kind, Kind::Literal | Kind::Fence));
                todo.extend(outline.children(index).next().filter(is_shown).map(|shown| (shown, false)));
            }
        }
    }

    /// Whether a lead-in is no sentence by itself: "Use it to:", "It takes the following:".
    fn needs_its_list(&self, index: usize) -> bool {
        let body = self.reading.outline.body(index);
        let last = &body[body.len() - 1];
        let is_unfinished = body.len() < 4 || last.has(Cue::Function) || last.has(Cue::BreaksOff);
        self.reading.outline.leads_in(index) && (is_unfinished || body.iter().any(|token| token.has(Cue::PointsAhead)))
    }

    /// The sentence that this one stands under, unless it can do without: a heading such as "Notes" tells nothing,
    /// and a line such as "depth: At most 5" names its own subject.
    pub(super) fn needed_parent(&self, index: usize) -> Option<usize> {
        let outline = &self.reading.outline;
        let sentence = &outline.sentences[index];
        let parent = sentence.parent?;
        let is_labelled = sentence.shape == Shape::Item
            && outline.label_end(sentence.body.start).is_some_and(|end| end < sentence.body.end);
        let is_top_list = outline.sentences[parent].shape == Shape::Prose && outline.sentences[parent].parent.is_none();
        let is_value = self.reading.guards[sentence.body.start] == Some(Guard::Values);
        let stands_alone = is_labelled && !is_value && is_top_list && self.reading.guard(parent).is_none();
        let is_example = outline.sentences[parent].section == Section::Examples;
        (!stands_alone && !is_example && !self.is_plain_heading(parent)).then_some(parent)
    }

    /// The "Deck ovens: …" before a sentence that has no subject, and so holds only in that case.
    fn case_label(&self, index: usize) -> Option<usize> {
        let outline = &self.reading.outline;
        let previous = self.previous(index).filter(|_| outline.body(index)[0].gap == Gap::Space)?;
        let (first, start) = (&outline.body(previous)[0], outline.sentences[previous].body.start);
        let is_label = self.reading.subject.is_tool
            && outline.has_colon_label(start)
            && !outline.body(previous).iter().any(|token| token.text == "Warning")
            && !first.has(Cue::Preamble)
            && !first.has(Cue::PlainHeading);
        let has_no_subject = matches!(outline.body(index)[0].text, "Requires" | "Must" | "Needs" | "If" | "Only");
        (is_label && has_no_subject).then_some(previous)
    }

    pub(super) fn is_plain_heading(&self, index: usize) -> bool {
        let outline = &self.reading.outline;
        let body = outline.body(index);
        // With a colon, a heading speaks of the lines under it: "### For rye:".
        let is_plain = (outline.sentences[index].shape == Shape::Heading && !outline.leads_in(index))
            || (outline.leads_in(index) && body.len() <= 3 && body[0].has(Cue::PlainHeading));
        // Only its label shows that a purpose comes after other sentences.
        let labels_late_purpose = index > 0 && index + 1 == self.reading.purpose && body[0].has(Cue::PurposeHeading);
        // Only "## URL" says what "Must end with .html" speaks of.
        let gives_subject = || {
            !body[0].has(Cue::PlainHeading)
                && outline
                    .children(index)
                    .take(MAX_ATTEMPTS)
                    .any(|line| matches!(outline.body(line)[0].text, "Must" | "Cannot"))
        };
        is_plain
            && !labels_late_purpose
            && self.reading.guard(index).is_none()
            && !self.gives_subject[index].get_or_init(gives_subject)
    }

    pub(super) fn previous(&self, index: usize) -> Option<usize> {
        index.checked_sub(1).filter(|_| self.reading.outline.sentences[index].shape == Shape::Prose)
    }
}
