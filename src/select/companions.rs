//! The co-occurrence graph: which tools past runs called together.

use rustc_hash::{FxHashMap, FxHashSet};

/// A run that calls more tools than this says little of any two, and its pairs would grow with the square.
const MOST_TOOLS_IN_A_RUN: usize = 32;

/// By tool: each other tool, with the share of the first one's runs that called it too.
pub(super) struct Companions(Vec<Vec<(usize, f32)>>);

/// How many runs called each tool, and each ordered pair of tools.
#[derive(Default)]
pub(super) struct Tally {
    pub calls: FxHashMap<usize, i64>,
    pub pairs: FxHashMap<(usize, usize), i64>,
}

impl Tally {
    /// Each run lists a tool at most once.
    pub fn of(runs: &[Vec<usize>]) -> Self {
        let mut tally = Self::default();
        for run in runs.iter().filter(|run| run.len() <= MOST_TOOLS_IN_A_RUN) {
            for &tool in run {
                *tally.calls.entry(tool).or_default() += 1;
                let others = run.iter().filter(|&&other| other != tool);
                others.for_each(|&other| *tally.pairs.entry((tool, other)).or_default() += 1);
            }
        }
        tally
    }
}

/// One imagined run alone keeps a single sighting from passing for a certainty.
pub(super) fn share(together: i64, calls: i64) -> f32 {
    together as f32 / (calls + 1) as f32
}

impl Companions {
    pub fn new(tool_count: usize, runs: &[Vec<usize>]) -> Self {
        let Tally { calls, pairs } = Tally::of(runs);
        let shares = pairs.into_iter().map(|((tool, other), together)| (tool, other, share(together, calls[&tool])));
        Self::of_shares(tool_count, shares)
    }

    /// From each tool, its companion and their share.
    pub fn of_shares(tool_count: usize, shares: impl Iterator<Item = (usize, usize, f32)>) -> Self {
        let mut by_tool = vec![Vec::new(); tool_count];
        shares.for_each(|(tool, other, share)| by_tool[tool].push((other, share)));
        Self(by_tool)
    }

    pub fn shares(&self, tool: usize) -> &[(usize, f32)] {
        &self.0[tool]
    }

    /// Up to `limit` wanted companions of `leaders`, each with its leader, the likeliest first.
    ///
    /// The leaders are in order of rank. A lower one is less likely to be needed itself, and so are its companions.
    pub fn of(&self, leaders: &[usize], limit: usize, is_wanted: impl Fn(usize) -> bool) -> Vec<(usize, usize)> {
        let mut candidates = Vec::new();
        for (rank, &leader) in (1_u32..).zip(leaders) {
            let wanted = self.shares(leader).iter().filter(|(tool, _)| is_wanted(*tool));
            candidates.extend(wanted.map(|&(tool, share)| (share / rank as f32, tool, leader)));
        }
        candidates.sort_by(|a, b| b.0.total_cmp(&a.0).then(a.1.cmp(&b.1)));
        let mut seen = FxHashSet::default();
        let pairs = candidates.into_iter().map(|(_, tool, leader)| (tool, leader));
        pairs.filter(|(tool, _)| seen.insert(*tool)).take(limit).collect()
    }
}
