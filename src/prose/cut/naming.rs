//! Words around a name that the caller can do without, since it sees the name too.

use super::phrase::mentions;
use super::{Finder, Loss};
use crate::prose::guard::Guard;
use crate::prose::lexicon::{Cue, phrase_length};
use crate::prose::name_echo::{is_lister, name_stems, stem};
use crate::prose::token::{Kind, Token};

/// The most words of a noun phrase that does no more than name something.
const MAX_NAMING_WORDS: usize = 3;

impl Finder<'_> {
    pub(super) fn find_naming(&mut self) {
        if self.start > 0 && self.reading.subject.is_tool && self.tokens[self.start - 1].is_colon() {
            self.find_echo_of_label();
        } else if self.is_purpose && !self.reading.subject.is_tool {
            self.find_filter_by();
            self.find_complement_of_name();
        }
    }

    /// Where the sentence proper starts, less its article.
    fn after_article(&self) -> usize {
        self.start + usize::from(self.tokens[self.start].has(Cue::Article))
    }

    /// Turns "bake_time: The bake time in minutes" into "bake_time: in minutes".
    fn find_echo_of_label(&mut self) {
        let first = self.after_article();
        if self.is_between_words(self.start) && !self.tokens[first].has(Cue::Function) {
            self.add(self.start..first, Loss::Terse);
        }
        let label = name_stems(self.tokens[0].text);
        let end = first + self.tokens[first..].iter().take_while(|token| label.contains(&stem(token.text))).count();
        let has_aside = self.tokens.get(end).is_some_and(|next| next.kind == Kind::Open);
        let form = if has_aside { end + self.tokens[end].reach + 1 } else { end };
        if end > first && self.guards.get(form) == Some(&Some(Guard::Form)) && self.tokens[form].text == "in" {
            self.add(self.start..form, Loss::Terse);
        }
    }

    /// For `oven_url`, all but the first words of "Oven URL for the shop that you bake in".
    fn find_complement_of_name(&mut self) {
        let first = self.after_article();
        let is_naming =
            |token: &&Token| token.kind == Kind::Word && !token.has(Cue::Function) && !token.has(Cue::Phrase);
        let end = first + self.tokens[first..].iter().take_while(is_naming).count();
        let has_complement = self.tokens.get(end).is_some_and(|next| matches!(next.text, "for" | "of" | "to"));
        if !has_complement || !self.is_telling_name(&self.tokens[first..end]) {
            return;
        }
        let tail = end..self.tail_end().max(end);
        let is_plain =
            |token: &Token| (token.kind == Kind::Word && !token.has(Cue::Verb)) || token.is_comma() || token.is_nested;
        // By itself, a bare name would be no description at all.
        let has_other_guard = self.reading.guards.iter().flatten().count() > self.guards.iter().flatten().count();
        // "(must be the same)" speaks of what the complement names.
        let has_rule = self.guards.contains(&Some(Guard::Rule));
        if has_other_guard
            && !has_rule
            && self.tokens[tail.clone()].iter().all(is_plain)
            && !self.hints[tail.clone()].contains(&true)
            && !self.defines_parameter(end..self.tokens.len())
        {
            self.add(tail, Loss::Terse);
        }
    }

    /// Whether these words are the parameter's name, and that name says whose it is.
    fn is_telling_name(&self, words: &[Token]) -> bool {
        if words.len() > MAX_NAMING_WORDS || matches!(words, [only] if only.has(Cue::VagueName)) {
            return false;
        }
        let own = name_stems(self.reading.subject.name);
        words.last().is_some_and(|last| own.last() == Some(&stem(last.text)))
            && own.iter().all(|&word| mentions(words, word))
    }

    /// For `crust` in `list_buns`, the first words of "Filter by crust (soft, crisp, dark)".
    fn find_filter_by(&mut self) {
        let subject = self.reading.subject;
        let end = self.start + phrase_length(self.tokens, self.start, Cue::FilterBy).saturating_sub(1);
        let words = self.tokens[end..].iter().take_while(|token| token.kind == Kind::Word);
        if end > self.start && is_lister(subject) && words.map(|token| stem(token.text)).eq(name_stems(subject.name)) {
            self.add(self.start..end, Loss::Terse);
        }
    }
}
