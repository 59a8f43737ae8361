//! The example that is all that a caller learns of a syntax.

use super::{Guard, Reading};
use crate::prose::identifier::is_identifier;
use crate::prose::lexicon::Cue;
use crate::prose::token::{Gap, Kind, Token};

/// How far after its "e.g." an example's value is looked for.
const EXAMPLE_TOKENS: usize = 4;
const MIN_CONSTANTS: usize = 4;

impl Reading<'_> {
    /// Makes a guard of a parameter's first example, if it has a syntax that nothing else gives.
    pub(super) fn mark_example_of_syntax(&mut self) {
        if self.subject.is_tool {
            return self.mark_examples_of_arguments();
        }
        let (tokens, sentences) = (&self.outline.tokens, &self.outline.sentences);
        let Some(at) = tokens.iter().position(|token| token.has(Cue::Example)) else { return };
        let Some(purpose) = sentences.get(self.purpose).filter(|_| !self.subject.states_form()) else { return };
        let example = after_cue(&tokens[at..]);
        // Among other sentences, an example may show any of them.
        let is_of_purpose = purpose.body.contains(&at) || (sentences.len() == 2 && sentences[1].body.start == at);
        // As in "For example, 'tray=1' gives the first".
        let assigns_itself =
            first_value(example).is_some_and(|value| value.unquoted().split('=').next() == Some(self.subject.name));
        let knows_form = self.knows_form();
        let is_only_account = !knows_form
            && !assigns_itself
            && (shows_syntax(example) || tokens.iter().any(|token| token.has(Cue::FormatVaries)));
        // "Filter in the oven's syntax" names a language that only the example shows.
        let shows_named_syntax =
            at >= purpose.body.end && tokens[purpose.body.end - 1].text == "syntax" && shows_syntax(example);
        if shows_named_syntax
            || (is_of_purpose && (is_only_account || starts_signed_code(example) || self.shows_json(example)))
        {
            self.guards[at].get_or_insert(Guard::Form);
        } else if !knows_form && lists_constants(example) {
            self.guards[at].get_or_insert(Guard::Values);
        }
    }

    /// The same for each line of a tool's text that describes a parameter.
    fn mark_examples_of_arguments(&mut self) {
        for index in (0..self.outline.sentences.len()).filter(|&index| self.outline.describes_parameter(index)) {
            let (tokens, body) = (&self.outline.tokens, self.outline.sentences[index].body.clone());
            let example = body.clone().find(|&at| tokens[at].has(Cue::Example));
            if let Some(at) = example.filter(|&at| shows_syntax(after_cue(&tokens[at..body.end])))
                && (!self.guards[body].contains(&Some(Guard::Form)) || follows_format_name(&tokens[..at]))
            {
                self.guards[at].get_or_insert(Guard::Form);
            }
        }
    }

    /// Nothing else would have told that a string holds JSON.
    fn shows_json(&self, example: &[Token]) -> bool {
        self.subject.type_name == Some("string")
            && first_value(example).is_some_and(|value| value.unquoted().starts_with("{\""))
    }

    /// Whether the schema or a guard says how a value is written.
    pub fn knows_form(&self) -> bool {
        let gives_form =
            |(token, guard): (&Token, &Option<Guard>)| *guard == Some(Guard::Form) && !token.has(Cue::Separator);
        self.subject.states_form() || self.outline.tokens.iter().zip(&self.guards).any(gives_form)
    }
}

/// Whether these tokens end as "in Acme format (" does, which names a format and leaves it to the example.
fn follows_format_name(before: &[Token]) -> bool {
    matches!(before, [.., name, noun, _] if noun.has(Cue::FormatNoun) && name.is_capitalised() && !name.has(Cue::SchemaFormat))
}

/// What follows the first word of a cue, and the full stop of an "e.g.".
fn after_cue<'a>(tokens: &'a [Token<'a>]) -> &'a [Token<'a>] {
    let has_stop = tokens.get(1).is_some_and(|next| next.text == ".");
    &tokens[1 + usize::from(has_stop)..]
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

fn shows_syntax(example: &[Token]) -> bool {
    starts_timestamp(example) || first_value(example).is_some_and(|value| has_syntax(value.unquoted()))
}

/// As in -P1D, whose sign no standard's name would have told.
fn starts_signed_code(example: &[Token]) -> bool {
    let is_code = |sign: &Token, code: &Token| sign.text == "-" && code.gap == Gap::None && code.is_capitalised();
    example.windows(2).take(2).any(|pair| is_code(&pair[0], &pair[1]))
}

/// As in 2031-05-06T07:08:00Z, without quotes.
fn starts_timestamp(example: &[Token]) -> bool {
    example.windows(3).take(EXAMPLE_TOKENS).any(|parts| {
        parts.iter().all(|part| part.kind == Kind::Number) && parts[2].gap == Gap::Hyphen && parts[2].text.contains('T')
    })
}

/// Whether a value has operators or a prefix, as 'grain:rye', 'rye@2', 'de.1150' and '1.5,2.5' do. Anyone can write a
/// URL, a path or an e-mail address.
fn has_syntax(value: &str) -> bool {
    let is_address = value.contains("://") || value.starts_with(['/', '{']) || value.contains(":\\");
    let is_digit = |c: char| c.is_ascii_digit();
    let before_number =
        |mark: char| value.split_once(mark).filter(|(_, after)| after.starts_with(is_digit)).map(|(before, _)| before);
    let has_prefix = before_number('.').is_some_and(|before| before.ends_with(char::is_alphabetic));
    let is_pair = before_number(',').is_some_and(|before| before.contains('.'));
    !is_address && (value.contains([':', '=']) || before_number('@').is_some() || has_prefix || is_pair)
}
