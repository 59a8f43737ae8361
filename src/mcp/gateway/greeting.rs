//! What the servers together say of themselves.

use std::rc::Rc;

use super::directory::offering;
use super::protocol::{older_version, own_info};
use super::upstream::Upstream;
use crate::mcp::object::{Object, object};

/// The capabilities that can be shared out among servers, and translated between generations.
pub(super) const SHARED: [&str; 5] = ["completions", "logging", "prompts", "resources", "tools"];

/// The result of `initialize`, for a client that asked for `version`.
pub(super) fn merged(servers: &[Rc<Upstream>], version: Option<String>, tools_can_change: bool) -> Object {
    let greeting = match servers {
        [only] => only.greeting.get().cloned().unwrap_or_default(),
        _ => object! {"capabilities": capabilities(servers)}.with_some("instructions", instructions(servers)),
    };
    let capabilities = greeting.object("capabilities").with("tools", object! {"listChanged": tools_can_change});
    let version = older_version(greeting.text("protocolVersion").or(version));
    object! {"serverInfo": own_info()}.and(greeting).with("capabilities", capabilities).with("protocolVersion", version)
}

fn capabilities(servers: &[Rc<Upstream>]) -> Object {
    let mut merged = Object::default();
    for name in SHARED {
        for server in offering(servers, name) {
            let own = server.capabilities().object(name);
            let flags = own.keys().filter(|flag| own.is_true(flag));
            merged.set(name, flags.fold(merged.object(name), |flags, flag| flags.with(flag, true)));
        }
    }
    merged
}

fn instructions(servers: &[Rc<Upstream>]) -> Option<String> {
    let section = |server: &Rc<Upstream>| {
        let text = server.greeting.get()?.text("instructions").filter(|text| !text.trim().is_empty())?;
        Some(format!("From the server {}:\n{}", server.name, text.trim()))
    };
    servers.iter().filter_map(section).reduce(|text, section| format!("{text}\n\n{section}"))
}
