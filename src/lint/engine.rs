//! Running the fixing rules over one tool until none has anything more to do.
//!
//! The lossless fixes settle first. That gives the lossless figure, and lets the lossy rules see each description and
//! default next to the parameter that it belongs to.

mod reword;

use std::cell::{Cell, RefCell};
use std::collections::BTreeMap;

use rustc_hash::{FxHashMap, FxHashSet};
use serde_json::Value;

use super::compressed::{Compressed, Tokens, unverified};
use super::diagnostic::{AppliedFix, Diagnostic, OverCap};
use super::gate::{self, Gate};
use super::job::Job;
use super::savings;
use super::thrift::{self, Thrift};
use crate::rules::{Context, DescriptionMemo, Finding, Fix, Kept, Pass, Report, Rule, Severity};
use crate::text::pointer;
use crate::tokens::Counter;
use crate::tool::limits::Limit;
use crate::tool::{Draft, Edit, Inspected, Level, Obstacle};
use crate::verify::Fault;

const MOST_ROUNDS: usize = 10;

pub(super) struct Engine<'a> {
    original: &'a Inspected<'a>,
    limits: &'a [&'static Limit],
    gate: &'a Gate<'a>,
    job: Job<'a>,
    thrift: Thrift,
    pub draft: Draft,
    /// The edits made so far, by the rule that asked for them.
    pub steps: Vec<(Rule, Vec<Edit>)>,
    /// The tool before and after each step that applied rewrites.
    pub rewordings: Vec<[Value; 2]>,
    /// The original places of the descriptions whose rewrites are refused.
    refused: FxHashSet<String>,
    tokens: Tokens,
    fixed: Vec<Diagnostic>,
    /// What each rule had to say the last time that it ran.
    latest: BTreeMap<Rule, Verdicts>,
    memo: RefCell<DescriptionMemo>,
}

#[derive(Default)]
struct Verdicts {
    /// Each with its original place.
    to_fix: Vec<(Finding, String, isize)>,
    unfixed: Vec<(Finding, String)>,
    kept: Vec<Kept>,
    ignored: usize,
}

