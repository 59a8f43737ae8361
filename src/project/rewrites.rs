//! Reading the rewrites file.

use std::path::Path;

use super::failure::Failure;
use super::paths::shown;
use super::source::read_text;
use crate::rules::Rewrites;

pub(crate) const REWRITES_FILE: &str = "schemacomp-rewrites.jsonl";

pub(crate) fn read_rewrites(path: &Path) -> Result<Rewrites, Failure> {
    parse_rewrites(path, &read_text(path)?.0)
}

pub(crate) fn parse_rewrites(path: &Path, text: &str) -> Result<Rewrites, Failure> {
    let name = shown(path);
    Rewrites::parse(name.clone(), text).map_err(|(line, fault)| Failure::about(format!("{name}:{line}"), fault))
}
