//! Text to tokens. Whatever must never be cut in two (a quote, a code span, a URL, a JSON object) is one token.

use rustc_hash::FxHashSet;

use super::cue::Cues;
use super::index::is_unspaced;
use super::lexicon;
use super::token::{Gap, Kind, Token};
use super::whitespace::fence_length;

/// How far to look for a closing quote. The bound keeps a text full of stray quotes linear.
const MAX_QUOTE_BYTES: usize = 600;

pub(super) fn tokenize(text: &str) -> Vec<Token<'_>> {
    let mut lexer = Lexer {
        text,
        tokens: Vec::with_capacity(text.len().min(4096) / 4),
        open: Vec::new(),
        bold_end: None,
        has_tags: text.contains("</"),
        set_apart: text.split(" </").skip(1).map(tag_name).collect(),
        sections: FxHashSet::default(),
    };
    lexer.run();
    let mut tokens = lexer.tokens;
    let (mut nested_until, is_ascii) = (0, text.is_ascii());
    for (at, token) in tokens.iter_mut().enumerate() {
        if token.kind == Kind::Open {
            nested_until = nested_until.max(at + token.reach + 1);
        }
        token.is_nested = at < nested_until;
        token.width = if is_ascii { token.text.len() } else { token.text.chars().count() };
    }
    lexicon::mark(&mut tokens);
    tokens
}

struct Lexer<'a> {
    text: &'a str,
    tokens: Vec<Token<'a>>,
    /// The brackets that are waiting for their pair.
    open: Vec<usize>,
    /// Where the `**` that ends the present bold text stands.
    bold_end: Option<usize>,
    has_tags: bool,
    /// The names of the closing tags after a space: sections whose line breaks were lost.
    set_apart: FxHashSet<&'a str>,
    /// The names of the tags that have opened a section.
    sections: FxHashSet<&'a str>,
}

impl<'a> Lexer<'a> {
    fn run(&mut self) {
        let (mut at, mut gap) = (0, Gap::Paragraph);
        while let Some(first) = self.text[at..].chars().next() {
            if first.is_whitespace() {
                gap = match first {
                    '\n' if gap >= Gap::Line => Gap::Paragraph,
                    '\n' => Gap::Line,
                    _ => gap.max(Gap::Space),
                };
                at += first.len_utf8();
            } else if first == '*' && self.is_bold_mark(at, gap) {
                at += 2;
            } else if gap >= Gap::Line
                && let Some(length) = ornament_length(&self.text[at..])
            {
                at += length;
            } else if first == '-' && gap == Gap::None && self.joins_words(at) {
                (at, gap) = (at + 1, Gap::Hyphen);
            } else {
                let (kind, length) = self.scan(at, first, gap);
                self.push(at, length, kind, gap);
                (at, gap) = (at + length, Gap::None);
            }
        }
    }

    fn follows_word(&self, at: usize) -> bool {
        self.text[..at].ends_with(is_word_letter)
    }

    fn joins_words(&self, at: usize) -> bool {
        self.follows_word(at) && self.text[at + 1..].starts_with(is_word_letter)
    }

    /// Bold marks are no tokens, so that no cut can leave one of a pair behind. Those of a glob are.
    fn is_bold_mark(&mut self, at: usize, gap: Gap) -> bool {
        if self.bold_end == Some(at) {
            return true;
        }
        let Some(rest) = self.text[at..].strip_prefix("**") else { return false };
        if gap < Gap::Space || !rest.starts_with(|c: char| c.is_alphanumeric() || c == '`') {
            return false;
        }
        let line = near_line(rest);
        let end = line
            .find("**")
            .filter(|&end| !line[..end].ends_with([' ', '/']) && !line[end + 2..].starts_with(is_word_letter));
        self.bold_end = end.map(|end| at + 2 + end);
        end.is_some()
    }

