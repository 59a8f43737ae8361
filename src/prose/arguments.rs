//! Moves a docstring's lines on parameters to those parameters. It reads the Google, NumPy, Sphinx and JSDoc styles.

use std::ops::Range;

use rustc_hash::FxHashMap;

use super::cue::Cue;
use super::index::{Key, keys, plain_words};
use super::outline::{Outline, Section, Sentence, Shape};
use super::render::render;
use super::subject::{Parameter, Subject};
use super::token::{Gap, Kind, Token};
use super::whitespace::tidy;

/// Words that a line can lose: glue, and what the schema says of any parameter.
const IDLE_WORDS: &str =
    "a an the of to for is are be it this that optional required str string int integer float bool boolean";

pub(crate) struct Moved<'a> {
    /// What is left of the tool's description.
    pub rest: String,
    /// The parameters that get a new description.
    pub descriptions: Vec<(&'a str, String)>,
}

/// A line stays if its parameter's description says something else, since joining the two would say much twice.
pub(crate) fn move_arguments<'a>(text: &str, subject: &Subject<'a>) -> Option<Moved<'a>> {
    if !may_have_heading(text) {
        return None;
    }
    let outline = Outline::unflattened(text, subject);
    let entries = entries(&outline, subject);
    let (mut stays, mut descriptions) = (vec![true; outline.tokens.len()], Vec::new());
    let mut counts = FxHashMap::<&str, usize>::default();
    entries.iter().for_each(|entry| *counts.entry(entry.parameter.name).or_default() += 1);
    for entry in entries.iter().filter(|entry| counts[entry.parameter.name] == 1) {
        let (parameter, said) = (entry.parameter, outline.source(entry.said.clone()));
        if !says_all(parameter.description, said, parameter) {
            if !parameter.is_writable || !says_all(said, parameter.description, parameter) {
                continue;
            }
            let only_said: Vec<_> = (0..outline.tokens.len()).map(|at| entry.said.contains(&at)).collect();
            let moved = render(&outline, &only_said);
            descriptions.push((parameter.name, tidy(&moved).unwrap_or(moved)));
        }
        stays[entry.tokens.clone()].fill(false);
    }
    for (index, heading) in outline.sentences.iter().enumerate() {
        let Some(list) = list_under(&outline, index) else { continue };
        if !stays[list.clone()].contains(&true) {
            stays[heading.bullet.start..list.start].fill(false);
        }
    }
    let rest = stays.contains(&false).then(|| render(&outline, &stays)).filter(|rest| !rest.is_empty())?;
    Some(Moved { rest: tidy(&rest).unwrap_or(rest), descriptions })
}

/// A quick test that spares most descriptions from being parsed.
fn may_have_heading(text: &str) -> bool {
    let text = text.to_ascii_lowercase();
    let ends_heading = |(at, word): (usize, &str)| {
        let after = text[at + word.len()..].trim_start_matches([' ', '*']);
        !after.starts_with(|c: char| c.is_alphanumeric() || matches!(c, '.' | ','))
    };
    ["args", "arguments", "params", "parameters", "inputs"]
        .iter()
        .any(|word| text.match_indices(word).any(ends_heading))
        || text.contains(":param")
        || text.contains("@param")
}

fn says_all(text: &str, other: &str, parameter: &Parameter) -> bool {
    let mut known: Vec<Key> = [text, parameter.name, IDLE_WORDS].into_iter().flat_map(keys).collect();
    known.sort_unstable();
    keys(other).all(|word| known.binary_search(&word).is_ok())
}

struct Entry<'s, 'a> {
    parameter: &'s Parameter<'a>,
    tokens: Range<usize>,
    /// The tokens after the name and the type.
    said: Range<usize>,
}

fn is_heading(outline: &Outline, index: usize) -> bool {
    let words = outline.body(index);
    !words[0].has(Cue::Output) && words.len() <= 2 && words[words.len() - 1].has(Cue::Arguments)
}

/// The tokens from the first line under a heading such as "Args:" to the last.
fn list_under(outline: &Outline, index: usize) -> Option<Range<usize>> {
    let heading = is_heading(outline, index).then(|| &outline.sentences[index])?;
    let is_listed = |line: &&Sentence| {
        line.shape != Shape::Prose || line.parent != Some(index) || outline.tokens[line.body.start].gap < Gap::Paragraph
    };
    let last = outline.sentences[outline.descendants(index)].iter().take_while(is_listed).last()?;
    Some(heading.stop.end..last.stop.end)
}

