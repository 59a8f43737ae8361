//! Sentences that speak of one case: "For buns, …".

use std::ops::Range;

use super::{Guard, Reading};
use crate::prose::identifier::is_identifier;
use crate::prose::lexicon::Cue;
use crate::prose::outline::{Section, Sentence};
use crate::prose::token::{Kind, Token};

/// Fewer sentences that open alike are as often two remarks as a list of cases.
const MIN_CASES: usize = 3;
/// More words than this after an article are taken for a clause.
const MAX_NOUN_WORDS: usize = 6;

impl Reading<'_> {
    /// Some of "For rye, … For oats, … For spelt, …" would pass for all cases, so one guard makes guards of them all.
    /// So does a parameter's text that opens with a case.
    pub(super) fn mark_cases(&mut self) {
        let outline = &self.outline;
        let opening = |sentence: &Sentence| &outline.tokens[sentence.body.start];
        let are_alike = |one: &Sentence, next: &Sentence| {
            opening(one).opens_case() && opening(next).opens_case() && opening(one).text == opening(next).text
        };
        for cases in outline.sentences.chunk_by(are_alike).filter(|cases| cases.len() > 1) {
            let has_guard = |case: &Sentence| self.guards[case.body.clone()].iter().any(Option::is_some);
            // "For list_buns: …" and "For buns, provide …" tell what to send.
            let first = &outline.tokens[cases[0].body.clone()];
            let is_of_value = cases[0].body.start == 0
                || first.get(1).is_some_and(|name| is_identifier(name.text))
                || first.iter().any(|token| token.text == "provide");
            // So does "For buns: a number. For loaves: a name in uppercase".
            let is_label =
                |case: &Sentence| outline.tokens[case.body.clone()].iter().take(MAX_NOUN_WORDS).any(Token::is_colon);
            if (!self.subject.is_tool && (is_of_value || (cases.iter().all(is_label) && cases.iter().any(has_guard))))
                || (first[0].text == "For" && cases.len() >= MIN_CASES && cases.iter().any(has_guard))
            {
                cases.iter().for_each(|case| _ = self.guards[case.body.start].get_or_insert(Guard::Fallback));
            }
        }
    }

    /// Whether a sentence says what a parameter is in another case: "For buns, the last tray".
    pub(super) fn redefines(&self, index: usize) -> bool {
        let body = self.outline.body(index);
        if self.subject.is_tool || body[0].text != "For" || body[0].has(Cue::Example) {
            return false;
        }
        let Some(comma) = body.iter().position(Token::is_comma) else { return false };
        let clause = match &body[comma + 1..] {
            [this, is, rest @ ..] if (this.text, is.text) == ("this", "is") => rest,
            clause => clause,
        };
        let is_plain_word = |token: &Token| token.kind == Kind::Word && !token.has(Cue::Verb);
        let [article, noun @ ..] = clause else { return false };
        article.text == "the" && noun.len() <= MAX_NOUN_WORDS && noun.iter().all(is_plain_word)
    }

    /// Whether a sentence says what to send in some case: "For buns, set steam=true".
    pub(super) fn instructs_for_case(&self, index: usize) -> bool {
        let (tokens, Range { start, end }) = (&self.outline.tokens, self.outline.sentences[index].body.clone());
        // As in "RESTARTS: To bake again, …".
        let after_label = self.outline.label_end(start).map(|colon| colon + 1);
        let body = &tokens[after_label.filter(|&at| at < end && tokens[at].text == "To").unwrap_or(start)..end];
        let is_case = matches!(body[0].text, "For" | "To") && !body[0].has(Cue::Example);
        if !is_case || self.outline.sentences[index].section != Section::Body {
            return false;
        }
        // Of a parameter, "For gas ovens use the dial's number" says what its value is.
        let uses_noun = |pair: &[Token]| pair[0].text == "use" && pair[1].has(Cue::Article);
        if body[0].text == "For" && !self.subject.is_tool && body.windows(2).take(MAX_NOUN_WORDS + 1).any(uses_noun) {
            return true;
        }
        let Some(comma) = body.iter().position(Token::is_outer_comma) else { return false };
        let [verb, object, next, ..] = &body[comma + 1..] else { return false };
        let assigns = |token: &Token| token.text.starts_with('`') && token.text.contains('=');
        match verb.text {
            "pass" if body[0].text == "To" && !self.subject.is_tool => true,
            "set" | "provide" | "pass" => is_identifier(object.text) || next.text == "=",
            "use" => body[0].text == "To" && body[comma..].iter().any(assigns),
            _ => false,
        }
    }
}
