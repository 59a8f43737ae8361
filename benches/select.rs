//! The time of one query against a loaded index of 10,000 tools.
//!
//! `cargo bench --bench select`, with `--features embeddings` for semantic queries too. That downloads the model, and
//! the first run spends some minutes embedding the tools. The status is 1 if a target is missed.

mod generated;

use std::hint::black_box;
use std::process::ExitCode;
use std::time::{Duration, Instant};

use schemacomp::select::{Builder, Error, Selector};
use serde_json::Value;

const K: usize = 5;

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
    let (tools, queries) = generated::tools_and_queries(&Vec::from_iter(generated::SERVICES.split(' ')));
    println!("{} tools, {} queries, K = {K}", tools.len(), queries.len());
    let tools = Value::from(tools);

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
