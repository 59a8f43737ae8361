//! JSON with comments and trailing commas, and JSON Lines.
//!
//! `jsonc_parser` scans the tokens. Its parser is not used: it takes one value only, and its tree would have to be
//! copied into ours.

use std::borrow::Cow;
use std::ops::Range;

use jsonc_parser::tokens::Token;
use jsonc_parser::{Scanner, ScannerOptions, errors};
use serde_json::Value;

use super::number;
use super::shared::{Parsed, mark_repeated, uncapitalised};
use crate::formats::json_yaml::syntax::ParseError;
use crate::formats::json_yaml::tree::{Landmarks, Notation, TextNode};
use crate::text::MAX_DEPTH;
use crate::text::lines::{bom_len, has_break};
use crate::tool;

/// How many characters of a stray word an error shows.
const MAX_QUOTED: usize = 20;

/// A scanner that takes comments and nothing else beyond JSON.
pub(crate) fn scanner(text: &str) -> Scanner<'_> {
    let options = ScannerOptions {
        allow_single_quoted_strings: false,
        allow_hexadecimal_numbers: false,
        allow_unary_plus_numbers: false,
        allow_bare_decimal_point_numbers: false,
        allow_non_finite_numbers: false,
        allow_extended_string_escapes: false,
    };
    Scanner::new(text, &options)
}

/// The value that fills `range` exactly, and that stands in `depth` containers.
pub(crate) fn json_value(text: &str, range: Range<usize>, depth: usize) -> Option<(Parsed<'_>, Landmarks)> {
    let mut reader = Reader::new(text, range.clone(), usize::MAX);
    let token = reader.next().ok()?;
    let (value, node) = reader.value(token, depth).ok()?;
    reader.landmarks.repeated_keys.0.sort_unstable();
    (range == (node.start..node.end)).then_some(((value, node), reader.landmarks))
}

pub(super) fn read(text: &str, fold_after: usize) -> Result<(Vec<Parsed<'_>>, Landmarks), ParseError> {
    let mut reader = Reader::new(text, bom_len(text)..text.len(), fold_after);
    let mut records: Vec<Parsed> = Vec::new();
    while let Some(token) = reader.next()? {
        let start = reader.span.start;
        let previous = records.last().map(|(_, node)| node.start..node.end);
        if previous.clone().is_some_and(|record| !has_break(&text[record.end..start]) || has_break(&text[record])) {
            return Err(reader.error("unexpected text after the end of the value"));
        }
        records.push(reader.value(Some(token), 0)?);
        if previous.is_some() && has_break(&text[start..reader.span.end]) {
            return Err(ParseError::new(text, start, "a record of JSON Lines that takes more than one line"));
        }
    }
    Ok((records, reader.landmarks))
}

struct Reader<'t> {
    text: &'t str,
    /// Where the scanner's text starts in ours.
    base: usize,
    scanner: Scanner<'t>,
    /// The last token.
    span: Range<usize>,
    /// The finished children of all open containers, so that each container is allocated once, at its final size.
    values: Vec<Value>,
    nodes: Vec<TextNode<'t>>,
    landmarks: Landmarks,
    values_until_folding: usize,
    may_have_special_space: bool,
}

impl<'t> Reader<'t> {
    fn new(text: &'t str, range: Range<usize>, values_until_folding: usize) -> Self {
        let own = text[range.clone()].as_bytes();
        let may_have_special_space = !own.is_ascii() || memchr::memchr2(0x0B, 0x0C, own).is_some();
        let (base, (values, nodes, landmarks)) = (range.start, Default::default());
        Self {
            text,
            base,
            scanner: scanner(&text[range]),
            span: base..base,
            values,
            nodes,
            landmarks,
            values_until_folding,
            may_have_special_space,
        }
    }

