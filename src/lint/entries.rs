//! The findings about the entries of tool lists, which need not be tools.

use std::cell::LazyCell;

use super::diagnostic::Diagnostic;
use super::gate::Gate;
use super::job::LintFile;
use super::options::Options;
use super::outcome::{Linted, Mode};
use crate::rules::{Pass, Report, Rule};
use crate::tool::listing::Listing;

/// No fix moves or mends an entry, so each finding is also among those that are left.
pub(super) fn report(file: &LintFile<'_>, options: &Options, mode: Mode, outcome: &mut Linted) {
    let fixed = LazyCell::new(|| outcome.fixed.as_deref().and_then(|text| file.document.reread(text)));
    for listing in Listing::all(file.document) {
        for rule in Rule::all().filter(|rule| options.reports(*rule)) {
            for pass in rule.passes() {
                let Pass::Entries(check) = pass else { continue };
                let mut reports: Vec<Report> = listing.entries.iter().map(|_| Report::default()).collect();
                check(&listing, &options.settings, &mut reports);
                for (tool, report) in listing.entries.iter().map(|entry| &entry.tool).zip(reports) {
                    for finding in report.findings {
                        let finding = Diagnostic::of(rule, tool.pointer(), finding);
                        if Gate::new(tool, file.job(options, None)).ignores(rule, &finding.pointer) {
                            outcome.ignored += 1;
                            continue;
                        }
                        if mode == Mode::Fix {
                            outcome.left.push(finding.clone().in_text(tool, fixed.as_deref().unwrap_or(file.document)));
                        }
                        outcome.by_rule.count(&finding);
                        outcome.found.push(finding.in_text(tool, file.document));
                    }
                }
            }
        }
    }
}