    fn scan(&self, at: usize, first: char, gap: Gap) -> (Kind, usize) {
        let rest = &self.text[at..];
        if is_word_letter(first) {
            return scan_word(rest);
        }
        let found = match first {
            _ if is_unspaced(first) => Some((Kind::Word, first.len_utf8())),
            '`' | '~' if gap >= Gap::Line && fence_length(rest).is_some() => {
                fence_length(rest).map(|n| (Kind::Fence, n))
            }
            '<' => self.scan_tag(rest, gap),
            '\'' | '"' if self.follows_word(at) || self.text[..at].ends_with('\\') => None,
            _ => quote_length(rest, first).map(|length| (Kind::Literal, length)),
        };
        found.unwrap_or((Kind::Mark, first.len_utf8()))
    }

    fn scan_tag(&self, rest: &str, gap: Gap) -> Option<(Kind, usize)> {
        let inside = rest[1..].strip_prefix('/').unwrap_or(&rest[1..]);
        let name = Some(tag_name(inside)).filter(|name| !name.is_empty())?;
        let after = &inside[name.len()..];
        // As in `<example description="rye">`.
        let has_attributes = gap >= Gap::Line && self.has_tags && after.starts_with(' ');
        let after =
            if has_attributes { &after[near_line(after).find("\">")? + 2..] } else { after.strip_prefix('>')? };
        let is_apart = gap >= Gap::Space && after.starts_with(' ') && self.set_apart.contains(name);
        let opens_section = is_apart || (gap >= Gap::Line && self.has_tags);
        let is_section = if rest.starts_with("</") { self.sections.contains(name) } else { opens_section };
        Some((if is_section { Kind::Tag } else { Kind::Literal }, rest.len() - after.len()))
    }

    fn push(&mut self, start: usize, length: usize, kind: Kind, gap: Gap) {
        let text = &self.text[start..start + length];
        if kind == Kind::Tag {
            self.sections.insert(tag_name(&text[1..]));
        }
        if (gap == Gap::Paragraph && !self.is_in_json()) || kind == Kind::Fence {
            self.open.clear();
        }
        self.tokens.push(Token {
            text,
            start,
            width: 0,
            kind,
            gap,
            is_nested: false,
            reach: 0,
            key: 0,
            cues: Cues::default(),
        });
        match text {
            "(" | "[" | "{" | "（" | "【" => self.open.push(self.tokens.len() - 1),
            ")" | "）" => self.close(&["(", "（"]),
            "]" => self.close(&["["]),
            "}" => self.close(&["{"]),
            "】" => self.close(&["【"]),
            _ => {}
        }
    }

    /// A blank line ends a stray bracket's reach, but a JSON object may hold one.
    fn is_in_json(&self) -> bool {
        let opening = self.open.first().map_or(&[][..], |&open| &self.tokens[open..]);
        matches!(opening, [brace, key, ..] if brace.text == "{" && key.text.starts_with('"'))
    }

    fn close(&mut self, openers: &[&str]) {
        let Some(open) = self.open.pop_if(|open| openers.contains(&self.tokens[*open].text)) else { return };
        let close = self.tokens.len() - 1;
        if self.tokens[open].text == "{" {
            self.tokens[open].text = &self.text[self.tokens[open].start..self.tokens[close].end()];
            self.tokens[open].kind = Kind::Literal;
            self.tokens.truncate(open + 1);
        } else {
            self.tokens[open].kind = Kind::Open;
            self.tokens[open].reach = close - open;
            self.tokens[close].kind = Kind::Close;
        }
    }
}

/// The length of a picture that only adorns the words after it, as in "🎯 Purpose". Some say yes, no or beware.
fn ornament_length(line: &str) -> Option<usize> {
    let is_ornament = |c: char| matches!(c, '\u{1f300}'..='\u{1faff}') && !"🚫🚨🛑👍👎🔴🟡🟢".contains(c);
    let rest = line.strip_prefix(is_ornament)?.trim_start_matches('\u{fe0f}');
    rest.strip_prefix(' ')?.starts_with(|c: char| c.is_uppercase() || c == '*').then_some(line.len() - rest.len())
}

fn is_word_letter(letter: char) -> bool {
    letter.is_ascii_alphanumeric()
        || letter == '_'
        || (!letter.is_ascii() && letter.is_alphanumeric() && !is_unspaced(letter))
}

