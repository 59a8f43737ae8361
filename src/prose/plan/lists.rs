//! Lists of which a part would pass for the whole: the steps of a procedure, and the entries of a choice.

use super::Plan;
use crate::prose::lexicon::Cue;

impl Plan<'_> {
    pub(super) fn complete_lists(&mut self) {
        let outline = &self.reading.outline;
        for lead in (0..self.kept.len()).filter(|&lead| outline.leads_in(lead)) {
            let entries: Vec<_> = outline.children(lead).filter(|&child| outline.sentences[child].is_entry()).collect();
            if entries.iter().all(|&entry| self.kept[entry].is_none()) {
                continue;
            }
            let is_counted = outline.body(lead).iter().any(|token| token.has(Cue::Counted));
            if is_counted {
                self.keep_in_context(lead, &mut Vec::new());
            }
            let is_procedure = self.kept[lead].is_some() && self.names_steps(lead);
            if is_counted || is_procedure || entries.iter().all(|&entry| self.starts_with_value(entry)) {
                entries.into_iter().for_each(|entry| self.keep_in_context(entry, &mut Vec::new()));
            }
        }
    }

    /// What is numbered under "If it sticks:" is done in that order, too.
    fn names_steps(&self, lead: usize) -> bool {
        let outline = &self.reading.outline;
        let is_numbered = || outline.children(lead).any(|step| outline.sentences[step].is_numbered());
        outline.body(lead).iter().any(|token| token.has(Cue::Procedure))
            || (outline.body(lead)[0].text == "If" && is_numbered())
    }

    fn starts_with_value(&self, entry: usize) -> bool {
        let first = &self.reading.outline.body(entry)[0];
        first.text.starts_with(['\'', '"']) || (!self.reading.subject.is_tool && self.reading.is_listed_value(first))
    }
}
