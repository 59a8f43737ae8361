//! Where the rewrites file stands, and what to do next.

use super::brief::RULES;
use super::survey::Survey;
use crate::lint::{Diagnostic, Options};
use crate::rules::Rule;
use crate::term::page::{Medium, Page};
use crate::term::style::{BAD, BOLD, CAUTION, counted, percent, thousands};
use crate::tool::{dotted_name, parameter_at};

const MOST_NAMED_FILES: usize = 3;

pub(crate) struct RewriteReport<'a> {
    pub file: String,
    /// With the file as it is now.
    pub survey: &'a Survey,
    pub options: &'a Options,
    /// What the model gave up on and why, if there was a model.
    pub failed: Option<Vec<(String, String)>>,
    pub will_fix: bool,
    pub is_quiet: bool,
}

impl RewriteReport<'_> {
    pub fn is_complete(&self) -> bool {
        self.survey.long.is_empty() && self.refused().next().is_none()
    }

    pub fn page(&self) -> String {
        let mut page = Page::new(Medium::Terminal);
        let named = |finding: &Diagnostic| {
            let name = dotted_name(&finding.tool, parameter_at(finding.pointer_in_tool()).as_deref());
            format!("{name}: {}", finding.message)
        };
        for finding in self.ready().filter(|finding| !self.is_quiet && finding.message.contains('`')) {
            page.labelled(CAUTION, "review", &named(finding));
        }
        self.refused().for_each(|finding| page.labelled(BAD, "refused", &named(finding)));
        for (name, fault) in self.failed.iter().flatten() {
            page.labelled(CAUTION, "left empty", &format!("{name}: {fault}"));
        }
        page.gap();
        self.totals(&mut page);
        if !self.is_quiet {
            self.next_step(&mut page);
        }
        page.finish()
    }

    fn ready(&self) -> impl Iterator<Item = &Diagnostic> {
        self.survey.findings.iter().filter(|finding| finding.rule == Rule::PendingRewrite)
    }

    fn refused(&self) -> impl Iterator<Item = &Diagnostic> {
        self.survey.findings.iter().filter(|finding| finding.rule == Rule::BadRewrite)
    }

    fn totals(&self, page: &mut Page) {
        let (ready, refused, empty) = (self.ready().count(), self.refused().count(), self.survey.long.len());
        if ready + refused + empty == 0 {
            return page.line("Nothing to rewrite: a fix leaves no description that is reported as too long.");
        }
        let [refused, empty] = [refused, empty].map(thousands);
        page.line(&format!("{}: {} ready, {refused} refused, {empty} to write.", self.file, counted(ready, "rewrite")));
        let is_over_cap = |finding: &&Diagnostic| {
            let settings = &self.options.settings;
            let cap = parameter_at(finding.pointer_in_tool()).map_or(settings.tool_cap, |_| settings.parameter_cap);
            finding.fix.iter().flat_map(|fix| &fix.proposed).any(|new| new.chars().count() > cap)
        };
        match self.ready().filter(is_over_cap).count() {
            0 => {}
            over => page.line(&format!("Over the cap, and accepted all the same: {}.", counted(over, "rewrite"))),
        }
        if !self.will_fix && ready > 0 {
            let tokens = self.survey.tokens;
            let share = percent(tokens.saved() as f64, tokens.before as f64);
            let [before, after] = [tokens.before, tokens.after].map(thousands);
            page.line(&format!("Tokens (o200k_base) with a fix: {before} → {after}, {share:.1}% less."));
        }
    }

    fn next_step(&self, page: &mut Page) {
        if self.refused().next().is_some() {
            page.line("Mend each refused line, or set its `new` to null to have it written anew.");
        }
        match (self.survey.long.is_empty(), &self.failed) {
            (false, None) => self.brief(page),
            (false, Some(_)) => {
                page.line("Run it again for another try, or with no model for a brief to fill them by.")
            }
            (true, _) if !self.will_fix && self.ready().next().is_some() => {
                page.line("Read the file, test it with `schemacomp eval`, and apply it with --fix.");
            }
            (true, _) => {}
        }
    }

    fn brief(&self, page: &mut Page) {
        let files = match self.survey.files.split_at_checked(MOST_NAMED_FILES) {
            Some((named, rest @ [_, ..])) => format!("{} and {} more", named.join(", "), thousands(rest.len())),
            _ => self.survey.files.join(", "),
        };
        page.heading(BOLD, "Brief, for a person or a coding agent (or pass --llm to have a model do it)");
        page.line(&format!(
            "In {}, replace each \"new\": null with a shorter wording of that line's `old`, as a JSON string.",
            self.file
        ));
        page.line("`old` describes a `tool`, or its `parameter`, to a model that calls it. Change nothing else.");
        page.line(&format!("The tools are in {files}."));
        RULES.iter().for_each(|rule| page.item(rule));
        page.line("Then run this command again. It checks each line, and exits with 0 once all are filled and pass.");
        page.line("Add --fix to apply them.");
    }
}
