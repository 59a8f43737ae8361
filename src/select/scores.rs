//! One score for each tool, from words, meaning and company.

use rustc_hash::FxHashMap;

use super::companions::Companions;

/// The share of BM25 in a fused score. Similarity has the rest.
const LEXICAL_SHARE: f32 = 0.3;
/// BM25's deviation counts as at least this, about half of what one rare word scores. Where few tools match at all,
/// a trivial match would otherwise stand many deviations above the rest.
const LEAST_BM25_DEVIATION: f64 = 2.0;
/// Cosines that differ by less are equal but for rounding.
const LEAST_COSINE_DEVIATION: f64 = 1e-4;
/// How many of the best tools lift their companions. It is not K, so that a larger K only adds tools.
pub(super) const LEADERS: usize = 5;

pub(super) struct Scores {
    pub bm25: Vec<f32>,
    pub similarity: Option<Vec<f32>>,
    pub total: Vec<f32>,
    /// For each lifted tool, the tool that lifted it most.
    leaders: FxHashMap<usize, usize>,
}

impl Scores {
    pub fn new(bm25: Vec<f32>, similarity: Option<Vec<f32>>, companions: &Companions) -> Self {
        let with_spreads = |similarity: Vec<f32>| {
            let spreads = [&bm25, &similarity].map(|scores| Spread::of(scores, scores.len()));
            (similarity, spreads)
        };
        let similarity = similarity.map(with_spreads);
        Self::among(bm25, similarity, companions)
    }

    /// For some of a registry's tools. The spreads are those of BM25 and of similarity over all of them.
    pub fn among(bm25: Vec<f32>, similarity: Option<(Vec<f32>, [Spread; 2])>, companions: &Companions) -> Self {
        let total = match &similarity {
            Some((similarity, [of_words, of_meaning])) => {
                let fuse = |(&words, &meaning)| {
                    LEXICAL_SHARE * of_words.z_score(words, LEAST_BM25_DEVIATION)
                        + (1.0 - LEXICAL_SHARE) * of_meaning.z_score(meaning, LEAST_COSINE_DEVIATION)
                };
                bm25.iter().zip(similarity).map(fuse).collect()
            }
            None => bm25.clone(),
        };
        let similarity = similarity.map(|(similarity, _)| similarity);
        let mut scores = Self { bm25, similarity, total, leaders: FxHashMap::default() };
        scores.lift(companions);
        scores
    }

    pub fn lifted_by(&self, tool: usize) -> Option<usize> {
        self.leaders.get(&tool).copied()
    }

    /// A tool that is called in a share of a leader's runs closes that share of the gap to it, so it never overtakes.
    fn lift(&mut self, companions: &Companions) {
        let own = self.total.clone();
        for leader in best(&own, LEADERS) {
            for &(tool, share) in companions.shares(leader) {
                let lifted = own[tool] + share * (own[leader] - own[tool]);
                if lifted > self.total[tool] {
                    self.total[tool] = lifted;
                    self.leaders.insert(tool, leader);
                }
            }
        }
    }
}

/// The indices of the `k` highest scores, highest first, and lower indices first among equals.
pub(super) fn best(scores: &[f32], k: usize) -> Vec<usize> {
    let order = |a: &usize, b: &usize| scores[*b].total_cmp(&scores[*a]).then(a.cmp(b));
    let mut indices: Vec<usize> = (0..scores.len()).collect();
    if k < indices.len() {
        indices.select_nth_unstable_by(k, order);
        indices.truncate(k);
    }
    indices.sort_unstable_by(order);
    indices
}

#[derive(Clone, Copy)]
pub(super) struct Spread {
    mean: f64,
    deviation: f64,
}

impl Spread {
    /// Over `count` tools. Any further scores are 0.
    pub fn of(scores: &[f32], count: usize) -> Self {
        let add = |(sum, squares), score: f64| (sum + score, squares + score * score);
        let (sum, squares) = scores.iter().copied().map(f64::from).fold((0.0, 0.0), add);
        let mean = sum / count as f64;
        Self { mean, deviation: (squares / count as f64 - mean * mean).max(0.0).sqrt() }
    }

    /// Standard deviations above the mean, which puts BM25 and similarity on one scale.
    fn z_score(self, score: f32, least_deviation: f64) -> f32 {
        ((f64::from(score) - self.mean) / self.deviation.max(least_deviation)) as f32
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn fusion_weighs_z_scores() {
        let scores = Scores::new(vec![10.0, 0.0], Some(vec![0.1, 0.2]), &Companions::new(2, &[]));
        assert!((scores.total[0] + 0.4).abs() < 1e-6 && (scores.total[1] - 0.4).abs() < 1e-6, "{:?}", scores.total);
    }

    #[test]
    fn meaning_decides_alone_where_no_word_matches() {
        let scores = Scores::new(vec![0.0; 3], Some(vec![0.1, 0.3, 0.2]), &Companions::new(3, &[]));
        assert_eq!(best(&scores.total, 3), [1, 2, 0]);
    }

    #[test]
    fn a_lone_trivial_match_does_not_outweigh_meaning() {
        let (mut bm25, mut similarity) = (vec![0.0; 1000], [-0.1, 0.1].repeat(500));
        (bm25[0], similarity[999]) = (1.0, 0.4);
        assert_eq!(best(&Scores::new(bm25, Some(similarity), &Companions::new(1000, &[])).total, 1), [999]);
    }

    #[test]
    fn a_companion_closes_its_share_of_the_gap() {
        let companions = Companions::new(3, &[vec![0, 2], vec![0, 2], vec![0, 2]]);
        let scores = Scores::new(vec![8.0, 5.0, 0.0], None, &companions);
        assert_eq!(scores.total, [8.0, 5.0, 6.0]);
        assert_eq!([0, 1, 2].map(|tool| scores.lifted_by(tool)), [None, None, Some(0)]);
    }
}
