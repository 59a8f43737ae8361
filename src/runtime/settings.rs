//! The settings that a program works under, and the jobs that it can ask for.

use std::path::Path;

use super::error::Error;
use super::selector::ToolSelector;
use super::tools;
use crate::config::{Config, ConfigChoice, FILE_NAME, LintOverrides};
use crate::lint::{self, Compression};
use crate::project::absolute;
use crate::tool;
use crate::trim::Trimmer;

/// The keys of `schemacomp.toml`, from a file, from the caller or from both.
pub struct Settings {
    config: Config,
    fix: lint::Options,
}

impl Settings {
    /// Reads the file `config`, or for a folder the nearest `schemacomp.toml` at or above it, and the rewrites file
    /// beside that. With `None`, only the files that `overrides` names are read.
    ///
    /// `overrides` is a JSON object in the shape of that file, whose keys replace the file's.
    ///
    /// # Errors
    ///
    /// If there is no such file, or a key is unknown or has a wrong value.
    pub fn load(config: Option<&Path>, overrides: &str) -> Result<Self, Error> {
        let find = |path: &Path| {
            let file = if path.is_dir() { ConfigChoice::Nearest.file_for(path) } else { Some(path.to_owned()) };
            file.ok_or_else(|| Error::new(format!("there is no {FILE_NAME} in or above {}", absolute(path).display())))
        };
        let overrides = serde_json::from_str(overrides).map_err(|error| Error::new(format!("a setting: {error}")))?;
        let mut config = Config::read_with(config.map(find).transpose()?, overrides)?;
        // A program's results must not depend on the folder that it is started in.
        config.skips_usual_rewrites = config.file.is_none();
        Ok(Self { fix: config.lint_options(&LintOverrides::default())?, config })
    }

    /// What a command would warn of, such as a `model` that is not in the table.
    pub fn warnings(&self) -> Vec<String> {
        self.config.counter(None).fallback_note().into_iter().collect()
    }

    /// Does what `schemacomp --fix` does to a tool, a list of tools, or a value that holds some.
    ///
    /// # Errors
    ///
    /// If the text is not JSON, or it or an entry of its tool list is no tool.
    pub fn compress(&self, tools: &str) -> Result<Compression<String>, Error> {
        Ok(lint::compress_document(&tools::parse(tools)?, &self.fix, &self.config.counter(None)))
    }

    /// The tokens that the tools add to a prompt. Deferred tools add none.
    ///
    /// # Errors
    ///
    /// As [`Self::compress`].
    pub fn count_tokens(&self, tools: &str) -> Result<usize, Error> {
        Ok(self.config.counter(None).tools(&tool::find(tools::parse(tools)?.value())))
    }

    /// Indexes the tools as `schemacomp select` does, with or without `--compress`.
    ///
    /// # Errors
    ///
    /// As [`Self::compress`], or if there is no tool, a setting names a missing one, or the model or the runs cannot be read.
    pub fn selector(&self, tools: &str, compress: bool) -> Result<ToolSelector, Error> {
        ToolSelector::new(&tools::parse(tools)?, compress.then_some(&self.fix), &self.config.selection)
    }

    /// A trimmer that works as `schemacomp trim` does.
    ///
    /// # Errors
    ///
    /// If a file that the settings name cannot be read.
    pub fn trimmer(&self) -> Result<Trimmer, Error> {
        Ok(Trimmer::new(self.config.trim_options(None, &LintOverrides::default())?))
    }
}
