//! What concerns the tools that are sent together.

use std::collections::BTreeMap;

use rayon::prelude::*;
use rustc_hash::{FxHashMap, FxHashSet};

use super::compress;
use super::compressed::Compressed;
use super::diagnostic::Diagnostic;
use super::gate::Gate;
use super::job::{Job, LintFile};
use super::options::Options;
use crate::rules::{Pass, Report, Rival, Rule, ToolList};
use crate::tokens::Counter;
use crate::tool::Level;

/// The index of a file, and of a tool in it.
type ToolIndex = (usize, usize);

pub(super) struct ToolGroup {
    members: Vec<ToolIndex>,
    is_written: bool,
}

/// Each written list of several tools, and the files that are nothing but one tool.
pub(super) fn of(files: &[LintFile<'_>]) -> Vec<ToolGroup> {
    let mut lists: BTreeMap<Option<(usize, &str)>, Vec<ToolIndex>> = BTreeMap::new();
    for (file_index, file) in files.iter().enumerate() {
        for (index, tool) in file.tools.iter().enumerate() {
            lists.entry(tool.list_pointer().map(|list| (file_index, list))).or_default().push((file_index, index));
        }
    }
    lists.into_iter().map(|(key, members)| ToolGroup { members, is_written: key.is_some() }).collect()
}

impl ToolGroup {
    pub fn check(&self, files: &[LintFile<'_>], results: &mut [Vec<Compressed>], options: &Options) {
        let tools = self.members.iter().map(|&(file, index)| &files[file].tools[index]).collect();
        let list = ToolList { tools, is_written_list: self.is_written };
        for rule in Rule::all().filter(|rule| options.reports(*rule)) {
            for pass in rule.passes() {
                let Pass::List(check) = pass else { continue };
                let mut reports: Vec<Report> = self.members.iter().map(|_| Report::default()).collect();
                check(&list, &options.settings, &mut reports);
                for (&(file, index), report) in self.members.iter().zip(reports) {
                    let tool = &files[file].tools[index];
                    for finding in report.findings {
                        let pointer = format!("{}{}", tool.pointer(), finding.pointer);
                        let finding = Diagnostic::new(rule, finding.severity, pointer, finding.message);
                        add_lasting(
                            &Gate::new(tool, files[file].job(options, None)),
                            &mut results[file][index],
                            finding,
                        );
                    }
                }
            }
        }
    }

    /// Shortens again wherever two descriptions that differed came out the same.
    pub fn keep_apart(
        &self,
        files: &[LintFile<'_>],
        results: &mut [Vec<Compressed>],
        options: &Options,
        counter: Option<&Counter>,
    ) {
        let before = |(file, index): ToolIndex| files[file].tools[index].description().unwrap_or_default();
        let after = |(file, index): ToolIndex, result: &Compressed| {
            files[file].tools[index].with_value(result.draft.value()).description().unwrap_or_default().to_owned()
        };
        let again = |(file, index): ToolIndex, rival| {
            compress::compress(&files[file].tools[index], Job { rival, ..files[file].job(options, counter) })
        };
        let mut by_text: FxHashMap<String, Vec<ToolIndex>> = FxHashMap::default();
        for &member in self.members.iter().filter(|_| self.members.len() > 1) {
            by_text.entry(after(member, &results[member.0][member.1])).or_default().push(member);
        }
        let mut collisions: Vec<_> =
            by_text.values().filter(|group| group.iter().any(|m| differ(before(*m), before(group[0])))).collect();
        collisions.sort();

        let mut taken: FxHashSet<String> = FxHashSet::default();
        for group in collisions {
            let unlike_first = group.iter().map(|member| before(*member)).find(|text| differ(text, before(group[0])));
            let rival = |member| {
                if differ(before(member), before(group[0])) {
                    before(group[0])
                } else {
                    unlike_first.unwrap_or_default()
                }
            };
            let mut retried: Vec<_> =
                group.par_iter().map(|&member| again(member, Rival::Text(rival(member)))).collect();

            let mut owners: FxHashMap<String, ToolIndex> = FxHashMap::default();
            let stands_apart = |(&member, result): (&ToolIndex, &Compressed)| {
                let text = after(member, result);
                let is_free = !taken.contains(&text) && by_text.get(&text).is_none_or(|holders| holders == group);
                // One left over its cap would be shortened again by the next run.
                is_free
                    && text.chars().count() <= options.settings.tool_cap
                    && !differ(before(*owners.entry(text).or_insert(member)), before(member))
            };
            if group.iter().zip(&retried).all(stands_apart) {
                taken.extend(owners.into_keys());
            } else if options.level < Level::Unsafe {
                retried = group.par_iter().map(|&member| again(member, Rival::TooClose)).collect();
            }
            for (&(file, index), result) in group.iter().zip(retried) {
                results[file][index] = result;
            }
        }
    }
}

fn differ(a: &str, b: &str) -> bool {
    !a.split_whitespace().eq(b.split_whitespace())
}

/// Adds a finding that no fix moves or mends.
pub(super) fn add_lasting(gate: &Gate<'_>, result: &mut Compressed, finding: Diagnostic) {
    if gate.ignores(finding.rule, &finding.pointer) {
        result.ignored += 1;
    } else {
        result.left.push(finding.clone());
        result.found.push(finding);
    }
}
