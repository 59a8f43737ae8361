//! Finding and reading `schemacomp.toml`. What a caller gives comes first, then the file, then the default.

use std::collections::BTreeMap;
use std::num::NonZeroUsize;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use serde::Deserialize;

use crate::audit::AuditSettings;
use crate::budget::BudgetSettings;
use crate::lint::{Ignore, Ignores, Options};
use crate::project::source::read_text;
use crate::project::{
    Failure, FileQuery, HOW_TO_CONFIGURE, Patterns, REWRITES_FILE, SERVER_PREFIX, Scope, absolute, read_rewrites, shown,
};
use crate::rules::{Rewrites, Rule, RuleSettings};
use crate::select::SelectionSettings;
use crate::servers::{self, Servers};
use crate::tokens::{Counter, Models, Overrides};
use crate::tool::{Level, Provider};
use crate::trim;

/// Which configuration to read.
#[derive(Clone, Default)]
pub(crate) enum ConfigChoice {
    /// The nearest at or above each path.
    #[default]
    Nearest,
    File(PathBuf),
    Isolated,
}

impl ConfigChoice {
    pub fn file_for(&self, path: &Path) -> Option<PathBuf> {
        match self {
            Self::Nearest => {
                absolute(path).ancestors().map(|folder| folder.join(FILE_NAME)).find(|file| file.is_file())
            }
            Self::File(file) => Some(file.clone()),
            Self::Isolated => None,
        }
    }
}

/// What a caller sets in place of the linter's settings. What is empty follows the configuration.
#[derive(Clone, Default)]
pub(crate) struct LintOverrides {
    pub level: Option<Level>,
    pub select: Vec<Rule>,
    pub extend_select: Vec<Rule>,
    pub ignore: Vec<Rule>,
    pub target: Vec<Provider>,
    pub tool_description_cap: Option<NonZeroUsize>,
    pub parameter_description_cap: Option<NonZeroUsize>,
    pub rewrites: Option<PathBuf>,
    /// Whether a rewrites file that is named may be missing, for the command that makes it.
    pub creates_rewrites: bool,
}

pub(crate) const FILE_NAME: &str = "schemacomp.toml";

#[derive(Default, Deserialize)]
#[serde(default, deny_unknown_fields, rename_all = "kebab-case")]
pub(crate) struct Config {
    /// The file that was read, if any.
    #[serde(skip)]
    pub file: Option<PathBuf>,
    /// The absolute folder from which the file's paths start. Those below have been made absolute.
    #[serde(skip)]
    pub root: PathBuf,
    /// Whether the rewrites file is read only if it is named.
    #[serde(skip)]
    pub skips_usual_rewrites: bool,

    pub paths: Vec<PathBuf>,
    pub include: Vec<String>,
    pub exclude: Vec<String>,

    pub level: Level,
    pub tool_description_cap: Option<NonZeroUsize>,
    pub parameter_description_cap: Option<NonZeroUsize>,
    pub target: Vec<Provider>,
    pub select: Option<Vec<Rule>>,
    pub ignore: Vec<Rule>,
    pub unfixable: Vec<Rule>,
    pub allowed_names: Vec<String>,
    pub rewrites: Option<PathBuf>,
    pub ignores: Vec<Ignore>,
    /// By file, and then by the description's place.
    pub accepted_lengths: BTreeMap<String, BTreeMap<String, usize>>,
    /// The default for `--model`.
    pub model: Option<String>,

    pub models: Overrides,
    pub budget: BudgetSettings,
    pub selection: SelectionSettings,
    pub trim: trim::Options,
    pub audit: AuditSettings,
    pub servers: Servers,
}

impl Config {
    /// The one configuration that governs `paths`, or the working folder if there are none.
    pub fn load(choice: &ConfigChoice, paths: &[PathBuf]) -> Result<Self, Failure> {
        let mut groups = Self::load_each(choice, paths, None)?.into_iter().map(|(config, _)| config);
        let first = groups.next().unwrap_or_default();
        match groups.next() {
            None => Ok(first),
            Some(second) => Err(Failure::new(format!(
                "the paths have different configurations ({} and {}); choose one with --config",
                first.name(),
                second.name()
            ))),
        }
    }

