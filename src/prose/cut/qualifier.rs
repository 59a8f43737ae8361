//! Brackets that look like an aside, but without which the sentence says something else.

use std::ops::Range;

use super::Finder;
use crate::prose::guard::Guard;
use crate::prose::lexicon::Cue;
use crate::prose::token::{Kind, Token};
use crate::prose::value_list::is_code;

/// The most tokens, the closing bracket included, in a tag such as "(Server/DC)".
const MAX_TAG_TOKENS: usize = 4;

impl Finder<'_> {
    pub(super) fn qualifies(&self, brackets: Range<usize>, head_guard: Option<Guard>) -> bool {
        self.completes_guard(brackets.clone(), head_guard)
            || self.tags_alternative(brackets.clone())
            || self.narrows_case(brackets.clone())
            || self.exempts(brackets, head_guard)
    }

    /// "For ovens (gas fired), it must be even" holds for no others.
    fn narrows_case(&self, brackets: Range<usize>) -> bool {
        let inside = &self.tokens[brackets.start + 1..brackets.end];
        let gives_examples =
            inside[0].has(Cue::Example) || inside[0].text == "like" || inside.iter().any(Token::is_comma);
        self.tokens[0].opens_case()
            && !gives_examples
            && self.tokens.iter().position(Token::is_outer_comma) == Some(brackets.end)
            && self.guards[brackets.end..].iter().any(Option::is_some)
    }

    /// Among things that are required, "(optional)" is the exception.
    fn exempts(&self, brackets: Range<usize>, head_guard: Option<Guard>) -> bool {
        !self.is_purpose
            && (self.guards[0].is_some() || head_guard == Some(Guard::Values))
            && !self.tokens.get(brackets.end).is_some_and(Token::is_colon)
            && self.tokens[brackets].iter().any(|token| token.text == "optional")
    }

    /// As in "IDs (Cloud) or names (Server)", where the brackets say when each one holds.
    fn tags_alternative(&self, brackets: Range<usize>) -> bool {
        let is_tag = |open: usize| {
            let first = &self.tokens[open + 1];
            let is_case = first.is_capitalised() && first.text.contains(char::is_lowercase);
            (2..=MAX_TAG_TOKENS).contains(&self.tokens[open].reach)
                && (is_case || matches!(first.text, "true" | "false"))
        };
        let has_twin = |open: usize| {
            let after = open + self.tokens[open].reach + 1;
            let mut later = (after..self.tokens.len()).filter(|&at| self.tokens[at].kind == Kind::Open);
            self.tokens.get(after).is_some_and(|next| next.text == "or") && later.next().is_some_and(is_tag)
        };
        let previous = (0..brackets.start).rfind(|&at| self.tokens[at].kind == Kind::Open);
        is_tag(brackets.start)
            && (has_twin(brackets.start) || previous.is_some_and(|open| is_tag(open) && has_twin(open)))
    }

    /// Whether brackets say what to do instead of what is forbidden, or show the values that the guard only names:
    /// "Valid sizes are named ones ('small', 'large') and weights (e.g. '500g')".
    fn completes_guard(&self, brackets: Range<usize>, head_guard: Option<Guard>) -> bool {
        let before = &self.tokens[brackets.start - 1];
        if before.has(Cue::Default) && self.tokens[brackets.start + 1].kind == Kind::Number {
            // As in "Omit it for the default (20 minutes)".
            return true;
        }
        let inside = &self.tokens[brackets.start + 1..brackets.end];
        // "Defaults to null (no change)" and "uses sensible defaults (rye for buns)" say what happens only there.
        let is_empty_default = matches!(before.text, "null" | "None" | "nil" | "defaults");
        match head_guard {
            // As in "If omitted, the default oven (usually 'deck') is used".
            Some(Guard::Default | Guard::Fallback)
                if !inside[0].has(Cue::Example)
                    && (is_empty_default || inside.iter().any(|token| token.kind == Kind::Literal)) =>
            {
                true
            }
            Some(Guard::Values | Guard::Default) if is_code(before) && self.guards.contains(&Some(Guard::Values)) => {
                true
            }
            Some(Guard::Rule | Guard::Condition) => {
                // As in "Give rye or oats (or both)" and "Required (with or without oats) for buns".
                inside[0].text == "or" || before.text == "Required" || self.holds_remedy(brackets)
            }
            Some(Guard::Values) => {
                before.kind == Kind::Word && self.tokens[brackets].iter().any(|token| token.kind == Kind::Literal)
            }
            _ => false,
        }
    }
}
