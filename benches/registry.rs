//! A shared registry of 100,000 tools: the time of a push of one changed tool, and of a query.
//!
//! `scripts/with-postgres.sh cargo bench --bench registry --features postgres,embeddings`. The vectors are generated: a
//! text's is the mean of a random vector for each of its words, which takes next to no time. They show what size costs,
//! and nothing about quality. The status is 1 if the target is missed.

#[path = "../tests/support/database.rs"]
mod database;
mod generated;
#[path = "../tests/support/toy_model.rs"]
mod toy_model;

use std::collections::BTreeSet;
use std::fs;
use std::hash::{DefaultHasher, Hash, Hasher};
use std::io::{BufRead, BufReader, Write};
use std::process::{Command, ExitCode, Stdio};
use std::time::{Duration, Instant};

use serde_json::{Value, json};
use tempfile::{TempDir, tempdir};

const REGIONS: &str = "north south east west coast inland island mountain valley desert";
/// That of all-MiniLM-L6-v2.
const WIDTH: usize = 384;
const TARGET: Duration = Duration::from_millis(50);

struct Bench {
    database: database::Database,
    model: TempDir,
    folder: TempDir,
}

impl Bench {
    fn command(&self, arguments: &str) -> Command {
        let mut command = Command::new(env!("CARGO_BIN_EXE_schemacomp"));
        command.args(arguments.split(' ')).args(["--isolated", "--quiet", "--format", "json", "--model-dir"]);
        command.arg(self.model.path()).current_dir(&self.folder).env("SCHEMACOMP_CACHE_DIR", self.folder.path());
        command.env("SCHEMACOMP_DATABASE_URL", &self.database.url);
        command
    }

    /// Times the whole process, which must add or change so many tools.
    fn push(&self, label: &str, tools: &[Value], expected: u64) {
        fs::write(self.folder.path().join("tools.json"), json!(tools).to_string()).unwrap();
        let start = Instant::now();
        let output = self.command("registry push tools.json").stderr(Stdio::inherit()).output().unwrap();
        println!("{label}: {:.2?}", start.elapsed());
        let report: Value = serde_json::from_slice(&output.stdout).unwrap();
        assert_eq!(report["added"].as_u64().unwrap() + report["changed"].as_u64().unwrap(), expected);
    }

    /// The time and the choices of each query, asked of one running process.
    fn ask(&self, select: &str, queries: &[String]) -> (Vec<Duration>, Vec<Value>) {
        let mut process = self.command(select).stdin(Stdio::piped()).stdout(Stdio::piped()).spawn().unwrap();
        let (mut input, mut lines) =
            (process.stdin.take().unwrap(), BufReader::new(process.stdout.take().unwrap()).lines());
        let mut ask = move |query: &String| {
            let start = Instant::now();
            input.write_all(format!("{}\n", json!({"query": query})).as_bytes()).unwrap();
            let line = lines.next().unwrap().unwrap();
            (start.elapsed(), serde_json::from_str::<Value>(&line).unwrap()["tools"].take())
        };
        // The first answer waits for the process to start.
        ask(&queries[0]);
        let answers = queries.iter().map(ask).unzip();
        process.wait().unwrap();
        answers
    }
}

fn random_model(tools: &[Value]) -> TempDir {
    let texts = tools.iter().filter_map(|tool| tool["description"].as_str());
    let words = BTreeSet::from_iter(texts.flat_map(|text| text.split([' ', '_', '.'])));
    let part = |word: &str, axis: usize| {
        let mut hasher = DefaultHasher::new();
        (word, axis).hash(&mut hasher);
        hasher.finish() as i16 as f32
    };
    toy_model::of_words(&Vec::from_iter(
        words.into_iter().map(|word| (word, (0..WIDTH).map(|axis| part(word, axis)).collect())),
    ))
}

fn main() -> ExitCode {
    let in_regions = |service| REGIONS.split(' ').map(move |region| format!("{region}_{service}"));
    let services = Vec::from_iter(generated::SERVICES.split(' ').flat_map(in_regions));
    let (mut tools, queries) = generated::tools_and_queries(&Vec::from_iter(services.iter().map(String::as_str)));
    let queries = Vec::from_iter(queries.iter().map(|query| query.replace('_', " ")));
    println!("{} tools, {} queries, K = 5", tools.len(), queries.len());
    let bench =
        Bench { database: database::Database::create(), model: random_model(&tools), folder: tempdir().unwrap() };

    bench.push("first push", &tools, tools.len() as u64);
    // Otherwise the server does this by itself, in the midst of what is timed.
    let mut client = database::Client::connect(&bench.database.url);
    client.run("VACUUM ANALYZE");
    client.run("CHECKPOINT");
    for edition in ["Once.", "Twice.", "Again."] {
        tools[7]["description"] = format!("{} {edition}", tools[7]["description"].as_str().unwrap()).into();
        match edition {
            "Again." => bench.push("push of all, one of them changed", &tools, 1),
            _ => bench.push("push of one changed tool", &tools[7..8], 1),
        }
    }

    let (mut times, shared) = bench.ask("select --queries -", &queries);
    times.sort();
    let (median, slow) = (times[times.len() / 2], times[times.len() * 95 / 100]);
    println!("query: median {median:.2?}, 95th percentile {slow:.2?} (target {TARGET:?})");
    let (_, exact) = bench.ask("select tools.json --queries -", &queries);
    let same = shared.iter().zip(&exact).filter(|(shared, exact)| shared[0] == exact[0]).count();
    println!("same first choice as the embedded index: {same} of {}", queries.len());
    if slow < TARGET { ExitCode::SUCCESS } else { ExitCode::FAILURE }
}
