//! Single words in mid-sentence that add little.

use super::{Finder, Loss};
use crate::prose::lexicon::{Cue, phrase_length};
use crate::prose::name_echo::{name_stems, stem};
use crate::prose::token::{Gap, Kind, Token};

impl Finder<'_> {
    pub(super) fn find_padding(&mut self) {
        self.find_list_count();
        for at in self.start + 1..self.tokens.len() {
            if self.names_kind(at) || self.tokens[at - 1].has(Cue::ThisParameter) {
                self.add(at..at + 1, Loss::Wordiness);
            } else if self.tokens[at - 1].has(Cue::Redundant) {
                let end = at + phrase_length(self.tokens, at - 1, Cue::Redundant).saturating_sub(2);
                self.add(at..end, Loss::Wordiness);
            } else if self.is_idle_verb(at) {
                self.add(at..at + phrase_length(self.tokens, at, Cue::AreReturned), Loss::Grammar);
            } else if self.tokens[at - 1].has(Cue::InResponse) {
                self.add_in_response(at);
            } else if self.tokens[at - 1].has(Cue::ListStyle) {
                self.add_list_of(at - 1);
            } else if self.tokens[at - 1].has(Cue::DefaultIs) {
                self.add_name_of_default(at);
            } else if let Some((length, loss)) = self.padding(at) {
                self.add(at..at + length, loss);
                // "Name of the given tray" can end as "Name of tray".
                if self.tokens[at].has(Cue::Padding) && at > self.start + 1 && self.tokens[at - 2].text == "of" {
                    self.add(at - 1..at + 1, Loss::Grammar);
                }
            }
        }
    }

    /// A filter's "Only loaves after this date" is as clear without its "will be returned".
    fn is_idle_verb(&self, at: usize) -> bool {
        self.tokens[at].has(Cue::AreReturned)
            && self.is_purpose
            && !self.reading.subject.is_tool
            && self.tokens[0].text == "Only"
    }

    /// Turns "fields to include in the response" into "fields to include", unless "response" starts a longer noun.
    fn add_in_response(&mut self, start: usize) {
        let end = start - 1 + phrase_length(self.tokens, start - 1, Cue::InResponse);
        if self.tokens.get(end).is_none_or(|next| next.parts_clauses() || next.has(Cue::Subordinate)) {
            self.add(start..end, Loss::Wordiness);
        }
    }

    /// Turns "one or more comma-separated trays" into "comma-separated trays".
    fn find_list_count(&mut self) {
        let starts_count =
            |&at: &usize| self.tokens[at].has(Cue::ListCount) && (at == 0 || self.tokens[at - 1].kind != Kind::Open);
        if let Some(at) = (0..self.tokens.len().saturating_sub(5)).find(starts_count) {
            self.add(at..at + 3, Loss::Wordiness);
        }
    }

    /// Turns "a comma-separated list of trays", whose "comma" is at `style`, into "comma-separated trays".
    fn add_list_of(&mut self, style: usize) {
        let before = style.checked_sub(1).filter(|&before| self.tokens[before].kind == Kind::Word);
        let article = before.filter(|&before| self.tokens[before].has(Cue::Article));
        // The phrase's last word may be the first of the next sentence.
        let Some(first) = self.tokens.get(style + 4) else { return };
        if first.kind == Kind::Word && !first.has(Cue::Function) && !first.has(Cue::Limit) && before == article {
            self.add_with_article(style + 2..style + 4, article, Loss::Wordiness);
        }
    }

    /// For `oven_mode`, "Default oven mode is deck" says no more than "Default is deck".
    fn add_name_of_default(&mut self, start: usize) {
        let subject = self.reading.subject;
        let name = name_stems(subject.name);
        let words = self.tokens[start..].iter().take_while(|token| name.contains(&stem(token.text))).count();
        let opens_sentence = self.tokens[..start - 1].iter().all(|token| token.has(Cue::Article));
        if !subject.is_tool && opens_sentence && self.tokens.get(start + words).is_some_and(|next| next.text == "is") {
            self.add(start..start + words, Loss::Wordiness);
        }
    }

    /// Whether this is the last word of "for 'close' method". After "the 'close'" it is needed.
    fn names_kind(&self, at: usize) -> bool {
        let has_article =
            || self.tokens[..at].iter().rfind(|t| t.has(Cue::Function)).is_some_and(|t| t.has(Cue::Article));
        self.tokens[at].has(Cue::NameOfKind)
            && self.tokens[at - 1].is_from_code()
            && self.is_spaced_word(at)
            && self.tokens.get(at + 1).is_none_or(Token::parts_clauses)
            && !has_article()
    }

    /// The length of the padding that starts here, and what is lost with it.
    fn padding(&self, at: usize) -> Option<(usize, Loss)> {
        let (before, token) = (&self.tokens[at - 1], &self.tokens[at]);
        let opens_clause = before.has(Cue::Subordinate) && token.has(Cue::Article) && before.text != "without";
        if !self.is_between_words(at) || (before.has(Cue::Restriction) && !opens_clause) {
            None
        } else if before.is_comma() && matches!(token.text, "this" | "it") && self.tokens[at + 1].text == "will" {
            // As in "If omitted, it will use the last tray".
            self.tokens[0].has(Cue::Fallback).then_some((1, Loss::Grammar))
        } else if self.repeats_tool(at) {
            Some((1, Loss::Phrase))
        } else if token.has(Cue::Adverb) {
            (!self.is_restricted(at)).then_some((1, Loss::Filler))
        } else if token.has(Cue::Manner) {
            (!self.is_restricted(at) && !before.has(Cue::Article)).then_some((1, Loss::Grammar))
        } else if token.has(Cue::Praise) {
            self.can_lose_adjective(at).then_some((1, Loss::Filler))
        } else if token.has(Cue::Padding) {
            let is_plural = self.tokens[at + 1].text.ends_with('s');
            // A second pass would take the phrase for a remark once this word is gone.
            let loss = if self.marks_parameter(at) { Loss::Terse } else { Loss::Aside };
            (self.can_lose_adjective(at) && !is_plural && !self.contrasts(at)).then_some((1, loss))
        } else if token.has(Cue::Article) && !token.has(Cue::Idiom) && !token.is_capitalised() {
            ((before.kind == Kind::Word || before.is_comma()) && self.can_lose_article(at))
                .then_some((1, Loss::Grammar))
        } else {
            let length = phrase_length(self.tokens, at, Cue::ThatIs);
            let is_participle = |next: &Token| next.text.ends_with("ed") && next.gap >= Gap::Space;
            // "The bread that will be baked, without baking it" is not yet baked.
            let is_contrasted =
                || self.tokens[at + 1].text == "will" && self.tokens[at..].iter().any(|later| later.text == "without");
            (length > 0
                && !is_contrasted()
                && !before.has(Cue::Function)
                && self.tokens.get(at + length).is_some_and(is_participle))
            .then_some((length, Loss::Grammar))
        }
    }

    /// For `crust` in `list_buns`, "Filter by bun crust" and "Filter buns by crust" say no more than "Filter by crust".
    fn repeats_tool(&self, at: usize) -> bool {
        let subject = self.reading.subject;
        let (before, after) = (&self.tokens[at - 1], &self.tokens[at + 1]);
        let is_object = at == self.start + 1 && before.has(Cue::Action) && after.text == "by";
        let qualifies_name = || {
            before.text == "by"
                && self.tokens.get(at + 2).is_none_or(Token::parts_clauses)
                && name_stems(subject.name) == [stem(after.text)]
        };
        self.is_purpose
            && (is_object || qualifies_name())
            && name_stems(subject.owner).contains(&stem(self.tokens[at].text))
    }

    fn is_restricted(&self, at: usize) -> bool {
        self.tokens[..at].iter().any(|token| token.has(Cue::Restriction))
    }

    /// Whether "specific" tells one from any or all: "with a specific licence", "a given node or all nodes".
    fn contrasts(&self, at: usize) -> bool {
        (at > 1 && self.tokens[at - 2].text == "with")
            || self.is_restricted(at)
            || self.tokens[at..].iter().any(|token| token.text == "all")
    }

    fn can_lose_adjective(&self, at: usize) -> bool {
        let next = &self.tokens[at + 1];
        let agrees = match self.tokens[at - 1].text {
            "the" | "The" => true,
            "a" | "A" => next.text.starts_with(|c: char| c.is_ascii_lowercase() && !"aeiouh".contains(c)),
            _ => false,
        };
        agrees && !next.has(Cue::Function)
    }

    /// An article stays in "the same" and "a few", and where it shows that a clause's subject comes next.
    fn can_lose_article(&self, at: usize) -> bool {
        let next = &self.tokens[at + 1];
        let before = &self.tokens[at - 1];
        let has_subject_role = before.has(Cue::Relative) && !before.has(Cue::Subordinate) && before.text != "whether";
        !next.has(Cue::Function) && !next.has(Cue::Sweeping) && !next.has(Cue::Padding) && !has_subject_role
    }
}