type FixCheck = fn(&Context<'_>, &mut Report);

impl<'a> Engine<'a> {
    pub fn new(
        original: &'a Inspected<'a>,
        limits: &'a [&'static Limit],
        gate: &'a Gate<'a>,
        job: Job<'a>,
        thrift: Thrift,
    ) -> Self {
        let tool = &original.tool;
        Self {
            original,
            limits,
            gate,
            job,
            thrift,
            draft: Draft::new(tool.pointer(), tool.value()),
            steps: Vec::new(),
            rewordings: Vec::new(),
            refused: FxHashSet::default(),
            tokens: Tokens::unchanged(job.counter.map_or(0, |counter| counter.tool(tool))),
            fixed: Vec::new(),
            latest: BTreeMap::new(),
            memo: RefCell::default(),
        }
    }

    /// Goes by the default count under any counter, so that every command makes the same fixes.
    pub fn has_grown(&self) -> bool {
        if self.job.counter.is_some_and(Counter::is_exact) {
            return self.tokens.after > self.tokens.before;
        }
        let (tool, exact) = (&self.original.tool, Counter::default());
        !self.steps.iter().all(|(_, edits)| thrift::only_remove(edits))
            && exact.tool(&tool.with_value(self.draft.value())) > exact.tool(tool)
    }

    pub fn finish(mut self) -> Compressed {
        let mut found = merged_by_place(std::mem::take(&mut self.fixed));
        let index: FxHashMap<_, _> =
            found.iter().enumerate().map(|(index, f)| ((f.rule, f.pointer.clone()), index)).collect();
        let (mut left, mut kept, mut ignored) = (Vec::new(), Vec::new(), 0);
        for (rule, verdicts) in std::mem::take(&mut self.latest) {
            for (finding, origin) in verdicts.unfixed {
                let over_cap = self.over_cap(rule, &finding.pointer, &origin);
                let at = |pointer| Diagnostic {
                    over_cap,
                    obstacle: finding.obstacle,
                    ..Diagnostic::new(rule, finding.severity, pointer, finding.message.clone())
                };
                left.push(at(format!("{}{}", self.draft.base(), finding.pointer)));
                match index.get(&(rule, origin.clone())).map(|index| &mut found[*index]) {
                    Some(Diagnostic { fix: Some(fix), over_cap: left_over, .. }) => {
                        (fix.is_partial, *left_over) = (true, over_cap);
                    }
                    _ => found.push(at(origin)),
                }
            }
            let at_origin = |place: Kept| {
                Diagnostic::new(rule, Severity::Note, gate::origin(&self.draft, &place.pointer), place.reason)
            };
            kept.extend(verdicts.kept.into_iter().map(at_origin));
            ignored += verdicts.ignored;
        }
        Compressed { draft: self.draft, tokens: self.tokens, found, left, kept, ignored }
    }

    pub fn abandon(self, rule: Rule, fault: &str) -> Compressed {
        let tool = &self.original.tool;
        let mut compressed = self.finish();
        let why = unverified(tool, &format!("after `{rule}`, {fault}"));
        compressed.revert(Draft::new(tool.pointer(), tool.value()), why);
        compressed
    }

    fn over_cap(&self, rule: Rule, at: &str, origin: &str) -> Option<OverCap> {
        let (cap, text) = (rule.cap(&self.job.options.settings)?, self.text_at(at)?);
        let (characters, tokens) = (text.chars().count(), self.job.counter?.text(text));
        Some(OverCap { cap, characters, tokens, accepted: self.gate.accepted_length(rule, origin) })
    }

    fn text_at(&self, at: &str) -> Option<&str> {
        pointer::get(self.draft.value(), at)?.as_str()
    }

    fn settle_at(&mut self, level: Level) -> Result<(), (Rule, Fault)> {
        let passes = Rule::all()
            .filter(|rule| self.job.options.reports(*rule))
            .flat_map(|rule| rule.passes().iter().map(move |pass| (rule, pass)));
        let checks: Vec<(Rule, FixCheck)> = passes
            .filter_map(|(rule, pass)| match pass {
                Pass::Fix(least, check) if *least <= level => Some((rule, *check)),
                _ => None,
            })
            .collect();
        let steps_before = self.steps.len();
        let mut next = 0;
        while let Some((position, rule)) = self.next_with_fixes(&checks, next, level) {
            if position >= MOST_ROUNDS * checks.len() {
                return Err((rule, format!("the fixes did not settle in {MOST_ROUNDS} rounds")));
            }
            self.apply(rule, level).map_err(|fault| (rule, fault))?;
            next = position + 1;
        }
        if self.steps.len() > steps_before {
            self.tokens.after = self.count();
        }
        Ok(())
    }

    /// Runs each check once, going round from `start`, and stops at the first that has something to fix.
    fn next_with_fixes(&mut self, checks: &[(Rule, FixCheck)], start: usize, level: Level) -> Option<(usize, Rule)> {
        let draft = &self.draft;
        let inspected = Inspected::new(self.original.tool.with_value(draft.value()), self.limits);
        let running = Cell::new(None);
        let cx = Context {
            inspected: &inspected,
            settings: &self.job.options.settings,
            level,
            would_fix: &|at| running.get().is_some_and(|rule| self.gate.would_fix(rule, draft, at)),
            can_write: &|fix| self.gate.obstacle(draft, "", fix).is_none(),
            rival: self.job.rival,
            memo: &self.memo,
        };
        for position in start..start + checks.len() {
            let (rule, check) = checks[position % checks.len()];
            running.set(Some(rule));
            let mut report = Report::default();
            check(&cx, &mut report);
            if report.findings.is_empty() && report.kept.is_empty() {
                self.latest.remove(&rule);
                continue;
            }
            let verdicts = self.judge(rule, report);
            let has_fixes = !verdicts.to_fix.is_empty();
            self.latest.insert(rule, verdicts);
            if has_fixes {
                return Some((position, rule));
            }
        }
        None
    }

    fn judge(&self, rule: Rule, report: Report) -> Verdicts {
        let mut verdicts = Verdicts { kept: report.kept, ..Verdicts::default() };
        let is_off_limits =
            |at: &str| pointer::is_within(at, self.original.tool.schema_pointer()) && self.original.is_parameter_map();
        for mut finding in report.findings.into_iter().filter(|finding| !is_off_limits(&finding.pointer)) {
            let origin = gate::origin(&self.draft, &finding.pointer);
            let saved = finding.fix.as_ref().map_or(0, |fix| savings::estimate(self.draft.value(), &fix.edits));
            let keep = |reason: &str| Kept { pointer: finding.pointer.clone(), reason: reason.to_owned() };
            let accepted = self.gate.accepted_length(rule, &origin);
            let lengths = accepted.and_then(|most| Some((most, self.text_at(&finding.pointer)?.chars().count())));
            if let Some((accepted, now)) = lengths.filter(|(accepted, now)| now > accepted) {
                finding.message += &format!("; it grew from the accepted {accepted} characters to {now}");
            }
            let is_unaffordable = finding.fix.as_ref().is_some_and(|fix| !self.thrift.allows(fix));
            // A description over its cap is a finding with or without a fix.
            finding.fix.take_if(|_| is_unaffordable && rule.is_about_length());
            finding.fix.take_if(|_| self.is_held(&origin));
            match &finding.fix {
                Some(_) if is_unaffordable => verdicts.kept.push(keep("the fix would make the tool larger")),
                Some(fix) if saved < 0 && !fix.may_cost => verdicts.kept.push(keep("the fix would cost tokens")),
                _ if self.gate.ignores(rule, &origin) => verdicts.ignored += 1,
                // The fix has brought it back within its accepted length, as the next run would find.
                None if lengths.is_some_and(|(accepted, now)| now <= accepted) => verdicts.ignored += 1,
                Some(fix) if self.gate.moves_ignored(&self.draft, fix) => {
                    verdicts.kept.push(keep("an ignore names a place inside"))
                }
                Some(fix) if !self.job.options.unfixable.contains(rule) => {
                    match self.gate.obstacle(&self.draft, &origin, fix) {
                        None => verdicts.to_fix.push((finding, origin, saved)),
                        Some(Obstacle::InexactNumber) => {
                            verdicts.kept.push(keep("a number could not be restated exactly"))
                        }
                        Some(obstacle) => {
                            finding.withhold_fix(obstacle);
                            verdicts.unfixed.push((finding, origin));
                        }
                    }
                }
                _ => verdicts.unfixed.push((finding, origin)),
            }
        }
        verdicts
    }

    fn apply(&mut self, rule: Rule, level: Level) -> Result<(), Fault> {
        let to_fix = self.latest.remove(&rule).unwrap_or_default().to_fix;
        let billed_before = self.job.counter.filter(|counter| !counter.is_exact()).map(|_| self.count());
        let (first, mut edits, mut containers) = (self.fixed.len(), Vec::new(), Vec::new());
        for (finding, pointer, tokens_saved) in to_fix {
            let Fix { title, edits: own, proposed, may_empty, side_effect, lost_guards, .. } =
                finding.fix.unwrap_or_default();
            edits.extend(own);
            containers.extend(may_empty);
            let level = if lost_guards.is_empty() { level.min(Level::Standard) } else { Level::Unsafe };
            let fix = AppliedFix { title, level, proposed, tokens_saved, is_partial: false, side_effect, lost_guards };
            self.fixed.push(Diagnostic {
                fix: Some(fix),
                ..Diagnostic::new(rule, finding.severity, pointer, finding.message)
            });
        }
        self.edit(rule, edits)?;
        containers.dedup();
        for container in containers {
            let is_empty = pointer::get(self.draft.value(), &container)
                .and_then(|value| value.as_object())
                .is_some_and(|map| map.is_empty());
            if is_empty && self.gate.would_fix(rule, &self.draft, &container) {
                self.edit(rule, vec![Edit::Remove(container)])?;
            }
        }
        if let Some(before) = billed_before {
            let saved = before.cast_signed() - self.count().cast_signed();
            share_out(saved, &mut self.fixed[first..]);
        }
        Ok(())
    }

    fn edit(&mut self, rule: Rule, edits: Vec<Edit>) -> Result<(), Fault> {
        self.draft.apply(&edits).map_err(|error| error.to_string())?;
        self.steps.push((rule, edits));
        Ok(())
    }

    fn count(&self) -> usize {
        self.job.counter.map_or(0, |counter| counter.tool(&self.original.tool.with_value(self.draft.value())))
    }
}

