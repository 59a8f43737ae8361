//! Hints: what helps a caller almost as a guard does, but is too often harmless to hold a text over its cap.

use super::guard::{Guard, Reading, first_value};
use super::identifier::is_identifier;
use super::lexicon::Cue;
use super::outline::Section;
use super::token::{Gap, Kind, Token};

/// How far after its verb an instruction's assignment is looked for.
const INSTRUCTION_TOKENS: usize = 8;

/// For each token, whether a hint starts there.
pub(super) fn find(reading: &Reading) -> Vec<bool> {
    let (outline, subject) = (&reading.outline, reading.subject);
    let mut wants_example = !subject.is_tool && !reading.knows_form();
    let mut hints = vec![false; outline.tokens.len()];
    for (index, sentence) in outline.sentences.iter().enumerate() {
        let is_parameter = subject.is_tool && outline.describes_parameter(index);
        if subject.is_tool {
            wants_example = is_parameter && !reading.guards[sentence.body.clone()].contains(&Some(Guard::Form));
        }
        for at in sentence.body.clone() {
            let token = &outline.tokens[at];
            let is_of_subject = is_parameter || index == reading.purpose || at == sentence.body.start;
            if wants_example
                && is_of_subject
                && token.has(Cue::Example)
                && shows_form(&outline.tokens[at + 1..sentence.body.end])
            {
                (hints[at], wants_example) = (true, false);
            } else if token.has(Cue::Example) && illustrates_guard(reading, index, at) {
                hints[at] = true;
            } else if is_hint(reading, at) && sentence.section == Section::Body {
                hints[at] = reading.guards[at].is_none();
            }
        }
    }
    hints
}

/// Whether an example shows how to write what a guard asks for, where the schema does not.
fn illustrates_guard(reading: &Reading, sentence: usize, at: usize) -> bool {
    let (tokens, body) = (&reading.outline.tokens, &reading.outline.sentences[sentence].body);
    let is_syntax = |value: &Token| value.text.contains([':', '=', '{']) && !value.text.contains("://");
    at > body.start
        && reading.guard(sentence).is_some_and(|guard| guard != Guard::Default)
        && !reading.subject.has_pattern
        && first_value(&tokens[at + 1..body.end])
            .is_some_and(|value| is_syntax(value) && !value.unquoted().starts_with(|c: char| c.is_ascii_digit()))
}

fn is_hint(reading: &Reading, at: usize) -> bool {
    let token = &reading.outline.tokens[at];
    let is_stated_format = token.has(Cue::Format) && reading.schema_states_format(at);
    (token.has(Cue::Hint) && !reading.is_harmless(at))
        || is_stated_format
        || (token.has(Cue::EarlierCall) && !reading.subject.is_tool)
        || (token.has(Cue::Imperative) && at > 0 && names_code(&reading.outline.tokens[at..]))
        || (token.has(Cue::Condition) && reading.asks_access(at))
}

/// Whether an instruction holds an assignment or an acronym, or follows from a reason: "Set steam=true", "Use ARN".
fn names_code(instruction: &[Token]) -> bool {
    let mut clause = instruction
        .iter()
        .take(INSTRUCTION_TOKENS)
        .take_while(|token| !token.parts_clauses() && !token.has(Cue::Example));
    let is_acronym = |word: &Token| word.text.len() > 2 && word.text.bytes().all(|byte| byte.is_ascii_uppercase());
    let tells_what_to_send = matches!(instruction[0].text, "Provide" | "Specify" | "Pass" | "Include");
    instruction[0].text == "so"
        || clause.any(|token| token.text == "=" || (tells_what_to_send && is_identifier(token.unquoted())))
        || instruction.get(1).is_some_and(is_acronym)
        || matches!(instruction, [_, name, case, ..] if is_identifier(name.text) && case.text == "when")
}

/// Whether the first example has parts, as 'A1:C10' and 'BTC/USD' do, which no plain word could have told.
fn shows_form(examples: &[Token]) -> bool {
    let is_code = |text: &str| text.contains(|c: char| c.is_ascii_digit()) && text.contains(['-', '_']);
    // As in '5m'.
    let has_unit = |text: &str| text.starts_with(|c: char| c.is_ascii_digit()) && text.ends_with(char::is_alphabetic);
    let has_parts = |text: &str| text.contains([':', '/', '@', '=', '|', '*', '.', ',']);
    // As in Europe/Rome and oven.door.light, without quotes.
    let is_bare_path = |pair: &[Token]| {
        pair[0].kind == Kind::Word
            && (pair[0].text.matches('.').count() > 1 || (pair[1].text == "/" && pair[1].gap == Gap::None))
    };
    first_value(examples)
        .is_some_and(|value| has_parts(value.text) || is_code(value.text) || has_unit(value.unquoted()))
        || examples.windows(2).take(3).any(is_bare_path)
}