/// The rest of the line, as far as a closing quote is looked for.
fn near_line(text: &str) -> &str {
    let near = &text[..text.floor_char_boundary(MAX_QUOTE_BYTES)];
    &near[..memchr::memchr(b'\n', near.as_bytes()).unwrap_or(near.len())]
}

/// A word with its inner dots and apostrophes (`v1.2`, `e.g`, `don't`, `1,000`), or a URL.
fn scan_word(text: &str) -> (Kind, usize) {
    let is_number = text.starts_with(|c: char| c.is_ascii_digit());
    // Most words are ASCII, which needs no decoding.
    let ascii_length = text.bytes().take_while(u8::is_ascii_alphanumeric).count();
    let kind = if is_number { Kind::Number } else { Kind::Word };
    if text[ascii_length..].starts_with(' ') {
        return (kind, ascii_length);
    }
    let mut rest = text[ascii_length..].trim_start_matches(is_word_letter);
    if rest.starts_with("://") {
        return (Kind::Literal, url_length(text));
    }
    loop {
        let after_dot = rest.strip_prefix(['.', '\'', '’']).filter(|after| after.starts_with(is_word_letter));
        let thousands = || {
            let after = rest.strip_prefix(',').filter(|_| is_number)?;
            (after.bytes().take(4).take_while(u8::is_ascii_digit).count() == 3).then_some(after)
        };
        let Some(after) = after_dot.or_else(thousands) else { break };
        rest = after.trim_start_matches(is_word_letter);
    }
    (kind, text.len() - rest.len())
}

fn url_length(text: &str) -> usize {
    let mut depth = 0_usize;
    let end = text.find(|c: char| match c {
        '(' | '[' | '{' => {
            depth += 1;
            false
        }
        ')' | ']' | '}' => depth.checked_sub(1).map(|outer| depth = outer).is_none(),
        _ => c.is_whitespace() || matches!(c, '"' | '`' | '，' | '。' | '）' | '；') || is_unspaced(c),
    });
    text[..end.unwrap_or(text.len())].trim_end_matches(['.', ',', ';', ':', '!', '?', '*']).len()
}

/// The length of the quote or code span that `text` starts with, if it closes on its line or was wrapped.
fn quote_length(text: &str, opener: char) -> Option<usize> {
    let closer = match opener {
        '`' if text.starts_with("```") => "```",
        '`' if text.starts_with("``") => "``",
        '`' => "`",
        '"' => "\"",
        '\'' => "'",
        '“' => "”",
        '‘' => "’",
        '「' => "」",
        '『' => "』",
        _ => return None,
    };
    let inside = near_line(&text[closer.len()..]);
    let closes = |at: usize| match opener {
        '"' => inside[..at].bytes().rev().take_while(|&byte| byte == b'\\').count() % 2 == 0,
        '\'' | '‘' => !inside[at + closer.len()..].starts_with(is_word_letter),
        _ => true,
    };
    let on_line = inside.match_indices(closer).map(|(at, _)| at).find(|&at| closes(at));
    let wrapped = || wrapped_length(&text[closer.len()..], closer).filter(|_| matches!(opener, '"' | '`'));
    Some(on_line.or_else(wrapped)? + 2 * closer.len())
}

/// The length of what a quote holds if it closes on the next line. Both marks must hug it, as a stray one seldom does.
fn wrapped_length(inside: &str, closer: &str) -> Option<usize> {
    let first = near_line(inside);
    let (last, after) = near_line(inside[first.len()..].strip_prefix('\n')?).split_once(closer)?;
    let is_snug = first.starts_with(|c: char| !" .,;:)".contains(c)) && last.ends_with(|c: char| !" (=[".contains(c));
    (is_snug && !after.starts_with(is_word_letter)).then_some(first.len() + 1 + last.len())
}

fn tag_name(text: &str) -> &str {
    text.split(|c: char| !c.is_ascii_alphanumeric() && !matches!(c, '_' | '-')).next().unwrap_or_default()
}
