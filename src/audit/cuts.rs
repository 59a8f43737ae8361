//! What each cut would save: the log is sent again, through `trim`, to one simulated cache for each choice of cuts.

use std::collections::BTreeSet;

use super::bill::Bill;
use super::cache::{Prompt, PromptCache};
use crate::conversation::{Digest, Request, Usage};
use crate::tokens::Terms;
use crate::trim::{Skipped, Step, Trimmer};

/// A change of less than this share of the bill is within the error of the estimates.
const NEGLIGIBLE: f64 = 0.002;

/// One way to cut the bill, in the order in which they are stacked. Caching is first, so that what the later cuts do to
/// the cache shows.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Cut {
    Cache,
    Compress,
    Truncate,
    Prune,
    Select,
}

impl Cut {
    const ALL: [Self; 5] = [Self::Cache, Self::Compress, Self::Truncate, Self::Prune, Self::Select];

    /// A log does not show what a model would have searched for, so deferring is no cut that can be replayed.
    fn of(step: Step) -> Option<Self> {
        match step {
            Step::Sort | Step::Mark => Some(Self::Cache),
            Step::Compress => Some(Self::Compress),
            Step::Truncate => Some(Self::Truncate),
            Step::Prune => Some(Self::Prune),
            Step::Select => Some(Self::Select),
            Step::Defer => None,
        }
    }
}

/// The estimated input of a log under some cuts.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct CutOutcome {
    pub bill: Bill,
    /// The calls that continue a conversation.
    pub steps: usize,
    /// Those of them that begin with the whole of the call before.
    pub steps_keeping_prefix: usize,
}

#[derive(Clone, Debug)]
pub(crate) struct Saving {
    pub cut: Cut,
    pub alone: CutOutcome,
    /// With the cuts before it; `None` if `trim` is not set to make this cut.
    pub stacked: Option<CutOutcome>,
    pub skipped: BTreeSet<Skipped>,
}

#[derive(Clone, Debug)]
pub(crate) struct Savings {
    /// The log as it is, estimated like the others so that they compare.
    pub as_sent: CutOutcome,
    pub cuts: Vec<Saving>,
}

impl Savings {
    /// The cut that saves most on its own, if any saves.
    pub(crate) fn first(&self) -> Option<&Saving> {
        let best = self.cuts.iter().min_by(|a, b| a.alone.bill.equivalent.total_cmp(&b.alone.bill.equivalent));
        best.filter(|best| best.alone.bill.equivalent < self.as_sent.bill.equivalent)
    }

    /// The cuts that add to the bill on top of those before them, with the input-equivalent tokens that they add.
    pub(crate) fn harmful_in_stack(&self) -> impl Iterator<Item = (Cut, f64)> {
        let stack = self.cuts.iter().filter_map(|saving| Some((saving.cut, saving.stacked?.bill.equivalent)));
        let changes = stack.scan(self.as_sent.bill.equivalent, |before, (cut, after)| {
            Some((cut, after - std::mem::replace(before, after)))
        });
        changes.filter(|(_, added)| *added > self.as_sent.bill.equivalent * NEGLIGIBLE)
    }

    /// Everything that `trim` is set to do.
    pub(crate) fn all(&self) -> CutOutcome {
        self.cuts.iter().rev().find_map(|saving| saving.stacked).unwrap_or(self.as_sent)
    }
}

/// The digest of a whole prompt under each scenario; `None` if it is empty.
pub(super) type Ends = Vec<Option<Digest>>;

struct Scenario {
    steps: Vec<Step>,
    cache: PromptCache,
    outcome: CutOutcome,
    skipped: BTreeSet<Skipped>,
}

pub(super) struct Scenarios {
    /// The first makes no cut.
    scenarios: Vec<Scenario>,
    switched_on: Vec<Step>,
}

impl Scenarios {
    pub(super) fn new(switched_on: Vec<Step>) -> Self {
        let mut scenarios = Self { scenarios: Vec::new(), switched_on };
        let choices = Cut::ALL.into_iter().flat_map(|cut| [Some(alone(cut)), scenarios.stacked(cut)]).flatten();
        for steps in std::iter::once(Vec::new()).chain(choices).collect::<Vec<_>>() {
            if scenarios.taking(&steps).is_none() {
                let (cache, outcome, skipped) = Default::default();
                scenarios.scenarios.push(Scenario { steps, cache, outcome, skipped });
            }
        }
        scenarios
    }

    /// Sends a request under every scenario. Returns its usage as it was sent, and how each prompt ended.
    pub(super) fn send(
        &mut self,
        trimmer: &mut Trimmer,
        request: &Request,
        time: Option<f64>,
        terms: Terms,
        previous: Option<&Ends>,
    ) -> (Usage, Ends) {
        let counter = trimmer.counter(request);
        let (mut as_sent, mut ends) = (None, Ends::new());
        for (index, scenario) in self.scenarios.iter_mut().enumerate() {
            let mut trimmed = request.choosing(index);
            scenario.skipped.extend(scenario.steps.iter().filter_map(|&step| trimmer.apply(step, &mut trimmed).err()));
            let prompt = Prompt::new(&trimmed, &trimmer.estimate(&trimmed), counter.model());
            let usage = scenario.cache.send(&prompt, time);
            scenario.outcome.bill.add(usage, counter.model(), terms);
            if let Some(end) = previous.map(|ends| ends[index]) {
                scenario.outcome.steps += 1;
                let keeps_prefix = end.is_none_or(|end| prompt.digests.contains(&end));
                scenario.outcome.steps_keeping_prefix += usize::from(keeps_prefix);
            }
            as_sent.get_or_insert(usage);
            ends.push(prompt.digests.last().copied());
        }
        (as_sent.unwrap_or_default(), ends)
    }

    /// The request as each scenario sends it.
    pub(super) fn trimmed<'a>(&self, trimmer: &mut Trimmer, request: &Request<'a>) -> Vec<Request<'a>> {
        let trimmed = |(index, scenario): (usize, &Scenario)| {
            let mut trimmed = request.choosing(index);
            for &step in &scenario.steps {
                // `send` records why a step is skipped.
                let _ = trimmer.apply(step, &mut trimmed);
            }
            trimmed
        };
        self.scenarios.iter().enumerate().map(trimmed).collect()
    }

    pub(super) fn savings(&self) -> Savings {
        let saving = |cut| {
            let scenario = self.taking(&alone(cut))?;
            let stacked = self.stacked(cut).and_then(|steps| self.taking(&steps)).map(|stacked| stacked.outcome);
            Some(Saving { cut, alone: scenario.outcome, stacked, skipped: scenario.skipped.clone() })
        };
        Savings { as_sent: self.scenarios[0].outcome, cuts: Cut::ALL.into_iter().filter_map(saving).collect() }
    }

    fn taking(&self, steps: &[Step]) -> Option<&Scenario> {
        self.scenarios.iter().find(|scenario| scenario.steps == steps)
    }

    fn stacked(&self, cut: Cut) -> Option<Vec<Step>> {
        let up_to_it =
            self.switched_on.iter().copied().filter(|&step| Cut::of(step).is_some_and(|own| own as u8 <= cut as u8));
        self.switched_on.iter().any(|&step| Cut::of(step) == Some(cut)).then(|| up_to_it.collect())
    }
}

fn alone(cut: Cut) -> Vec<Step> {
    Step::ALL.into_iter().filter(|&step| Cut::of(step) == Some(cut)).collect()
}
