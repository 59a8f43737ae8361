//! Budgets as GitHub annotations.

use super::inventory::{changes_summary, coverage, signed, warnings};
use super::page::LARGEST_CHANGES;
use super::sentences::SetReport;
use crate::budget::inventory::Weight;
use crate::budget::verdict::Standing;
use crate::term::escape::{github_message, github_property, terminal};
use crate::term::style::{counted, thousands};

/// One annotation for each set, and for a failure one on each of its heaviest tools.
pub(crate) fn annotations(sets: &[SetReport]) -> String {
    let mut text = String::new();
    for set in sets {
        let level = if set.outcome() == Standing::Passed { "notice" } else { "error" };
        text += &annotation(level, None, &summary(set));
        text.extend(warnings(set.inventory).into_iter().map(|warning| annotation("warning", None, &[warning])));
        if set.outcome() == Standing::Exceeded {
            text.extend(set.verdict.tools[..set.heaviest()].iter().map(|tool| {
                let weight = format!(
                    "{} is {}, {} after --fix",
                    tool.name,
                    counted(tool.tokens, "token"),
                    thousands(tool.after_fix)
                );
                annotation("warning", Some(tool), &[weight])
            }));
        }
    }
    text
}

fn summary(set: &SetReport) -> Vec<String> {
    let mut lines = vec![set.headline()];
    if set.outcome() == Standing::Exceeded {
        lines.extend([set.excess(), set.what_a_fix_does()]);
        lines.extend(set.ways_out());
    }
    lines.extend(set.why_undecided().iter().flat_map(|why| why.lines().map(str::to_owned)));
    lines.extend(coverage(set.inventory, set.is_verbose));
    lines.extend(set.notes().iter().map(|note| format!("Note: {note}.")));
    if let Some(changes) = set.changes {
        lines.push(changes_summary(changes));
        let largest = changes.tools.iter().take(LARGEST_CHANGES);
        lines.extend(largest.map(|change| format!("{} {}", signed(change.gain()), change.name)));
    }
    lines
}

fn annotation(level: &str, tool: Option<&Weight>, lines: &[String]) -> String {
    let place =
        tool.map(|tool| format!("file={},line={},", github_property(&tool.file), tool.line)).unwrap_or_default();
    let message = lines.iter().map(|line| terminal(line)).collect::<Vec<_>>().join("\n");
    format!("::{level} {place}title=schemacomp budget::{}\n", github_message(&message))
}
