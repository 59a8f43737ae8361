//! Chooses what stays: the purpose and the guards, and then whatever helps most and fits.

use std::collections::HashSet;

use super::cut::Loss;
use super::echo::repeats_name;
use super::extract::Extract;
use super::guard::{Guard, Reading};
use super::index::key;
use super::lexicon::Cue;
use super::outline::{Section, Shape};

use super::token::Gap;

/// The cuts that take away some of what a sentence says, and those that take only its examples.
const SUBSTANCE: &[Loss] = &[Loss::Aside, Loss::Remark, Loss::Grammar, Loss::Phrase];
const EXAMPLES: &[Loss] = &[Loss::MoreExamples, Loss::Example];
/// No sentence worth adding is shorter.
const MIN_ROOM: usize = 10;
/// Each attempt may walk a long chain of sentences that lean on each other, so their number is bounded.
const MAX_ATTEMPTS: usize = 64;

/// How much a sentence that is neither purpose nor guard helps, most first.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Help {
    /// When to choose the tool, what to do first, what a value does.
    Advice,
    Detail,
    Example,
}

pub(super) struct Plan<'a> {
    reading: &'a Reading<'a>,
    cap: usize,
    kept: Vec<Option<Extract<'a>>>,
    /// The characters of the kept sentences, with one more for each to part it from the next.
    used: usize,
}

impl<'a> Plan<'a> {
    pub fn empty(reading: &'a Reading<'a>, cap: usize) -> Self {
        Self { reading, cap, kept: vec![None; reading.outline.sentences.len()], used: 0 }
    }

    /// The best text within the cap that has the purpose and every guard; failing that, only those.
    pub fn keeping_guards(reading: &'a Reading<'a>, cap: usize) -> String {
        let mut plan = Self::empty(reading, cap);
        let mut said = HashSet::new();
        for index in (0..plan.kept.len()).filter(|&index| reading.guard(index).is_some()) {
            let sentence = &reading.outline.sentences[index];
            if said.insert((
                key(reading.outline.source(sentence.body.clone())),
                sentence.parent,
                sentence.family_end - index,
            )) {
                plan.keep_in_context(index, &mut Vec::new());
            }
        }
        plan.keep_purpose();
        if plan.fits() {
            plan.fill();
        }
        plan.write()
    }

    fn keep_purpose(&mut self) {
        let mut added = Vec::new();
        self.keep_in_context(self.reading.purpose, &mut added);
        if self.fits() {
            return;
        }
        // Articles and trailing phrases go only if that brings the text within the cap.
        self.cut_all(Loss::Phrase);
        if self.fits() {
            return;
        }
        let is_only_name = repeats_name(self.reading.outline.body(self.reading.purpose), self.reading.subject);
        if is_only_name && added == [self.reading.purpose] && self.kept.iter().flatten().count() > 1 {
            self.put(self.reading.purpose, None);
            if self.fits() {
                return;
            }
        }
        self.keep_in_context(self.reading.purpose, &mut added);
        self.cut_all(Loss::Remark);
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

    pub fn fits(&self) -> bool {
        self.used <= self.cap.saturating_add(1)
    }

    fn room(&self) -> usize {
        self.cap.saturating_add(1).saturating_sub(self.used)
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
            self.put(index, Some(Extract::new(self.reading, index, Loss::Remark)));
            added.push(index);
            todo.extend(self.needed_parent(index).map(|parent| (parent, false)));
            if outline.body(index)[0].has(Cue::LeansBack) {
                todo.extend(self.previous(index).map(|previous| (previous, false)));
            }
            if is_wanted && self.needs_its_list(index) {
                let children = outline.descendants(index).filter(|&child| {
                    let child = &outline.sentences[child];
                    child.parent == Some(index) && child.section == outline.sentences[index].section
                });
                todo.extend(children.map(|child| (child, true)));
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
        let is_unfinished = body.len() < 4 || body[body.len() - 1].has(Cue::Function);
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
        let stands_alone = is_labelled && is_top_list && self.reading.guard(parent).is_none();
        (!stands_alone && !self.is_plain_heading(parent)).then_some(parent)
    }

    fn is_plain_heading(&self, index: usize) -> bool {
        let outline = &self.reading.outline;
        let body = outline.body(index);
        let is_plain = outline.sentences[index].shape == Shape::Heading
            || (outline.leads_in(index) && body.len() <= 3 && body[0].has(Cue::PlainHeading));
        is_plain && self.reading.guard(index).is_none()
    }

    fn previous(&self, index: usize) -> Option<usize> {
        index.checked_sub(1).filter(|_| self.reading.outline.sentences[index].shape == Shape::Prose)
    }

    pub fn fill(&mut self) {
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
                (help == Help::Advice || self.fits_whole(index)) && self.try_keep([index])
            };
            if is_added {
                (index..outline.sentences[index].family_end).for_each(|added| self.restore(added, SUBSTANCE));
            }
        }
    }

    /// Whether a sentence fits with its remarks. Without them, one that only gives detail seldom says anything.
    fn fits_whole(&self, index: usize) -> bool {
        Extract::new(self.reading, index, Loss::Aside).length() < self.room()
    }

    /// What a sentence, or the list that it leads in to, would add; `None` if it should not be added by itself.
    fn help(&self, index: usize) -> Option<Help> {
        let outline = &self.reading.outline;
        let (sentence, body) = (&outline.sentences[index], outline.body(index));
        let is_list = outline.leads_in(index);
        let is_under_heading = sentence.parent.is_none_or(|parent| outline.sentences[parent].shape == Shape::Heading);
        let is_advice = body.iter().any(|token| token.has(Cue::Advice) || self.reading.is_listed_value(token));
        // Advice mostly stands by itself; a detail builds on what came before it.
        let is_stranded = (!is_advice || body[0].has(Cue::PointsBack) || body[0].has(Cue::LeansBack))
            && self.previous(index).is_some_and(|previous| self.kept[previous].is_none());
        let is_unusable = if is_list { outline.descendants(index).is_empty() } else { self.kept[index].is_some() };
        if is_unusable
            || is_stranded
            || !is_under_heading
            || (sentence.parent.is_some() && sentence.section != Section::Body)
            || sentence.shape != Shape::Prose
            || !body.iter().any(|token| token.is_content())
            || body.iter().any(|token| token.has(Cue::Boilerplate) || (!is_list && token.has(Cue::PointsAhead)))
            || self.reading.guard(index).is_some_and(|guard| !is_list && guard != Guard::Distinction)
        {
            return None;
        }
        match sentence.section {
            Section::Body => Some(if is_advice { Help::Advice } else { Help::Detail }),
            Section::Examples => Some(Help::Example),
            Section::Output => None,
        }
    }

    /// An item's indentation and bullet.
    fn bullet(&self, index: usize) -> String {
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

    pub fn write(&self) -> String {
        let outline = &self.reading.outline;
        let mut out = String::new();
        let mut last: Option<usize> = None;
        for (index, extract) in self.kept.iter().enumerate().filter_map(|(index, kept)| Some((index, kept.as_ref()?))) {
            if let Some(last) = last {
                self.end_lead_in(last, Some(index), &mut out);
                out.push_str(self.separator(last, index, &out));
            }
            // With a bullet, an item whose lead-in is gone would seem to belong to the list before it.
            if outline.sentences[index].parent.is_some_and(|parent| self.kept[parent].is_some()) {
                out.push_str(&self.bullet(index));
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
