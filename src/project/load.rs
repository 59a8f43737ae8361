//! Reading many files and sorting them into those with tools, those without and those that failed.

use rayon::prelude::*;

use super::discover::Input;
use super::failure::{Failure, FileError};
use super::paths::shown;
use super::served::HOW_TO_CONFIGURE;
use super::source::Source;
use crate::formats::Document;
use crate::term::style;
use crate::tool::{self, Tool};

/// The texts of some inputs. [`Loaded`] borrows from it.
pub(crate) struct Sources(pub(super) Vec<(String, Result<Option<Source>, FileError>)>);

pub(crate) struct LoadedFile<'a> {
    pub source: &'a Source,
    pub document: Document<'a>,
}

#[derive(Default)]
pub(crate) struct Loaded<'a> {
    /// The files with at least one tool, in the order of the inputs.
    pub files: Vec<LoadedFile<'a>>,
    pub without_tools: Vec<String>,
    pub errors: Vec<FileError>,
}

impl Sources {
    pub fn read(inputs: &[Input]) -> Self {
        Self(inputs.par_iter().map(|input| (shown(&input.path), Source::read(input))).collect())
    }

    pub fn prepend(&mut self, sources: Vec<Source>) {
        self.0.splice(..0, sources.into_iter().map(|source| (source.name.clone(), Ok(Some(source)))));
    }

    pub fn stdin(&self) -> Option<&Source> {
        self.0.iter().filter_map(|(_, read)| read.as_ref().ok()?.as_ref()).find(|source| source.input.is_stdin)
    }

    pub fn parse(&self) -> Loaded<'_> {
        self.parse_with(false)
    }

    /// As [`Self::parse`], but large files are folded, and a file whose tools all lack a name counts too.
    pub fn parse_to_lint(&self) -> Loaded<'_> {
        self.parse_with(true)
    }

    fn parse_with(&self, to_lint: bool) -> Loaded<'_> {
        let parsed: Vec<_> = self.0.par_iter().map(|(name, read)| (name, LoadedFile::parse(read, to_lint))).collect();
        let mut sorted = Loaded::default();
        for (name, file) in parsed {
            match file {
                Ok(Some(file)) => sorted.files.push(file),
                Ok(None) => sorted.without_tools.push(name.clone()),
                Err(error) => sorted.errors.push(error),
            }
        }
        sorted
    }
}

impl<'a> LoadedFile<'a> {
    pub fn tools(&self) -> Vec<Tool<'_>> {
        tool::find(self.document.value())
    }

    fn parse(read: &'a Result<Option<Source>, FileError>, to_lint: bool) -> Result<Option<Self>, FileError> {
        let Some(source) = read.as_ref().map_err(Clone::clone)?.as_ref().filter(|source| !source.input.is_excluded)
        else {
            return Ok(None);
        };
        let file = source.parse(to_lint)?.map(|document| Self { source, document });
        Ok(file.filter(|file| !file.tools().is_empty() || (to_lint && tool::has_nameless(file.document.value()))))
    }
}

/// The failure of a run that found no tool, so that a mistyped path cannot pass for clean.
pub(crate) fn no_tools(files_read: usize) -> Failure {
    let files = style::counted(files_read, "file");
    Failure::new(format!(
        "no tools found in {files}\n{}\nPass --allow-empty if that is expected.\n{HOW_TO_CONFIGURE}",
        tool::KNOWN_SHAPES
    ))
}
