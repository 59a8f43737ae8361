//! Sorting the files of a run by the configuration that governs them.

use std::collections::{BTreeMap, HashMap, HashSet};
use std::path::PathBuf;

use super::request::CheckRequest;
use crate::config::{Config, ConfigChoice, LintOverrides};
use crate::lint::Options;
use crate::project::{Discovery, Failure, FileQuery, Input, discover};
use crate::rules::Rule;

/// The files under one configuration.
pub(crate) struct Project {
    pub config: Config,
    pub options: Options,
    pub discovery: Discovery,
}

/// There is always at least one.
pub(crate) fn find_projects(request: &CheckRequest) -> Result<Vec<Project>, Failure> {
    let mut projects = Vec::new();
    let mut seen = HashSet::new();
    for (config, paths) in
        Config::load_each(&request.config, &request.files.paths, request.files.stdin_filename.as_deref())?
    {
        let mut discovery = discover(&config.scope(FileQuery { paths, ..request.files.clone() })?);
        discovery.inputs.retain(|input| seen.insert(input.identity.clone()));
        let nested = split_off_nested(&mut discovery.inputs, &config, &request.config);
        projects.push(Project::new(config, discovery, request)?);
        for (file, inputs) in nested {
            projects.push(nested_project(Config::read(Some(file))?, inputs, request)?);
        }
    }
    Ok(projects)
}

impl Project {
    /// Whether no flag changes which descriptions are too long, so that the run can tell which accepted lengths are stale.
    pub fn judges_lengths_as_configured(&self) -> bool {
        let caps = |options: &Options| -> Vec<_> {
            Rule::all().filter(|rule| options.reports(*rule)).filter_map(|rule| rule.cap(&options.settings)).collect()
        };
        let own = caps(&self.options);
        own.len() == Rule::all().filter(|rule| rule.is_about_length()).count()
            && self.config.lint_options(&LintOverrides::default()).is_ok_and(|configured| caps(&configured) == own)
    }

    fn new(config: Config, discovery: Discovery, request: &CheckRequest) -> Result<Self, Failure> {
        let options = Options { omits_fixed: !request.needs.lists_fixed, ..config.lint_options(&request.lint)? };
        Ok(Self {
            config,
            options: if request.wants_findings { options } else { options.fixing_rules_only() },
            discovery,
        })
    }
}

/// Takes out the files that have a nearer configuration than the walk that met them.
fn split_off_nested(inputs: &mut Vec<Input>, config: &Config, choice: &ConfigChoice) -> BTreeMap<PathBuf, Vec<Input>> {
    let mut by_folder = HashMap::new();
    let mut nested: BTreeMap<PathBuf, Vec<Input>> = BTreeMap::new();
    inputs.retain(|input| {
        let folder = input.path.parent().unwrap_or(&input.path);
        let nearest = by_folder.entry(folder.to_owned()).or_insert_with(|| choice.file_for(folder));
        let is_nested =
            |file: &&PathBuf| config.file.as_ref().is_none_or(|own| own != *file && file.starts_with(&config.root));
        let other = nearest.as_ref().filter(is_nested);
        other.map(|file| nested.entry(file.clone()).or_default().push(input.clone())).is_none()
    });
    nested
}

/// The files are treated as a hook would treat them, so that the two agree.
fn nested_project(config: Config, mut inputs: Vec<Input>, request: &CheckRequest) -> Result<Project, Failure> {
    let paths = inputs.iter().map(|input| input.path.clone()).collect();
    let discovery = discover(&config.scope(FileQuery { paths, force_exclude: true, ..FileQuery::default() })?);
    let wanted: HashSet<_> = discovery.inputs.iter().map(|input| &input.path).collect();
    inputs.retain(|input| wanted.contains(&input.path));
    Project::new(config, Discovery { inputs, ..discovery }, request)
}
