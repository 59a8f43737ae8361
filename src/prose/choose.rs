//! Which units stay: the choice whose loss, with a price on each character, is least.

use super::score::FACT;
use super::segment::{Cut, Segments};
use super::token::{Gap, Kind, Token};

/// A unit goes if it is expected to hold less than one fact in this many tokens.
const TOKENS_A_FACT: u64 = 62;
/// However long a unit is, it stays if this much would be lost with it.
const MOST_LOSS: u64 = FACT * 3 / 2;
/// What it is worth to meet the cap.
const CAP_WORTH: u64 = FACT * 15 / 100;
/// What a parameter's first sentence is worth beyond its facts, when the cap forces a choice.
const PURPOSE_WORTH: u64 = FACT / 3;
/// Articles go only to meet the cap, since the text reads worse without them.
const STYLE_LOSS: u64 = FACT / 100;
/// An ellipsis reads badly, and may fall inside a fact.
const ELLIPSIS_LOSS: u64 = FACT / 5;
/// The room is counted in at most this many steps, whatever the cap.
const MAX_STEPS: usize = 200;

pub(super) struct Choice<'a> {
    segments: &'a Segments<'a>,
    /// For each unit, the characters of its own tokens.
    widths: Vec<usize>,
    /// For each unit, the price of its own tokens.
    prices: Vec<u64>,
    /// For each unit, what is lost with it and those under it.
    losses: Vec<u64>,
    is_tied: Vec<bool>,
}

/// Whether each unit stays, and what that costs.
pub(super) struct Plan {
    pub stays: Vec<bool>,
    cost: u64,
}

impl Plan {
    pub fn by_token(&self, segments: &Segments) -> Vec<bool> {
        segments.owners.iter().map(|&unit| self.stays[unit]).collect()
    }

    /// Whether meeting the cap with this plan is worth what it loses beyond `other`.
    pub fn is_worth_more_than(&self, other: &Self) -> bool {
        self.cost <= other.cost + CAP_WORTH
    }
}

/// What it costs to keep a token, by a guess at the model's tokens in it.
fn price(token: &Token) -> u64 {
    let pieces = if token.kind == Kind::Word && !token.is_from_code() { 1 } else { 1 + token.width / 4 };
    (pieces + usize::from(token.gap >= Gap::Line)) as u64 * FACT / TOKENS_A_FACT
}

impl<'a> Choice<'a> {
    pub fn new(segments: &'a Segments<'a>, token_losses: &[u64]) -> Self {
        let (units, outline) = (&segments.units, &segments.outline);
        let (mut widths, mut prices, mut losses) = (vec![0; units.len()], vec![0; units.len()], vec![0; units.len()]);
        for (at, token) in outline.tokens.iter().enumerate() {
            widths[segments.owners[at]] += token.width + usize::from(at > 0 && token.gap > Gap::None);
            prices[segments.owners[at]] += price(token);
            losses[segments.owners[at]] += token_losses[at];
        }
        let mut is_tied: Vec<_> = units.iter().map(|unit| unit.is_tied).collect();
        // The most needed sentence under each unit.
        let mut best = vec![None::<usize>; units.len()];
        for (index, unit) in units.iter().enumerate().rev() {
            if unit.cut == Cut::Article {
                losses[index] += prices[index] + STYLE_LOSS;
            }
            if let Some(child) = best[index].filter(|_| unit.needs_child) {
                is_tied[child] = true;
            }
            is_tied[index] |= losses[index] >= MOST_LOSS;
            let Some(parent) = unit.parent else { continue };
            // A sentence that only leans on a heading is no part of its list.
            let is_under = unit.sentence < outline.sentences[units[parent].sentence].family_end;
            if unit.cut == Cut::Sentence && is_under && best[parent].is_none_or(|rival| losses[rival] <= losses[index])
            {
                best[parent] = Some(index);
            }
            losses[parent] += losses[index];
        }
        Self { segments, widths, prices, losses, is_tied }
    }

