//! The kinds of phrase that the lexicon knows.

macro_rules! cues {
    ($($name:ident)*) => {
        /// A section of `lexicon.txt`, which says what each one means.
        #[derive(Clone, Copy, Debug, PartialEq, Eq)]
        pub(super) enum Cue { $($name),* }

        pub(super) const SECTIONS: &[(&str, Cue)] = &[$((stringify!($name), Cue::$name)),*];
    };
}

cues! {
    Rule Harmless Default Fallback Format Unit Limit Order Consent Harm Proviso Praise Values Notes Example ExampleNoun OpenEnded Output
    Arguments Closing Preamble Filler OwnSubject Padding Afterthought Phrase Restriction
    Subordinate Verb Function Incomplete Article Idiom LeansBack PointsBack
    PointsAhead TrailsOff BreaksOff Abbreviation Optional ValueEcho BoundEcho PagingEcho PartsOfCall UseCase Demonstrative Purpose Plural
}

#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Cues(u64);

impl Cues {
    pub fn has(self, cue: Cue) -> bool {
        self.0 & (1 << cue as u8) != 0
    }

    pub fn add(&mut self, cue: Cue) {
        self.0 |= 1 << cue as u8;
    }

    pub fn with(self, other: Self) -> Self {
        Self(self.0 | other.0)
    }

    /// The number of each cue.
    pub fn numbers(self) -> impl Iterator<Item = u64> {
        let later = |bits: &u64| Some(bits & (bits - 1)).filter(|&rest| rest != 0);
        std::iter::successors(Some(self.0).filter(|&bits| bits != 0), later).map(|bits| bits.trailing_zeros().into())
    }
}
