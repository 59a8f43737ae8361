//! What a sentence is by its place in a list, whatever its own wording.

use super::{Guard, NEARBY_TOKENS, Reading};
use crate::prose::lexicon::Cue;
use crate::prose::outline::{Section, Shape};

impl Reading<'_> {
    /// Whether a tool's line lists a result or an occasion: it is under "Get a tray, including:" or "When to use:".
    pub(super) fn is_beside_call(&self, index: usize) -> bool {
        let outline = &self.outline;
        let Some(parent) = outline.sentences[index].parent.filter(|_| self.subject.is_tool) else { return false };
        outline.body(parent)[0].has(Cue::Occasions)
            || (parent == 0 && outline.source(outline.sentences[0].stop.clone()).contains("including"))
    }

    /// Where the line such as "trays: How many. At most 5" starts that a sentence is, or is a later part of.
    pub(super) fn labelled_line(&self, index: usize) -> Option<usize> {
        let sentences = &self.outline.sentences;
        let item = sentences[index]
            .parent
            .filter(|&parent| sentences[index].shape == Shape::Prose && sentences[parent].shape == Shape::Item);
        let starts = [Some(index), item].into_iter().flatten().map(|line| sentences[line].body.start);
        starts
            .into_iter()
            .find(|&start| self.outline.label_end(start).is_some() && !self.outline.tokens[start].has(Cue::Courtesy))
    }

    /// Whether a line such as "- 'sum': the total" gives a value that no `enum` does.
    pub(super) fn gives_value(&self, index: usize) -> bool {
        let (sentence, first) = (&self.outline.sentences[index], &self.outline.body(index)[0]);
        let is_entry = sentence.is_entry()
            && (sentence.body.len() == 1
                || self.outline.label_end(sentence.body.start) == Some(sentence.body.start + 1));
        let is_quoted = first.text.starts_with(['\'', '"']);
        if !is_entry {
            false
        } else if self.subject.is_tool {
            let names_choice = |lead| self.outline.body(lead).last().is_some_and(|last| last.has(Cue::Choices));
            is_quoted && !self.is_listed_value(first) && sentence.parent.is_some_and(names_choice)
        } else {
            self.subject.may_be_string() && self.subject.values.is_empty() && (is_quoted || sentence.parent == Some(0))
        }
    }

    /// The lines under "Never use it for:" or "Valid values:" are guards, whatever they say themselves.
    pub(super) fn inherited_guard(&self, index: usize) -> Option<Guard> {
        let sentence = &self.outline.sentences[index];
        let parent = sentence.parent.filter(|_| sentence.section == Section::Body)?;
        let is_heading = self.outline.sentences[parent].shape == Shape::Heading;
        if !self.outline.leads_in(parent) && !is_heading {
            return None;
        }
        let lead = self.outline.sentences[parent].body.clone();
        // Only the lead-in's last words speak of the list; looking no further also keeps this linear.
        let last_words = lead.start.max(lead.end.saturating_sub(NEARBY_TOKENS))..lead.end;
        let guard_of_list = |at: usize| {
            let token = &self.outline.tokens[at];
            // Of brackets, only a demand speaks of the list: "By name (both required):", "(all must be given):".
            let is_demand = token.text == "required" || self.guards[at] == Some(Guard::Rule);
            if token.is_nested { is_demand.then_some(Guard::Condition) } else { self.guards[at] }
        };
        last_words.filter_map(guard_of_list).min().filter(|&guard| guard != Guard::Distinction)
    }
}
