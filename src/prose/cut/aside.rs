//! Remarks and examples in brackets.

use std::ops::Range;

use super::{Finder, Loss};
use crate::prose::guard::Guard;
use crate::prose::lexicon::Cue;
use crate::prose::token::{Gap, Kind, Token, is_unspaced};

impl Finder<'_> {
    pub(super) fn find_asides(&mut self) {
        let mut at = self.tokens[0].reach + 1;
        while let Some(token) = self.tokens.get(at) {
            let end = at + token.reach + 1;
            if token.kind == Kind::Open && self.is_aside(at..end) {
                self.add_aside(at..end);
            }
            at = end;
        }
    }

    /// Whether brackets hold a remark, rather than a call's arguments, a link's target or a plural's ending.
    fn is_aside(&self, brackets: Range<usize>) -> bool {
        let (before, open) = (&self.tokens[brackets.start - 1], &self.tokens[brackets.start]);
        let runs_on = self.tokens.get(brackets.end).is_some_and(|next| next.is_content() && next.gap < Gap::Space);
        let is_apart = open.gap >= Gap::Space || open.text == "（" || before.text.ends_with(is_unspaced);
        let first = &self.tokens[brackets.start + 1];
        let is_example = first.has(Cue::Example);
        // In "matched by (shop, day)" and "each (shop, day) pair" they are part of the sentence.
        let is_tuple = self.tokens[brackets.clone()].iter().any(Token::is_comma)
            && (before.text == "by" || self.tokens.get(brackets.end).is_some_and(|next| next.has(Cue::Tuple)));
        let is_needed = ((before.has(Cue::Incomplete) || is_tuple) && !is_example)
            || (before.kind == Kind::Mark && before.text != "%");
        let is_condition = (matches!(first.text, "if" | "when") && brackets.end < self.tokens.len())
            || (first.text == "and" && matches!(self.tokens[0].text, "If" | "When" | "Without"));
        // In "Values (by day): …" they tell one line from the next. After a bare name they only give its type.
        let is_in_label = brackets.start > 1
            && self.start == 0
            && self.tokens.get(brackets.end).is_some_and(Token::is_colon)
            && self.tokens[0].has(Cue::Values);
        // In "the NOT (-) operator" they hold the very thing to write.
        let is_symbol = !self.tokens[brackets.clone()].iter().any(Token::is_content);
        matches!(open.text, "(" | "（")
            && !is_symbol
            && !is_in_label
            && !is_condition
            && is_apart
            && !runs_on
            && !is_needed
    }

    fn add_aside(&mut self, brackets: Range<usize>) {
        let inside = brackets.start + 1..brackets.end - 1;
        // The brackets after a format's name mostly spell it out: "in the vendor's format (e.g. 'ab.12')".
        let spells_out = self.tokens[..brackets.start].last().is_some_and(|before| before.has(Cue::FormatNoun));
        if spells_out && self.tokens[inside.start].kind == Kind::Literal {
            return self.add_inner_tails(inside);
        }
        let is_example = self.tokens[inside.start].has(Cue::Example);
        let head_guard = self.head_guard(brackets.start);
        if !is_example {
            self.add_inner_tails(inside.clone());
        } else if head_guard != Some(Guard::Values) {
            self.add_more_examples(inside.clone());
        }
        if self.qualifies(brackets.clone(), head_guard) {
            return;
        }
        // In "Must have a 'tray' (its number on the rack)" they say what the rule asks for.
        let explains_demand = match head_guard {
            Some(Guard::Rule | Guard::Condition) => self.tokens[brackets.start - 1].kind == Kind::Literal,
            Some(Guard::Values) => {
                self.tokens[brackets.start - 1].kind == Kind::Word
                    && !self.tokens[brackets.start.saturating_sub(2)].has(Cue::Values)
            }
            _ => false,
        };
        let restricts = self.tokens[inside].iter().any(|token| token.has(Cue::Restriction));
        let loss = match (spells_out, is_example, restricts) {
            (true, ..) => Loss::Hint,
            (_, true, _) => Loss::Example,
            _ if explains_demand => Loss::Phrase,
            (.., true) => Loss::Remark,
            _ => Loss::Aside,
        };
        self.add(brackets, loss);
    }

    /// Lets brackets that hold a guard lose the "optional" before it, and the example or the remark after it.
    fn add_inner_tails(&mut self, inside: Range<usize>) {
        if inside.len() > 2
            && self.tokens[inside.start].has(Cue::Optional)
            && (self.tokens[inside.start + 1].is_comma() || self.tokens[inside.start + 1].is_dash())
            && self.reading.subject.required == Some(false)
        {
            self.add(inside.start..inside.start + 2, Loss::Filler);
        }
        for at in inside.start + 1..inside.end.saturating_sub(1) {
            let (token, next) = (&self.tokens[at], &self.tokens[at + 1]);
            if self.tokens[at - 1].kind == Kind::Open {
                return;
            } else if (token.is_comma() || token.text == ";") && next.has(Cue::Example) {
                self.add(at..inside.end, Loss::Example);
            } else if self.repeats_default(at..inside.end) {
                self.add(at..inside.end, Loss::Filler);
            } else if self.tokens[inside.start].text == "either" && token.has(Cue::BeGiven) {
                self.add(at..inside.end, Loss::Wordiness);
            } else if token.is_comma() && token.has(Cue::Afterthought) {
                self.add(at..inside.end, Loss::Aside);
            }
        }
    }

    /// Lets a run of examples, each a quote or a single word, end after any one of them.
    pub(super) fn add_more_examples(&mut self, examples: Range<usize>) {
        if self.guards[examples.start].is_some() {
            return;
        }
        let is_joint = |token: &Token| token.is_comma() || token.text == "or";
        // The words since the last comma or colon; those that bring in the examples do not count.
        let mut words = 0;
        for at in examples.start + 1..examples.end.saturating_sub(1) {
            let (before, token) = (&self.tokens[at - 1], &self.tokens[at]);
            // Some of an enum's values would pass for all of them.
            if matches!(token.text, "(" | "[" | "{" | "（")
                || self.reading.is_listed_value(token)
                || (is_joint(token) && words > 1)
            {
                return;
            }
            if is_joint(token) && words == 1 && before.is_content() {
                self.add(at..examples.end, Loss::MoreExamples);
                // "Such as rye, oat" has lost its "and".
                if self.tokens[examples.start].text == "such" && before.kind == Kind::Word {
                    return;
                }
            }
            let is_cue = token.kind == Kind::Word && (token.has(Cue::Example) || before.has(Cue::Example));
            words = if is_joint(token) || token.is_colon() || is_cue {
                0
            } else {
                words + usize::from(token.is_content() && token.gap >= Gap::Space)
            };
        }
    }
}
