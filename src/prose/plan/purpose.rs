//! Makes room for the purpose beside the guards, or lets it go where the names say as much.

use super::Plan;
use crate::prose::cut::Loss;
use crate::prose::lexicon::Cue;
use crate::prose::name_echo::{only_labels, repeats_name, restates_name};
use crate::prose::outline::Shape;

impl Plan<'_> {
    /// The hint that follows a mere label, if there is room for either but not for both.
    pub(super) fn hint_for_label(&mut self) -> Option<String> {
        let (purpose, next) = (self.reading.purpose, self.reading.purpose + 1);
        let is_alone = self.kept.iter().flatten().count() == 1 && self.reading.guard(purpose).is_none();
        if !is_alone || next == self.kept.len() || !self.is_purpose_label(next) {
            return None;
        }
        self.put(purpose, None);
        self.add_hints();
        self.kept[next].as_ref()?;
        self.fill();
        Some(self.write())
    }

    pub(super) fn keep_purpose(&mut self) {
        let mut added = Vec::new();
        self.keep_in_context(self.reading.purpose, &mut added);
        if self.fits() {
            return;
        }
        let is_alone = added == [self.reading.purpose];
        // Articles and trailing phrases go only if that brings the text within the cap.
        for deepest in [Loss::Hint, Loss::Terse] {
            self.deepest = deepest;
            self.cut_all(deepest);
            if self.fits_without_stop() {
                return;
            }
            // So does a purpose that says no more than the names.
            if is_alone && self.can_lose_purpose() {
                self.put(self.reading.purpose, None);
                if self.fits_without_stop() {
                    return;
                }
            }
            self.keep_in_context(self.reading.purpose, &mut added);
        }
        self.cut_all(Loss::Remark);
    }

    fn can_lose_purpose(&self) -> bool {
        let other = (0..self.kept.len()).find(|&index| index != self.reading.purpose && self.kept[index].is_some());
        other.is_some_and(|other| {
            !self.leans_on_purpose(other)
                && (self.is_purpose_echo() || self.is_purpose_label(other) || self.is_rest_of_purpose_echo(other))
        })
    }

    /// Whether the cuts have left nothing of the purpose that the names do not say.
    fn is_rest_of_purpose_echo(&self, next: usize) -> bool {
        if self.deepest != Loss::Terse || self.reading.outline.sentences[next].shape != Shape::Prose {
            return false;
        }
        let Some(extract) = &self.kept[self.reading.purpose] else { return false };
        let mut rest = String::new();
        extract.write(&mut rest);
        restates_name(&rest, self.reading.subject)
    }

    /// "This is a …" and "If it …" speak of what the purpose names.
    fn leans_on_purpose(&self, index: usize) -> bool {
        let [first, second, third, ..] = self.reading.outline.body(index) else { return false };
        (first.text, second.text) == ("If", "it")
            || ((first.text, second.text) == ("This", "is") && third.has(Cue::Article))
    }

    fn is_purpose_echo(&self) -> bool {
        repeats_name(self.reading.outline.body_source(self.reading.purpose), self.reading.subject)
    }

    fn is_purpose_label(&self, beside: usize) -> bool {
        let outline = &self.reading.outline;
        only_labels(outline.body_source(self.reading.purpose), outline.body_source(beside), self.reading.subject)
    }
}
