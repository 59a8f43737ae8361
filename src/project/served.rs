//! A running server's tools, which stand beside the files of a run.

use std::path::PathBuf;

/// With a server's name, what reports and ignores call its tools in place of a file.
pub(crate) const SERVER_PREFIX: &str = "server:";

/// What to tell a user whose tools may be in code.
pub(crate) const HOW_TO_CONFIGURE: &str = "\
For tools that are written in code, add three lines like these to schemacomp.toml, and pass --servers:
  [servers.weather]
  command = [\"python\", \"-m\", \"weather\"]
  sources = [\"src\"]";

/// A server's answer.
pub(crate) struct Served {
    pub name: String,
    pub json: String,
    /// Its source code.
    pub files: Vec<PathBuf>,
}

impl Served {
    pub fn label(&self) -> String {
        format!("{SERVER_PREFIX}{}", self.name)
    }
}
