//! How often a selector sends what labelled queries need.

use rayon::prelude::*;

use super::choice::Choice;
use super::error::Error;
use super::options::Run;
use super::selector::Selector;

/// The outcome at one K.
pub(crate) struct Hits<'a> {
    pub k: usize,
    pub queries: usize,
    /// Summed over the queries, as `tokens_sent` is.
    pub tools_sent: usize,
    pub tokens_sent: usize,
    pub misses: Vec<Miss<'a>>,
}

/// A query that did not get every tool that it needs.
pub(crate) struct Miss<'a> {
    /// Its place among the labelled queries.
    pub index: usize,
    pub query: &'a str,
    pub missing: Vec<&'a str>,
    pub sent: Vec<&'a str>,
}

impl Selector {
    /// One outcome for each of `ks`. `tokens_of` is the cost of the tool with an index.
    pub(crate) fn evaluate<'a>(
        &'a self,
        labelled: &'a [Run],
        ks: &[usize],
        tokens_of: impl Fn(usize) -> usize,
    ) -> Result<Vec<Hits<'a>>, Error> {
        let at_each_k =
            |run: &Run| self.score(&run.query).map(|scores| ks.iter().map(|&k| self.choose(&scores, k)).collect());
        let answers: Vec<Vec<Vec<Choice>>> = labelled.par_iter().map(at_each_k).collect::<Result<_, _>>()?;
        let mut outcomes: Vec<_> =
            ks.iter().map(|&k| Hits { k, queries: 0, tools_sent: 0, tokens_sent: 0, misses: Vec::new() }).collect();
        for (run, answers) in labelled.iter().zip(&answers) {
            outcomes.iter_mut().zip(answers).for_each(|(outcome, chosen)| outcome.add(run, chosen, &tokens_of));
        }
        Ok(outcomes)
    }
}

impl<'a> Hits<'a> {
    /// The percentage of queries that got every tool that they need.
    pub fn hit_rate(&self) -> f64 {
        100.0 * (self.queries - self.misses.len()) as f64 / self.queries as f64
    }

    fn add(&mut self, run: &'a Run, chosen: &[Choice<'a>], tokens_of: impl Fn(usize) -> usize) {
        let sent: Vec<&str> = chosen.iter().map(|choice| choice.name).collect();
        let missing: Vec<&str> = run.tools.iter().map(String::as_str).filter(|name| !sent.contains(name)).collect();
        if !missing.is_empty() {
            self.misses.push(Miss { index: self.queries, query: &run.query, missing, sent });
        }
        self.queries += 1;
        self.tools_sent += chosen.len();
        self.tokens_sent += chosen.iter().map(|choice| tokens_of(choice.index)).sum::<usize>();
    }
}
