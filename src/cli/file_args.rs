//! The flags that choose files.

use std::path::PathBuf;

use crate::project::FileQuery;

#[derive(clap::Args, Clone, Default)]
pub(crate) struct FileArgs {
    /// Files or folders, or `-` for stdin [default: the configured paths, else .]
    #[arg(value_name = "PATH")]
    pub paths: Vec<PathBuf>,
    /// Leave out the files that match these globs
    #[arg(long, alias = "extend-exclude", value_name = "GLOB", value_delimiter = ',', help_heading = "Files")]
    pub exclude: Vec<String>,
    /// Apply the exclusions and the configured paths to files named outright too
    #[arg(long, help_heading = "Files")]
    pub force_exclude: bool,
    /// Pass when no tool is found
    #[arg(long, help_heading = "Files")]
    pub allow_empty: bool,
    /// The name to report stdin under, which also tells its syntax
    #[arg(long, value_name = "NAME", help_heading = "Files")]
    pub stdin_filename: Option<PathBuf>,
    /// Run the servers of schemacomp.toml, and take their tools too
    #[arg(long, help_heading = "Files")]
    pub servers: bool,
}

impl FileArgs {
    pub fn query(&self) -> FileQuery {
        let Self { paths, exclude, force_exclude, allow_empty, stdin_filename, servers } = self.clone();
        FileQuery { paths, exclude, force_exclude, allow_empty, stdin_filename, servers, only_servers: None }
    }
}
