//! Asking the configured servers what they serve.

use std::collections::BTreeMap;
use std::sync::Arc;
use std::{panic, thread};

use serde_json::Value;

use crate::mcp::pull;
use crate::mcp::{Launch, Reach, ServerSettings};
use crate::project::{Failure, SERVER_PREFIX, Scope, Served, code_files};
use crate::text::decode;
use crate::tool;

/// By name.
pub(crate) type Servers = BTreeMap<String, ServerSettings>;

/// What each server serves, with those of its source files that `scope` does not exclude.
pub(crate) fn ask(servers: &Servers, scope: &Scope) -> Result<Vec<Arc<Served>>, Failure> {
    let served = |(name, json): (String, String)| match code_files(&servers[&name].sources, scope) {
        Ok(files) => Ok(Arc::new(Served { name, json, files })),
        Err(cause) => Err(Failure::about(format!("{SERVER_PREFIX}{name}: `sources`"), cause)),
    };
    answers(servers)?.into_iter().map(served).collect()
}

/// Builds the servers in turn, and then asks them all at once. Returns each one's JSON by its name.
pub(super) fn answers(servers: &Servers) -> Result<BTreeMap<String, String>, Failure> {
    build(servers)?;
    let ask_one = |name: &String| Ok((name.clone(), answer(name, servers)?));
    thread::scope(|scope| {
        let asking: Vec<_> = servers.keys().map(|name| scope.spawn(move || ask_one(name))).collect();
        asking.into_iter().map(|thread| thread.join().unwrap_or_else(|cause| panic::resume_unwind(cause))).collect()
    })
}

pub(super) fn answer(name: &str, servers: &Servers) -> Result<String, Failure> {
    tools_of(&servers[name]).map_err(|cause| Failure::about(format!("{SERVER_PREFIX}{name}"), cause))
}

/// A build that several servers share runs once.
pub(crate) fn build(servers: &Servers) -> Result<(), Failure> {
    let mut done: Vec<&Launch> = Vec::new();
    for (name, settings) in servers {
        if let Some(build) = settings.build.as_ref().filter(|build| !done.contains(build)) {
            pull::output_of(build, settings.timeout)
                .map_err(|cause| Failure::about(format!("{SERVER_PREFIX}{name}: `build`"), cause))?;
            done.push(build);
        }
    }
    Ok(())
}

fn tools_of(settings: &ServerSettings) -> Result<String, Box<dyn std::error::Error>> {
    let limit = settings.timeout;
    let json = match &settings.reach {
        Reach::Command(launch) => pull::from_command(&repeatable(launch), limit)?.json,
        Reach::Url(address) => pull::from_url(&address.url, &address.headers()?, limit)?.json,
        Reach::Dump(launch) => decode(&pull::output_of(&repeatable(launch), limit)?)?.0,
    };
    let value: Value = serde_json::from_str(&json).map_err(|cause| format!("what it printed is not JSON: {cause}"))?;
    // A server without tools must not pass a gate.
    match tool::find(&value).is_empty() {
        true => Err(format!("it lists no tools\n{}", tool::KNOWN_SHAPES).into()),
        false => Ok(pull::indent_json(&json)?),
    }
}

/// Python orders a set anew at each start, which shows in any text that is joined from one.
fn repeatable(launch: &Launch) -> Launch {
    let mut launch = launch.clone();
    launch.env.entry("PYTHONHASHSEED".to_owned()).or_insert_with(|| "0".to_owned());
    launch
}