    /// Lets lists lose items, and a parameter its purpose; a model picks a tool by its own. Whatever fits is worth its room.
    pub fn loosen(&mut self, is_tool: bool) {
        let units = &self.segments.units;
        for (index, unit) in units.iter().enumerate() {
            let opens_list = |parent: usize| units[parent].needs_child && units[parent].sentence + 1 == unit.sentence;
            self.is_tied[index] &= unit.parent.map_or(is_tool && index == 0, opens_list);
            self.losses[index] += if unit.cut == Cut::Rest { ELLIPSIS_LOSS } else { 0 };
        }
        self.prices.fill(0);
        self.losses[0] += PURPOSE_WORTH;
    }

    /// The best plan, however long the text stays.
    pub fn unbounded(&self) -> Plan {
        let units = &self.segments.units;
        let mut kept_costs = self.prices.clone();
        let (mut stays, mut cost) = (vec![true; units.len()], 0);
        for (index, unit) in units.iter().enumerate().rev() {
            stays[index] = self.is_tied[index] || kept_costs[index] <= self.losses[index];
            let own = if stays[index] { kept_costs[index] } else { self.losses[index] };
            *unit.parent.map_or(&mut cost, |parent| &mut kept_costs[parent]) += own;
        }
        for (index, unit) in units.iter().enumerate() {
            stays[index] &= unit.parent.is_none_or(|parent| stays[parent]);
        }
        Plan { stays, cost }
    }

    /// The characters of the units that stay in every plan.
    fn least_width(&self) -> usize {
        let mut stays = self.is_tied.clone();
        for (index, unit) in self.segments.units.iter().enumerate() {
            stays[index] &= unit.parent.is_none_or(|parent| stays[parent]);
        }
        self.widths.iter().zip(stays).filter_map(|(width, stays)| stays.then_some(width)).sum()
    }

    /// The best plan that fits in `room` characters: a knapsack over the units in their order.
    pub fn within(&self, room: usize) -> Option<Plan> {
        let (units, step) = (&self.segments.units, room.div_ceil(MAX_STEPS).max(1));
        let columns = room / step + 1;
        if self.least_width() > room {
            return None;
        }
        // The least cost of the units from each one on, for each room that is left.
        let mut costs = vec![0_u64; (units.len() + 1) * columns];
        let kept = |costs: &[u64], index: usize, left: usize| {
            let left = left.checked_sub(self.widths[index].div_ceil(step))?;
            Some(costs[(index + 1) * columns + left].saturating_add(self.prices[index]))
        };
        let mut width_before: usize = self.widths.iter().map(|width| width.div_ceil(step)).sum();
        for (index, unit) in units.iter().enumerate().rev() {
            let (width, price) = (self.widths[index].div_ceil(step), self.prices[index]);
            let loss = if self.is_tied[index] { u64::MAX } else { self.losses[index] };
            width_before -= width;
            // Even if all earlier units stay, this much room is left.
            let least = (columns - 1).saturating_sub(width_before);
            let (row, later) = costs[index * columns..].split_at_mut(columns);
            let after_drop = &later[(unit.end - index - 1) * columns..][least..];
            row[least..].iter_mut().zip(after_drop).for_each(|(cost, rest)| *cost = rest.saturating_add(loss));
            for (cost, rest) in row.iter_mut().skip(least.max(width)).zip(&later[least.max(width) - width..]) {
                *cost = rest.saturating_add(price).min(*cost);
            }
        }
        let (mut index, mut left) = (0, columns - 1);
        let mut plan =
            Plan { stays: vec![false; units.len()], cost: Some(costs[left]).filter(|&cost| cost < u64::MAX)? };
        while index < units.len() {
            if kept(&costs, index, left) == Some(costs[index * columns + left]) {
                plan.stays[index] = true;
                (left, index) = (left - self.widths[index].div_ceil(step), index + 1);
            } else {
                index = units[index].end;
            }
        }
        Some(plan)
    }
}
