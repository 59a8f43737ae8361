//! What the model sees of a unit and of each word in it.

use std::ops::Range;

use rustc_hash::{FxBuildHasher, FxHashMap};

use super::model::Feature;
use crate::prose::cue::{Cue, Cues};
use crate::prose::echo::is_bound;
use crate::prose::index::{Key, key, plain_words};
use crate::prose::name_echo::stem;
use crate::prose::segment::{Cut, Segments};
use crate::prose::subject::Subject;
use crate::prose::token::{Kind, Token};
use crate::text::identifier::spelled_words;

fn feature<const N: usize>(parts: [u64; N]) -> Feature {
    let mix = |hash: u64, part: u64| (hash.rotate_left(26) ^ part).wrapping_mul(0x9e37_79b9_7f4a_7c15);
    parts.into_iter().fold(1, mix)
}

/// The feature of a word by itself. The model has one for each word that it knows.
pub(super) fn word_feature(token: &Token) -> Feature {
    feature([40, token.key])
}

/// Whether a token can carry a fact.
pub(super) fn is_scored(token: &Token) -> bool {
    (token.is_content() || token.kind == Kind::Fence) && !token.has(Cue::Article)
}

/// Where else a caller can read a word.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Known {
    Nowhere,
    Name,
    Value,
    ParameterName,
    ParameterText,
    Earlier,
    Anyway,
}

pub(super) struct Reader<'a> {
    segments: &'a Segments<'a>,
    subject: &'a Subject<'a>,
    known: Vec<Known>,
    /// The first token that shows a format.
    first_format: Option<usize>,
}

impl<'a> Reader<'a> {
    pub fn new(segments: &'a Segments<'a>, subject: &'a Subject<'a>) -> Self {
        // For each word, a bit for each place that has it.
        let room = segments.outline.tokens.len() + subject.parameters.len() * 8;
        let mut places = FxHashMap::<Key, u8>::with_capacity_and_hasher(room.min(1024), FxBuildHasher);
        let mut note = |word: &str, place: Known| {
            let bits = places.entry(stem(word)).or_default();
            std::mem::replace(bits, *bits | 1 << place as u8)
        };
        [subject.name, subject.owner].into_iter().flat_map(spelled_words).for_each(|word| _ = note(word, Known::Name));
        subject.values.iter().flat_map(|value| spelled_words(value)).for_each(|word| _ = note(word, Known::Value));
        for parameter in &subject.parameters {
            spelled_words(parameter.name).for_each(|word| _ = note(word, Known::ParameterName));
            plain_words(parameter.description).for_each(|word| _ = note(word, Known::ParameterText));
        }
        let know = |token: &Token| {
            if !token.is_telling() {
                return Known::Anyway;
            }
            let shared = spelled_words(token.text).fold(u8::MAX, |shared, word| shared & note(word, Known::Earlier));
            let places = [Known::Name, Known::Value, Known::ParameterName, Known::ParameterText, Known::Earlier];
            match places.into_iter().find(|&place| shared & 1 << place as u8 != 0) {
                None | Some(Known::Earlier) if token.kind == Kind::Number && is_bound(token, subject) => Known::Value,
                place => place.unwrap_or(Known::Nowhere),
            }
        };
        let tokens = &segments.outline.tokens;
        Self {
            segments,
            subject,
            known: tokens.iter().map(know).collect(),
            first_format: tokens.iter().position(shows_format),
        }
    }

    /// Gives `see` the features of a sentence, of each unit in it and of each token in that, with the token's place.
    /// What it returns for one comes back with those inside it. `units` are those of the sentence.
    pub fn read<T: Copy>(&self, units: Range<usize>, start: T, mut see: impl FnMut(Option<usize>, &[Feature], T) -> T) {
        let mut features = Vec::with_capacity(64);
        let mut see = |token, fill: &dyn Fn(&mut Vec<Feature>), outer| {
            features.clear();
            fill(&mut features);
            see(token, &features, outer)
        };
        let sentence = see(None, &|out| self.sentence(self.segments.units[units.start].sentence, out), start);
        for index in units.filter(|&index| self.segments.units[index].cut != Cut::Article) {
            let shared = see(None, &|out| self.unit(index, out), sentence);
            for (at, _) in self.segments.own_tokens(index) {
                see(Some(at), &|out| self.word(at, out), shared);
            }
        }
    }

