//! The spelling of JSON: new strings, and text stripped of what a strict reader refuses or does not need.

use std::collections::HashMap;
use std::iter;
use std::ops::Range;

use jsonc_parser::tokens::Token;

use crate::formats::json_yaml::read::scanner;
use crate::text::lines::{BLANKS, BREAKS, bom_len, last_break};

/// `text` in quotes, escaping each character the way the string literal `model` does.
pub(super) fn string(text: &str, model: &str, escapes_non_ascii: bool) -> String {
    let plain = serde_json::Value::from(text).to_string();
    let escapes = optional_escapes(model);
    if escapes.is_empty() && (!escapes_non_ascii || plain.is_ascii()) {
        return plain;
    }
    let mut spelled = String::with_capacity(plain.len());
    for character in plain.chars() {
        match escapes.get(&character) {
            Some(escape) => spelled.push_str(escape),
            None if escapes_non_ascii && !character.is_ascii() => {
                spelled.extend(character.encode_utf16(&mut [0; 2]).iter().map(|unit| format!("\\u{unit:04x}")));
            }
            None => spelled.push(character),
        }
    }
    spelled
}

/// The characters that `literal` escapes without need, as Go does `<` and PHP does `/`, with their spelling.
fn optional_escapes(literal: &str) -> HashMap<char, &str> {
    let mut escapes = HashMap::new();
    // Every other escape is one that JSON demands, and a long text has thousands.
    let mut rest = if literal.contains("\\u") || literal.contains("\\/") { literal } else { "" };
    while let Some(start) = rest.find('\\') {
        rest = &rest[start..];
        if !rest[1..].starts_with(['/', 'u']) {
            rest = rest.get(2..).unwrap_or_default();
            continue;
        }
        // A surrogate pair is twelve bytes long, and neither half is a string by itself.
        let decoded = [2, 6, 12].into_iter().find_map(|len| {
            let escape = rest.get(..len)?;
            Some((serde_json::from_str::<char>(&format!("\"{escape}\"")).ok()?, escape))
        });
        let Some((character, escape)) = decoded else { break };
        // Letters, digits, quotes and backslashes are also the parts of other escapes.
        if !character.is_ascii_alphanumeric() && !matches!(character, '"' | '\\') {
            escapes.insert(character, escape);
        }
        rest = &rest[escape.len()..];
    }
    escapes
}

/// Well-formed JSON without white space, comments and trailing commas. Strings and numbers keep their spelling.
pub(crate) fn minify(json: &str) -> String {
    let json = &json[bom_len(json)..];
    tokens(json).into_iter().filter(|token| token.is_needed).map(|token| &json[token.span]).collect()
}

/// Well-formed JSON without comments and trailing commas, in the layout that it has.
pub(super) fn without_extensions(json: &str) -> String {
    let mut plain = String::with_capacity(json.len());
    let mut copied = 0;
    for Range { start, end } in tokens(json).into_iter().filter(|token| !token.is_needed).map(|token| token.span) {
        plain.push_str(json[copied..start].trim_end_matches(BLANKS));
        copied = end;
        // A comment that had a line to itself takes the line along.
        if plain.ends_with(BREAKS) && json[end..].trim_start_matches(BLANKS).starts_with(BREAKS) {
            plain.truncate(last_break(&plain, 0..plain.len()).unwrap_or(0));
        }
    }
    plain + &json[copied..]
}

struct Scanned {
    span: Range<usize>,
    /// False for comments and trailing commas.
    is_needed: bool,
}

fn tokens(json: &str) -> Vec<Scanned> {
    let mut scanner = scanner(json);
    let scanned = iter::from_fn(|| Some((scanner.scan().ok()??, scanner.token_start()..scanner.token_end())));
    let mut tokens: Vec<Scanned> = Vec::new();
    let mut open_comma: Option<usize> = None;
    for (token, span) in scanned {
        let is_comment = matches!(token, Token::CommentLine(_) | Token::CommentBlock(_));
        if let (Token::CloseBrace | Token::CloseBracket, Some(comma)) = (&token, open_comma) {
            tokens[comma].is_needed = false;
        }
        if !is_comment {
            open_comma = (token == Token::Comma).then_some(tokens.len());
        }
        tokens.push(Scanned { span, is_needed: !is_comment });
    }
    tokens
}
