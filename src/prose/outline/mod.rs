//! Tokens to sentences, and the headings and lists that they stand under.

mod block;
mod inline;
mod scope;

use std::ops::Range;

use super::cue::Cue;
use super::lexer::tokenize;
use super::lexicon::phrase_length;
use super::subject::Subject;
use super::token::{Gap, Kind, Token};
use scope::{Line, Marker, Role, Scopes};

/// The most tokens in the name that starts a line such as `max_depth (int, optional): How deep to go`.
const MAX_LABEL_TOKENS: usize = 4;
/// Keeps the work on a long list linear.
const MAX_LEAD_IN_TOKENS: usize = 100;
/// Deeper indentation is not told apart.
const MAX_INDENT: usize = 200;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Shape {
    Prose,
    /// The first sentence of a bullet, of a `name: text` line or of a line under a lead-in.
    Item,
    /// A Markdown heading, an underlined one or an opening XML tag.
    Heading,
    Code,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Section {
    Body,
    Examples,
    Output,
}

#[derive(Clone, Debug)]
pub(super) struct Sentence {
    /// The tokens of its bullet or number.
    pub bullet: Range<usize>,
    /// Its tokens, less the bullet and the stop.
    pub body: Range<usize>,
    /// Its final punctuation or its underline; a colon or ", including:" if it leads in to what follows.
    pub stop: Range<usize>,
    pub shape: Shape,
    pub section: Section,
    /// The heading, lead-in or item that it stands under.
    pub parent: Option<usize>,
    /// The index after the last sentence that stands under it.
    pub family_end: usize,
}

impl Sentence {
    /// All its tokens, with the bullet and the stop.
    pub fn tokens(&self) -> Range<usize> {
        self.bullet.start..self.stop.end
    }

    pub fn is_numbered(&self) -> bool {
        self.shape == Shape::Item && self.bullet.len() == 2
    }
}

#[derive(Clone)]
pub(super) struct Outline<'a> {
    pub text: &'a str,
    pub tokens: Vec<Token<'a>>,
    pub sentences: Vec<Sentence>,
}

impl<'a> Outline<'a> {
    pub fn new(text: &'a str) -> Self {
        Self::of_tokens(text, tokenize(text))
    }

    /// Also sees the sections and lists of a text whose line breaks were lost.
    pub fn unflattened(text: &'a str, subject: &Subject) -> Self {
        let mut tokens = tokenize(text);
        inline::restore_breaks(&mut tokens, subject);
        Self::of_tokens(text, tokens)
    }

    fn of_tokens(text: &'a str, tokens: Vec<Token<'a>>) -> Self {
        let mut outline = Self { text, tokens, sentences: Vec::new() };
        let mut scopes = Scopes::default();
        let own_sections = outline.own_sections_start();
        let mut start = 0;
        while start < outline.tokens.len() {
            if own_sections == Some(start) {
                scopes.start_section(Role::Heading);
            }
            start = outline.add_block(start, &mut scopes);
        }
        for index in (0..outline.sentences.len()).rev() {
            let Sentence { parent, family_end, .. } = outline.sentences[index];
            if let Some(parent) = parent.map(|parent| &mut outline.sentences[parent]) {
                parent.family_end = parent.family_end.max(family_end);
            }
        }
        outline
    }

    pub fn body(&self, sentence: usize) -> &[Token<'a>] {
        &self.tokens[self.sentences[sentence].body.clone()]
    }

