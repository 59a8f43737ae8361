//! Words that a sentence means the same without.

use std::ops::Range;

use super::unit::Cut;
use crate::prose::cue::Cue;
use crate::prose::lexicon::spare_words;
use crate::prose::token::{Gap, Kind, Token};

/// The filler and the articles among the tokens of `body`, none of them in another.
pub(super) fn cuts(tokens: &[Token], body: Range<usize>) -> Vec<(Range<usize>, Cut)> {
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
    cuts
}

fn cut_at(tokens: &[Token], at: usize, is_first: bool) -> Option<(Range<usize>, Cut)> {
    let (word, next) = (&tokens[at], tokens.get(at + 1)?);
    let is_noun_phrase = next.kind == Kind::Word && !next.has(Cue::Function);
    // As in "quickly, easily and safely".
    let is_listed =
        matches!(next.text, "and" | "or") || (!is_first && word.text.ends_with("ly") && tokens[at - 1].text == "and");
    if word.has(Cue::Filler) && !is_listed {
        // "For which you wish to" needs its "which".
        let is_governed = !is_first && word.text == "which" && tokens[at - 1].has(Cue::Function);
        Some((spare_words(tokens, at).filter(|_| !is_governed)?, Cut::Filler))
    } else if is_first && word.has(Cue::OwnSubject) && tokens.get(at + 2).is_some_and(is_verb) {
        Some((at..at + 2, Cut::Filler))
    } else if word.has(Cue::Padding)
        && !is_first
        && !next.text.ends_with('s')
        && is_noun_phrase
        && suits(&tokens[at - 1], next)
    {
        Some((at..at + 1, Cut::Filler))
    } else {
        // In mid-sentence "a" often means "one", or is missed.
        let is_spare = if is_first { word.has(Cue::Article) } else { word.text == "the" && word.gap >= Gap::Space };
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
