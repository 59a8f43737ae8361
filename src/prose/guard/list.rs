//! What a sentence is by its place in a list, whatever its own wording.

use super::{Guard, NEARBY_TOKENS, Reading};
use crate::prose::identifier::is_identifier;
use crate::prose::lexicon::Cue;
use crate::prose::outline::{Section, Sentence, Shape};
use crate::prose::token::{Kind, Token};

/// Fewer sentences that open alike are as often two remarks as a list of cases.
const MIN_CASES: usize = 3;
/// More words than this after an article are taken for a clause.
const MAX_NOUN_WORDS: usize = 6;

impl Reading<'_> {
    /// Whether a tool's line lists a result or an occasion: it is under "Get a tray, including:" or "When to use:".
    pub(super) fn is_beside_call(&self, index: usize) -> bool {
        let outline = &self.outline;
        let Some(parent) = outline.sentences[index].parent.filter(|_| self.subject.is_tool) else { return false };
        outline.body(parent)[0].has(Cue::Occasions)
            || (parent == 0 && outline.source(outline.sentences[0].stop.clone()).contains("including"))
    }

    /// Some of "For rye, … For oats, … For spelt, …" would pass for all cases, so one guard makes guards of them all.
    /// So does a parameter's text that opens with a case.
    pub(super) fn mark_cases(&mut self) {
        let outline = &self.outline;
        let is_case = |sentence: &Sentence| {
            let first = &outline.tokens[sentence.body.start];
            matches!(first.text, "For" | "When") && !first.has(Cue::Example) && !first.has(Cue::Boilerplate)
        };
        let opening = |sentence: &Sentence| outline.tokens[sentence.body.start].text;
        for cases in
            outline.sentences.chunk_by(|one, next| is_case(one) && opening(one) == opening(next) && is_case(next))
        {
            let has_guard = |case: &Sentence| self.guards[case.body.clone()].iter().any(Option::is_some);
            // "For list_buns: …" and "For buns, provide …" tell what to send.
            let first = &outline.tokens[cases[0].body.clone()];
            let is_of_value = cases[0].body.start == 0
                || first.get(1).is_some_and(|name| is_identifier(name.text))
                || first.iter().any(|token| token.text == "provide");
            if (!self.subject.is_tool && cases.len() > 1 && is_of_value)
                || (opening(&cases[0]) == "For" && cases.len() >= MIN_CASES && cases.iter().any(has_guard))
            {
                cases.iter().for_each(|case| _ = self.guards[case.body.start].get_or_insert(Guard::Fallback));
            }
        }
    }

    /// Whether a sentence says what a parameter is in another case: "For buns, the last tray".
    pub(super) fn redefines(&self, index: usize) -> bool {
        let body = self.outline.body(index);
        let Some(comma) = body.iter().position(Token::is_comma).filter(|_| body[0].text == "For") else { return false };
        let is_verb = |token: &Token| token.has(Cue::Verb) || token.kind != Kind::Word;
        let clause = match &body[comma + 1..] {
            [this, is, rest @ ..] if (this.text, is.text) == ("this", "is") => rest,
            clause => clause,
        };
        !self.subject.is_tool
            && !body[0].has(Cue::Example)
            && matches!(clause, [article, rest @ ..] if article.text == "the" && rest.len() <= MAX_NOUN_WORDS && !rest.iter().any(is_verb))
    }

    /// Whether a sentence says what to send in some case: "For buns, set steam=true".
    pub(super) fn instructs_for_case(&self, index: usize) -> bool {
        let body = self.outline.body(index);
        let is_case = matches!(body[0].text, "For" | "To") && !body[0].has(Cue::Example);
        let is_outer_comma = |token: &Token| token.is_comma() && !token.is_nested;
        let Some(comma) = body.iter().position(is_outer_comma).filter(|_| is_case) else { return false };
        self.outline.sentences[index].section == Section::Body
            && matches!(&body[comma + 1..], [verb, object, next, ..]
                if matches!(verb.text, "set" | "provide" | "pass") && (is_identifier(object.text) || next.text == "="))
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
        let is_entry = sentence.shape == Shape::Item
            && sentence.section == Section::Body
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
