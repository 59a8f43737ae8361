//! Tools and queries for the benchmarks of selection.

use serde_json::{Value, json};

const QUERIES: usize = 500;

// So few words that each is in hundreds or thousands of tools: the index's slowest case.
const ACTIONS: &str = "create delete update list search export import archive restore approve reject assign copy move \
    rename share lock merge validate schedule";
const THINGS: &str = "invoice ticket contact order report message calendar document project comment payment shipment \
    contract budget survey campaign account device route recipe lesson booking review playlist photo";
pub const SERVICES: &str = "sales support finance legal travel retail school clinic factory studio garden harbour library \
    museum kitchen airline hotel bank farm office";

/// A tool for every action on every thing in every service, and queries for some of them.
pub fn tools_and_queries(services: &[&str]) -> (Vec<Value>, Vec<String>) {
    let things = |action| THINGS.split(' ').map(move |thing| (action, thing));
    let services = |(action, thing)| services.iter().map(move |&service| [action, thing, service]);
    let jobs = Vec::from_iter(ACTIONS.split(' ').flat_map(things).flat_map(services));
    // A step that shares no factor with the number of jobs visits all kinds of them.
    let queries = (0..QUERIES).map(|index| query(jobs[index * 3571 % jobs.len()]));
    (jobs.iter().copied().map(tool).collect(), queries.collect())
}

fn tool([action, thing, service]: [&str; 3]) -> Value {
    json!({
        "name": format!("{service}_{action}_{thing}"),
        "description": format!("Use this to {action} one {thing} in the {service} workspace and return its current state."),
        "inputSchema": {"type": "object", "properties": {
            format!("{thing}_id"): {"type": "string", "description": format!("The identifier of the {thing}.")},
            "notify": {"type": "boolean", "description": "Whether to tell the owner by email."}}},
    })
}

fn query([action, thing, service]: [&str; 3]) -> String {
    format!("Could you {action} last week's {thing} in our {service} workspace, and then email its current owner?")
}
