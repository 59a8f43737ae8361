//! Finds the line breaks that a docstring lost: "Bake a loaf. Args: heat: In degrees Returns: The loaf".

use crate::prose::cue::Cue;
use crate::prose::lexicon;
use crate::prose::subject::Subject;
use crate::prose::token::{Gap, Kind, Token};
use crate::text::identifier::is_identifier;

/// Words that go on from "the supported" or "in the", and so name no parameter before a colon.
const LEAD_INS: [&str; 9] = ["values", "options", "default", "example", "following", "format", "types", "are", "of"];

const KINDS_OF_ARGUMENT: [&str; 4] = ["keyword", "query", "optional", "required"];

pub(super) fn restore_breaks(tokens: &mut [Token], subject: &Subject) {
    let mut breaks = Vec::new();
    let mut start = 0;
    for line in tokens.chunk_by(|_, next| next.gap < Gap::Line) {
        if line.iter().any(|token| token.is_colon() || token.text == "1") {
            let found = sections(line, subject).into_iter().chain(bullets(line)).chain(numbers(line));
            breaks.extend(found.filter(|&(at, _)| at > 0).map(|(at, gap)| (start + at, gap)));
        }
        start += line.len();
    }
    for &(at, gap) in &breaks {
        tokens[at].gap = tokens[at].gap.max(gap);
    }
    if !breaks.is_empty() {
        lexicon::mark(tokens);
    }
}

fn is_free(token: &Token) -> bool {
    token.gap >= Gap::Space && !token.is_nested
}

fn sections(line: &[Token], subject: &Subject) -> Vec<(usize, Gap)> {
    let (mut breaks, mut labels) = (Vec::new(), None::<Vec<&str>>);
    for (at, token) in line.iter().enumerate().filter(|(_, token)| is_free(token)) {
        let before = at.checked_sub(1).map(|before| &line[before]);
        let is_heading = token.is_capitalised()
            && line.get(at + 1).is_some_and(Token::is_colon)
            && (token.has(Cue::Arguments) || token.has(Cue::Closing))
            && before.is_none_or(|word| word.kind != Kind::Mark || matches!(word.text, "." | "。"))
            && before.is_none_or(|word| !word.has(Cue::Function) && !word.has(Cue::ExampleNoun));
        if is_heading {
            let has_two_words = token.has(Cue::Arguments)
                && before.is_some_and(|word| {
                    KINDS_OF_ARGUMENT.iter().any(|kind| kind.eq_ignore_ascii_case(word.text)) && word.is_capitalised()
                });
            breaks.push((at - usize::from(has_two_words), Gap::Paragraph));
            labels = token.has(Cue::Arguments).then(Vec::new);
        } else if let Some(labels) = &mut labels
            && before.is_some_and(|word| !word.is_comma() && !word.is_dash())
            && is_label(&line[at..], subject)
            && labels.last() != Some(&token.text)
        {
            labels.push(token.text);
            breaks.push((at, Gap::Line));
        }
    }
    breaks
}

/// Whether the tokens start with `heat:` or `heat (int):`.
fn is_label(tokens: &[Token], subject: &Subject) -> bool {
    let name = &tokens[0];
    let colon = tokens.get(1).filter(|open| open.kind == Kind::Open).map_or(1, |open| open.reach + 2);
    let Some([mark, next, ..]) = tokens.get(colon..) else { return false };
    let may_be_name = || {
        subject.parameters.is_empty() && !name.is_capitalised() && !LEAD_INS.contains(&name.text) && next.is_content()
    };
    name.kind == Kind::Word
        && mark.is_colon()
        && next.gap == Gap::Space
        && (subject.parameter(name.text).is_some() || is_identifier(name.text) || name.text == "ctx" || may_be_name())
}

/// The bullets of a list that starts after a colon.
fn bullets(line: &[Token]) -> Vec<(usize, Gap)> {
    let is_bullet =
        |&at: &usize| matches!(line[at].text, "-" | "•" | "*") && is_free(&line[at]) && line[at + 1].gap == Gap::Space;
    let mut breaks: Vec<(usize, Gap)> = Vec::new();
    for at in (1..line.len() - 1).filter(is_bullet).skip_while(|&at| !line[at - 1].is_colon()) {
        let last = breaks.last().map(|&(last, _)| last);
        if let Some(last) = last.filter(|_| line[at - 1].is_colon()) {
            let is_shouted = |word: &&Token| word.kind == Kind::Word && !word.text.contains(char::is_lowercase);
            let heading = line[(last + 2).min(at - 1)..at - 1].iter().rev().take_while(is_shouted).count();
            breaks.extend((heading > 0).then_some((at - 1 - heading, Gap::Paragraph)));
        }
        // The second dash of "- rye - A dark flour" is no bullet.
        if last.is_none_or(|last| at > last + 3 || (at > last + 2 && !line[at - 1].is_colon())) {
            breaks.push((at, Gap::Line));
        }
    }
    // A lone star is a wildcard.
    if matches!(breaks[..], [(at, _)] if line[at].text == "*") { Vec::new() } else { breaks }
}

/// The numbers of a list that counts from 1.
fn numbers(line: &[Token]) -> Vec<(usize, Gap)> {
    let mut breaks = Vec::new();
    for (at, window) in line.windows(3).enumerate() {
        let [number, mark, next] = window else { continue };
        let is_marked = matches!(mark.text, "." | ")") && mark.gap == Gap::None && next.gap == Gap::Space;
        let may_start = || at == 0 || line[at - 1].is_colon() || line[at - 1].text == ".";
        if is_marked
            && is_free(number)
            && number.text.parse() == Ok(breaks.len() + 1)
            && (!breaks.is_empty() || may_start())
        {
            breaks.push((at, Gap::Line));
        }
    }
    if breaks.len() > 1 { breaks } else { Vec::new() }
}
