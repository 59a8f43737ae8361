//! A user's files: finding, loading and writing them, and reading them from git. Nothing here prints.

mod code_files;
mod discover;
mod failure;
mod git;
mod load;
mod paths;
mod patterns;
mod rewrites;
mod scope;
mod served;
pub(crate) mod source;
mod toml_file;
pub(crate) mod write;

pub(crate) use code_files::code_files;
pub(crate) use discover::{Discovery, Input, discover};
pub(crate) use failure::{Failure, FileError};
pub(crate) use git::sources_at;
pub(crate) use load::{LoadedFile, Sources, no_tools};
pub(crate) use paths::{absolute, shown};
pub(crate) use patterns::Patterns;
pub(crate) use rewrites::{REWRITES_FILE, parse_rewrites, read_rewrites};
pub(crate) use scope::{FileQuery, Scope};
pub(crate) use served::{HOW_TO_CONFIGURE, SERVER_PREFIX, Served};
pub(crate) use toml_file::TomlFile;
