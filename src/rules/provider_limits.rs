//! The rules that report what providers refuse: `strict-mode`, `unsupported-keyword`, `too-many-tools`, and parts of
//! `invalid-name`, `invalid-schema` and `malformed-tool`.

use std::cell::LazyCell;

use super::finding::{Report, Severity};
use super::pass::ToolList;
use super::settings::RuleSettings;
use crate::schema::Outline;
use crate::tool::limits::{self, Check, Evidence, Limit, When};
use crate::tool::listing::Listing;
use crate::tool::{Inspected, Provider, Tool};

#[derive(PartialEq)]
enum Topic {
    Name,
    Description,
    Field,
    Validity,
    Strict,
    Keyword,
}

pub(super) fn check_names(inspected: &Inspected<'_>, settings: &RuleSettings, report: &mut Report) {
    check(inspected, settings, &Topic::Name, report);
}

pub(super) fn check_fields(inspected: &Inspected<'_>, settings: &RuleSettings, report: &mut Report) {
    check(inspected, settings, &Topic::Field, report);
}

pub(super) fn check_validity(inspected: &Inspected<'_>, settings: &RuleSettings, report: &mut Report) {
    check(inspected, settings, &Topic::Validity, report);
}

pub(super) fn check_strict(inspected: &Inspected<'_>, settings: &RuleSettings, report: &mut Report) {
    check(inspected, settings, &Topic::Strict, report);
}

pub(super) fn check_keywords(inspected: &Inspected<'_>, settings: &RuleSettings, report: &mut Report) {
    check(inspected, settings, &Topic::Keyword, report);
}

pub(super) fn check_strict_list(list: &ToolList<'_>, settings: &RuleSettings, reports: &mut [Report]) {
    check_totals(list, settings, true, reports);
}

pub(super) fn check_list(list: &ToolList<'_>, settings: &RuleSettings, reports: &mut [Report]) {
    check_totals(list, settings, false, reports);
}

/// Reports the deferred tools of a request that has nothing to load them with.
pub(super) fn check_deferred(listing: &Listing<'_>, _: &RuleSettings, reports: &mut [Report]) {
    let Some(request) = listing.request.filter(|request| !request.is_addition) else { return };
    let Some(search) = &request.api.search else { return };
    let is_missing = LazyCell::new(|| !request.offers(search));
    for (entry, report) in listing.entries.iter().zip(reports) {
        if entry.tool.is_deferred() && *is_missing {
            let message = format!("a deferred tool is refused by {} without a `{search}` tool", request.api.name);
            report.flag(Severity::Error, "/defer_loading", message);
        }
    }
}

fn check(inspected: &Inspected<'_>, settings: &RuleSettings, topic: &Topic, report: &mut Report) {
    let own = inspected.tool.provider();
    let providers = providers(own.as_ref(), settings);
    for breach in inspected.breaches() {
        if topic_of(breach.limit) == *topic && breach.limit.binds(&inspected.tool, providers) {
            report.flag(
                severity(breach.limit),
                &breach.pointer,
                format!("{} is {}", breach.what, breach.limit.verdict(providers)),
            );
        }
    }
}

/// Reports on the tool with which the list passes a limit.
fn check_totals(list: &ToolList<'_>, settings: &RuleSettings, strict: bool, reports: &mut [Report]) {
    for limit in limits::all().iter().filter(|limit| list.is_written_list && (limit.when == When::Strict) == strict) {
        let Check::MostInList(amount) = limit.check else { continue };
        let mut total = 0;
        for (tool, report) in list.tools.iter().zip(reports.iter_mut()) {
            let own = tool.provider();
            let providers = providers(own.as_ref(), settings);
            if limit.binds(tool, providers) {
                total += amount.measure(&outline_if(strict, tool));
            }
            if total > amount.most() {
                // A documented limit and a reported one can be the same.
                if strict || report.findings.is_empty() {
                    report.flag(
                        severity(limit),
                        "/name",
                        format!("a request with over {amount} is {}", limit.verdict(providers)),
                    );
                }
                break;
            }
        }
    }
}

/// Only strict limits count anything inside the tools.
fn outline_if<'a>(is_needed: bool, tool: &Tool<'a>) -> Outline<'a> {
    Outline::new(tool.schema().filter(|_| is_needed), "")
}

fn providers<'a>(own: Option<&'a Provider>, settings: &'a RuleSettings) -> &'a [Provider] {
    if settings.targets.is_empty() { own.map(std::slice::from_ref).unwrap_or_default() } else { &settings.targets }
}

fn topic_of(limit: &Limit) -> Topic {
    match limit.check {
        _ if limit.when == When::Strict => Topic::Strict,
        Check::NamePunctuation(_)
        | Check::NameStartsWithLetter
        | Check::NameLength(_)
        | Check::PropertyNames { .. } => Topic::Name,
        Check::DescriptionNotEmpty => Topic::Description,
        Check::FieldTypes(_) => Topic::Field,
        Check::RootIsObject | Check::ValidAs2020 | Check::InputExamplesValid => Topic::Validity,
        _ => Topic::Keyword,
    }
}

fn severity(limit: &Limit) -> Severity {
    match limit.known {
        Evidence::Documented => Severity::Error,
        Evidence::Reported | Evidence::Advised => Severity::Warning,
    }
}
