//! `malformed-tool`, as far as it concerns a list's entries

use serde_json::Value;

use super::finding::{Report, Severity};
use super::settings::RuleSettings;
use crate::schema::Types;
use crate::tool::Envelope;
use crate::tool::listing::{EnclosingRequest, EntryKind, ListEntry, Listing};

/// Entries with one of these are no function, and are in order.
const OTHER_ENTRIES: &[&str] = &["cachePoint", "systemTool", "custom", "$ref"];

pub(super) fn check(listing: &Listing<'_>, settings: &RuleSettings, reports: &mut [Report]) {
    // Only a list that is written for an API is known to be refused.
    let is_for_api =
        listing.request.is_some() || listing.envelope.is_some_and(|envelope| envelope.provider().is_some());
    let severity = if is_for_api && !listing.is_stream { Severity::Error } else { Severity::Warning };
    for (entry, report) in listing.entries.iter().zip(reports) {
        let fault = match entry.kind {
            EntryKind::Tool => listing.request.and_then(|request| wrong_shape(entry, request, settings)),
            EntryKind::Nameless => Some(no_name(entry.tool.value())),
            EntryKind::Other => not_a_tool(entry.value, listing),
            EntryKind::Group => None,
        };
        if let Some(message) = fault {
            report.flag(severity, "", message);
        }
    }
}

fn wrong_shape(entry: &ListEntry<'_>, request: EnclosingRequest<'_>, settings: &RuleSettings) -> Option<String> {
    let api = request.api;
    let mut providers = api.takes.iter().filter_map(|envelope| envelope.provider());
    let is_target = settings.targets.is_empty() || providers.any(|provider| settings.targets.contains(&provider));
    (is_target && !api.takes.contains(&entry.tool.envelope()))
        .then(|| format!("the tool has the wrong shape for {}, which takes {}", api.name, api.shape))
}

fn not_a_tool(value: &Value, listing: &Listing<'_>) -> Option<String> {
    let expected = listing.envelope.or_else(|| listing.request?.api.takes.first().copied());
    let needs = expected.and_then(needs);
    // Outside an API's own list, anything may stand beside the tools, so an entry has to look like an attempt at one.
    let is_lenient = needs.is_none() || listing.is_stream;
    let Some(members) = value.as_object() else {
        let is_faulty = !is_lenient || (value.is_null() && !listing.is_stream);
        return is_faulty.then(|| format!("the entry is {}, not a tool", Types::phrase(value)));
    };
    let is_built_in = match value["type"].as_str() {
        _ if OTHER_ENTRIES.iter().any(|key| members.contains_key(*key)) => true,
        _ if expected == Some(Envelope::Mcp) && !listing.is_stream => false,
        Some("function") => false,
        Some("custom") => expected != Some(Envelope::Anthropic),
        Some(_) => true,
        // Gemini's own tools are known by their key.
        None => listing.envelope.is_none() && expected == Some(Envelope::GeminiOpenApi),
    };
    if is_built_in {
        return None;
    }
    let body = [&value["function"], &value["toolSpec"]].into_iter().find(|body| body.is_object()).unwrap_or(value);
    let has = |key: &str| !body[key].is_null();
    if body["name"].is_string() {
        let needs = needs.filter(|_| !is_lenient || has("description"))?;
        Some(format!("the entry is not a tool, since it lacks {needs}"))
    } else {
        let has_schema = ["inputSchema", "input_schema", "parameters"].into_iter().any(has);
        (!is_lenient || (has_schema && has("description"))).then(|| no_name(body))
    }
}

/// What a tool in this envelope has besides its name. `None` where no API defines that.
fn needs(envelope: Envelope) -> Option<&'static str> {
    Some(match envelope {
        Envelope::Mcp => "`inputSchema`",
        Envelope::Anthropic => "`input_schema`",
        Envelope::Bedrock => "`toolSpec`",
        Envelope::OpenAiChat => r#"`"type": "function"` with a `function` object"#,
        Envelope::OpenAiResponses | Envelope::GeminiInteractions => {
            r#"`"type": "function"` or a schema as `parameters`"#
        }
        Envelope::OpenAiLegacy | Envelope::GeminiOpenApi | Envelope::GeminiJsonSchema => "a schema as `parameters`",
        Envelope::VsCode | Envelope::Bare => return None,
    })
}

fn no_name(body: &Value) -> String {
    match body.get("name") {
        None => "the entry is not a tool, since it has no `name`".to_owned(),
        Some(name) => format!("the entry is not a tool, since its `name` is {}", Types::phrase(name)),
    }
}
