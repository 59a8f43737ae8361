//! Words that a sentence means the same without.

use std::ops::Range;

use super::unit::Cut;
use crate::prose::cue::Cue;
use crate::prose::lexicon::spare_words;
use crate::prose::subject::Subject;
use crate::prose::token::{Gap, Kind, Token};

/// The filler and the articles in the `body` of sentence `index`, none of them in another.
pub(super) fn cuts(tokens: &[Token], body: Range<usize>, index: usize, subject: &Subject) -> Vec<(Range<usize>, Cut)> {
    let tokens = &tokens[..body.end];
    let (mut cuts, mut free) = (Vec::new(), body.start);
    for at in body.clone() {
        let Some((words, cut)) = cut_at(tokens, at, at == body.start) else { continue };
        let is_apart = |at: usize| tokens.get(at).is_some_and(|token| token.gap >= Gap::Space);
        let starts_apart = || is_apart(words.start) || tokens[words.start - 1].kind == Kind::Open;
        if words.start >= free && !words.is_empty() && is_apart(words.end) && starts_apart() {
            free = words.end;
            cuts.push((words, cut));
        }
    }
    cuts.retain(|(words, _)| !is_needed(&tokens[words.clone()], words.start == body.start, body.len(), index, subject));
    cuts
}

/// Whether words that are filler elsewhere mean something in this place.
fn is_needed(words: &[Token], is_opening: bool, sentence_length: usize, index: usize, subject: &Subject) -> bool {
    let (first, has) = (&words[0], |word| words.iter().any(|token| token.text.eq_ignore_ascii_case(word)));
    // Past the purpose, "Use this tool to clear it" would turn into the order "Clear it".
    let leaves_order = matches!(words[words.len() - 1].text, "to" | "you") && !(is_opening && index == 0);
    // Further on, a verb without "This tool" would seem to go on from the sentence before.
    let is_subject = first.has(Cue::OwnSubject) && (index > 1 || first.has(Cue::Preamble) || sentence_length <= 4);
    // A parameter's "Tool to use" is its value, and no way of speaking of itself.
    let names_value = !subject.is_tool && (has("tool") || has("parameter")) && !has("this");
    leaves_order
        || if is_opening { is_subject || names_value } else { first.text == "if" || (first.text == "a" && has("tool")) }
}

fn cut_at(tokens: &[Token], at: usize, is_first: bool) -> Option<(Range<usize>, Cut)> {
    let (word, next) = (&tokens[at], tokens.get(at + 1)?);
    let is_noun_phrase = next.kind == Kind::Word && !next.has(Cue::Function);
    // "The specified IDs" are not all of them.
    let is_singular = is_noun_phrase && !next.text.ends_with('s');
    // As in "quickly, easily and safely".
    let is_listed =
        matches!(next.text, "and" | "or") || (!is_first && word.text.ends_with("ly") && tokens[at - 1].text == "and");
    if word.has(Cue::Filler) && !is_listed {
        // "For which you wish to" needs its "which".
        let is_governed = !is_first && word.text == "which" && tokens[at - 1].has(Cue::Function);
        // So does "trays that are used for rye and can be washed".
        let has_second_verb = matches!(word.text, "that" | "which")
            && tokens[at..].array_windows().any(|[and, verb]| matches!(and.text, "and" | "or") && verb.has(Cue::Verb));
        Some((spare_words(tokens, at).filter(|_| !is_governed && !has_second_verb)?, Cut::Filler))
    } else if is_first && word.has(Cue::OwnSubject) && tokens.get(at + 2).is_some_and(is_verb) {
        Some((at..at + 2, Cut::Filler))
    } else if word.has(Cue::Padding) && !is_first && is_singular && suits(&tokens[at - 1], next) {
        Some((at..at + 1, Cut::Filler))
    } else {
        // Elsewhere "a" often means "one", or is missed.
        let follows_preposition = || matches!(tokens[at - 1].text, "for" | "from" | "in" | "of" | "on" | "to" | "with");
        let is_spare = match word.text {
            _ if is_first => word.has(Cue::Article),
            "a" | "an" => word.gap >= Gap::Space && (at == 1 || follows_preposition()),
            text => text == "the" && word.gap >= Gap::Space,
        };
        // Without it, "tell the user the IDs" speaks of user IDs.
        let is_spare = is_spare && !(at >= 2 && tokens[at - 2].has(Cue::Article));
        (is_spare && is_noun_phrase && !word.has(Cue::Idiom)).then_some((at..at + 1, Cut::Article))
    }
}

/// Whether the word after "This tool" is a verb such as "bakes".
fn is_verb(word: &Token) -> bool {
    word.text.ends_with('s') && word.text.bytes().all(|byte| byte.is_ascii_lowercase()) && !word.has(Cue::Verb)
}

/// Whether an article is right before this word.
fn suits(article: &Token, word: &Token) -> bool {
    let is_plain_consonant =
        word.text.starts_with(|letter: char| letter.is_ascii_lowercase() && !"aeiouh".contains(letter));
    article.text.eq_ignore_ascii_case("the") || (article.text.eq_ignore_ascii_case("a") && is_plain_consonant)
}