    /// The source text of some tokens.
    pub fn source(&self, tokens: Range<usize>) -> &'a str {
        if tokens.is_empty() {
            ""
        } else {
            &self.text[self.tokens[tokens.start].start..self.tokens[tokens.end - 1].end()]
        }
    }

    /// The last words of a heading or a lead-in, which is as far as each item under it looks.
    pub fn lead_in(&self, sentence: usize) -> &[Token<'a>] {
        let body = self.body(sentence);
        &body[body.len().saturating_sub(MAX_LEAD_IN_TOKENS)..]
    }

    pub fn leads_in(&self, sentence: usize) -> bool {
        self.tokens[self.sentences[sentence].stop.clone()]
            .last()
            .map_or_else(|| self.breaks_off(sentence), Token::is_colon)
    }

    /// Whether a lead-in ends on words such as ", including:", and is a sentence without them and its list.
    pub fn trails_off(&self, sentence: usize) -> bool {
        self.tokens[self.sentences[sentence].stop.clone()].iter().take(2).any(Token::is_content)
    }

    /// Whether a line without a stop runs on into a list, or is its title: "Use it when", "Response fields".
    fn breaks_off(&self, sentence: usize) -> bool {
        let end = self.sentences[sentence].body.end;
        let last = &self.tokens[end - 1];
        let is_title = sentence > 0 && self.body(sentence).len() <= MAX_LABEL_TOKENS;
        (last.has(Cue::BreaksOff) || is_title)
            && end < self.tokens.len()
            && self.bullet_length(end) > 0
            && self.sentences[sentence].shape == Shape::Prose
    }

    /// The sentences that stand under this one, at any depth.
    pub fn descendants(&self, sentence: usize) -> Range<usize> {
        sentence + 1..self.sentences[sentence].family_end
    }

    /// The colon or dash after the name that starts a line such as `depth (int): How deep to go`.
    pub fn label_end(&self, start: usize) -> Option<usize> {
        let mut at = start;
        for _ in 0..=MAX_LABEL_TOKENS {
            let token = self.tokens.get(at).filter(|token| at == start || token.gap < Gap::Line)?;
            if at > start && (token.is_colon() || token.is_dash()) {
                // `Oven::Tray` is one name.
                return Some(at).filter(|_| !self.tokens.get(at + 1).is_some_and(Token::is_colon));
            }
            if token.is_comma() || (at > start && token.has(Cue::Verb)) || is_stop(token) {
                return None;
            }
            at += token.reach + 1;
        }
        None
    }

    /// The white space before the first token of a line; `None` where the line break was lost.
    pub fn indentation(&self, at: usize) -> Option<&'a str> {
        // Bold marks and ornaments are no tokens, and may stand between the indentation and the first token.
        let before = &self.text[at.checked_sub(1).map_or(0, |before| self.tokens[before].end())..self.tokens[at].start];
        let line = if at == 0 { before.rsplit('\n').next()? } else { before.rsplit_once('\n')?.1 };
        Some(&line[..line.len() - line.trim_start_matches([' ', '\t']).len()])
    }

    fn indent(&self, at: usize) -> usize {
        let when_lost = if self.tokens[at].gap == Gap::Paragraph { 0 } else { MAX_INDENT };
        self.indentation(at).map_or(when_lost, |space| space.len().min(MAX_INDENT))
    }

    fn is_spaced(&self, at: usize) -> bool {
        self.tokens.get(at).is_some_and(|token| token.gap == Gap::Space)
    }

    fn bullet_length(&self, at: usize) -> usize {
        let token = &self.tokens[at];
        let is_numbered = token.kind == Kind::Number
            && token.text.len() <= 2
            && self.tokens.get(at + 1).is_some_and(|mark| matches!(mark.text, "." | ")") && mark.gap == Gap::None);
        let length = if is_numbered { 2 } else { usize::from(matches!(token.text, "-" | "*" | "+" | "•" | "–")) };
        if self.is_spaced(at + length) { length } else { 0 }
    }

    fn heading_length(&self, at: usize) -> usize {
        let hashes = self.tokens[at..].iter().take(6).take_while(|token| token.text == "#").count();
        let is_in_sample = self.sentences.last().is_some_and(|last| last.section == Section::Examples);
        let is_comment = hashes == 1 && is_in_sample && (self.tokens[at].gap == Gap::Line || self.indent(at) > 0);
        if self.is_spaced(at + hashes) && !is_comment { hashes } else { 0 }
    }

    /// Where the line of dashes ends, if the line at `start` is a title above one.
    fn underline_end(&self, start: usize) -> Option<usize> {
        let title =
            self.tokens[start + 1..].iter().take(MAX_LABEL_TOKENS).position(|token| token.gap >= Gap::Line)? + 1;
        let underline = self.tokens[start + title..].chunk_by(|_, next| next.gap < Gap::Line).next()?;
        let is_underline =
            underline.len() >= 3 && underline[0].gap == Gap::Line && underline.iter().all(is_underline_mark);
        (is_underline && self.tokens[start + title - 1].is_content()).then_some(start + title + underline.len())
    }

    /// Where `Args:` or `Returns:` ends the last Markdown section. One that recurs belongs to its section instead.
    fn own_sections_start(&self) -> Option<usize> {
        let lines = || (0..self.tokens.len()).filter(|&at| at == 0 || self.tokens[at].gap >= Gap::Line);
        let heading = lines().rfind(|&at| self.heading_length(at) > 0)?;
        let start = lines().filter(|&at| at > heading).skip(1).find(|&at| {
            let first = &self.tokens[at];
            first.gap == Gap::Paragraph && (first.has(Cue::Arguments) || first.has(Cue::Closing))
        })?;
        lines().all(|at| at >= start || self.tokens[at].text != self.tokens[start].text).then_some(start)
    }

    /// Adds the paragraph, item or heading that starts at `start`, and returns where it ends.
    fn add_block(&mut self, start: usize, scopes: &mut Scopes) -> usize {
        let (first, bullet) = (self.tokens[start], start..start + self.bullet_length(start));
        let marker = match bullet.len() {
            0 if first.kind == Kind::Fence => Marker::Fence,
            0 => Marker::None,
            1 => Marker::Bullet,
            _ => Marker::Number,
        };
        let line = Line { indent: self.indent(start), marker, follows_blank: first.gap == Gap::Paragraph };
        let (hashes, underline_end) = (self.heading_length(start), self.underline_end(start));
        if first.kind == Kind::Tag || hashes > 0 || underline_end.is_some() {
            let end = underline_end.unwrap_or_else(|| self.block_end(start, false));
            let role = if first.kind == Kind::Tag { Role::Tag } else { Role::Heading };
            let parent = scopes.start_section(role);
            if !first.text.starts_with("</") && start + hashes < end {
                scopes.open(self.sentences.len(), role, line);
                self.add_sentence(start..start + hashes, end, Shape::Heading, parent);
            }
            return end;
        }
        let parent = scopes.enter(line);
        let is_listed = parent.is_some_and(|(_, role)| matches!(role, Role::Item | Role::LeadIn));
        let is_labelled = start > 0 && !first.is_capitalised() && self.label_end(start).is_some();
        let shape = match marker {
            Marker::Fence => Shape::Code,
            Marker::None if !is_listed && !is_labelled => Shape::Prose,
            _ => Shape::Item,
        };
        if shape == Shape::Item {
            scopes.open(self.sentences.len(), Role::Item, line);
        }
        let end = self.block_end(start, shape == Shape::Item || self.label_end(start) == Some(start + 1));
        self.add_sentences(start..bullet.end.min(end - 1), end, shape, parent.map(|(sentence, _)| sentence));
        let last = self.sentences.len() - 1;
        if self.leads_in(last) {
            scopes.open(last, Role::LeadIn, line);
        }
        end
    }

    /// Splits a block at its stops. The later sentences of an item stand under its first.
    fn add_sentences(&mut self, mut bullet: Range<usize>, end: usize, mut shape: Shape, mut parent: Option<usize>) {
        let mut at = bullet.end;
        let is_table_row = self.tokens[at].text == "|";
        while at < end {
            at += self.tokens[at].reach + 1;
            if at == end || (!is_table_row && self.ends_sentence(at - 1)) {
                self.add_sentence(bullet, at, shape, parent);
                if shape == Shape::Item {
                    parent = Some(self.sentences.len() - 1);
                }
                (bullet, shape) = (at..at, Shape::Prose);
            }
        }
    }

    fn ends_sentence(&self, at: usize) -> bool {
        let (token, next) = (&self.tokens[at], &self.tokens[at + 1]);
        let before = at.checked_sub(1).map(|before| &self.tokens[before]);
        match token.text {
            "。" | "！" | "？" => !is_stop(next),
            _ if next.gap < Gap::Space => false,
            "." if before.is_some_and(|word| word.has(Cue::Abbreviation)) => false,
            // "trays: Optional. How many" says what the trays are only after the stop.
            "." if next.gap == Gap::Space
                && at >= 3
                && self.tokens[at - 1].text == "Optional"
                && self.tokens[at - 2].is_colon() =>
            {
                false
            }
            "." if before.is_some_and(|word| word.has(Cue::OpenEnded) || word.text == ".") => next.is_capitalised(),
            "." | "!" | "?" => token.gap == Gap::None || (token.text == "." && next.is_capitalised()),
            ")" => {
                token.kind == Kind::Close
                    && next.is_capitalised()
                    && (before.is_some_and(is_stop) || next.has(Cue::Article))
            }
            _ => false,
        }
    }

    fn add_sentence(&mut self, bullet: Range<usize>, end: usize, shape: Shape, parent: Option<usize>) {
        let tokens = &self.tokens[bullet.end..end];
        let closes = |token: &&Token| {
            is_stop(token) || token.is_colon() || (shape == Shape::Heading && is_underline_mark(token))
        };
        let stops = tokens[1..].iter().rev().take_while(closes).count();
        let is_label = shape == Shape::Heading || tokens.len() == 1 || tokens.last().is_some_and(Token::is_colon);
        let output = phrase_length(tokens, 0, Cue::Output);
        let section = match parent.map(|parent| self.sentences[parent].section) {
            Some(inherited) if inherited != Section::Body => inherited,
            _ if tokens[0].kind == Kind::Tag
                && ["example", "use-cases", "use_cases"].iter().any(|name| tokens[0].text.contains(name)) =>
            {
                Section::Examples
            }
            _ if tokens[0].has(Cue::Example) => Section::Examples,
            _ if is_label && tokens.iter().any(|token| token.has(Cue::ExampleNoun)) => Section::Examples,
            _ if output > 0
                && shape != Shape::Item
                && (is_label || tokens.get(output).is_some_and(Token::is_colon)) =>
            {
                Section::Output
            }
            _ => Section::Body,
        };
        let trails_off = (2..tokens.len()).find(|&at| {
            tokens[at].has(Cue::TrailsOff) && at + phrase_length(tokens, at, Cue::TrailsOff) == tokens.len()
        });
        let body_end = trails_off.map_or(end - stops, |at| bullet.end + at);
        let (body, stop) = (bullet.end..body_end, body_end..end);
        let family_end = self.sentences.len() + 1;
        self.sentences.push(Sentence { bullet, body, stop, shape, section, parent, family_end });
    }
}

fn is_underline_mark(token: &Token) -> bool {
    matches!(token.text, "-" | "=")
}

fn is_stop(token: &Token) -> bool {
    matches!(token.text, "." | "!" | "?" | "。" | "！" | "？")
}
