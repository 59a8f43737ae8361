//! The tokens and dollars that a run has spent, or would spend.

use std::fmt;

use serde::Serialize;

use crate::conversation::Usage;
use crate::term::style::{counted, thousands};
use crate::tokens::Prices;

#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize)]
pub(crate) struct Spending {
    pub calls: usize,
    /// Answers that were at hand already, and cost nothing.
    pub reused: usize,
    pub input_tokens: usize,
    pub output_tokens: usize,
    /// `None` if the model's prices are not known.
    pub dollars: Option<f64>,
    /// Whether some tokens are our own count, and not the provider's.
    pub estimated: bool,
}

impl Spending {
    pub(super) fn add(&mut self, usage: Usage, prices: Option<Prices>) {
        self.calls += 1;
        self.input_tokens += usage.input;
        self.output_tokens += usage.output;
        if let Some(Prices { input, cache_read, cache_write, output, .. }) = prices {
            let counts = [usage.uncached(), usage.cache_read, usage.cache_write, usage.output];
            let parts = counts.into_iter().zip([input, cache_read, cache_write, output]);
            *self.dollars.get_or_insert_default() +=
                parts.map(|(count, price)| count as f64 * price / 1e6).sum::<f64>();
        }
    }
}

/// Such as `12 calls, 8,400 tokens in and 610 out, $0.03`.
impl fmt::Display for Spending {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}", counted(self.calls, "call"))?;
        if self.calls > 0 {
            let about = if self.estimated { "about " } else { "" };
            let (input, output) = (thousands(self.input_tokens), thousands(self.output_tokens));
            write!(f, ", {about}{input} tokens in and {output} out, ")?;
            match self.dollars {
                Some(dollars) if dollars < 0.01 => write!(f, "under $0.01")?,
                Some(dollars) => write!(f, "{about}${dollars:.2}")?,
                None => write!(f, "price unknown")?,
            }
        }
        if self.reused > 0 {
            write!(f, "; {} reused", counted(self.reused, "earlier answer"))?;
        }
        Ok(())
    }
}