/// A provider bills its own rendering, in which a keyword may cost nothing. So what one rule's fixes saved together is
/// measured, and shared out in proportion to their estimates.
fn share_out(mut saved: isize, fixed: &mut [Diagnostic]) {
    let weight = |fix: &AppliedFix| fix.tokens_saved.abs().max(1);
    let mut weights: isize = fixed.iter().filter_map(|finding| finding.fix.as_ref()).map(weight).sum();
    for fix in fixed.iter_mut().filter_map(|finding| finding.fix.as_mut()) {
        let own = weight(fix);
        fix.tokens_saved = saved * own / weights;
        (saved, weights) = (saved - fix.tokens_saved, weights - own);
    }
}

/// A rule that fixed one place in several rounds reports it once, with the last text.
fn merged_by_place(mut fixed: Vec<Diagnostic>) -> Vec<Diagnostic> {
    fixed.sort_by(|a, b| (a.rule, &a.pointer).cmp(&(b.rule, &b.pointer)));
    fixed.dedup_by(|later, first| {
        let is_same = later.rule == first.rule && later.pointer == first.pointer;
        if let (true, Some(later), Some(first)) = (is_same, &mut later.fix, &mut first.fix) {
            first.tokens_saved += later.tokens_saved;
            first.proposed = later.proposed.take();
            first.lost_guards.append(&mut later.lost_guards);
        }
        is_same
    });
    fixed
}
