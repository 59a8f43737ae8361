//! Words that only clear the throat before a sentence.

use super::{Finder, Loss};
use crate::prose::index::key;
use crate::prose::lexicon::{Cue, phrase_length};
use crate::prose::name_echo::{name_stems, stem};
use crate::prose::token::{Gap, Token};

/// More words than this between two commas are taken for a clause.
const MAX_ITEM_WORDS: usize = 3;

impl Finder<'_> {
    pub(super) fn find_opening(&mut self) {
        loop {
            let end = self.start + self.lead_in_length();
            let is_followed = self.tokens.get(end).is_some_and(|next| next.is_content() && next.gap >= Gap::Space)
                && end + 1 < self.tokens.len();
            if end == self.start || !is_followed || self.guards[self.start..end].iter().any(Option::is_some) {
                break;
            }
            self.start = end;
        }
        self.add(0..self.start, Loss::Filler);
        self.find_first_article();
        self.find_list_of();
        if !self.is_purpose {
            self.find_way_to_guard();
        }
    }

    /// A tool's schema says itself which parameters are optional: "trays: Optional. How many".
    pub(super) fn find_optional_mark(&mut self) {
        if let [word, mark, next, ..] = &self.tokens[self.start..]
            && self.reading.subject.is_tool
            && word.text == "Optional"
            && matches!(mark.text, "." | ";")
            && next.is_content()
        {
            self.add(self.start..self.start + 2, Loss::Filler);
            self.start += 2;
        }
    }

    /// What comes before a guard and is not needed for it: "This parameter is required when", "…, but it must".
    fn find_way_to_guard(&mut self) {
        let length = phrase_length(self.tokens, 0, Cue::LeadToGuard);
        if self.guards.get(length).is_some_and(Option::is_some) && self.is_spaced_word(length) {
            self.add(0..length, Loss::Aside);
        }
        self.find_own_name();
        let Some(guard) = self.guards.iter().position(Option::is_some) else { return };
        let starts_clause = |&at: &usize| {
            // The "and" of "rye, oat, and spelt" joins no clauses.
            let ends_list = || self.tokens[..at - 2].iter().rev().take(MAX_ITEM_WORDS + 1).any(Token::is_comma);
            let is_joint = match self.tokens[at - 1].text {
                "but" => self.tokens[at - 2].is_comma(),
                "and" => self.tokens[at - 2].is_comma() && !ends_list(),
                other => other == ";",
            };
            is_joint && !self.tokens[at].is_nested && self.is_spaced_word(at)
        };
        let leans_back =
            |token: &Token| token.has(Cue::PointsBack) || token.has(Cue::LeansBack) || token.text == "them";
        if let Some(start) = (2..=guard).rfind(starts_clause)
            && !self.tokens[0].has(Cue::Subordinate)
            && !self.tokens[start..].iter().any(leans_back)
            && !self.tokens[start].has(Cue::Verb)
            && start < guard
            && self.tokens[start..].iter().take(5).any(|token| token.has(Cue::Verb))
        {
            self.add(0..start, Loss::Remark);
        }
    }

    /// For `bake_time`, "The bake time must be even" says no more than "Must be even".
    fn find_own_name(&mut self) {
        let subject = self.reading.subject;
        let Some(guard) = self.guards.iter().position(Option::is_some).filter(|_| !subject.is_tool) else { return };
        if !matches!(self.tokens[guard].text, "must" | "cannot" | "can" | "should" | "defaults") {
            return;
        }
        let said = self.tokens[..guard].iter().filter(|token| !token.has(Cue::Article));
        let said: Vec<_> = said.flat_map(|token| name_stems(token.text)).collect();
        let purpose = self.purpose_opening();
        // "Search query term" names its subject as well as `q` could have.
        let is_purpose_noun = matches!(said[..], [noun] if purpose.iter().any(|token| stem(token.text) == noun))
            && !purpose[1..].iter().any(|token| token.has(Cue::Function) || token.parts_clauses());
        let is_own = !said.is_empty() && (name_stems(subject.name).ends_with(&said) || is_purpose_noun);
        if is_own && self.is_spaced_word(guard) {
            self.add(0..guard, Loss::Wordiness);
        }
    }

    /// "The tray to fill" and "The default is 3" read as well without it; other sentences turn terse.
    fn find_first_article(&mut self) {
        let (first, rest) = (&self.tokens[self.start], &self.tokens[self.start + 1..]);
        if !first.has(Cue::Article)
            || rest.len() < 2
            || !self.is_between_words(self.start)
            || rest[0].has(Cue::Function)
        {
            return;
        }
        let mut main_clause = rest.iter().take_while(|token| !token.has(Cue::Relative) && !token.parts_clauses());
        let is_noun_phrase = !main_clause.any(|token| token.has(Cue::Verb)) && !self.reading.subject.is_tool;
        let is_idle = rest[0].has(Cue::DefaultIs) || (is_noun_phrase && self.is_purpose);
        self.add(self.start..self.start + 1, if is_idle { Loss::Aside } else { Loss::Grammar });
    }

    /// An array's "A list of trays to fill" is as clear as "Trays to fill".
    fn find_list_of(&mut self) {
        let list = self.start + usize::from(self.tokens[self.start].has(Cue::Article));
        let is_array = self.is_purpose && self.reading.subject.type_name == Some("array");
        let length = phrase_length(self.tokens, list, Cue::ListOf);
        if is_array && length > 0 && self.is_spaced_word(list + length - 1) {
            // "Up to 5 trays" and "Strings naming trays" read worse without it.
            let first = &self.tokens[list + length - 1];
            let is_plain = !first.has(Cue::Function) && !matches!(first.text, "strings" | "objects");
            self.add(self.start..list + length - 1, if is_plain { Loss::Wordiness } else { Loss::Grammar });
        }
    }

    /// How many tokens at the present start only clear the throat.
    fn lead_in_length(&self) -> usize {
        let (tokens, subject) = (&self.tokens[self.start..], self.reading.subject);
        let length_if = |cue, fits: &dyn Fn(&[Token]) -> bool| {
            let length = phrase_length(tokens, 0, cue);
            (length > 0 && length < tokens.len() && fits(&tokens[length..])).then_some(length)
        };
        let idle_subject = if subject.is_tool { Cue::LeadToVerb } else { Cue::LeadToVerbOfParameter };
        // "Optional features" may be features that are optional; "Optional path" only repeats the schema.
        let repeats_schema = |rest: &[Token]| {
            let is_plural = rest[0].text.ends_with('s') && !rest[0].text.ends_with("ss");
            let is_label = !tokens[1].is_content();
            subject.required == Some(false)
                && (is_label || tokens[0].text.ends_with("ly") || !(rest[0].has(Cue::Subordinate) || is_plural))
        };
        // "The `count` parameter" may be another one.
        let names_other = matches!(tokens, [article, name, noun, ..]
            if article.has(Cue::Article) && noun.text == "parameter" && name.is_content() && key(name.unquoted()) != key(subject.name));
        // "Note that it is hot and that it is heavy" needs its first "that".
        let goes_on = |rest: &[Token]| rest.windows(2).any(|pair| pair[0].text == "and" && pair[1].text == "that");
        length_if(Cue::Courtesy, &|rest| !goes_on(rest))
            .or_else(|| length_if(Cue::LeadIn, &|_| self.is_purpose))
            .or_else(|| {
                length_if(Cue::LeadToNoun, &|rest| {
                    !subject.is_tool && self.is_purpose && !names_other && opens_noun_phrase(&rest[0])
                })
            })
            .or_else(|| length_if(Cue::LeadToPurpose, &|_| !subject.is_tool && self.is_purpose))
            .or_else(|| length_if(idle_subject, &|rest| !names_other && is_finite_verb(&rest[0])))
            .or_else(|| length_if(Cue::Optional, &repeats_schema))
            .or_else(|| length_if(Cue::Fallback, &|rest| is_default_next(rest)).map(|length| length + 1))
            .unwrap_or(0)
    }
}

fn opens_noun_phrase(token: &Token) -> bool {
    token.has(Cue::Article) || matches!(token.text, "whether" | "which" | "how" | "one")
}

fn is_finite_verb(token: &Token) -> bool {
    let is_third_person = token.text.ends_with('s') && !token.text.ends_with("ss") && !token.has(Cue::Verb);
    token.text.starts_with(char::is_lowercase)
        && (is_third_person || matches!(token.text, "can" | "cannot" | "must" | "should"))
}

/// Whether ", defaults to" or ", … by default" comes next, which needs no "If omitted" before it.
pub(in crate::prose) fn is_default_next(tokens: &[Token]) -> bool {
    match tokens {
        [comma, ..] if !comma.is_comma() => false,
        // "Default trays will be used" would seem to hold always.
        [_, next, noun, ..] if next.text == "default" && noun.text.ends_with('s') && noun.text != "is" => false,
        [_, next, ..] if next.has(Cue::DefaultIs) => true,
        [_, clause @ .., by, last] => {
            (by.text, last.text) == ("by", "default") && !clause.iter().any(Token::parts_clauses)
        }
        _ => false,
    }
}
