//! What sending the tools with every call costs in a month.

use crate::tokens::ModelFacts;

pub(crate) const DAYS_A_MONTH: u32 = 30;

/// US dollars.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct MonthlyCost {
    pub uncached: f64,
    /// The best case: the first call of a day writes the cache, and all the others read it.
    pub cached: f64,
    pub caching: Caching,
}

/// Whether the best case can come true.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Caching {
    Likely,
    /// The tools are cached only together with what follows them.
    UnderMinimum(usize),
    /// Calls that are spread evenly come further apart than this many seconds.
    Expires(u64),
}

impl MonthlyCost {
    /// `None` if the model's prices are unknown.
    pub fn of(tokens: usize, calls_per_day: u64, model: &ModelFacts) -> Option<Self> {
        const SECONDS_A_DAY: u64 = 24 * 60 * 60;
        let prices = model.prices(tokens)?;
        let (millions, calls) = (tokens as f64 / 1e6 * f64::from(DAYS_A_MONTH), calls_per_day as f64);
        let caching = match (model.cache_minimum, model.cache_lifetime_seconds) {
            (Some(minimum), _) if tokens < minimum => Caching::UnderMinimum(minimum),
            (_, Some(lifetime)) if lifetime.saturating_mul(calls_per_day) < SECONDS_A_DAY => Caching::Expires(lifetime),
            _ => Caching::Likely,
        };
        let uncached = millions * calls * prices.input;
        let cached = match caching {
            Caching::UnderMinimum(_) => uncached,
            _ => millions * (prices.cache_write + (calls - 1.0) * prices.cache_read),
        };
        Some(Self { uncached, cached, caching })
    }
}
