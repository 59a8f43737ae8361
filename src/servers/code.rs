//! The source files of the servers.

use std::collections::BTreeMap;
use std::ops::Range;
use std::path::{Path, PathBuf};

use rayon::prelude::*;

use crate::formats::code::{Language, Literal, Outline, Passage, scan};
use crate::project::source::Source;
use crate::project::{FileError, Input, shown};
use crate::text::lines::LineIndex;

/// A syntax tree takes some thirty times the room of its text, and what is larger than this is a bundle.
const MOST_BYTES: u64 = 4 << 20;

pub(super) struct CodeFile {
    pub source: Source,
    pub outline: Outline,
}

pub(super) struct Code {
    /// Each once, in the order of their real paths.
    pub files: Vec<CodeFile>,
    pub unreadable: Vec<FileError>,
}

/// A passage in one of the files.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(super) struct Site {
    pub file: usize,
    pub passage: Passage,
}

impl Code {
    pub fn read<'a>(paths: impl Iterator<Item = &'a PathBuf>) -> Self {
        let unique: BTreeMap<_, _> = paths.map(|path| (identity(path), path.clone())).collect();
        let read = |(identity, path)| CodeFile::read(&Input { path, identity, must_parse: true, ..Input::default() });
        let (mut files, mut unreadable) = (Vec::new(), Vec::new());
        for file in unique.into_par_iter().map(read).collect::<Vec<_>>() {
            match file {
                Ok(file) => files.extend(file),
                Err(error) => unreadable.push(error),
            }
        }
        Self { files, unreadable }
    }

    /// Where in [`Self::files`] those of `paths` are that could be read.
    pub fn numbers_of(&self, paths: &[PathBuf]) -> Vec<usize> {
        let find = |real: PathBuf| self.files.binary_search_by(|file| file.source.input.identity.cmp(&real)).ok();
        let mut numbers: Vec<_> = paths.iter().filter_map(|path| find(identity(path))).collect();
        numbers.sort_unstable();
        numbers.dedup();
        numbers
    }

    pub fn literal(&self, site: &Site) -> &Literal {
        &self.files[site.file].outline.literals[site.passage.literal]
    }

    pub fn span(&self, site: &Site) -> Range<usize> {
        site.passage.span(&self.files[site.file].source.text, &self.files[site.file].outline)
    }
}

impl CodeFile {
    fn read(input: &Input) -> Result<Option<Self>, FileError> {
        if input.path.metadata().is_ok_and(|metadata| metadata.len() > MOST_BYTES) {
            let message = format!("larger than the limit of {} MiB for source code", MOST_BYTES >> 20);
            return Err(FileError::new(shown(&input.path), message));
        }
        let Some((language, source)) = Language::of_path(&input.path).zip(Source::read(input)?) else {
            return Ok(None);
        };
        match scan(&source.text, language) {
            Ok(outline) => Ok(Some(Self { source, outline })),
            Err(offset) => {
                let at = LineIndex::new(&source.text).position(offset);
                Err(FileError {
                    position: Some((at.line, at.column)),
                    ..FileError::new(source.name, "cannot be parsed")
                })
            }
        }
    }

    /// A block's name, or nothing.
    pub fn name_of(&self, block: usize) -> &str {
        &self.source.text[self.outline.blocks[block].name.clone()]
    }
}

fn identity(path: &Path) -> PathBuf {
    path.canonicalize().unwrap_or_else(|_| path.to_owned())
}

/// `page_size`, `pageSize` and `page-size` are one name.
pub(super) fn plain_name(name: &str) -> String {
    name.chars().filter(|character| character.is_alphanumeric()).flat_map(char::to_lowercase).collect()
}
