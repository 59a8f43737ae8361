//! Labelled sentences as the network learns from them.

use std::ops::Range;

use rustc_hash::FxHashMap;

use crate::prose::cue::Cue;
use crate::prose::score::features::{Reader, is_scored};
use crate::prose::score::model::Feature;
use crate::prose::segment::Segments;
use crate::prose::subject::Subject;
use crate::prose::token::Token;

/// A feature that fewer servers have says more about them than about descriptions.
const LEAST_SERVERS: usize = 4;
/// Of the rest, the most widespread are learned. This many fill a table of half a megabyte.
const MOST_FEATURES: usize = 12_000;
/// What a fact counts for if the text has had all its words before.
const REPEATED_FACT: f32 = 0.3;

pub(crate) struct Labelled<'a> {
    /// The descriptions of one server must come together.
    pub server: usize,
    pub text: &'a str,
    pub subject: Subject<'a>,
    /// Where each fact stands in the text, in bytes.
    pub facts: Vec<Range<usize>>,
}

pub(super) struct Vocabulary {
    pub features: Vec<Feature>,
    places: FxHashMap<Feature, usize>,
}

impl Vocabulary {
    pub fn of(descriptions: &[Labelled]) -> Self {
        // How many servers have each feature, and the last of them.
        let mut seen = FxHashMap::<Feature, (usize, Option<usize>)>::default();
        for Labelled { server, text, subject, .. } in descriptions {
            let segments = Segments::new(text, subject);
            let reader = Reader::new(&segments, subject);
            for units in segments.by_sentence() {
                reader.read(units, (), |_, features, ()| {
                    for &feature in features {
                        let (servers, last) = seen.entry(feature).or_default();
                        *servers += usize::from(last.replace(*server) != Some(*server));
                    }
                });
            }
        }
        let mut features: Vec<_> = seen.keys().copied().filter(|feature| seen[feature].0 >= LEAST_SERVERS).collect();
        features.sort_by_key(|&feature| (std::cmp::Reverse(seen[&feature].0), feature));
        features.truncate(MOST_FEATURES);
        Self { places: features.iter().copied().zip(0..).collect(), features }
    }
}

/// Features that some tokens share.
pub(super) struct Group {
    /// Their places in the vocabulary.
    pub features: Vec<usize>,
    /// The earlier group whose features these tokens have too.
    pub within: Option<usize>,
    /// The token, if it is one token's own group.
    pub token: Option<usize>,
}

#[derive(Clone, Copy, Default)]
pub(super) struct Target {
    /// The token's share of a fact, which is what the model gives.
    pub share: f32,
    /// 1 if it is in a fact. Learning this on the side tells the network more than the small shares do.
    pub inside: f32,
}

/// One sentence.
pub(super) struct Sample {
    pub groups: Vec<Group>,
    /// One for each token, if it is scored.
    pub targets: Vec<Option<Target>>,
}

impl Sample {
    pub fn all_of(labelled: &Labelled, vocabulary: &Vocabulary) -> Vec<Self> {
        let segments = Segments::new(labelled.text, &labelled.subject);
        let (reader, targets) = (Reader::new(&segments, &labelled.subject), targets(&segments, &labelled.facts));
        let sample = |units: Range<usize>| {
            let (tokens, mut groups) = (segments.units[units.start].tokens.clone(), Vec::new());
            reader.read(units, None, |token, features, within| {
                let features = features.iter().filter_map(|feature| vocabulary.places.get(feature).copied()).collect();
                groups.push(Group { features, within, token: token.map(|at| at - tokens.start) });
                Some(groups.len() - 1)
            });
            Self { groups, targets: targets[tokens].to_vec() }
        };
        segments.by_sentence().map(sample).collect()
    }
}

/// A fact is lost with any unit that holds a part of it, so it counts whole in each.
fn targets(segments: &Segments, facts: &[Range<usize>]) -> Vec<Option<Target>> {
    let tokens = &segments.outline.tokens;
    let mut targets: Vec<_> = tokens.iter().map(|token| is_scored(token).then(Target::default)).collect();
    for (fact, unit) in facts.iter().flat_map(|fact| (0..segments.units.len()).map(move |unit| (fact, unit))) {
        let holds =
            |(_, token): &(usize, &Token)| is_scored(token) && token.start < fact.end && fact.start < token.end();
        let holders: Vec<_> = segments.own_tokens(unit).filter(holds).collect();
        let Some(&(first, _)) = holders.first() else { continue };
        let is_old = |word: &Token| word.has(Cue::Function) || tokens[..first].iter().any(|old| old.text == word.text);
        let worth = if holders.iter().all(|(_, word)| is_old(word)) { REPEATED_FACT } else { 1.0 };
        for &(at, _) in &holders {
            let share = targets[at].unwrap_or_default().share + worth / holders.len() as f32;
            targets[at] = Some(Target { share: share.min(1.0), inside: 1.0 });
        }
    }
    targets
}
