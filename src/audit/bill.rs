//! Tokens and dollars, summed over calls.

use crate::conversation::Usage;
use crate::tokens::Model;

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
    pub(super) fn add(&mut self, usage: Usage, model: &Model) {
        let factors = model.cache_factors();
        let equivalent = usage.uncached() as f64
            + usage.cache_read as f64 * factors.read
            + (usage.cache_write - usage.cache_write_hour) as f64 * factors.write
            + usage.cache_write_hour as f64 * factors.write_1h;
        self.usage += usage;
        self.equivalent += equivalent;
        self.calls += 1;
        if let Some(prices) = model.prices(usage.input) {
            self.priced_calls += 1;
            self.input_dollars += equivalent * prices.input / 1e6;
            self.output_dollars += usage.output as f64 * prices.output / 1e6;
        }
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