    /// Each configuration that governs some of `paths`, with those paths. There is always at least one.
    pub fn load_each(
        choice: &ConfigChoice,
        paths: &[PathBuf],
        stdin_name: Option<&Path>,
    ) -> Result<Vec<(Self, Vec<PathBuf>)>, Failure> {
        let mut groups: Vec<(Option<PathBuf>, Vec<PathBuf>)> = Vec::new();
        for path in paths {
            let file = choice.file_for(stdin_name.filter(|_| path == Path::new("-")).unwrap_or(path));
            match groups.iter_mut().find(|(known, _)| *known == file) {
                Some((_, members)) => members.push(path.clone()),
                None => groups.push((file, vec![path.clone()])),
            }
        }
        if groups.is_empty() {
            groups.push((choice.file_for(stdin_name.unwrap_or(Path::new("."))), Vec::new()));
        }
        groups.into_iter().map(|(file, paths)| Ok((Self::read(file)?, paths))).collect()
    }

    /// The `[[ignores]]` entries in their order, and then the accepted lengths.
    pub fn all_ignores(&self) -> Vec<Ignore> {
        let accepted = self.accepted_lengths.iter().flat_map(|(file, places)| {
            places.iter().map(move |(place, length)| Ignore::accepted_length(file, place, *length))
        });
        self.ignores.iter().cloned().chain(accepted).collect()
    }

    /// The servers, for a caller who passed `--servers`.
    pub fn required_servers(&self) -> Result<&Servers, Failure> {
        match self.servers.is_empty() {
            true => Err(Failure::new(format!("no server is configured\n{}", HOW_TO_CONFIGURE))),
            false => Ok(&self.servers),
        }
    }

    /// What to tell a user whose run leaves out the configured servers.
    pub fn unasked_servers(&self) -> Option<String> {
        let names = self.servers.keys().map(String::as_str).collect::<Vec<_>>().join(", ");
        (!names.is_empty())
            .then(|| format!("{} has servers ({names}), whose tools count only with --servers", self.name()))
    }

    /// Whether a file or a server that an ignore names is still there.
    pub fn has(&self, path: &Path) -> bool {
        let server = path.strip_prefix(&self.root).ok().and_then(|name| name.to_str()?.strip_prefix(SERVER_PREFIX));
        server.map_or_else(|| path.exists(), |name| self.servers.contains_key(name))
    }

    /// Runs the servers, if the query asks for them.
    pub fn scope(&self, query: FileQuery) -> Result<Scope, Failure> {
        let mut wanted = if query.servers { self.required_servers()?.clone() } else { Servers::new() };
        wanted.retain(|name, _| query.only_servers.as_ref().is_none_or(|names| names.contains(name)));
        let include = Patterns::new(&self.root, &self.include)?;
        let exclude =
            [Patterns::new(&self.root, &self.exclude)?, Patterns::new(&absolute(Path::new(".")), &query.exclude)?];
        let (configured, exclude, root) = (self.paths.clone(), Arc::new(exclude), self.root.clone());
        let scope = Scope { query, configured, include, exclude, root, served: Vec::new() };
        Ok(Scope { served: servers::ask(&wanted, &scope)?, ..scope })
    }

    pub fn models(&self) -> Models {
        Models::new(&self.models)
    }

    /// Counts as `model` bills, else as the configured model does, else exactly.
    pub fn counter(&self, model: Option<&str>) -> Counter {
        model.or(self.model.as_deref()).map(|name| self.models().counter(name)).unwrap_or_default()
    }

    /// The `[trim]` table, with what it takes from the rest of the file.
    pub fn trim_options(&self, model: Option<&str>, lint: &LintOverrides) -> Result<trim::Options, Failure> {
        Ok(trim::Options {
            model: model.or(self.model.as_deref()).map(str::to_owned),
            compression: self.lint_options(lint)?,
            selection: self.selection.options(),
            models: self.models(),
            ..self.trim.clone()
        })
    }

    /// The configuration, with each override in place of its setting.
    pub fn lint_options(&self, flags: &LintOverrides) -> Result<Options, Failure> {
        if let Some(everything) = self.ignores.iter().position(|ignore| *ignore == Default::default()) {
            return Err(Failure::about(
                self.name(),
                format!("ignore {} is empty and would hide every finding", everything + 1),
            ));
        }
        let defaults = RuleSettings::default();
        let cap = |flag: Option<NonZeroUsize>, setting, default| flag.or(setting).map_or(default, NonZeroUsize::get);
        let level = flags.level.unwrap_or(self.level);
        Ok(Options {
            level,
            settings: RuleSettings {
                tool_cap: cap(flags.tool_description_cap, self.tool_description_cap, defaults.tool_cap),
                parameter_cap: cap(
                    flags.parameter_description_cap,
                    self.parameter_description_cap,
                    defaults.parameter_cap,
                ),
                targets: if flags.target.is_empty() { &self.target } else { &flags.target }.clone(),
                allowed_names: self.allowed_names.clone(),
                rewrites: if level == Level::Lossless { Arc::default() } else { self.rewrites(flags)?.into() },
            },
            disabled: Rule::all().filter(|rule| !self.enables(*rule, flags)).collect(),
            unfixable: self.unfixable.iter().copied().collect(),
            ignores: Arc::new(Ignores::new(&self.root, &self.all_ignores())),
            omits_fixed: false,
        })
    }