fn entries<'s, 'a>(outline: &Outline, subject: &'s Subject<'a>) -> Vec<Entry<'s, 'a>> {
    let mut entries = Vec::<Entry>::new();
    for (index, sentence) in outline.sentences.iter().enumerate() {
        let start = sentence.bullet.start;
        if outline.tokens[start].gap < Gap::Line || entries.last().is_some_and(|last| start < last.tokens.end) {
            continue;
        }
        let heading = sentence.parent.filter(|&parent| is_heading(outline, parent));
        let is_underlined =
            |heading: usize| outline.source(outline.sentences[heading].stop.clone()).ends_with(['-', '=']);
        let is_listed = heading.is_some() && sentence.shape == Shape::Item && sentence.section == Section::Body;
        entries.extend(match outline.body(index) {
            [mark, word, ..] if matches!(mark.text, ":" | "@") && word.text == "param" => {
                tagged(outline, start, subject)
            }
            _ if heading.is_some_and(is_underlined) => numpy(outline, start, subject),
            _ if is_listed => labelled(outline, index, subject),
            _ => None,
        });
    }
    entries
}

/// `heat (int): In degrees`
fn labelled<'s, 'a>(outline: &Outline, index: usize, subject: &'s Subject<'a>) -> Option<Entry<'s, 'a>> {
    let (sentence, tokens) = (&outline.sentences[index], &outline.tokens);
    let (name, colon) = (sentence.body.start, outline.label_end(sentence.body.start)?);
    let end = outline.sentences[sentence.family_end - 1].stop.end;
    let is_type =
        |token: &Token| token.is_nested && token.kind != Kind::Number && plain_words(token.text).all(is_type_word);
    // Where the line breaks are lost, the sentences after the last parameter's may be the tool's.
    let is_open_ended =
        outline.indentation(sentence.bullet.start).is_none() && end == tokens.len() && end > sentence.stop.end;
    let parameter =
        subject.parameter(tokens[name].unquoted()).filter(|_| tokens[name + 1..colon].iter().all(is_type))?;
    (colon + 1 < end && !is_open_ended).then_some(Entry {
        parameter,
        tokens: sentence.bullet.start..end,
        said: colon + 1..end,
    })
}

fn is_type_word(word: &str) -> bool {
    let types = "list dict any none union or array object number";
    [IDLE_WORDS, types].into_iter().flat_map(plain_words).any(|own| own.eq_ignore_ascii_case(word))
}

/// `:param int heat: In degrees` or `@param {number} heat - In degrees`
fn tagged<'s, 'a>(outline: &Outline, start: usize, subject: &'s Subject<'a>) -> Option<Entry<'s, 'a>> {
    let (tokens, end) = (&outline.tokens, indented_end(outline, start));
    let has_type = tokens.get(start + 2)?.text.starts_with('{')
        || (tokens[start].is_colon() && !tokens.get(start + 3)?.is_colon());
    let name = start + 2 + usize::from(has_type);
    let said = name + 1 + usize::from(tokens.get(name + 1).is_some_and(|mark| mark.is_colon() || mark.is_dash()));
    (said < end).then_some(Entry {
        parameter: subject.parameter(tokens.get(name)?.text)?,
        tokens: start..end,
        said: said..end,
    })
}

/// `heat : int`, with its text on the indented lines below.
fn numpy<'s, 'a>(outline: &Outline, start: usize, subject: &'s Subject<'a>) -> Option<Entry<'s, 'a>> {
    let (tokens, end) = (&outline.tokens, indented_end(outline, start));
    let said = (start + 1..end).find(|&at| tokens[at].gap >= Gap::Line)?;
    let is_typed = tokens[start + 1..said].iter().all(|token| plain_words(token.text).all(is_type_word));
    is_typed.then_some(Entry { parameter: subject.parameter(tokens[start].text)?, tokens: start..end, said: said..end })
}

/// Where a line ends, with the more indented ones below it.
fn indented_end(outline: &Outline, start: usize) -> usize {
    let depth = |at| outline.indentation(at).map_or(0, str::len);
    let ends = |&at: &usize| outline.tokens[at].gap >= Gap::Line && depth(at) <= depth(start);
    (start + 1..outline.tokens.len()).find(ends).unwrap_or(outline.tokens.len())
}
