//! The findings about the entries of tool lists, which need not be tools.

use super::diagnostic::Diagnostic;
use super::gate::Gate;
use super::job::LintFile;
use super::options::Options;
use super::outcome::{Linted, Locator, Mode};
use crate::rules::{Pass, Report, Rule};
use crate::tool::ToolFile;
use crate::tool::listing::Listing;

/// No fix moves or mends an entry, so each finding is also among those that are left.
pub(super) fn report(file: &LintFile<'_>, options: &Options, mode: Mode, outcome: &mut Linted) {
    let (mut subjects, mut findings) = (Vec::new(), Vec::new());
    for listing in Listing::all(file.document) {
        for rule in Rule::all().filter(|rule| options.reports(*rule)) {
            for pass in rule.passes() {
                let Pass::Entries(check) = pass else { continue };
                let mut reports: Vec<Report> = listing.entries.iter().map(|_| Report::default()).collect();
                check(&listing, &options.settings, &mut reports);
                for (entry, report) in listing.entries.iter().zip(reports) {
                    for finding in report.findings {
                        let pointer = format!("{}{}", entry.tool.pointer(), finding.pointer);
                        if Gate::new(&entry.tool, file.job(options, None)).ignores(rule, &pointer) {
                            outcome.ignored += 1;
                        } else {
                            subjects.push(entry.tool.clone());
                            findings.push(vec![Diagnostic::new(rule, finding.severity, pointer, finding.message)]);
                        }
                    }
                }
            }
        }
    }
    if findings.is_empty() {
        return;
    }
    let add = |list: &mut Vec<Diagnostic>, document: &dyn ToolFile| {
        list.extend(Locator::new(document).locate_all(&subjects, findings.iter()));
        list.sort_by_key(|finding| (finding.span.start, finding.rule));
    };
    add(&mut outcome.found, file.document);
    if mode == Mode::Fix {
        let fixed = outcome.fixed.as_deref().and_then(|text| file.document.reread(text));
        add(&mut outcome.left, fixed.as_deref().unwrap_or(file.document));
    }
}
