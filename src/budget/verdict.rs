//! Holding the tools of a call to their limits.

use std::cmp::Reverse;

use super::inventory::{Inventory, Weight};
use super::rest::Rest;
use super::settings::BudgetSettings;
use super::share::Share;

/// From best to worst.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Standing {
    Passed,
    Exceeded,
    /// A share is to hold, and the rest of the input is unknown.
    Undecided,
}

/// One call's tools against their limits.
#[derive(Debug)]
pub(crate) struct Verdict<'a> {
    /// The tools that the call chooses from, heaviest first.
    pub tools: Vec<&'a Weight>,
    /// How many of them it sends.
    pub sent: usize,
    /// With the instructions.
    pub tool_tokens: usize,
    /// The tokens of the servers' instructions, which every call sends.
    pub instructions: usize,
    pub rest: Option<Rest>,
    /// The limit on the share, if one is in force.
    pub max_share: Option<Share>,
    pub max_tokens: Option<usize>,
}

impl<'a> Verdict<'a> {
    /// Each request body is a call of its own, and all other tools are one more. The worst of them decides.
    ///
    /// `given` is the rest that the user supplied, for a call of so many tool tokens. It beats a request's own.
    pub fn of(inventory: &'a Inventory, options: &BudgetSettings, given: impl Fn(usize) -> Option<Rest>) -> Self {
        let verdicts = inventory.calls().into_iter().map(|(request, tools)| {
            let instructions = Weight::sum(inventory.instructions_for(&tools)).tokens;
            Self::of_call(tools, instructions, options, &given, request.map(|index| &inventory.requests[index]))
        });
        verdicts
            .min_by_key(|verdict| Reverse(verdict.severity()))
            .unwrap_or_else(|| Self::of_call(Vec::new(), 0, options, &given, None))
    }

    fn of_call(
        tools: Vec<&'a Weight>,
        instructions: usize,
        options: &BudgetSettings,
        given: impl Fn(usize) -> Option<Rest>,
        own: Option<&Rest>,
    ) -> Self {
        let sent = options.per_call.map_or(tools.len(), |most| most.get().min(tools.len()));
        let tool_tokens = instructions + Weight::sum(&tools[..sent]).tokens;
        let given = given(tool_tokens);
        // Only a user who sets a ceiling and says nothing of a share is spared the default one.
        let default_share = (given.is_some() || options.max_tokens.is_none()).then_some(Share::DEFAULT);
        let (max_share, max_tokens) = (options.max_share.or(default_share), options.max_tokens);
        Self { tools, sent, tool_tokens, instructions, rest: given.or_else(|| own.cloned()), max_share, max_tokens }
    }

    pub fn outcome(&self) -> Standing {
        match self.allowance() {
            _ if self.tools.is_empty() => Standing::Passed,
            None => Standing::Undecided,
            Some(allowance) if self.tool_tokens > allowance => Standing::Exceeded,
            Some(_) => Standing::Passed,
        }
    }

    /// The most tool tokens that pass every limit, if that can be told.
    pub fn allowance(&self) -> Option<usize> {
        let by_share = match self.max_share {
            Some(share) => share.most_tools(self.rest.as_ref()?.total()),
            None => usize::MAX,
        };
        Some(by_share.min(self.max_tokens.unwrap_or(usize::MAX)))
    }

    /// The tools' share of the input, in percent.
    pub fn share(&self) -> Option<f64> {
        let (tools, rest) = (self.tool_tokens as f64, self.rest.as_ref()?.total() as f64);
        Some(100.0 * tools / (tools + rest).max(1.0))
    }

    /// Greater for a worse verdict.
    pub fn severity(&self) -> impl Ord + use<> {
        let held_share = self.max_share.and(self.share()).unwrap_or_default();
        // A share is never negative, so its bits sort as it does.
        (self.outcome(), held_share.to_bits(), self.tool_tokens)
    }

    /// How many tokens must go.
    pub fn excess(&self) -> usize {
        self.allowance().map_or(0, |allowance| self.tool_tokens.saturating_sub(allowance))
    }

    /// What the call would send after a fix, when other tools may be the heaviest.
    pub fn tool_tokens_after_fix(&self) -> usize {
        self.instructions + self.heaviest_after_fix()[..self.sent].iter().sum::<usize>()
    }

    pub fn fix_is_enough(&self) -> bool {
        self.allowance().is_some_and(|allowance| self.tool_tokens_after_fix() <= allowance)
    }

    /// The largest `--per-call` that passes; 0 if the heaviest tool alone does not.
    pub fn largest_per_call(&self) -> usize {
        self.how_many_fit(self.tools.iter().map(|tool| tool.tokens))
    }

    pub fn largest_per_call_after_fix(&self) -> usize {
        self.how_many_fit(self.heaviest_after_fix())
    }

    /// The smallest prompt beside which the tools pass their share, given the provider's overhead.
    pub fn smallest_prompt(&self, overhead: usize) -> Option<usize> {
        Some(self.max_share?.least_rest(self.tool_tokens).saturating_sub(overhead))
    }

    fn heaviest_after_fix(&self) -> Vec<usize> {
        let mut weights: Vec<usize> = self.tools.iter().map(|tool| tool.after_fix).collect();
        weights.sort_unstable_by_key(|&tokens| Reverse(tokens));
        weights
    }

    fn how_many_fit(&self, weights: impl IntoIterator<Item = usize>) -> usize {
        let room = self.allowance().unwrap_or_default().saturating_sub(self.instructions);
        let left = weights.into_iter().scan(room, |left, tokens| {
            *left = left.checked_sub(tokens)?;
            Some(())
        });
        left.count()
    }
}
