//! What concerns the tools that are sent together. A tool is known here by its index among the tools of all files.

use std::collections::BTreeMap;
use std::ops::Range;
use std::path::Path;

use rayon::prelude::*;
use rustc_hash::FxHashMap;

use super::diagnostic::Diagnostic;
use super::options::Options;
use crate::rules::{Pass, Report, Rival, Rule, ToolList};
use crate::tool::{Level, Tool};

pub(super) struct Lists<'a> {
    tools: Vec<&'a Tool<'a>>,
    members: BTreeMap<List<'a>, Vec<usize>>,
}

#[derive(PartialEq, Eq, PartialOrd, Ord)]
enum List<'a> {
    /// The files of one folder that are nothing but one tool.
    Folder(Option<&'a Path>),
    /// A file's index, and a pointer into it.
    Written(usize, &'a str),
}

impl<'a> Lists<'a> {
    pub fn of(files: impl IntoIterator<Item = (Option<&'a Path>, &'a [Tool<'a>])>) -> Self {
        let mut lists = Self { tools: Vec::new(), members: BTreeMap::new() };
        for (file, (path, tools)) in files.into_iter().enumerate() {
            let folder = path.and_then(Path::parent);
            for tool in tools {
                let list = tool.list_pointer().map_or(List::Folder(folder), |list| List::Written(file, list));
                lists.members.entry(list).or_default().push(lists.tools.len());
                lists.tools.push(tool);
            }
        }
        lists
    }

    /// The findings of each tool, ignored or not.
    pub fn check(&self, options: &Options) -> Vec<Vec<Diagnostic>> {
        let mut findings = vec![Vec::new(); self.tools.len()];
        for (list, members) in &self.members {
            let tools = members.iter().map(|&member| self.tools[member]).collect();
            let list = ToolList { tools, is_written_list: matches!(list, List::Written(..)) };
            for rule in Rule::all().filter(|rule| options.reports(*rule)) {
                for pass in rule.passes() {
                    let Pass::List(check) = pass else { continue };
                    let mut reports: Vec<Report> = members.iter().map(|_| Report::default()).collect();
                    check(&list, &options.settings, &mut reports);
                    for (&member, report) in members.iter().zip(reports) {
                        let base = self.tools[member].pointer();
                        // A list's least room, of four, would be most of a large file's memory.
                        findings[member].reserve_exact(report.findings.len());
                        findings[member].extend(report.findings.into_iter().map(|own| Diagnostic::of(rule, base, own)));
                    }
                }
            }
        }
        findings
    }

    /// Calls `fix` for each range of tools, and again wherever two descriptions that differed came out the same.
    /// It gets the range's index and its tools' rivals, and also returns their new descriptions.
    pub fn fix_apart<T: Send>(
        &self,
        ranges: &[Range<usize>],
        options: &Options,
        fix: impl Fn(usize, &[Rival<'a>]) -> (T, Vec<String>) + Sync,
    ) -> Vec<T> {
        let mut rivals = vec![Rival::None; self.tools.len()];
        let (mut results, mut texts): (Vec<T>, Vec<Vec<String>>) =
            ranges.par_iter().enumerate().map(|(index, range)| fix(index, &rivals[range.clone()])).unzip();
        let first: Vec<String> = texts.iter_mut().flat_map(std::mem::take).collect();
        let mut again = |rivals: &[Rival<'a>], is_due: fn(&Rival<'a>) -> bool| -> FxHashMap<usize, String> {
            let all = results.par_iter_mut().zip(ranges).enumerate();
            let due = all.filter(|(_, (_, range))| rivals[Range::clone(range)].iter().any(is_due));
            due.flat_map_iter(|(index, (result, range))| {
                let texts;
                (*result, texts) = fix(index, &rivals[range.clone()]);
                range.clone().zip(texts)
            })
            .collect()
        };

        // Each text of each list, with the tools that came out as it.
        let mut holders: FxHashMap<(usize, &str), Vec<usize>> = FxHashMap::default();
        for (list, members) in self.members.values().enumerate() {
            members.iter().for_each(|&member| holders.entry((list, &first[member])).or_default().push(member));
        }
        let mut collisions = Vec::new();
        for (&(list, _), group) in &holders {
            let Some(&unlike) = group.iter().find(|&&member| self.differ(member, group[0])) else { continue };
            for &member in group {
                rivals[member] =
                    Rival::Text(self.before(if self.differ(member, group[0]) { group[0] } else { unlike }));
            }
            collisions.push((list, group));
        }
        if collisions.is_empty() {
            return results;
        }
        collisions.sort();

        let retried = again(&rivals, |rival| matches!(rival, Rival::Text(_)));
        let mut taken = FxHashMap::default();
        for (list, group) in collisions {
            let mut owners = FxHashMap::default();
            let stands_apart = |&member: &usize| {
                let text = (list, retried[&member].as_str());
                let is_free = !taken.contains_key(&text) && holders.get(&text).is_none_or(|holders| holders == group);
                // One left over its cap would be shortened again by the next run.
                is_free
                    && text.1.chars().count() <= options.settings.tool_cap
                    && !self.differ(*owners.entry(text).or_insert(member), member)
            };
            if group.iter().all(stands_apart) {
                taken.extend(owners);
            } else if options.level < Level::Unsafe {
                group.iter().for_each(|&member| rivals[member] = Rival::TooClose);
            }
        }
        again(&rivals, |rival| matches!(rival, Rival::TooClose));
        results
    }

    fn before(&self, tool: usize) -> &'a str {
        self.tools[tool].description().unwrap_or_default()
    }

    fn differ(&self, one: usize, other: usize) -> bool {
        let (one, other) = (self.before(one), self.before(other));
        one != other && !one.split_whitespace().eq(other.split_whitespace())
    }
}
