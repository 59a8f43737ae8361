//! Writes the tokens that stay.

use super::cue::Cue;
use super::index::is_unspaced;
use super::outline::Outline;
use super::token::{Gap, Kind, Token};

/// In ASCII, which any file can hold.
const ELLIPSIS: &str = "...";

/// The text of the tokens for which `stays` holds. Lines keep their indentation, and wrapped ones are joined.
/// A line break that the text had lost is only a guess, so it is not written where the next run would guess it again.
pub(super) fn render(outline: &Outline, stays: &[bool]) -> String {
    render_with_ellipses(outline, stays, &[])
}

/// The same, with an ellipsis in place of some tokens that go, given in order.
pub(super) fn render_with_ellipses(outline: &Outline, stays: &[bool], ellipses: &[usize]) -> String {
    let tokens = &outline.tokens;
    let mut roles = vec![Role::Inner; tokens.len()];
    for (index, sentence) in outline.sentences.iter().enumerate() {
        roles[sentence.body.start] = Role::FirstWord;
        roles[sentence.bullet.start] = Role::Start;
        let mut list = outline.descendants(index).map(|item| outline.sentences[item].bullet.start);
        if outline.trails_off(index) && !outline.descendants(index).is_empty() && !list.any(|item| stays[item]) {
            roles[sentence.stop.clone()].fill(Role::Stale);
        }
    }
    let mut out = String::with_capacity(outline.text.len());
    let (mut last, mut line_break, mut needs_capital) = (None::<usize>, None::<(Gap, &str)>, false);
    for (at, token) in tokens.iter().enumerate() {
        let starts_line = token.gap >= Gap::Line && (roles[at] == Role::Start || token.kind == Kind::Tag);
        if starts_line
            || (token.gap >= Gap::Line
                && last.is_some_and(|last| last + 1 == at)
                && stays[at]
                && !is_wrapped(outline, at))
        {
            let gap = line_break.map_or(token.gap, |(gap, _)| gap.max(token.gap));
            line_break = Some((gap, outline.indentation(at).unwrap_or_default()));
        }
        if matches!(roles[at], Role::Start | Role::FirstWord) {
            needs_capital = !stays[at] && token.is_capitalised();
        } else if !stays[at] && stays[at - usize::from(at > 0)] && at > 0 && tokens[at - 1].is_colon() {
            needs_capital = token.is_capitalised();
        }
        if ellipses.binary_search(&at).is_ok() && !out.ends_with(ELLIPSIS) {
            out.push_str(ELLIPSIS);
        }
        let is_spare_stop = || matches!(token.text, "." | "。") && out.ends_with(ELLIPSIS) && !stays[at - 1];
        if !stays[at] || is_spare_stop() {
            continue;
        }
        if token.gap >= Gap::Line && outline.indentation(at).is_none() {
            line_break.take_if(|_| last.is_some_and(|last| !outline.source(last..at + 1).contains('\n')));
        }
        if roles[at] == Role::Stale {
            out.push_str(
                last.filter(|_| roles[at - 1] != Role::Stale).map_or("", |last| full_stop_after(&tokens[last])),
            );
            continue;
        }
        match (last, line_break.take()) {
            (None, _) => {}
            (_, Some((gap, indentation))) => {
                out.extend([if gap == Gap::Paragraph { "\n\n" } else { "\n" }, indentation])
            }
            (Some(last), None) if token.gap == Gap::None || (last + 1 < at && tokens[last].kind == Kind::Open) => {}
            _ => out.push(if token.gap == Gap::Hyphen { '-' } else { ' ' }),
        }
        let start = out.len();
        out.push_str(token.text);
        if std::mem::take(&mut needs_capital) {
            capitalise_word(&mut out[start..]);
        }
        last = Some(at);
    }
    out
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Role {
    /// The first token of a sentence.
    Start,
    /// The first after a bullet.
    FirstWord,
    Inner,
    /// Part of an ", including:" whose list is gone.
    Stale,
}

/// Whether the line break before a token only wraps running text.
fn is_wrapped(outline: &Outline, at: usize) -> bool {
    let (before, token) = (&outline.tokens[at - 1], &outline.tokens[at]);
    let hangs = outline.indentation(at).is_some_and(|space| !space.is_empty());
    let goes_on = token.text.starts_with(char::is_lowercase) && (hangs || outline.ends_long_line(at));
    let is_in_column = outline.text[token.end()..].starts_with("  ");
    !token.is_nested
        && !is_in_column
        && token.kind != Kind::Number
        && !token.text.starts_with('{')
        && (before.has(Cue::Function) || (goes_on && (before.kind == Kind::Word || before.is_comma())))
}

/// The stop that ends a sentence after this token; none where it could be read as part of a URL or of code.
pub(super) fn full_stop_after(last: &Token) -> &'static str {
    match last.kind {
        Kind::Word if last.text.starts_with(is_unspaced) => "。",
        Kind::Literal if last.text.starts_with(char::is_alphabetic) => "",
        Kind::Word if last.has(Cue::Abbreviation) => "",
        Kind::Word | Kind::Number | Kind::Literal | Kind::Close => ".",
        _ => "",
    }
}

/// Capitalises a plain word. A name such as `user_id` or `iOS` keeps its spelling.
pub(super) fn capitalise_word(word: &mut str) {
    if word.chars().all(|c| c.is_ascii_lowercase() || matches!(c, '\'' | '’'))
        && let Some(first) = word.get_mut(..1)
    {
        first.make_ascii_uppercase();
    }
}
