//! Fixing one part of a file, from its tools to its verified new text.
//!
//! A part is one tool where the format can write each by itself, and otherwise the whole file. No draft outlives its part.

use std::ops::Range;

use rayon::prelude::*;

use super::compress::compress;
use super::compressed::{Compressed, Tokens, unverified};
use super::diagnostic::Diagnostic;
use super::gate::Gate;
use super::job::{Job, LintFile};
use super::outcome::{Linted, Mode};
use crate::rules::Rival;
use crate::text::pointer;
use crate::tool::{Draft, Tool, ToolFile};
use crate::verify::Intended;

/// The part's bytes in the file and its outcome, whose spans count from there; and the tools' new descriptions.
///
/// `lasting` has the findings of each tool that no fix moves or mends.
pub(super) fn fix(
    file: &LintFile<'_>,
    tools: &[Tool<'_>],
    lasting: &[Vec<Diagnostic>],
    rivals: &[Rival<'_>],
    job: Job<'_>,
    mode: Mode,
) -> ((Range<usize>, Linted), Vec<String>) {
    let part = file.document.part(tools[0].pointer());
    let (start, document, base) = match &part {
        Some((start, part)) => (*start, &**part, tools[0].pointer()),
        None => (0, file.document, ""),
    };
    let whole = |tool: &Tool<'_>| {
        tool.with_value(pointer::get(document.value(), tool.pointer()).expect("a tool is in its part"))
    };
    let tools: Vec<_> = tools.iter().map(whole).collect();
    let fix_tool = |index: usize| {
        let job = Job { document: Some(document), rival: rivals[index], ..job };
        let mut result = compress(&tools[index], job);
        for finding in &lasting[index] {
            if Gate::new(&tools[index], job).ignores(finding.rule, &finding.pointer) {
                result.ignored += 1;
            } else {
                result.left.push(finding.clone());
                result.found.push(finding.clone());
            }
        }
        result
    };
    let mut results: Vec<_> = (0..tools.len()).into_par_iter().map(fix_tool).collect();

    let drafts: Vec<_> = results.iter().map(|result| &result.draft).filter(|draft| draft.is_changed()).collect();
    let text = (!drafts.is_empty()).then(|| document.with_drafts(&drafts));
    let reread = text.as_deref().and_then(|text| document.reread(text));
    let reread = reread.filter(|new| holds_drafts(document, &**new, base, &tools, &results));

    let (mut outcome, mut descriptions) = (Linted { tools: tools.len(), ..Linted::default() }, Vec::new());
    let omits_found = mode == Mode::Fix && job.options.omits_fixed && file.tools.len() > 1;
    for (tool, result) in tools.iter().zip(&mut results) {
        match &reread {
            _ if !result.draft.is_changed() => {}
            Some(new) => outcome.changes.push([document.span(tool.pointer()), new.span(tool.pointer())]),
            None => {
                let why = unverified(tool, "the file's new text would not read back as intended");
                result.revert(Draft::new(tool.pointer(), tool.value()), why);
            }
        }
        descriptions.push(description(tool, &result.draft));
        outcome.tokens += result.tokens;
        outcome.undeferred += if tool.is_deferred() { Tokens::default() } else { result.tokens };
        outcome.ignored += result.ignored;
        result.found.iter().for_each(|finding| outcome.by_rule.count(finding));
        result.found.retain(|finding| !omits_found || finding.loses_guards());
        outcome.found.extend(result.found.drain(..).map(|finding| finding.in_text(tool, document)));
        if mode == Mode::Fix {
            let new = reread.as_deref().unwrap_or(document);
            outcome.left.extend(result.left.drain(..).map(|finding| finding.in_text(tool, new)));
        }
        outcome.kept.extend(result.kept.drain(..).map(|kept| kept.in_text(tool, document)));
    }
    [&mut outcome.found, &mut outcome.left, &mut outcome.kept].into_iter().for_each(Vec::shrink_to_fit);
    let is_verified = reread.is_some();
    drop(reread);
    outcome.fixed = text.filter(|_| is_verified);
    ((start..start + document.text().len(), outcome), descriptions)
}

pub(super) fn description(tool: &Tool<'_>, draft: &Draft) -> String {
    tool.with_value(draft.value()).description().unwrap_or_default().to_owned()
}

/// Whether the new text holds at `base` exactly what the old one did, with the drafts in place of the tools.
fn holds_drafts(
    old: &dyn ToolFile,
    new: &dyn ToolFile,
    base: &str,
    tools: &[Tool<'_>],
    results: &[Compressed],
) -> bool {
    let replacements = tools.iter().zip(results).map(|(tool, result)| (tool.value(), result.draft.value()));
    let values = pointer::get(old.value(), base).zip(pointer::get(new.value(), base));
    values.is_some_and(|(old, new)| Intended::new(old, replacements).is(new))
}
