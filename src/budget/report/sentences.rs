//! What every format says about a budget, as plain text.

use crate::budget::change::Changes;
use crate::budget::inventory::Inventory;
use crate::budget::rest::{Origin, Rest};
use crate::budget::verdict::{Standing, Verdict};
use crate::term::style::{counted, thousands};

/// A set of more tools than this is worth selecting from.
const MANY_TOOLS: usize = 15;

pub(super) fn origin(origin: &Origin) -> String {
    match origin {
        Origin::Stated => "as stated".to_owned(),
        Origin::Prompt { files } => files.join(", "),
        Origin::Usage { log, calls } => format!("the median of {} in {log}", counted(*calls, "call")),
        Origin::Request { file, line } => format!("the request at {file}:{line}"),
    }
}

impl SetReport<'_> {
    /// To one decimal, but a share just under its limit is not rounded up to it.
    pub(super) fn share(&self) -> Option<String> {
        let share = self.verdict.share()?;
        let (nearest, below) = ((share * 10.0).round() / 10.0, (share * 10.0).floor() / 10.0);
        let would_cross =
            self.verdict.max_share.is_some_and(|limit| share < limit.percent() && nearest >= limit.percent());
        Some(format!("{:.1}%", if would_cross { below } else { nearest }))
    }

    pub(super) fn headline(&self) -> String {
        let verdict = &self.verdict;
        let word = match self.outcome() {
            Standing::Passed => "Within budget",
            Standing::Exceeded => "Over budget",
            Standing::Undecided => "No verdict",
        };
        let set = self.name.map(|name| format!(" for {name}")).unwrap_or_default();
        if verdict.tools.is_empty() {
            return format!("{word}{set}: no tools");
        }
        let ceiling = verdict.max_tokens.map(|most| format!(" (limit: {})", thousands(most))).unwrap_or_default();
        let call = match verdict.rest {
            Some(Rest { origin: Origin::Usage { .. }, .. }) => "the median call",
            _ => "a call",
        };
        let of_input = match (self.share(), verdict.max_share) {
            (Some(share), Some(limit)) => format!(", {share} of {call}'s input (limit: under {limit})"),
            _ => String::new(),
        };
        let tools = match verdict.sent {
            1 if verdict.tools.len() > 1 => "the largest tool is".to_owned(),
            sent if sent < verdict.tools.len() => format!("the {} largest tools are", thousands(sent)),
            _ => "tools are".to_owned(),
        };
        format!("{word}{set}: {tools} {}{ceiling}{of_input}", counted(verdict.tool_tokens, "token"))
    }

    pub(super) fn notes(&self) -> Vec<String> {
        let Verdict { tools, sent, rest, .. } = &self.verdict;
        let mut notes = Vec::new();
        if tools.len() < self.inventory.tools.len() {
            notes.push(format!(
                "a request body is a call of its own; this is the worst call, with {}",
                counted(tools.len(), "tool")
            ));
        }
        if *sent > MANY_TOOLS {
            notes.push(format!(
                "{} in a call is over {MANY_TOOLS}; schemacomp select picks the few that a query needs",
                counted(*sent, "tool")
            ));
        }
        if rest.is_none() && self.inventory.overhead() > 0 {
            notes.push(format!(
                "the provider adds a fixed {} tokens, which no limit covers",
                thousands(self.inventory.overhead())
            ));
        }
        if matches!(rest, Some(Rest { origin: Origin::Usage { .. }, .. })) && self.inventory.counter.is_exact() {
            notes.push("the log is counted as its provider bills; --model counts the tools that way too".to_owned());
        }
        if let Some(Rest { origin: Origin::Usage { .. } | Origin::Request { .. }, .. }) = rest {
            notes.extend(self.how_the_share_moves());
        }
        notes
    }

    /// For a share of real calls, which `audit` also gives and `trim` changes.
    fn how_the_share_moves(&self) -> Vec<String> {
        let Verdict { tool_tokens, rest: Some(rest), max_share: Some(limit), .. } = &self.verdict else {
            return Vec::new();
        };
        let is_one_of_many = matches!(rest.origin, Origin::Usage { .. }) || self.inventory.requests.len() > 1;
        let differs = "this share is of one call; schemacomp audit gives that of all calls together";
        let shrank = format!(
            "the tools need {} other tokens beside them, and the call has {}. If the rest shrank, as it does after \
             schemacomp trim, the share rose with no tool growing; --max-tokens limits the tools alone",
            thousands(limit.least_rest(*tool_tokens)),
            thousands(rest.total())
        );
        let is_over = *tool_tokens > limit.most_tools(rest.total());
        is_one_of_many.then(|| differs.to_owned()).into_iter().chain(is_over.then_some(shrank)).collect()
    }

    pub(super) fn excess(&self) -> String {
        let allowance = thousands(self.verdict.allowance().unwrap_or_default());
        format!("{} must go, to leave {allowance}.", counted(self.verdict.excess(), "token"))
    }

    pub(super) fn what_a_fix_does(&self) -> String {
        let left = counted(self.verdict.tool_tokens_after_fix(), "token");
        if self.verdict.fix_is_enough() {
            format!("--fix is enough: it leaves {left}.")
        } else {
            format!("--fix is not enough: it leaves {left}. You can:")
        }
    }

    /// What would pass, when a fix does not.
    pub(super) fn ways_out(&self) -> Vec<String> {
        let verdict = &self.verdict;
        if verdict.fix_is_enough() {
            return Vec::new();
        }
        let fewer = match (verdict.largest_per_call(), verdict.largest_per_call_after_fix()) {
            (0, 0) => "Cut the heaviest tool down: it is over the budget by itself.".to_owned(),
            (0, fixed) => format!("Fix, and send fewer tools a call: --per-call {fixed}"),
            (now, fixed) if fixed > now => format!("Send fewer tools a call: --per-call {now} ({fixed} after a fix)"),
            (now, _) => format!("Send fewer tools a call: --per-call {now}"),
        };
        let instead = if verdict.max_share.is_some() { ", with no share or prompt size" } else { "" };
        vec![fewer, format!("Hold today's size{instead}: --max-tokens {}", verdict.tool_tokens)]
    }

    /// The error for a share that cannot be worked out.
    pub(crate) fn why_undecided(&self) -> Option<String> {
        let verdict = Some(&self.verdict).filter(|verdict| verdict.outcome() == Standing::Undecided)?;
        let prompt = thousands(verdict.smallest_prompt(self.inventory.overhead())?);
        let table = self.name.map_or_else(|| "budget".to_owned(), |name| format!("budget.sets.{name}"));
        Some(format!(
            "the rest of a call's input is unknown, and so is the tools' share\n\
             They would be under {} beside a prompt of {prompt} tokens or more.\n\
             Give --prompt-tokens N, --prompt FILE or --usage LOG, or set one under [{table}] in schemacomp.toml.\n\
             Or limit their size in place of their share: --max-tokens {}",
            verdict.max_share?, verdict.tool_tokens
        ))
    }
}

/// One set of tools against its budget.
pub(crate) struct SetReport<'a> {
    pub name: Option<&'a str>,
    pub inventory: &'a Inventory,
    pub verdict: Verdict<'a>,
    pub changes: Option<&'a Changes>,
    /// Whether all the input could be read.
    pub is_complete: bool,
    pub is_verbose: bool,
}

impl SetReport<'_> {
    /// What could be read may fail a budget, but cannot pass one.
    pub(super) fn outcome(&self) -> Standing {
        match self.verdict.outcome() {
            Standing::Passed if !self.is_complete => Standing::Undecided,
            outcome => outcome,
        }
    }

    pub(super) fn heaviest(&self) -> usize {
        if self.is_verbose { self.verdict.sent } else { self.verdict.sent.min(HEAVIEST) }
    }
}

/// How many tools a failure names without `-v`.
const HEAVIEST: usize = 5;
