//! The engine's turn for the rewrites file, which comes before the rules.

use super::{Engine, MOST_ROUNDS};
use crate::lint::gate;
use crate::rules::{Rule, match_rewrites};
use crate::tool::Level;
use crate::verify::Fault;

impl Engine<'_> {
    /// Runs the rules, with the rewrites before them. A fix can leave a text that has a line of its own, such as one
    /// that moved to a parameter. The next run would apply that line, so this one does.
    pub fn settle(&mut self) -> Result<(), (Rule, Fault)> {
        self.reword()?;
        self.settle_at(Level::Lossless)?;
        self.tokens.lossless = if self.rewordings.is_empty() { self.tokens.after } else { self.lossless_alone()? };
        if self.job.options.level == Level::Lossless {
            return Ok(());
        }
        for _ in 0..MOST_ROUNDS {
            self.settle_at(self.job.options.level)?;
            if !self.reword()? {
                return Ok(());
            }
        }
        Err((Rule::PendingRewrite, "the rewrites lead in a circle".to_owned()))
    }

    /// Whether a description must keep its text, so that a refused line still matches it once it is mended.
    pub(super) fn is_held(&self, origin: &str) -> bool {
        self.job.options.level < Level::Unsafe && self.refused.contains(origin)
    }

    /// Returns whether a line was applied.
    fn reword(&mut self) -> Result<bool, (Rule, Fault)> {
        let (rule, options) = (Rule::PendingRewrite, self.job.options);
        if !options.settings.rewrites.has_filled_lines() || !options.reports(rule) {
            return Ok(false);
        }
        let tool = self.original.tool.with_value(self.draft.value());
        let (pending, mut refused) = match_rewrites(&tool, &options.settings.rewrites);
        refused.findings.retain(|finding| self.refused.insert(gate::origin(&self.draft, &finding.pointer)));
        if !refused.findings.is_empty() && options.reports(Rule::BadRewrite) {
            let verdicts = self.judge(Rule::BadRewrite, refused);
            let so_far = self.latest.entry(Rule::BadRewrite).or_default();
            so_far.unfixed.extend(verdicts.unfixed);
            so_far.ignored += verdicts.ignored;
        }

        let verdicts = self.judge(rule, pending);
        let applies = !verdicts.to_fix.is_empty();
        self.latest.insert(rule, verdicts);
        if applies {
            let before = self.draft.value().clone();
            self.apply(rule, Level::Standard).map_err(|fault| (rule, fault))?;
            self.rewordings.push([before, self.draft.value().clone()]);
            self.tokens.after = self.count();
        }
        Ok(applies)
    }

    /// `--lossless` applies no rewrite, so its figure needs a run without them.
    fn lossless_alone(&self) -> Result<usize, (Rule, Fault)> {
        let mut run = Engine::new(self.original, self.limits, self.gate, self.job, self.thrift);
        if self.job.counter.is_some() {
            run.settle_at(Level::Lossless)?;
        }
        Ok(run.tokens.after)
    }
}
