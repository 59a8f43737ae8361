//! How often a store sends what labelled queries need.

use rayon::prelude::*;

use super::options::Run;
use super::report::SelectionSavings;
use super::store::{RegistrySize, Store};
use crate::project::Failure;

/// The outcome at one K.
pub(crate) struct Hits<'a> {
    pub k: usize,
    pub savings: SelectionSavings,
    pub misses: Vec<Miss<'a>>,
}

/// A query that did not get every tool that it needs.
pub(crate) struct Miss<'a> {
    /// Its place among the labelled queries.
    pub index: usize,
    pub query: &'a str,
    pub missing: Vec<&'a str>,
    pub sent: Vec<String>,
}

/// The names of the chosen tools, their tokens, and what they were chosen from.
type Sent = (Vec<String>, usize, RegistrySize);

/// One outcome for each of `ks`.
pub(crate) fn evaluate<'a>(store: &dyn Store, labelled: &'a [Run], ks: &[usize]) -> Result<Vec<Hits<'a>>, Failure> {
    let at_each_k = |run: &Run| {
        let mut sent: Vec<Sent> = Vec::new();
        store.answer(&run.query, ks, &mut |answer| {
            let names = answer.chosen.iter().map(|tool| tool.choice.name.to_owned());
            sent.push((names.collect(), answer.tokens(), answer.whole));
            Ok(())
        })?;
        Ok(sent)
    };
    let answers: Vec<Vec<Sent>> = labelled.par_iter().map(at_each_k).collect::<Result<_, Failure>>()?;
    let no_hits = |&k| Hits { k, savings: SelectionSavings::new(store.basis()), misses: Vec::new() };
    let mut outcomes = Vec::from_iter(ks.iter().map(no_hits));
    for (run, answers) in labelled.iter().zip(answers) {
        outcomes.iter_mut().zip(answers).for_each(|(outcome, sent)| outcome.add(run, sent));
    }
    Ok(outcomes)
}

impl<'a> Hits<'a> {
    /// The percentage of queries that got every tool that they need.
    pub fn hit_rate(&self) -> f64 {
        100.0 * (self.savings.queries - self.misses.len()) as f64 / self.savings.queries as f64
    }

    fn add(&mut self, run: &'a Run, (sent, tokens, whole): Sent) {
        let index = self.savings.queries;
        self.savings.add(sent.len(), tokens, whole);
        let missing: Vec<&str> = run.tools.iter().filter(|name| !sent.contains(name)).map(String::as_str).collect();
        if !missing.is_empty() {
            self.misses.push(Miss { index, query: &run.query, missing, sent });
        }
    }
}
