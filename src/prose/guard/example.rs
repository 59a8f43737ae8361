//! The example that is all that a caller learns of a syntax.

use super::{Guard, Reading};
use crate::prose::identifier::is_identifier;
use crate::prose::lexicon::Cue;
use crate::prose::token::{Gap, Kind, Token};

/// How far after its "e.g." an example's value is looked for.
const EXAMPLE_TOKENS: usize = 4;
const MIN_CONSTANTS: usize = 4;

impl Reading<'_> {
    /// Makes a guard of the example in a parameter's purpose, if it has a syntax that nothing else gives.
    pub(super) fn mark_example_of_syntax(&mut self) {
        if self.subject.is_tool || self.outline.sentences.is_empty() || self.knows_form() {
            return;
        }
        let (tokens, body) = (&self.outline.tokens, self.outline.sentences[self.purpose].body.clone());
        let Some(at) = tokens.iter().position(|token| token.has(Cue::Example)) else { return };
        let example = &tokens[at + 1..];
        let shows_syntax =
            starts_timestamp(example) || first_value(example).is_some_and(|value| has_syntax(value.unquoted()));
        if shows_syntax && body.contains(&at) {
            self.guards[at].get_or_insert(Guard::Form);
        } else if lists_constants(example) {
            self.guards[at].get_or_insert(Guard::Values);
        }
    }

    /// Whether the schema or a guard says how a value is written.
    pub fn knows_form(&self) -> bool {
        let gives_form =
            |(token, guard): (&Token, &Option<Guard>)| *guard == Some(Guard::Form) && !token.has(Cue::Separator);
        self.subject.states_form() || self.outline.tokens.iter().zip(&self.guards).any(gives_form)
    }
}

/// The quoted value that follows an "e.g.".
pub(in crate::prose) fn first_value<'a>(example: &'a [Token<'a>]) -> Option<&'a Token<'a>> {
    example.iter().take(EXAMPLE_TOKENS).find(|token| token.kind == Kind::Literal)
}

/// So many names from code are less examples than the list of what is allowed: "RYE, OAT, SPELT, CORN, EMMER".
fn lists_constants(example: &[Token]) -> bool {
    let is_constant = |token: &Token| {
        let is_upper = token.kind == Kind::Word
            && token.text.len() > 3
            && token.text.bytes().all(|byte| byte.is_ascii_uppercase());
        is_upper || (token.kind == Kind::Literal && is_identifier(token.unquoted()) && token.text.contains('_'))
    };
    let list = example.iter().take_while(|token| token.text != "." || token.gap >= Gap::Space).take(4 * MIN_CONSTANTS);
    list.filter(|token| is_constant(token)).count() >= MIN_CONSTANTS
}

/// As in 2031-05-06T07:08:00Z, without quotes.
fn starts_timestamp(example: &[Token]) -> bool {
    example.windows(3).take(EXAMPLE_TOKENS).any(|parts| {
        parts.iter().all(|part| part.kind == Kind::Number) && parts[2].gap == Gap::Hyphen && parts[2].text.contains('T')
    })
}

/// Whether a value has operators, as 'grain:rye' and 'rye@2' do. Anyone can write a URL, a path or an e-mail address.
fn has_syntax(value: &str) -> bool {
    let is_address = value.contains("://") || value.starts_with(['/', '{']) || value.contains(":\\");
    let has_version = value.split_once('@').is_some_and(|(_, after)| after.starts_with(|c: char| c.is_ascii_digit()));
    !is_address && (value.contains([':', '=']) || has_version)
}
