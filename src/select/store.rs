//! What `select` asks of a registry, whether it is in this process or in a database.

use std::collections::BTreeSet;

use super::choice::Explained;
use super::selector::Selector;
use crate::project::Failure;
use crate::registry::{Registry, SentTool};

pub(crate) type TakeAnswer<'a> = &'a mut dyn FnMut(Answer) -> Result<(), Failure>;

pub(crate) trait Store: Sync {
    /// Gives `take` an answer for each of `ks`, all from one state of the registry.
    fn answer(&self, query: &str, ks: &[usize], take: TakeAnswer) -> Result<(), Failure>;

    /// Those of the names that no tool has.
    fn unknown<'n>(&self, names: BTreeSet<&'n str>) -> Result<BTreeSet<&'n str>, Failure>;

    /// How tokens are counted.
    fn basis(&self) -> String;
}

/// The tools, and their tokens as they are written.
#[derive(Clone, Copy, Default)]
pub(crate) struct RegistrySize {
    pub tools: usize,
    pub tokens: usize,
}

pub(crate) struct Answer<'a> {
    pub chosen: Vec<Explained<'a>>,
    /// The same tools, in the registry's order.
    pub sent: Vec<&'a SentTool>,
    pub whole: RegistrySize,
}

impl<'a> Answer<'a> {
    pub(super) fn new(chosen: Vec<Explained<'a>>, sent: impl Fn(usize) -> &'a SentTool, whole: RegistrySize) -> Self {
        let indices = BTreeSet::from_iter(chosen.iter().map(|tool| tool.choice.index));
        Self { chosen, sent: indices.into_iter().map(sent).collect(), whole }
    }

    pub fn tokens(&self) -> usize {
        self.sent.iter().map(|tool| tool.tokens).sum()
    }
}

/// The index in this process.
pub(crate) struct Embedded<'a> {
    pub registry: &'a Registry<'a>,
    pub selector: Selector,
}

impl Store for Embedded<'_> {
    fn answer(&self, query: &str, ks: &[usize], take: TakeAnswer) -> Result<(), Failure> {
        let Self { registry, selector } = self;
        let scores = selector.score(query).map_err(Failure::new)?;
        let whole = RegistrySize { tools: registry.len(), tokens: registry.tokens };
        let answer = |&k| Answer::new(selector.explained(query, &scores, k), |index| registry.sent(index), whole);
        ks.iter().map(answer).try_for_each(take)
    }

    fn unknown<'n>(&self, names: BTreeSet<&'n str>) -> Result<BTreeSet<&'n str>, Failure> {
        Ok(names.into_iter().filter(|name| !self.registry.has(name)).collect())
    }

    fn basis(&self) -> String {
        self.registry.counter.label()
    }
}
