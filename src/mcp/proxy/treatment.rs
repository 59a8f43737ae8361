//! What the proxy does to tool lists and to results, in every mode.

use serde_json::value::RawValue;

use super::event::Event;
use super::{compress, truncate};
use crate::mcp::message::{self, ToolPage};
use crate::mcp::object::Object;
use crate::{lint, trim};

pub(crate) struct Treatment {
    pub compression: lint::Options,
    pub truncation: Option<trim::Options>,
    pub log: Box<dyn Fn(Event<'_>) + Send + Sync>,
}

impl Treatment {
    /// Each tool as `--fix` would leave it in this list.
    pub(in crate::mcp) fn compressed(&self, tools: &[String]) -> Vec<String> {
        compressed(tools, &self.compression, &self.log)
    }

    /// The result with its long text cut. The tool's settings may be under either of its names.
    pub(in crate::mcp) fn truncated(&self, result: Object, [shown, own]: [&str; 2]) -> Object {
        let cut = self.truncation.as_ref().and_then(|options| {
            let limits = options.limits(Some(if options.tools.contains_key(shown) { shown } else { own }))?;
            let json = result.json();
            Object::parse(&message::splice(json.get(), &truncate::result(&json, shown, limits, &self.log)?))
        });
        cut.unwrap_or(result)
    }
}

pub(super) fn compressed(tools: &[String], options: &lint::Options, log: &dyn Fn(Event<'_>)) -> Vec<String> {
    let fixed = || {
        let page = RawValue::from_string(format!(r#"{{"tools":[{}]}}"#, tools.join(","))).ok()?;
        let fixed = message::splice(page.get(), &compress::page(&page, options, log)?);
        Some(message::object::<ToolPage<'_>>(&fixed)?.tools.iter().map(ToString::to_string).collect())
    };
    fixed().unwrap_or_else(|| tools.to_vec())
}