    /// What the words of a sentence share: its place, its heading and its kinds of word.
    fn sentence(&self, index: usize, out: &mut Vec<Feature>) {
        let (outline, subject) = (&self.segments.outline, self.subject);
        let (sentence, body) = (&outline.sentences[index], outline.body(index));
        let (tool, section) = (u64::from(subject.is_tool), sentence.section as u64);
        let label = outline.label_end(sentence.body.start).map(|_| match subject.parameter(body[0].unquoted()) {
            Some(parameter) => 1 + u64::from(parameter.description.is_empty()),
            None => 3 + u64::from(subject.parameters.is_empty()) + 2 * u64::from(body[0].is_capitalised()),
        });
        out.extend([
            feature([0, tool]),
            feature([1, tool, size(index)]),
            feature([2, section, sentence.shape as u64, sentence.bullet.len() as u64]),
            feature([3, tool, size(body.len())]),
            feature([4, tool, size(outline.tokens.len())]),
            feature([5, section, label.unwrap_or(0)]),
            feature([6, body[0].key]),
            feature([8, tool, u64::from(index + 1 == outline.sentences.len()), u64::from(outline.leads_in(index))]),
            feature([9, key(subject.type_name.unwrap_or("")), u64::from(subject.values.is_empty()), tool]),
            feature([10, tool, size(subject.parameters.len())]),
        ]);
        let mut counts = [0_usize; Known::Anyway as usize + 1];
        self.known[sentence.body.clone()].iter().for_each(|&known| counts[known as usize] += 1);
        let telling = (body.len() - counts[Known::Anyway as usize]).max(1);
        let quarters = counts[..Known::Anyway as usize].iter().map(|count| (4 * count).div_ceil(telling) as u64);
        out.extend(quarters.zip(0..).map(|(quarters, known)| feature([14, known, quarters, tool])));
        let cues = body.iter().fold(Cues::default(), |cues, token| cues.with(token.cues));
        out.extend(cues.numbers().map(|cue| feature([11, cue])));
        let mut shapes = body.iter().fold(0_u32, |shapes, token| shapes | 1 << shape(token));
        let praise = body.iter().filter(|token| token.has(Cue::Praise)).count().min(3) as u64;
        out.push(feature([15, praise, u64::from(shapes & !PLAIN_SHAPES == 0), tool]));
        while shapes != 0 {
            out.push(feature([12, shapes.trailing_zeros().into()]));
            shapes &= shapes - 1;
        }
        for heading in std::iter::successors(sentence.parent, |&above| outline.sentences[above].parent).take(2) {
            let words = outline.lead_in(heading).iter().filter(|token| is_scored(token));
            out.extend(words.take(4).map(|token| feature([13, token.key])));
        }
    }

    fn unit(&self, index: usize, out: &mut Vec<Feature>) {
        let unit = &self.segments.units[index];
        let (cut, tool) = (unit.cut as u64, u64::from(self.subject.is_tool));
        let own = self.segments.own_tokens(index);
        let telling = own.clone().filter(|&(at, _)| self.known[at] != Known::Anyway).count();
        let new = own.clone().filter(|&(at, _)| self.known[at] == Known::Nowhere).count();
        let opening = own.clone().find(|(_, token)| token.is_content()).map_or(0, |(_, token)| token.key);
        out.extend([
            feature([30, cut, tool, u64::from(unit.sentence == 0)]),
            feature([31, cut, opening]),
            feature([32, cut, size(telling)]),
            feature([33, (4 * new / telling.max(1)) as u64, tool]),
            feature([34, size(new)]),
            feature([35, cut, u64::from(self.subject.has_format || !self.subject.values.is_empty()), tool]),
        ]);
        let cues = own.fold(Cues::default(), |cues, (_, token)| cues.with(token.cues));
        out.extend(cues.numbers().map(|cue| feature([36, cue])));
    }

    fn word(&self, at: usize, out: &mut Vec<Feature>) {
        let (tokens, unit) = (&self.segments.outline.tokens, &self.segments.units[self.segments.owners[at]]);
        let sentence = &self.segments.outline.sentences[unit.sentence];
        let token = &tokens[at];
        let (shape, known) = (shape(token), self.known[at] as u64);
        out.extend([
            word_feature(token),
            feature([46, shape, known, u64::from(self.subject.is_tool)]),
            feature([47, shape, sentence.section as u64, unit.cut as u64]),
            feature([48, known, u64::from(unit.sentence == 0), size(at - unit.tokens.start)]),
            feature([41, token.gap as u64]),
        ]);
        out.extend(token.cues.numbers().map(|cue| feature([49, cue])));
        if shows_format(token) {
            let (is_first, tool) = (u64::from(self.first_format == Some(at)), u64::from(self.subject.is_tool));
            out.extend([
                feature([50, is_first, tool, u64::from(self.subject.has_format)]),
                feature([51, is_first, tool, shape]),
            ]);
        }
    }
}

/// Whether a token has parts, as `'OVEN-142'`, `{"a": 1}` and `09T12` have.
fn shows_format(token: &Token) -> bool {
    match token.kind {
        Kind::Literal | Kind::Fence => {
            token.unquoted().contains(|c: char| c.is_ascii_digit() || ":/=@*{[.-".contains(c))
        }
        Kind::Number => token.width > 3,
        _ => false,
    }
}

/// A count, to the nearest half of a doubling.
fn size(count: usize) -> u64 {
    (count as u64).saturating_pow(2).checked_ilog2().map_or(0, |log| u64::from(log) + 1)
}

/// The bits of the [`shape`]s of lower-case words, capitalised words and marks.
const PLAIN_SHAPES: u32 = 1 << 7 | 1 << 11 | 1 << 13;

fn shape(token: &Token) -> u64 {
    let text = token.text;
    match token.kind {
        Kind::Number => 0,
        Kind::Literal if text.starts_with('`') => 1,
        Kind::Literal if text.starts_with(char::is_alphabetic) => 2,
        Kind::Literal if text.starts_with('{') => 3,
        Kind::Literal if text.contains(' ') => 4,
        Kind::Literal if text.contains(|c: char| c.is_ascii_digit()) => 5,
        Kind::Literal => 6,
        Kind::Word if text.bytes().all(|byte| byte.is_ascii_lowercase()) => 7,
        Kind::Word if !text.is_ascii() => 8,
        Kind::Word if token.is_from_code() => 9,
        Kind::Word if !text.contains(char::is_lowercase) => 10,
        Kind::Word => 11,
        Kind::Fence => 12,
        _ => 13,
    }
}
