//! The flags that say which servers `proxy` stands in front of.

use std::collections::BTreeMap;
use std::ffi::OsString;

use super::terminal;
use crate::config::Config;
use crate::mcp::gateway::{Target, Transport};
use crate::mcp::{Launch, Reach, ServerSettings, USUAL_TIMEOUT};
use crate::project::Failure;
use crate::servers;

/// The name of a server that is given on the command line.
const UNNAMED: &str = "server";

#[derive(clap::Args)]
pub(super) struct ServerArgs {
    /// The command that starts the server on stdio
    // Trailing, so that clap never quotes a stray word, which may be half of an unquoted header.
    #[arg(trailing_var_arg = true, required_unless_present_any = ["url", "servers"])]
    #[arg(conflicts_with_all = ["url", "header", "servers"])]
    pub command: Vec<OsString>,
    /// The address of a server on streamable HTTP (needs the `http` feature)
    #[arg(long, conflicts_with = "servers")]
    url: Option<String>,
    /// Send this header with every request; may be repeated
    #[arg(short = 'H', long, value_name = "NAME: VALUE", conflicts_with = "servers")]
    header: Vec<String>,
    /// Run the servers of schemacomp.toml, and serve them as one
    #[arg(long)]
    servers: bool,
}

impl ServerArgs {
    /// A configured server that cannot be used is left out with a warning.
    pub fn targets(&self, config: &Config) -> Result<Vec<Target>, Failure> {
        if !self.servers {
            let remote = self.url.clone().map(|url| Transport::Http(url, self.header.clone()));
            let transport = remote.unwrap_or_else(|| Transport::Stdio(Launch::of(&self.command)));
            return Ok(vec![Target { name: UNNAMED.to_owned(), transport, timeout: USUAL_TIMEOUT }]);
        }
        let mut builds = Vec::new();
        let usable = config.required_servers()?.iter().filter_map(|(name, settings)| {
            let transport = transport(name, settings, &mut builds).map_err(terminal::warning).ok()?;
            Some(Target { name: name.clone(), transport, timeout: settings.timeout })
        });
        Some(usable.collect::<Vec<_>>()).filter(|all| !all.is_empty()).ok_or_else(|| Failure::new("no server is left"))
    }
}

/// `builds` are those that have succeeded.
fn transport(name: &str, settings: &ServerSettings, builds: &mut Vec<Launch>) -> Result<Transport, Failure> {
    let transport = match &settings.reach {
        Reach::Command(launch) => Transport::Stdio(launch.clone()),
        Reach::Url(address) => {
            Transport::Http(address.url.clone(), address.headers().map_err(|cause| Failure::about(name, cause))?)
        }
        Reach::Dump(_) => return Err(Failure::about(name, "left out, since the tools of a `dump` cannot be called")),
    };
    if let Some(build) = settings.build.as_ref().filter(|build| !builds.contains(build)) {
        servers::build(&BTreeMap::from([(name.to_owned(), settings.clone())]))?;
        builds.push(build.clone());
    }
    Ok(transport)
}
