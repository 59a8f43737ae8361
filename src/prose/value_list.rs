//! Lists of allowed values that no phrase brings in.

use super::lexicon::Cue;
use super::token::{Gap, Kind, Token};

/// How far a list's second entry is looked for.
const ENTRY_TOKENS: usize = 32;
const MAX_CODE_BYTES: usize = 2;

/// Whether a list of values starts at this token.
pub(super) fn starts_list(tokens: &[Token], at: usize) -> bool {
    starts_bare_list(tokens, at)
        || starts_glossed_list(tokens, at)
        || starts_legend(&tokens[at..])
        || starts_codes(&tokens[at..])
}

/// Whether a closed run of quoted or numbered values starts here: "'rye', 'oat' for buns, 'corn'", "rye (1), oat (2)".
pub(super) fn starts_quoted_list(tokens: &[Token], at: usize) -> bool {
    let is_value = |at: usize| {
        let is_quoted = tokens[at].kind == Kind::Literal && tokens[at].text.starts_with(['\'', '"']);
        let is_numbered = tokens.get(at + 1).is_some_and(|open| open.reach == 2) && tokens[at + 2].kind == Kind::Number;
        is_quoted || is_numbered
    };
    let opens =
        at > 0 && (tokens[at - 1].kind == Kind::Open || tokens[at - 1].is_colon() || tokens[at - 1].text == ".");
    if !opens || !is_value(at) {
        return false;
    }
    let list = (at + 1..tokens.len()).take(ENTRY_TOKENS).take_while(|&at| !matches!(tokens[at].text, "." | ";"));
    let is_entry = |&at: &usize| tokens[at - 1].is_comma() && (is_value(at) || tokens[at].text == "or");
    list.clone().filter(is_entry).count() >= 2 && !list.into_iter().any(|at| tokens[at].has(Cue::OpenEnded))
}

/// Whether quoted values, each with its meaning, follow this colon: "Crust: 'soft' for buns, 'dark' for rye".
fn starts_glossed_list(tokens: &[Token], at: usize) -> bool {
    let tokens = &tokens[at..];
    let starts_entry = |entry: &[Token]| {
        entry[1].text.starts_with(['\'', '"', '`'])
            && entry[2].kind == Kind::Word
            && !matches!(entry[2].text, "or" | "and")
    };
    let mut entries = tokens.windows(3).take(ENTRY_TOKENS).take_while(|entry| entry[1].gap < Gap::Line);
    (tokens[0].is_colon() || tokens[0].is_dash())
        && entries.next().is_some_and(starts_entry)
        && entries.any(|entry| entry[0].is_comma() && starts_entry(entry))
}

/// Whether a closed list of values follows this bracket, colon or dash, and ends its sentence or is called values.
fn starts_bare_list(tokens: &[Token], at: usize) -> bool {
    let starts_quotes = tokens[at].is_dash() && tokens.get(at + 1).is_some_and(|next| next.kind == Kind::Literal);
    if !(tokens[at].is_colon() || starts_quotes || (tokens[at].kind == Kind::Open && tokens[at].gap >= Gap::Space)) {
        return false;
    }
    if tokens[at].reach == 2 && (tokens[at + 1].text.starts_with(['\'', '"']) || tokens[at + 1].text.starts_with("`<"))
    {
        // As in "newest first ('desc')" and "place (`<shop>,<oven>`)".
        return true;
    }
    let follows_value = matches!(tokens[at.saturating_sub(1)].text, "value" | "values");
    // As in "(rack ID, tray ID, or shelf ID)".
    let inside = &tokens[at..=at + tokens[at].reach.min(ENTRY_TOKENS)];
    let names_kinds = inside.windows(2).any(|pair| pair[0].is_comma() && pair[1].text == "or")
        && inside.iter().filter(|token| token.is_comma()).count() == 2
        && inside[1].kind == Kind::Word
        && !inside.iter().any(|token| token.has(Cue::Subordinate) || token.has(Cue::Phrase));
    let most_words = if names_kinds { 3 } else { 1 };
    let (mut values, mut words, mut has_or) = (1, 0, false);
    for (at, token) in tokens.iter().enumerate().skip(at + 1).take_while(|(_, token)| token.gap < Gap::Line) {
        if token.has(Cue::Example) || token.has(Cue::OpenEnded) || token.has(Cue::Optional) {
            return false;
        } else if token.is_comma() || matches!(token.text, "or" | "|") {
            has_or |= !token.is_comma();
            (values, words) = (values + usize::from(words > 0), 0);
        } else if token.is_content() {
            words += usize::from(token.gap != Gap::Hyphen && token.text != "and");
            // A value of two words passes only in a list that is already plain to see.
            if words > most_words.max(1 + usize::from(values > 3)) {
                return false;
            }
        } else if token.kind == Kind::Close
            && !follows_value
            && tokens.get(at + 1).is_some_and(|t| t.is_content() && t.gap < Gap::Line)
        {
            return false;
        } else if token.parts_clauses() {
            break;
        }
    }
    has_or || values > 2
}

/// Whether codes, each with its meaning, start here: "'r1' for rye, 'o1' for oats". Not even examples can be guessed.
pub(super) fn starts_codes(tokens: &[Token]) -> bool {
    let is_entry = |entry: &[Token]| entry[0].kind == Kind::Literal && is_code(&entry[0]) && entry[1].text == "for";
    let mut entries = tokens.windows(2).take(ENTRY_TOKENS);
    entries.next().is_some_and(is_entry) && entries.any(is_entry)
}

/// Whether values that are equated with their meanings start here: "0 = cold, 1 = warm".
fn starts_legend(tokens: &[Token]) -> bool {
    let is_entry = |entry: &[Token]| {
        matches!(entry, [value, equals, meaning, ..]
            if equals.text == "=" && value.is_content() && meaning.kind == Kind::Word && !is_constant(meaning))
    };
    let next = || tokens.iter().take(ENTRY_TOKENS).skip(3).position(Token::parts_clauses).map(|at| at + 3);
    // The words go on as anyone would guess, but numbers do not.
    let is_open_ended =
        || tokens[0].kind != Kind::Number && tokens.iter().take(ENTRY_TOKENS).any(|token| token.has(Cue::OpenEnded));
    is_entry(tokens)
        && next().is_some_and(|at| tokens[at].is_comma() && is_entry(&tokens[at + 1..]))
        && !is_open_ended()
}

/// Whether a value is a code that says nothing without its meaning: 2, '2' or 'pw'.
pub(super) fn is_code(value: &Token) -> bool {
    let bare = value.unquoted();
    matches!(value.kind, Kind::Number | Kind::Literal) && bare.len() <= MAX_CODE_BYTES && !bare.is_empty()
}

/// After an `=`, these make an assignment.
fn is_constant(word: &Token) -> bool {
    ["true", "false", "null", "none"].iter().any(|constant| word.text.eq_ignore_ascii_case(constant))
}
