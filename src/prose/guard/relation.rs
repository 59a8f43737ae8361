//! Sentences that tie a parameter to another. Their wording counts only if a name from code follows it.

use super::Reading;
use crate::prose::identifier::is_identifier;
use crate::prose::lexicon::{Cue, phrase_length};
use crate::prose::token::Token;

/// How far after the words of a tie the other parameter is named.
const NAME_TOKENS: usize = 4;

impl Reading<'_> {
    /// As in "Use with steam_level", "Overridden by `heat`" and "Applies when not giving a `tray_id`".
    pub(super) fn ties_to_other(&self, at: usize) -> bool {
        let tokens = &self.outline.tokens;
        let length = phrase_length(tokens, at, Cue::Tie);
        let clause = tokens[at + length..].iter().take(NAME_TOKENS);
        length > 0
            && !self.subject.is_tool
            && clause.take_while(|token| !token.parts_clauses()).any(|token| self.names_other(token))
    }

    fn names_other(&self, token: &Token) -> bool {
        let name = token.unquoted();
        let is_name = (is_identifier(name) && name != "e.g" && name != "i.e") || token.text.starts_with('`');
        is_name && name != self.subject.name && !self.is_listed_value(token)
    }
}
