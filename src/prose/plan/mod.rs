//! Chooses what stays: the purpose and the guards, with the sentences that they need.

mod fill;
mod lists;
mod purpose;
mod write;

use std::collections::HashSet;

use super::cut::Loss;
use super::extract::Extract;
use super::guard::{Guard, Reading};
use super::index::key;
use super::lexicon::Cue;
use super::name_echo::repeats_name;
use super::outline::{Section, Shape};
use super::token::Kind;

/// Each attempt may walk a long chain of sentences that lean on each other, so their number is bounded.
const MAX_ATTEMPTS: usize = 64;

pub(super) struct Plan<'a> {
    reading: &'a Reading<'a>,
    cap: usize,
    kept: Vec<Option<Extract<'a>>>,
    /// How deep a sentence is cut when it is added.
    depth: Loss,
    /// How deep any sentence may be cut.
    deepest: Loss,
    /// The characters of the kept sentences, with one more for each to part it from the next.
    used: usize,
}

impl<'a> Plan<'a> {
    pub fn empty(reading: &'a Reading<'a>, cap: usize) -> Self {
        Self {
            reading,
            cap,
            kept: vec![None; reading.outline.sentences.len()],
            depth: Loss::Remark,
            deepest: Loss::Hint,
            used: 0,
        }
    }

    /// The best text within the cap that has the purpose and every guard; failing that, only those.
    pub fn keeping_guards(reading: &'a Reading<'a>, cap: usize) -> String {
        let mut plan = Self::empty(reading, cap);
        let mut said = HashSet::new();
        for index in (0..plan.kept.len()).filter(|&index| reading.guard(index).is_some()) {
            let sentence = &reading.outline.sentences[index];
            let is_new = said.insert((key(reading.outline.body_source(index)), sentence.parent));
            if is_new || !reading.outline.descendants(index).is_empty() {
                plan.keep_in_context(index, &mut Vec::new());
            }
        }
        plan.complete_lists();
        plan.keep_purpose();
        if plan.fits() {
            plan.fill();
        } else if !plan.fits_without_stop() {
            plan.keep_hints();
            plan.complete_lists();
        }
        let text = plan.write();
        if !repeats_name(&text, reading.subject) {
            return plan.hint_for_label().unwrap_or(text);
        }
        // What only repeats the names would be dropped next, so the room is better spent on anything else.
        plan.put(reading.purpose, None);
        plan.fill();
        plan.write()
    }

    fn cut_all(&mut self, deepest: Loss) {
        for index in 0..self.kept.len() {
            let before = self.cost(index);
            if let Some(extract) = &mut self.kept[index] {
                extract.cut(deepest);
            }
            self.used = self.used - before + self.cost(index);
        }
    }

    /// Whether the text would fit, at worst without its closing full stop.
    fn fits_without_stop(&self) -> bool {
        let has_stop = self.kept.iter().flatten().next_back().is_some_and(|last| last.stop() == ".");
        self.used - usize::from(has_stop) <= self.cap.saturating_add(1)
    }

    pub fn fits(&self) -> bool {
        self.used <= self.cap.saturating_add(1)
    }

    fn cost(&self, index: usize) -> usize {
        self.kept[index].as_ref().map_or(0, |extract| self.bullet(index).chars().count() + extract.length() + 1)
    }

    pub fn put(&mut self, index: usize, extract: Option<Extract<'a>>) {
        self.used -= self.cost(index);
        self.kept[index] = extract;
        self.used += self.cost(index);
    }

    /// Keeps a sentence with those that it cannot be understood without, and notes in `added` which are new.
    fn keep_in_context(&mut self, index: usize, added: &mut Vec<usize>) {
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

    /// Keeps some sentences if all of them fit.
    pub fn try_keep(&mut self, sentences: impl IntoIterator<Item = usize>) -> bool {
        let mut added = Vec::new();
        for index in sentences {
            self.keep_in_context(index, &mut added);
            if !self.fits() {
                added.into_iter().for_each(|index| self.put(index, None));
                return false;
            }
        }
        true
    }

    /// Keeps each guard that still fits, the weightiest first.
    pub fn keep_weightiest_guards(&mut self) {
        let mut guards: Vec<_> =
            (0..self.kept.len()).filter_map(|index| Some((self.reading.guard(index)?, index))).collect();
        guards.sort_unstable();
        for (_, index) in guards.into_iter().take(MAX_ATTEMPTS) {
            self.try_keep([index]);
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
    fn needed_parent(&self, index: usize) -> Option<usize> {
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

    fn is_plain_heading(&self, index: usize) -> bool {
        let outline = &self.reading.outline;
        let body = outline.body(index);
        // With a colon, a heading speaks of the lines under it: "### For rye:".
        let is_plain = (outline.sentences[index].shape == Shape::Heading && !outline.leads_in(index))
            || (outline.leads_in(index) && body.len() <= 3 && body[0].has(Cue::PlainHeading));
        // Only its label shows that a purpose comes after other sentences.
        let labels_late_purpose = index > 0 && index + 1 == self.reading.purpose && body[0].has(Cue::PurposeHeading);
        is_plain && !labels_late_purpose && self.reading.guard(index).is_none()
    }

    fn previous(&self, index: usize) -> Option<usize> {
        index.checked_sub(1).filter(|_| self.reading.outline.sentences[index].shape == Shape::Prose)
    }
}