    /// The next token that is not a comment.
    fn next(&mut self) -> Result<Option<Token<'t>>, ParseError> {
        loop {
            let token = self.scanner.scan().map_err(|error| self.scan_error(&error))?;
            let gap = self.span.end..self.base + self.scanner.token_start();
            self.span = gap.end..self.base + self.scanner.token_end();
            // The scanner skips all of Unicode's white space.
            let is_special = |byte: &u8| !matches!(byte, b' ' | b'\n' | b'\r' | b'\t');
            if self.may_have_special_space
                && let Some(at) = self.text.as_bytes()[gap.clone()].iter().position(is_special)
            {
                return Err(ParseError::new(
                    self.text,
                    gap.start + at,
                    "a no-break or other special space outside a string",
                ));
            }
            match token {
                Some(Token::CommentLine(_) | Token::CommentBlock(_)) => self.landmarks.comments.push(self.span.clone()),
                _ => return Ok(token),
            }
        }
    }

    fn value(&mut self, token: Option<Token<'t>>, depth: usize) -> Result<Parsed<'t>, ParseError> {
        self.values_until_folding = self.values_until_folding.saturating_sub(1);
        let (value, form) = match token {
            Some(Token::OpenBrace) => return self.container(Notation::Braces, depth),
            Some(Token::OpenBracket) => return self.container(Notation::Brackets, depth),
            Some(Token::String(string)) => (Value::String(self.string(string)?.into_owned()), Notation::DoubleQuoted),
            Some(Token::Number(digits)) => (self.number(digits)?, Notation::Plain),
            Some(Token::Boolean(boolean)) => (Value::Bool(boolean), Notation::Plain),
            Some(Token::Null) => (Value::Null, Notation::Plain),
            _ => return Err(self.expected("a value")),
        };
        Ok((value, TextNode::new(form, self.span.clone())))
    }

    fn container(&mut self, form: Notation, depth: usize) -> Result<Parsed<'t>, ParseError> {
        let start = self.span.start;
        if depth == MAX_DEPTH {
            return Err(ParseError::too_deep(self.text, start));
        }
        let first = self.nodes.len();
        let (is_object, may_fold) = (form.is_object(), self.values_until_folding == 0);
        let closes = |token: &Option<Token>| match token {
            Some(Token::CloseBrace) => is_object,
            Some(Token::CloseBracket) => !is_object,
            _ => false,
        };
        let mut token = self.next()?;
        while !closes(&token) {
            let (value, node) = if is_object { self.member(token, depth + 1)? } else { self.value(token, depth + 1)? };
            self.values.push(value);
            self.nodes.push(node);
            token = self.next()?;
            if matches!(token, Some(Token::Comma)) {
                token = self.next()?;
            } else if !closes(&token) {
                return Err(self.expected(if is_object { "`,` or `}`" } else { "`,` or `]`" }));
            }
        }
        let (mut value, mut node) = self.collect(TextNode::new(form, start..self.span.end), first);
        if is_object && may_fold && tool::fold(&mut value) {
            node = TextNode::new(form, start..self.span.end);
            node.is_folded = true;
        }
        Ok((value, node))
    }

    /// Gives `node` the children that were finished from index `first` on.
    fn collect(&mut self, node: TextNode<'t>, first: usize) -> Parsed<'t> {
        let mut children: Box<[TextNode]> = self.nodes.drain(first..).collect();
        let values = self.values.drain(first..);
        let value: Value = if node.form.is_object() {
            children.iter().map(|child| child.key.as_ref()).zip(values).collect()
        } else {
            Value::Array(values.collect())
        };
        if value.as_object().is_some_and(|members| members.len() < children.len()) {
            mark_repeated(&mut children, &mut self.landmarks);
        }
        (value, node.with_children(children))
    }

    fn member(&mut self, token: Option<Token<'t>>, depth: usize) -> Result<Parsed<'t>, ParseError> {
        let Some(Token::String(key)) = token else {
            return Err(self.expected("a key in double quotes"));
        };
        let (key, start) = (self.string(key)?, self.span.start);
        if !matches!(self.next()?, Some(Token::Colon)) {
            return Err(self.expected("`:`"));
        }
        let head_end = self.span.end;
        let token = self.next()?;
        let (value, mut node) = self.value(token, depth)?;
        (node.key, node.start, node.head_end) = (key, start, head_end);
        Ok((value, node))
    }

    /// Refuses the raw control characters that the scanner lets through, mostly the sign of a missing quote.
    fn string(&self, string: Cow<'t, str>) -> Result<Cow<'t, str>, ParseError> {
        let source = &self.text.as_bytes()[self.span.clone()];
        // Without an early exit the loop is vectorised.
        if source.iter().fold(true, |is_clean, &byte| is_clean & (byte >= b' ')) {
            return Ok(string);
        }
        let offset = self.span.start + source.iter().take_while(|&&byte| byte >= b' ').count();
        Err(ParseError::new(self.text, offset, "an unescaped line break or control character in a string"))
    }

    fn number(&mut self, digits: &str) -> Result<Value, ParseError> {
        let (number, is_exact) = number::parse(digits).ok_or_else(|| self.expected("a number"))?;
        if !is_exact {
            self.landmarks.inexact_numbers.0.push(self.span.start);
        }
        Ok(Value::Number(number))
    }

    fn expected(&self, what: &str) -> ParseError {
        self.error(&format!("expected {what}, but found {}", self.describe(self.span.start)))
    }

    fn scan_error(&self, error: &errors::ParseError) -> ParseError {
        let offset = self.base + error.range().start;
        let message = match error.kind() {
            errors::ParseErrorKind::UnexpectedToken => format!("{} is not JSON", self.describe(offset)),
            kind => uncapitalised(&kind.to_string()),
        };
        ParseError::new(self.text, offset, message)
    }

    /// The word or the character at `offset`, fit to show in a terminal.
    fn describe(&self, offset: usize) -> String {
        let rest = &self.text[offset..];
        let word: String = rest.chars().take_while(|character| character.is_alphanumeric()).take(MAX_QUOTED).collect();
        match rest.chars().next() {
            None => "the end of the text".into(),
            Some('"') => "a string".into(),
            Some(character) if word.is_empty() => format!("`{}`", character.escape_debug()),
            Some(_) => format!("`{word}`"),
        }
    }

    fn error(&self, message: &str) -> ParseError {
        ParseError::new(self.text, self.span.start, message)
    }
}
