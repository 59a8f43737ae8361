//! Spends the room that the purpose and the guards leave on what helps most.

use super::Plan;
use crate::prose::cut::Loss;
use crate::prose::extract::Extract;
use crate::prose::lexicon::Cue;

use crate::prose::outline::{Section, Shape};
use crate::prose::token::Token;

/// The cuts that take away some of what a sentence says, and those that take only its examples.
const SUBSTANCE: &[Loss] = &[Loss::Aside, Loss::Remark, Loss::Grammar, Loss::Terse, Loss::Phrase, Loss::Hint];
const EXAMPLES: &[Loss] = &[Loss::MoreExamples, Loss::Example];
/// No sentence worth adding is shorter.
const MIN_ROOM: usize = 10;

/// How much a sentence that is neither purpose nor guard helps, most first.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Help {
    Hint,
    /// When to choose the tool, what to do first, what a value does.
    Advice,
    Detail,
    Example,
}

impl Plan<'_> {
    pub fn fill(&mut self) {
        self.add_hints();
        for loss in SUBSTANCE.iter().rev() {
            self.restore(self.reading.purpose, &[*loss]);
            self.restore_all(&[*loss]);
        }
        self.add_all(Help::Advice);
        // A parameter's example often shows its format, which a further sentence seldom does.
        if !self.reading.subject.is_tool {
            self.restore_all(EXAMPLES);
        }
        self.add_all(Help::Detail);
        self.restore_all(EXAMPLES);
        self.add_all(Help::Example);
        self.restore_all(EXAMPLES);
        self.restore_all(&[Loss::Wordiness]);
    }

    /// Hints get their room before articles and trailing phrases do.
    pub(super) fn add_hints(&mut self) {
        if !self.reading.hints.contains(&true) {
            return;
        }
        self.cut_all(self.deepest);
        self.restore_all(&[Loss::Hint]);
        self.depth = Loss::Grammar;
        self.add_all(Help::Hint);
        self.depth = Loss::Remark;
    }

    /// A hint goes only to bring a text within its cap, so a text that stays over it keeps all but its examples.
    pub(super) fn keep_hints(&mut self) {
        for index in 0..self.kept.len() {
            let is_example = self.reading.outline.sentences[index].section == Section::Examples;
            if !is_example && (self.help(index) == Some(Help::Hint) || self.may_be_rule(index)) {
                self.keep_in_context(index, &mut Vec::new());
            }
        }
    }

    /// Whether a parameter's sentence instructs or denies. Either may be a rule that no word list knows.
    fn may_be_rule(&self, index: usize) -> bool {
        let outline = &self.reading.outline;
        let denies = |token: &Token| token.has(Cue::Denial) && !token.is_nested;
        !self.reading.subject.is_tool
            && outline.sentences[index].section == Section::Body
            && !outline.leads_in(index)
            && (outline.body(index)[0].has(Cue::Imperative) || outline.body(index).iter().any(denies))
            && self.is_candidate(index)
    }

    fn room(&self) -> usize {
        self.cap.saturating_add(1).saturating_sub(self.used)
    }

    fn restore(&mut self, index: usize, losses: &[Loss]) {
        let room = self.room();
        if let Some(extract) = &mut self.kept[index] {
            self.used += extract.restore(losses, room);
        }
    }

    fn restore_all(&mut self, losses: &[Loss]) {
        (0..self.kept.len()).for_each(|index| self.restore(index, losses));
    }

    fn add_all(&mut self, help: Help) {
        let outline = &self.reading.outline;
        for index in 0..self.kept.len() {
            if self.room() < MIN_ROOM {
                return;
            }
            if self.help(index) != Some(help) {
                continue;
            }
            let is_added = if outline.leads_in(index) {
                // Half a list would pass for the whole of it.
                let lead = (!self.is_plain_heading(index)).then_some(index);
                let items = outline.descendants(index).filter(|&item| outline.sentences[item].shape != Shape::Prose);
                self.try_keep(lead.into_iter().chain(items))
            } else {
                (matches!(help, Help::Hint | Help::Advice) || self.fits_whole(index))
                    && self.try_keep(self.twins(index))
            };
            if is_added && help != Help::Hint {
                (index..outline.sentences[index].family_end).for_each(|added| self.restore(added, SUBSTANCE));
            }
        }
    }

    /// A sentence with its neighbour, if they open alike: "Use 'a' for buns. Use 'b' for loaves." One would pass for both.
    fn twins(&self, index: usize) -> Vec<usize> {
        let outline = &self.reading.outline;
        let opening = |index: usize| match outline.body(index) {
            [first, ..] if first.text == "For" && first.opens_case() => Some(first.text),
            [first, second, ..] if first.text == "Use" && self.reading.is_listed_value(second) => Some(first.text),
            _ => None,
        };
        let near = index.saturating_sub(1)..self.kept.len().min(index + 2);
        near.filter(|&other| other == index || (opening(index).is_some() && opening(other) == opening(index))).collect()
    }

    /// Whether a sentence fits with its remarks. Without them, one that only gives detail seldom says anything.
    fn fits_whole(&self, index: usize) -> bool {
        Extract::new(self.reading, index, Loss::Aside).length() < self.room()
    }

    /// What a sentence, or the list that it leads in to, would add; `None` if it should not be added by itself.
    fn help(&self, index: usize) -> Option<Help> {
        let body = self.reading.outline.body(index);
        if !self.is_candidate(index) {
            return None;
        }
        let is_hint = self.reading.hints[self.reading.outline.sentences[index].body.clone()].contains(&true);
        let is_advice =
            is_hint || body.iter().any(|token| token.has(Cue::Advice) || self.reading.is_listed_value(token));
        // Advice mostly stands by itself; a detail builds on what came before it.
        let points_back = body.iter().any(|token| matches!(token.text, "these" | "those" | "them"))
            || (self.reading.subject.is_tool && body[body.len() - 1].text == "it");
        let builds_on_previous =
            !is_advice || points_back || body[0].has(Cue::PointsBack) || body[0].has(Cue::LeansBack);
        if builds_on_previous
            && self
                .previous(index)
                .is_some_and(|previous| self.kept[previous].is_none() && previous != self.reading.purpose)
        {
            return None;
        }

        match self.reading.outline.sentences[index].section {
            _ if is_hint && !self.reading.outline.leads_in(index) => Some(Help::Hint),
            Section::Body => Some(if is_advice { Help::Advice } else { Help::Detail }),
            Section::Examples => Some(Help::Example),
            Section::Output => None,
        }
    }

    /// Whether a sentence is running text that says something, and that it or its list could still add.
    fn is_candidate(&self, index: usize) -> bool {
        let outline = &self.reading.outline;
        let (sentence, body) = (&outline.sentences[index], outline.body(index));
        let is_top_level = sentence.parent.is_none_or(|parent| {
            outline.sentences[parent].shape == Shape::Heading && sentence.section == Section::Body
        });
        let has = |cue| body.iter().any(|token| token.has(cue));
        let adds = if outline.leads_in(index) {
            !outline.descendants(index).is_empty()
        } else {
            self.kept[index].is_none()
                && index != self.reading.purpose
                && self.reading.guard(index).is_none()
                && !has(Cue::PointsAhead)
        };
        // One value's line would pass for the whole list of values.
        let is_hinting_line = sentence.shape == Shape::Item
            && !self.reading.is_listed_value(&body[0])
            && self.reading.hints[sentence.body.clone()].contains(&true)
            && self.needed_parent(index).is_none();
        ((is_top_level && sentence.shape == Shape::Prose) || is_hinting_line)
            && adds
            && !has(Cue::Boilerplate)
            && body.iter().any(Token::is_content)
    }
}
