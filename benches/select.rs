//! The time of one query against a loaded index of 10,000 tools.
//!
//! `cargo bench --bench select`, with `--features embeddings` for semantic queries too. That downloads the model, and
//! the first run spends some minutes embedding the tools. The status is 1 if a target is missed.

use std::hint::black_box;
use std::process::ExitCode;
use std::time::{Duration, Instant};

use schemacomp::select::{Builder, Error, Selector};
use serde_json::{Value, json};

const QUERIES: usize = 500;
const K: usize = 5;

// So few words that each is in hundreds or thousands of tools: the index's slowest case.
const ACTIONS: &str = "create delete update list search export import archive restore approve reject assign copy move \
    rename share lock merge validate schedule";
const THINGS: &str = "invoice ticket contact order report message calendar document project comment payment shipment \
    contract budget survey campaign account device route recipe lesson booking review playlist photo";
const SERVICES: &str = "sales support finance legal travel retail school clinic factory studio garden harbour library \
    museum kitchen airline hotel bank farm office";

/// Every action on every thing in every service.
fn jobs() -> Vec<[&'static str; 3]> {
    let things = |action| THINGS.split(' ').map(move |thing| (action, thing));
    let services = |(action, thing)| SERVICES.split(' ').map(move |service| [action, thing, service]);
    ACTIONS.split(' ').flat_map(things).flat_map(services).collect()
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

/// Prints the times, and tells whether 95 queries in 100 met the target.
fn measure(label: &str, builder: Builder, queries: &[String], target: Duration) -> Result<bool, Error> {
    let start = Instant::now();
    let selector = builder.build()?;
    let indexing = start.elapsed();
    let mut times = Vec::new();
    for query in queries {
        let start = Instant::now();
        black_box(selector.select(black_box(query), K)?);
        times.push(start.elapsed());
    }
    times.sort();
    let (median, slow) = (times[times.len() / 2], times[times.len() * 95 / 100]);
    println!("{label}: median {median:.2?}, 95th percentile {slow:.2?} (target {target:?}); indexed in {indexing:.2?}");
    Ok(slow < target)
}

fn main() -> Result<ExitCode, Error> {
    let jobs = jobs();
    let tools = Value::from_iter(jobs.iter().copied().map(tool));
    // A step that shares no factor with the number of jobs visits all kinds of them.
    let queries: Vec<String> = (0..QUERIES).map(|index| query(jobs[index * 3571 % jobs.len()])).collect();
    println!("{} tools, {QUERIES} queries, K = {K}", jobs.len());

    let is_met = measure("lexical", Selector::builder(&tools), &queries, Duration::from_millis(1))?;
    #[cfg(feature = "embeddings")]
    let is_met = {
        use schemacomp::select::Model;
        let cache = Model::default_cache().expect("the user has a cache folder");
        let model = Model::fetch(&cache, true)?.cached_in(&cache);
        measure("semantic", Selector::builder(&tools).model(model), &queries, Duration::from_millis(30))? && is_met
    };
    Ok(if is_met { ExitCode::SUCCESS } else { ExitCode::FAILURE })
}
