//! Sorting the files of a run by the configuration that governs them.

use std::collections::{BTreeMap, HashMap, HashSet};
use std::path::PathBuf;

use super::Args;
use crate::cli::args::Global;
use crate::cli::config::{Config, governing_file};
use crate::cli::discover::{Discovery, FileArgs, Input, discover};
use crate::cli::lint_args::LintArgs;
use crate::cli::status::Failure;
use crate::compress::Options;
use crate::rules::Rule;

/// The files under one configuration.
pub(super) struct Project {
    pub config: Config,
    pub options: Options,
    pub discovery: Discovery,
}

/// There is always at least one.
pub(super) fn find(args: &Args, global: &Global) -> Result<Vec<Project>, Failure> {
    let mut projects = Vec::new();
    let mut seen = HashSet::new();
    for (config, paths) in Config::load_each(global, &args.files.paths, args.files.stdin_filename.as_deref())? {
        let mut discovery = discover(&FileArgs { paths, ..args.files.clone() }, &config)?;
        discovery.inputs.retain(|input| seen.insert(input.identity.clone()));
        let nested = split_off_nested(&mut discovery.inputs, &config, global);
        projects.push(Project::new(config, discovery, args)?);
        for (file, inputs) in nested {
            projects.push(nested_project(Config::read(Some(file))?, inputs, args)?);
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
            && LintArgs::default().options(&self.config).is_ok_and(|configured| caps(&configured) == own)
    }

    fn new(config: Config, discovery: Discovery, args: &Args) -> Result<Self, Failure> {
        let options = args.lint.options(&config)?;
        // The text that goes with a diff names no finding, so the rules without a fix need not run.
        let is_bare_diff = args.diff && args.format().is_for_terminal();
        Ok(Self { config, options: if is_bare_diff { options.fixing_rules_only() } else { options }, discovery })
    }
}

/// Takes out the files that have a nearer configuration than the walk that met them.
fn split_off_nested(inputs: &mut Vec<Input>, config: &Config, global: &Global) -> BTreeMap<PathBuf, Vec<Input>> {
    let mut by_folder = HashMap::new();
    let mut nested: BTreeMap<PathBuf, Vec<Input>> = BTreeMap::new();
    inputs.retain(|input| {
        let folder = input.path.parent().unwrap_or(&input.path);
        let nearest = by_folder.entry(folder.to_owned()).or_insert_with(|| governing_file(global, folder));
        let is_nested =
            |file: &&PathBuf| config.file.as_ref().is_none_or(|own| own != *file && file.starts_with(&config.root));
        let other = nearest.as_ref().filter(is_nested);
        other.map(|file| nested.entry(file.clone()).or_default().push(input.clone())).is_none()
    });
    nested
}

/// The files are treated as a hook would treat them, so that the two agree.
fn nested_project(config: Config, mut inputs: Vec<Input>, args: &Args) -> Result<Project, Failure> {
    let paths = inputs.iter().map(|input| input.path.clone()).collect();
    let discovery = discover(&FileArgs { paths, force_exclude: true, ..FileArgs::default() }, &config)?;
    let wanted: HashSet<_> = discovery.inputs.iter().map(|input| &input.path).collect();
    inputs.retain(|input| wanted.contains(&input.path));
    Project::new(config, Discovery { inputs, ..discovery }, args)
}
