//! Reading one file as text.

use std::fs::File;
use std::io::{self, Read};
use std::path::{Path, PathBuf};

use super::discover::Input;
use super::failure::FileError;
use super::paths::{absolute, shown};
use crate::formats::{Document, Syntax};
use crate::text::{Encoding, MAX_BYTES, decode};
use crate::tool;

/// The text of a file that may hold tools.
#[derive(Clone)]
pub(crate) struct Source {
    pub input: Input,
    /// The path as reports show it.
    pub name: String,
    /// The absolute path, by which ignores know the file.
    pub location: PathBuf,
    pub text: String,
    pub encoding: Encoding,
}

impl Source {
    /// `None` for a file that is not text and was never meant to hold tools.
    pub fn read(input: &Input) -> Result<Option<Self>, FileError> {
        if let Some(served) = &input.served {
            return Ok(
                Self::decode(input, served.json.as_bytes())?.map(|source| Self { name: served.label(), ..source })
            );
        }
        let bytes = read_bytes(if input.is_stdin { Path::new("-") } else { &input.path })
            .map_err(|error| FileError::new(shown(&input.path), error))?;
        match Self::decode(input, &bytes)? {
            // This is what a pipe holds when the command before it failed.
            Some(source) if source.text.trim().is_empty() && (input.is_stdin || !input.path.is_file()) => {
                Err(FileError::new(source.name, "the input is empty, so there are no tools to read"))
            }
            source => Ok(source),
        }
    }

    pub(super) fn decode(input: &Input, bytes: &[u8]) -> Result<Option<Self>, FileError> {
        let name = shown(&input.path);
        // Without its zero bytes, UTF-16 that lacks a byte order mark shows its keys too.
        let mentions_tools = || tool::mentions_schema_key(&String::from_utf8_lossy(bytes).replace('\0', ""));
        match decode(bytes) {
            Ok((text, encoding)) => {
                Ok(Some(Self { input: input.clone(), name, location: absolute(&input.path), text, encoding }))
            }
            Err(error) if input.must_parse || mentions_tools() => Err(FileError::new(name, error)),
            Err(_) => Ok(None),
        }
    }

    pub fn syntax(&self) -> Syntax {
        Syntax::of_path(&self.input.path)
            .filter(|_| self.input.served.is_none())
            .unwrap_or_else(|| Syntax::of_text(&self.text))
    }

    /// `None` for a malformed file that was never meant to hold tools, such as a Helm template.
    pub fn parse(&self, folds: bool) -> Result<Option<Document<'_>>, FileError> {
        let parse = if folds { Document::parse_folded } else { Document::parse };
        match parse(&self.text, self.syntax()) {
            Ok(document) => Ok(Some(document)),
            Err(error) if self.input.must_parse || tool::mentions_schema_key(&self.text.replace('\0', "")) => {
                Err(FileError {
                    file: self.name.clone(),
                    position: Some((error.line, error.column)),
                    message: error.message,
                })
            }
            Err(_) => Ok(None),
        }
    }
}

/// The whole text of a file, or of stdin for `-`.
pub(crate) fn read_text(path: &Path) -> Result<(String, Encoding), FileError> {
    let bytes = read_bytes(path).map_err(|error| FileError::new(shown(path), error))?;
    decode(&bytes).map_err(|error| FileError::new(shown(path), error))
}

/// A stream of a file, or of stdin for `-`.
pub(crate) fn open(path: &Path) -> io::Result<Box<dyn Read>> {
    Ok(if path == Path::new("-") { Box::new(io::stdin().lock()) } else { Box::new(File::open(path)?) })
}

fn read_bytes(path: &Path) -> io::Result<Vec<u8>> {
    let too_large = || io::Error::other(format!("larger than the limit of {} MiB", MAX_BYTES >> 20));
    let size = path.metadata().map_or(0, |metadata| metadata.len());
    if size > MAX_BYTES as u64 {
        return Err(too_large());
    }
    let mut bytes = Vec::with_capacity(size as usize + 1);
    // A pipe has no size, so the limit also applies while reading.
    open(path)?.take(MAX_BYTES as u64 + 1).read_to_end(&mut bytes)?;
    if bytes.len() > MAX_BYTES { Err(too_large()) } else { Ok(bytes) }
}