    pub fn rewrites_file(&self, flags: &LintOverrides) -> PathBuf {
        flags.rewrites.clone().or_else(|| self.rewrites.clone()).unwrap_or_else(|| self.root.join(REWRITES_FILE))
    }

    fn rewrites(&self, flags: &LintOverrides) -> Result<Rewrites, Failure> {
        let file = self.rewrites_file(flags);
        let is_named = flags.rewrites.is_some() || self.rewrites.is_some();
        let may_be_missing = flags.creates_rewrites || !is_named;
        if (may_be_missing && !file.exists()) || (self.skips_usual_rewrites && !is_named) {
            Ok(Rewrites::default())
        } else {
            read_rewrites(&file)
        }
    }

    fn enables(&self, rule: Rule, flags: &LintOverrides) -> bool {
        let is_selected = if flags.select.is_empty() {
            self.select.as_ref().is_none_or(|rules| rules.contains(&rule)) && !self.ignore.contains(&rule)
        } else {
            flags.select.contains(&rule)
        };
        (is_selected || flags.extend_select.contains(&rule)) && !flags.ignore.contains(&rule)
    }

    /// The file that was read, or else where a new one would govern `paths`: in the working folder if that holds them.
    pub fn file_to_write<'a>(&self, paths: impl IntoIterator<Item = &'a PathBuf>) -> PathBuf {
        let paths = Vec::from_iter(paths.into_iter().map(|path| absolute(path)));
        let holds_all = |folder: &&Path| folder.is_dir() && paths.iter().all(|path| path.starts_with(folder));
        let nearest = || paths.first()?.ancestors().find(holds_all);
        let folder = Some(self.root.as_path()).filter(holds_all).or_else(nearest).unwrap_or(&self.root);
        self.file.clone().unwrap_or_else(|| folder.join(FILE_NAME))
    }

    pub fn name(&self) -> String {
        self.file.as_deref().map_or_else(|| "none".to_owned(), shown)
    }

    pub fn read(file: Option<PathBuf>) -> Result<Self, Failure> {
        Self::read_with(file, toml::Table::new())
    }

    /// As if the keys of `overrides` stood in the file, in place of its own.
    pub fn read_with(file: Option<PathBuf>, overrides: toml::Table) -> Result<Self, Failure> {
        let text = file.as_deref().map(read_text).transpose()?.map(|(text, _)| text).unwrap_or_default();
        let in_file = |error| Failure::about(file.as_deref().map(shown).unwrap_or_default(), error);
        // The file is read alone first, so that its own faults are told by line.
        let mut config: Self = toml::from_str(&text).map_err(in_file)?;
        if !overrides.is_empty() {
            let table = overlaid(text.parse().map_err(in_file)?, overrides);
            config = table.try_into().map_err(|error| Failure::new(error.to_string().trim_end().replace('\n', " ")))?;
        }
        let root = absolute(&file.as_ref().map_or_else(|| ".".into(), |file| file.join("..")));
        let mut config = Self { root, file, ..config };
        let of_selection = config.selection.runs.iter_mut().chain(&mut config.selection.model_dir);
        for path in
            config.paths.iter_mut().chain(&mut config.rewrites).chain(of_selection).chain(config.budget.paths_mut())
        {
            *path = absolute(&config.root.join(&*path));
        }
        config.servers.values_mut().for_each(|server| server.root_at(&config.root));
        Ok(config)
    }
}

fn overlaid(mut lower: toml::Table, upper: toml::Table) -> toml::Table {
    for (key, value) in upper {
        let value = match (lower.remove(&key), value) {
            (Some(toml::Value::Table(lower)), toml::Value::Table(upper)) => overlaid(lower, upper).into(),
            (_, value) => value,
        };
        lower.insert(key, value);
    }
    lower
}
