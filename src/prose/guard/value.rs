//! Wording that says which values a parameter takes, or where they come from.

use super::Reading;
use crate::prose::identifier::is_identifier;
use crate::prose::index::key;
use crate::prose::lexicon::{Cue, phrase_length};
use crate::prose::token::{Kind, Token};

/// How far from its "can be a" the "or" of a list of kinds is looked for.
const KINDS_TOKENS: usize = 24;

impl Reading<'_> {
    /// "Use 'root' for the top" gives a value, "Use 'next_page' to go on" only names another parameter or a tool.
    pub(super) fn gives_special_value(&self, at: usize) -> bool {
        let tokens = &self.outline.tokens;
        let phrase = &tokens[at..at + phrase_length(tokens, at, Cue::SpecialValue)];
        let is_name = |token: &Token| {
            token.kind == Kind::Literal && (token.text.contains(['_', '(']) || !self.subject.may_be_string())
        };
        !phrase.is_empty() && !self.subject.is_tool && self.subject.values.is_empty() && !phrase.iter().any(is_name)
    }

    /// Whether a sentence opens with a value and says what it does: "0 unpins them all", "'none' clears it".
    pub(super) fn explains_value(&self, at: usize) -> bool {
        let tokens = &self.outline.tokens;
        let [stop, value, verb, ..] = &tokens[at.saturating_sub(1)..] else { return false };
        if at == 0 || !matches!(stop.text, "." | ";") {
            return false;
        }
        let is_value = matches!(value.text, "0" | "1") || value.text.starts_with(['\'', '"']);
        let is_verb = verb.kind == Kind::Word && verb.text.ends_with('s') && !verb.has(Cue::Function);
        is_value
            && is_verb
            && self.subject.type_name != Some("object")
            && !is_identifier(value.unquoted())
            && !self.subject.is_tool
            && self.subject.values.is_empty()
    }

    /// Whether this says that the value comes from an earlier call, which goes without saying of a cursor.
    pub(super) fn tells_source(&self, at: usize) -> bool {
        let opening = self.outline.tokens.iter().take(3);
        let names_cursor = || opening.map(|token| token.key).any(|word| word == key("cursor") || word == key("token"));
        self.outline.tokens[at].has(Cue::EarlierCall) && !self.subject.is_tool && !names_cursor()
    }

    /// As in "Can be a rack's number, or a name".
    pub(super) fn starts_kinds(&self, at: usize) -> bool {
        let tokens = &self.outline.tokens;
        let goes_on = |pair: &&[Token]| pair[1].is_nested || pair[1].text != "." || pair[0].has(Cue::OpenEnded);
        let mut clause = tokens[at..].windows(2).take(KINDS_TOKENS).take_while(goes_on);
        tokens[at].has(Cue::Kinds)
            && !self.subject.is_tool
            && clause.any(|pair| pair[1].text == "or" && !pair[1].is_nested)
    }

    /// What follows "returned by" is where a value comes from, not what it may be.
    pub(super) fn starts_alternatives(&self, at: usize) -> bool {
        let tokens = &self.outline.tokens;
        tokens[at].has(Cue::Alternatives) && !tokens[at.saturating_sub(2)].has(Cue::Source)
    }
}
