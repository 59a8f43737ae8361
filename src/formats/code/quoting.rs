//! What stands between a string's quotes, read and written.

use std::fmt::Write;
use std::ops::Range;

use super::language::Language;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) struct Quoting {
    is_python: bool,
    is_raw: bool,
    /// A Python f-string, in which braces are doubled.
    is_formatted: bool,
    pub delimiter: &'static str,
}

/// How to spell a text, where the quoting leaves a choice.
#[derive(Clone, Copy, Default)]
pub(super) struct Spelling {
    /// The file's line break, if the text's are to be real ones.
    pub line_break: Option<&'static str>,
    pub is_ascii: bool,
    /// Whether more of the string follows before the closing quotes.
    pub is_followed: bool,
}

impl Quoting {
    /// The quoting of a string, and the length of its prefix and opening quotes. `None` for bytes and t-strings.
    pub fn of(string: &str, language: Language) -> Option<(Self, usize)> {
        let is_python = language == Language::Python;
        let (prefix, rest) = string.split_at(string.find(['"', '\'', '`'])?);
        let has = |letter: char| prefix.to_ascii_lowercase().contains(letter);
        let delimiters = ["\"\"\"", "'''", "\"", "'", "`"];
        let delimiter = delimiters.into_iter().find(|quotes| rest.starts_with(quotes))?;
        let quoting = Self { is_python, is_raw: has('r'), is_formatted: has('f'), delimiter };
        (!has('b') && !has('t')).then_some((quoting, prefix.len() + delimiter.len()))
    }

    pub fn can_span_lines(self) -> bool {
        self.delimiter.len() == 3 || self.delimiter == "`"
    }

    /// Whether a backslash at the end of a line is the usual way to leave the line break out.
    pub fn can_continue_lines(self) -> bool {
        self.delimiter.len() == 3 && !self.is_raw
    }

    pub fn with_other_quotes(self) -> Option<Self> {
        let delimiter = match self.delimiter {
            "'" => "\"",
            "\"" => "'",
            _ => return None,
        };
        Some(Self { delimiter, ..self })
    }

    /// Each character that `body` stands for, with the bytes that spell it.
    pub fn decode(self, body: &str) -> impl Iterator<Item = (char, Range<usize>)> {
        let mut at = 0;
        let next = move || {
            let (character, length) = self.first(&body[at..])?;
            at += length;
            Some(character.map(|character| (character, at - length..at)))
        };
        std::iter::from_fn(next).flatten()
    }

    /// The first character and its length. A line continuation has a length alone.
    fn first(self, text: &str) -> Option<(Option<char>, usize)> {
        let character = text.chars().next()?;
        Some(match character {
            '\r' => (Some('\n'), if text.starts_with("\r\n") { 2 } else { 1 }),
            '{' | '}' if self.is_formatted && text[1..].starts_with(character) => (Some(character), 2),
            '\\' if !self.is_raw => self.escape(text).unwrap_or((Some('\\'), 1)),
            _ => (Some(character), character.len_utf8()),
        })
    }

    fn escape(self, text: &str) -> Option<(Option<char>, usize)> {
        let number = |digits: Range<usize>, radix| u32::from_str_radix(text.get(digits)?, radix).ok();
        let hex = |end: usize| Some((Some(char::from_u32(number(2..end, 16)?)?), end));
        let letter = text[1..].chars().next()?;
        let plain = match letter {
            '\r' if text[1..].starts_with("\r\n") => return Some((None, 3)),
            '\n' | '\r' => return Some((None, 2)),
            'x' => return hex(4),
            'U' if self.is_python => return hex(10),
            'u' if text[2..].starts_with('{') => {
                let end = text.find('}')?;
                return Some((Some(char::from_u32(number(3..end, 16)?)?), end + 1));
            }
            'u' => {
                let pair = || {
                    let units = [number(2..6, 16)? as u16, number(8..12, 16)? as u16];
                    Some((Some(char::decode_utf16(units).next()?.ok()?), 12))
                };
                return hex(6).or_else(pair);
            }
            '0'..='7' => {
                let end = 1 + text[1..].bytes().take(3).take_while(|digit| (b'0'..=b'7').contains(digit)).count();
                return Some((char::from_u32(number(1..end, 8)?), end));
            }
            'n' => '\n',
            'r' => '\r',
            't' => '\t',
            'b' => '\u{8}',
            'f' => '\u{c}',
            'v' => '\u{b}',
            'a' if self.is_python => '\u{7}',
            '\\' | '\'' | '"' => letter,
            // Python keeps the backslash of an escape that it does not know.
            _ if self.is_python => return None,
            _ => letter,
        };
        Some((Some(plain), 1 + letter.len_utf8()))
    }

    /// `None` if a raw string cannot hold the text.
    pub fn encode(self, text: &str, spelling: Spelling) -> Option<String> {
        let mut body = String::new();
        for (at, character) in text.char_indices() {
            let rest = &text[at..];
            let is_last = rest.len() == 1 && !spelling.is_followed;
            let closes = rest.starts_with(self.delimiter) || (is_last && self.delimiter.starts_with(character));
            let is_unprintable = character.is_control() || matches!(character, '\u{2028}' | '\u{2029}');
            match (character, spelling.line_break.filter(|_| self.can_span_lines())) {
                ('\n', Some(line_break)) => body += line_break,
                ('\t', Some(_)) => body.push('\t'),
                ('{' | '}', _) if self.is_formatted => body.extend([character; 2]),
                _ if self.is_raw && (closes || is_unprintable || (is_last && character == '\\')) => return None,
                _ if self.is_raw => body.push(character),
                ('\n' | '\r' | '\t' | '\\', _) => body.extend(character.escape_default()),
                _ if closes || (self.delimiter == "`" && rest.starts_with("${")) => body.extend(['\\', character]),
                _ if is_unprintable || (spelling.is_ascii && !character.is_ascii()) => {
                    let _ = match u32::from(character) {
                        code @ ..=0xFFFF => write!(body, "\\u{code:04x}"),
                        code if self.is_python => write!(body, "\\U{code:08x}"),
                        code => write!(body, "\\u{{{code:x}}}"),
                    };
                }
                _ => body.push(character),
            }
        }
        Some(body)
    }
}
