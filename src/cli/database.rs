//! Reaching a registry in Postgres, in the builds that can.

use std::ffi::OsStr;

use super::global::Global;
use crate::project::Failure;
#[cfg(feature = "postgres")]
use crate::registry::postgres::Address;
#[cfg(feature = "postgres")]
use crate::select::shared::{Access, Shared};
use crate::select::{SelectionSettings, Store};

/// Read by hand, since `--help` would print its value. It has no setting: a cloned repository writes those.
pub(super) fn database_variable() -> Option<String> {
    std::env::var("SCHEMACOMP_DATABASE_URL").ok().filter(|url| !url.is_empty())
}

/// A message about a missing file or tool would repeat the URL, and its password.
pub(super) fn refuse_stray_url(arguments: &[impl AsRef<OsStr>]) -> Result<(), Failure> {
    let is_url = |text: &str| text.starts_with("postgres") && text.contains("://");
    match arguments.iter().filter_map(|argument| argument.as_ref().to_str()).any(is_url) {
        true => Err(Failure::new("a database's URL goes after --database")),
        false => Ok(()),
    }
}

#[cfg(feature = "postgres")]
pub(super) fn access<'a>(url: &str, settings: &'a SelectionSettings, global: &Global) -> Result<Access<'a>, Failure> {
    let note = if global.quiet { drop } else { super::terminal::note };
    Ok(Access { address: Address::parse(url)?, settings, shows_progress: !global.quiet, note })
}

#[cfg(feature = "postgres")]
pub(super) fn open_shared(url: &str, settings: &SelectionSettings, global: &Global) -> Result<Box<dyn Store>, Failure> {
    Ok(Box::new(Shared::open(access(url, settings, global)?)?))
}

#[cfg(not(feature = "postgres"))]
pub(super) fn open_shared(_: &str, _: &SelectionSettings, _: &Global) -> Result<Box<dyn Store>, Failure> {
    Err(not_built())
}

#[cfg(not(feature = "postgres"))]
pub(super) fn not_built() -> Failure {
    Failure::new("a database needs the `postgres` feature: add `--features postgres` to the `cargo install` command")
}
