//! The `[servers.NAME]` tables of `schemacomp.toml`.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::time::Duration;

use serde::Deserialize;

use super::process::Launch;
use crate::project::absolute;

pub(crate) const USUAL_TIMEOUT: Duration = Duration::from_secs(60);

/// Nothing here may be run or reached unless the user passed `--servers`: a cloned repository writes these tables.
#[derive(Clone, Debug, Deserialize)]
#[serde(try_from = "Table")]
pub(crate) struct ServerSettings {
    pub reach: Reach,
    /// What turns the sources into the program.
    pub build: Option<Launch>,
    /// What lays out the files that a fix has changed. It gets their paths.
    pub format: Option<Launch>,
    /// The files and folders that hold the descriptions.
    pub sources: Vec<PathBuf>,
    /// For the build, and again for the list of tools.
    pub timeout: Duration,
}

/// How to get at a server's tools.
#[derive(Clone, Debug)]
pub(crate) enum Reach {
    /// MCP on stdio.
    Command(Launch),
    /// MCP on streamable HTTP.
    Url(Address),
    /// A program that prints tools as JSON. They cannot be called.
    Dump(Launch),
}

#[derive(Clone, Debug)]
pub(crate) struct Address {
    pub url: String,
    headers: BTreeMap<String, String>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields, rename_all = "kebab-case")]
struct Table {
    command: Option<Vec<String>>,
    url: Option<String>,
    dump: Option<Vec<String>>,
    build: Option<Vec<String>>,
    format: Option<Vec<String>>,
    #[serde(default)]
    sources: Vec<PathBuf>,
    #[serde(default)]
    env: BTreeMap<String, String>,
    #[serde(default)]
    headers: BTreeMap<String, String>,
    timeout: Option<std::num::NonZeroU32>,
}

impl TryFrom<Table> for ServerSettings {
    type Error = &'static str;

    fn try_from(table: Table) -> Result<Self, Self::Error> {
        let launch = |words: Vec<String>| match words.is_empty() {
            true => Err("a command needs at least the name of a program"),
            false => Ok(Launch { env: table.env.clone(), ..Launch::of(&words) }),
        };
        let reach = match (table.command, table.url, table.dump) {
            (None, Some(url), None) => Reach::Url(Address { url, headers: table.headers }),
            _ if !table.headers.is_empty() => return Err("`headers` go with `url` alone"),
            (Some(command), None, None) => Reach::Command(launch(command)?),
            (None, None, Some(dump)) => Reach::Dump(launch(dump)?),
            _ => return Err("a server takes exactly one of `command`, `url` and `dump`"),
        };
        let timeout = table.timeout.map_or(USUAL_TIMEOUT, |seconds| Duration::from_secs(seconds.get().into()));
        let (build, format) = (table.build.map(launch).transpose()?, table.format.map(launch).transpose()?);
        Ok(Self { reach, build, format, sources: table.sources, timeout })
    }
}

impl ServerSettings {
    /// Makes paths and commands start from the configuration's folder.
    pub fn root_at(&mut self, root: &Path) {
        self.sources.iter_mut().for_each(|path| *path = absolute(&root.join(&*path)));
        if let Reach::Command(launch) | Reach::Dump(launch) = &mut self.reach {
            launch.folder = Some(root.to_owned());
        }
        self.build.iter_mut().chain(&mut self.format).for_each(|launch| launch.folder = Some(root.to_owned()));
    }
}

impl Address {
    /// Lines of `Name: value`, with each `${VARIABLE}` taken from the environment so that no key is in the file.
    pub fn headers(&self) -> Result<Vec<String>, String> {
        let line = |(name, value): (&String, &String)| {
            let (mut line, mut rest) = (format!("{name}: "), value.as_str());
            while let Some((before, (variable, after))) =
                rest.split_once("${").and_then(|(before, after)| Some((before, after.split_once('}')?)))
            {
                let unset = |_| format!("the header {name} needs the environment variable {variable}");
                line.extend([before, &std::env::var(variable).map_err(unset)?]);
                rest = after;
            }
            Ok(line + rest)
        };
        self.headers.iter().map(line).collect()
    }
}
