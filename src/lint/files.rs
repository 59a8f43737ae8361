//! Linting whole files: the lists, then each part, then the parts put together.

use std::path::Path;

use rayon::prelude::*;
use rustc_hash::FxHashMap;

use super::compress::compress;
use super::diagnostic::Diagnostic;
use super::job::{Job, LintFile};
use super::lists::Lists;
use super::options::Options;
use super::outcome::{Linted, Mode};
use super::{entries, part};
use crate::rules::{Rule, Severity};
use crate::text::pointer;
use crate::tokens::Counter;
use crate::tool::{Draft, Tool, ToolFile};

/// Each tool as a fix leaves it, for commands that want no report.
pub(crate) fn drafts(
    document: &dyn ToolFile,
    tools: &[Tool<'_>],
    options: &Options,
    path: Option<&Path>,
) -> Vec<Draft> {
    drafts_for(tools, Job { document: Some(document), file: path, ..Job::new(options) })
}

/// As [`drafts`], for tools that did not come as text.
pub(crate) fn drafts_of_values(tools: &[Tool<'_>], options: &Options) -> Vec<Draft> {
    drafts_for(tools, Job::new(options))
}

fn drafts_for(tools: &[Tool<'_>], job: Job<'_>) -> Vec<Draft> {
    let each: Vec<_> = (0..tools.len()).map(|index| index..index + 1).collect();
    Lists::of([(job.file, tools)]).fix_apart(&each, job.options, |index, rivals| {
        let draft = compress(&tools[index], Job { rival: rivals[0], ..job }).draft;
        let description = part::description(&tools[index], &draft);
        (draft, vec![description])
    })
}

/// Lints files together, since those of one folder that hold a single tool count as one list.
pub(crate) fn lint(files: &[LintFile<'_>], options: &Options, counter: &Counter, mode: Mode) -> Vec<Linted> {
    let lists = Lists::of(files.iter().map(|file| (file.path, file.tools)));
    let mut lasting = lists.check(options);
    let (mut parts, mut ranges, mut part_counts, mut first) = (Vec::new(), Vec::new(), Vec::new(), 0);
    for file in files {
        report_duplicate_keys(file, &mut lasting[first..], options);
        let each = file.tools.chunks(if file.document.has_parts() { 1 } else { usize::MAX });
        part_counts.push(each.len());
        for tools in each {
            parts.push((file, tools));
            ranges.push(first..first + tools.len());
            first += tools.len();
        }
    }
    let fixed = lists.fix_apart(&ranges, options, |index, rivals| {
        let (file, tools) = parts[index];
        let job = file.job(options, Some(counter));
        part::fix(file, tools, &lasting[ranges[index].clone()], rivals, job, mode)
    });
    drop(lasting);

    let mut fixed = fixed.into_iter();
    let by_file: Vec<Vec<_>> = part_counts.into_iter().map(|count| fixed.by_ref().take(count).collect()).collect();
    drop(fixed);
    let finish = |(file, parts): (&LintFile<'_>, _)| {
        let mut outcome = Linted::joined(file.document.text(), parts);
        entries::report(file, options, mode, &mut outcome);
        outcome.locate(file.document.text());
        outcome
    };
    files.par_iter().zip(by_file).map(finish).collect()
}

/// Keys repeated outside every tool are the rest of the file's business.
fn report_duplicate_keys(file: &LintFile<'_>, findings: &mut [Vec<Diagnostic>], options: &Options) {
    let rule = Rule::DuplicateKey;
    if file.document.duplicate_keys().is_empty() || !options.reports(rule) {
        return;
    }
    let owners: FxHashMap<_, _> = file.tools.iter().map(Tool::pointer).zip(0..).collect();
    for duplicate in file.document.duplicate_keys() {
        let Some(&index) = pointer::ancestry(&duplicate.pointer).find_map(|at| owners.get(at)) else { continue };
        let key = pointer::last(&duplicate.pointer).unwrap_or_default();
        let message = format!("`{key}` is written twice, and parsers differ on which one counts");
        let own: &mut Vec<_> = &mut findings[index];
        own.push(Diagnostic::new(rule, Severity::Error, duplicate.pointer.clone(), message));
    }
}
