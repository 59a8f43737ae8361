//! Chooses what stays: the purpose and the guards, with the sentences that they need.

mod context;
mod fill;
mod lists;
mod purpose;
mod write;

use std::cell::OnceCell;
use std::collections::HashSet;

use super::cut::Loss;
use super::extract::Extract;
use super::guard::Reading;
use super::index::key;
use super::name_echo::repeats_name;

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
    /// For each heading, whether its lines need it for their subject. Every line under it asks, at any depth.
    gives_subject: Vec<OnceCell<bool>>,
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
            gives_subject: vec![OnceCell::new(); reading.outline.sentences.len()],
        }
    }

    /// The best text within the cap that has the purpose and every guard; failing that, only those.
    pub fn keeping_guards(reading: &'a Reading<'a>, cap: usize) -> String {
        let mut plan = Self::empty(reading, cap);
        let mut said = HashSet::new();
        for (_, index) in reading.guarded() {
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
        let mut guards: Vec<_> = self.reading.guarded().collect();
        guards.sort_unstable();
        for (_, index) in guards.into_iter().take(MAX_ATTEMPTS) {
            self.try_keep([index]);
        }
    }
}
