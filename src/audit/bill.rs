//! Tokens and dollars, summed over calls.

use crate::conversation::Usage;
use crate::tokens::{ModelFacts, Terms};

#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Bill {
    pub usage: Usage,
    /// The uncached input tokens that would cost the same as the input did.
    pub equivalent: f64,
    pub calls: usize,
    /// The calls whose model has prices. The dollars are theirs alone.
    pub priced_calls: usize,
    input_dollars: f64,
    output_dollars: f64,
}

impl Bill {
    pub(super) fn add(&mut self, usage: Usage, model: &ModelFacts, terms: Terms) {
        let factors = model.cache_factors();
        let equivalent = usage.uncached() as f64
            + usage.cache_read as f64 * factors.read
            + (usage.cache_write - usage.cache_write_hour) as f64 * factors.write
            + usage.cache_write_hour as f64 * factors.write_1h;
        self.usage += usage;
        self.equivalent += equivalent;
        self.calls += 1;
        if let Some(prices) = model.prices_on(terms, usage.input) {
            self.priced_calls += 1;
            self.input_dollars += equivalent * prices.input / 1e6;
            self.output_dollars += usage.output as f64 * prices.output / 1e6;
        }
    }

    /// The bill of a call's passes as that of one call, which has a price only if they all do.
    pub(super) fn into_one_call(self) -> Self {
        let unpriced = Self { usage: self.usage, equivalent: self.equivalent, calls: 1, ..Self::default() };
        if self.priced_calls == self.calls { Self { calls: 1, priced_calls: 1, ..self } } else { unpriced }
    }

    /// Puts `new` in the place of `old`, which is part of this bill or empty.
    pub(super) fn replace(&mut self, old: &Self, new: &Self) {
        self.usage += new.usage;
        self.usage -= old.usage;
        self.equivalent += new.equivalent - old.equivalent;
        self.calls = self.calls + new.calls - old.calls;
        self.priced_calls = self.priced_calls + new.priced_calls - old.priced_calls;
        self.input_dollars += new.input_dollars - old.input_dollars;
        self.output_dollars += new.output_dollars - old.output_dollars;
    }

    pub(crate) fn input_dollars(&self) -> Option<f64> {
        (self.priced_calls > 0).then_some(self.input_dollars)
    }

    /// Input and output together.
    pub(crate) fn dollars(&self) -> Option<f64> {
        Some(self.input_dollars()? + self.output_dollars)
    }

    /// In percent; `None` if the log does not tell what the output cost.
    pub(crate) fn input_share_of_cost(&self) -> Option<f64> {
        (self.output_dollars > 0.0).then(|| 100.0 * self.input_dollars / (self.input_dollars + self.output_dollars))
    }
}
