//! One sentence as it will be written: its tokens, less the cuts that have been made.

use super::cut::{Cut, Loss, cuts};
use super::guard::Reading;
use super::lexicon::Cue;
use super::outline::Shape;
use super::token::{Gap, Kind, Token, is_unspaced};

/// A set of a sentence's cuts, one bit for each.
type CutSet = u64;

#[derive(Clone)]
pub(super) struct Extract<'a> {
    reading: &'a Reading<'a>,
    sentence: usize,
    cuts: Vec<Cut>,
    /// For each token of the body, the cuts that take it away.
    covering: Vec<CutSet>,
    made: CutSet,
}

impl<'a> Extract<'a> {
    /// The sentence with every cut made whose loss is at most `deepest`.
    pub fn new(reading: &'a Reading<'a>, sentence: usize, deepest: Loss) -> Self {
        let mut cuts = cuts(reading, sentence);

        cuts.truncate(CutSet::BITS as usize);
        let mut covering = vec![0; reading.outline.body(sentence).len()];
        for (bit, cut) in cuts.iter().enumerate() {
            cut.tokens.clone().chain(cut.article).for_each(|at| covering[at] |= 1 << bit);
        }
        let mut extract = Self { reading, sentence, cuts, covering, made: 0 };
        extract.cut(deepest);
        extract
    }

    /// Makes the cuts whose loss is at most `deepest`, and takes back the others.
    pub fn cut(&mut self, deepest: Loss) {
        self.made = self.set_of(|cut| cut.loss <= deepest);
    }

    fn set_of(&self, is_member: impl Fn(&Cut) -> bool) -> CutSet {
        self.cuts.iter().enumerate().filter(|(_, cut)| is_member(cut)).fold(0, |set, (bit, _)| set | 1 << bit)
    }

    /// Takes back the cuts of the given losses, the most missed first, as far as `room` more characters allow.
    /// Returns how many it used.
    pub fn restore(&mut self, losses: &[Loss], room: usize) -> usize {
        let before = self.length();
        let glosses = self.set_of(|cut| cut.is_gloss);
        for bit in (0..self.cuts.len()).rev().filter(|&bit| losses.contains(&self.cuts[bit].loss)) {
            let made = self.made;
            self.made &= !if self.cuts[bit].is_gloss { glosses } else { 1 << bit };
            if self.made != made && self.length() > before.saturating_add(room) {
                self.made = made;
            }
        }
        self.length().saturating_sub(before)
    }

    /// The tokens that are left, with their places in the description.
    pub fn tokens(&self) -> impl DoubleEndedIterator<Item = (usize, &'a Token<'a>)> {
        let body = self.reading.outline.sentences[self.sentence].body.clone();
        let kept = body.zip(&self.covering).filter(|(_, covering)| **covering & self.made == 0);
        kept.map(|(at, _)| (at, &self.reading.outline.tokens[at]))
    }

    /// The characters that [`Self::write`] takes.
    pub fn length(&self) -> usize {
        let mut previous = None;
        let width =
            |(_, token): (usize, &'a Token<'a>)| usize::from(is_parted(previous.replace(token), token)) + token.width;
        self.tokens().map(width).sum::<usize>() + self.stop().chars().count()
    }

    pub fn write(&self, out: &mut String) {
        let lost_opening = self.covering[0] & self.made != 0;
        write_tokens(self.tokens().map(|(_, token)| token), lost_opening, out);
        out.push_str(self.stop());
    }

    /// The sentence's own stop, or a full stop where prose has none.
    pub fn stop(&self) -> &'a str {
        let outline = &self.reading.outline;
        let sentence = &outline.sentences[self.sentence];
        let body_end = outline.tokens[sentence.body.end - 1].end();
        let own = match outline.source(sentence.stop.clone()) {
            own if own.starts_with(char::is_alphabetic) => {
                &outline.text[body_end..outline.tokens[sentence.stop.end - 1].end()]
            }
            own => own,
        };
        let lost_ending = self.covering[self.covering.len() - 1] & self.made != 0;
        let is_stale_ellipsis = lost_ending && own.starts_with("..");
        match self.tokens().next_back() {
            _ if !own.is_empty() && !is_stale_ellipsis => own,
            _ if outline.body_source(self.sentence).ends_with(".)") && !lost_ending => "",
            _ if outline.leads_in(self.sentence) => ":",
            // A heading is written without its marks, so only a colon ties it to its list.
            Some((_, last)) if last.is_content() && outline.heads_list(self.sentence) => ":",
            Some((_, last)) if sentence.shape == Shape::Prose => full_stop_after(last),
            _ => "",
        }
    }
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

/// Writes tokens on one line.
pub(super) fn write_tokens<'a>(tokens: impl Iterator<Item = &'a Token<'a>>, capitalise: bool, out: &mut String) {
    let mut previous = None;
    for token in tokens {
        match token.gap {
            _ if !is_parted(previous, token) => {}

            Gap::Hyphen => out.push('-'),
            _ => out.push(' '),
        }
        let start = out.len();
        out.push_str(token.text);
        if previous.replace(token).is_none() && capitalise {
            capitalise_word(&mut out[start..]);
        }
    }
}

/// Whether a space or a hyphen is written between two tokens.
pub(super) fn is_parted(previous: Option<&Token>, token: &Token) -> bool {
    token.gap != Gap::None && previous.is_some_and(|previous| previous.kind != Kind::Open)
}

/// Capitalises a plain word. A name such as `user_id` or `iOS` keeps its spelling.
pub(super) fn capitalise_word(word: &mut str) {
    if word.chars().all(|c| c.is_ascii_lowercase() || matches!(c, '\'' | '’'))
        && let Some(first) = word.get_mut(..1)
    {
        first.make_ascii_uppercase();
    }
}
