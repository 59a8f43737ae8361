//! Finding and reading `schemacomp.toml`.

use std::collections::BTreeMap;
use std::num::NonZeroUsize;
use std::path::{Path, PathBuf};

use serde::Deserialize;

use super::args::Global;
use super::commands;
use super::patterns::{absolute, shown};
use super::source::read_text;
use super::status::Failure;
use crate::compress::{Ignore, Level};
use crate::rules::Rule;
use crate::tool::Provider;

pub(super) const FILE_NAME: &str = "schemacomp.toml";

#[derive(Default, Deserialize)]
#[serde(default, deny_unknown_fields, rename_all = "kebab-case")]
pub(crate) struct Config {
    /// The file that was read, if any.
    #[serde(skip)]
    pub file: Option<PathBuf>,
    /// The absolute folder from which the configuration's paths start.
    #[serde(skip)]
    pub root: PathBuf,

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
    pub ignores: Vec<Ignore>,
    /// By file, and then by the description's place.
    pub accepted_lengths: BTreeMap<String, BTreeMap<String, usize>>,
    /// The default for `--model`.
    pub model: Option<String>,

    pub models: crate::tokens::Overrides,
    pub budget: crate::budget::Options,
    pub selection: commands::select::Settings,
    pub trim: commands::trim::Settings,
    pub audit: commands::audit::Settings,
}

impl Config {
    /// The one configuration that governs `paths`, or the working folder if there are none.
    pub fn load(global: &Global, paths: &[PathBuf]) -> Result<Self, Failure> {
        let mut groups = Self::load_each(global, paths, None)?.into_iter().map(|(config, _)| config);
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
        global: &Global,
        paths: &[PathBuf],
        stdin_name: Option<&Path>,
    ) -> Result<Vec<(Self, Vec<PathBuf>)>, Failure> {
        let mut groups: Vec<(Option<PathBuf>, Vec<PathBuf>)> = Vec::new();
        for path in paths {
            let file = governing_file(global, stdin_name.filter(|_| path == Path::new("-")).unwrap_or(path));
            match groups.iter_mut().find(|(known, _)| *known == file) {
                Some((_, members)) => members.push(path.clone()),
                None => groups.push((file, vec![path.clone()])),
            }
        }
        if groups.is_empty() {
            groups.push((governing_file(global, stdin_name.unwrap_or(Path::new("."))), Vec::new()));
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

    /// A path that the configuration names.
    pub fn resolve(&self, path: &Path) -> PathBuf {
        absolute(&self.root.join(path))
    }

    pub fn name(&self) -> String {
        self.file.as_deref().map_or_else(|| "none".to_owned(), shown)
    }

    pub(super) fn read(file: Option<PathBuf>) -> Result<Self, Failure> {
        let Some(file) = file else {
            return Ok(Self { root: absolute(Path::new(".")), ..Self::default() });
        };
        let (text, _) = read_text(&file)?;
        let config: Self = toml::from_str(&text).map_err(|error| Failure::about(shown(&file), error))?;
        Ok(Self { root: absolute(&file.join("..")), file: Some(file), ..config })
    }
}

pub(super) fn governing_file(global: &Global, path: &Path) -> Option<PathBuf> {
    if global.isolated {
        return None;
    }
    let nearest = || absolute(path).ancestors().map(|folder| folder.join(FILE_NAME)).find(|file| file.is_file());
    global.config.clone().or_else(nearest)
}
