//! The time of `--fix` against a run with no rules, and its memory against the size of its input.
//!
//! `cargo bench --bench fix -- TOOLS.json...`, each a `tools/list` result. Memory is measured by GNU `time`.

use std::error::Error;
use std::path::Path;
use std::process::{Command, Stdio};
use std::time::{Duration, Instant};
use std::{env, fs};

use serde_json::{Value, json};

const BINARY: &str = env!("CARGO_BIN_EXE_schemacomp");
const FIX: [&str; 3] = ["--isolated", "--fix", "--exit-zero"];
/// What is left is starting, parsing and counting.
const NO_RULES: [&str; 2] = ["--select", "duplicate-key"];
const ROUNDS: usize = 101;
const MIB: usize = 1 << 20;
const MOST_TIMES_ITS_SIZE: f64 = 10.0;
/// For ten times the files.
const MOST_GROWTH: f64 = 1.5;

type Outcome<T> = Result<T, Box<dyn Error>>;

fn main() -> Outcome<()> {
    let mut paths: Vec<_> = env::args().skip(1).filter(|argument| !argument.starts_with('-')).collect();
    paths.extend(paths.is_empty().then(|| concat!(env!("CARGO_MANIFEST_DIR"), "/fixtures/tools/helpdesk.json").into()));
    let mut is_within_targets = true;
    for path in paths {
        let text = fs::read_to_string(&path)?;
        let (fix, no_rules, ratio) = times(&text)?;
        println!("{path}\n  --fix takes {fix:.1?}, and {no_rules:.1?} with no rules: {ratio:.2} times");

        let large = repeated(&text, 15 * MIB)?;
        let peak = peak_mebibytes(&large, 1)?;
        let multiple = peak * MIB as f64 / large.len() as f64;
        println!("  15 MiB, minified: {peak:.0} MiB of memory, {multiple:.1} times its size");

        let file = repeated(&text, MIB)?;
        let (few, many) = (peak_mebibytes(&file, 4)?, peak_mebibytes(&file, 40)?);
        println!("  a folder of 4 files of 1 MiB: {few:.0} MiB of memory; of 40: {many:.0} MiB");
        is_within_targets &= multiple <= MOST_TIMES_ITS_SIZE && many <= few * MOST_GROWTH;
    }
    if is_within_targets { Ok(()) } else { Err("memory is over its target".into()) }
}

/// The medians of the two times and of their ratio. The two take turns, since a machine's speed drifts.
fn times(text: &str) -> Outcome<(Duration, Duration, f64)> {
    let folder = tempfile::tempdir()?;
    let file = folder.path().join("tools.json");
    let time = |flags: &[&str]| -> Outcome<Duration> {
        fs::write(&file, text)?;
        // Otherwise the run would wait for this write too.
        fs::File::open(&file)?.sync_all()?;
        let start = Instant::now();
        succeed(Command::new(BINARY).args(FIX).args(flags).arg(&file))?;
        Ok(start.elapsed())
    };
    let rounds = (0..ROUNDS).map(|_| Ok((time(&[])?, time(&NO_RULES)?))).collect::<Outcome<Vec<_>>>()?;
    let median = |of: fn(&(Duration, Duration)) -> f64| {
        let mut all: Vec<_> = rounds.iter().map(of).collect();
        all.sort_by(f64::total_cmp);
        all[ROUNDS / 2]
    };
    let [fix, no_rules] = [median(|round| round.0.as_secs_f64()), median(|round| round.1.as_secs_f64())];
    let ratio = median(|(fix, no_rules)| fix.div_duration_f64(*no_rules));
    Ok((Duration::from_secs_f64(fix), Duration::from_secs_f64(no_rules), ratio))
}

/// The tools again and again under new names, minified, up to `bytes`.
fn repeated(text: &str, bytes: usize) -> Outcome<String> {
    let list: Value = serde_json::from_str(text)?;
    let tools = list["tools"].as_array().ok_or("not a `tools/list` result")?;
    let (mut copies, mut size) = (Vec::new(), 0);
    for (number, tool) in tools.iter().cycle().enumerate() {
        let mut copy = tool.clone();
        copy["name"] = json!(format!("{}_{number}", tool["name"].as_str().unwrap_or_default()));
        copies.push(copy.to_string());
        size += copies[number].len() + 1;
        if size >= bytes {
            break;
        }
    }
    Ok(format!(r#"{{"tools":[{}]}}"#, copies.join(",")))
}

/// Of a fix of a folder with so many copies of the text.
fn peak_mebibytes(text: &str, copies: usize) -> Outcome<f64> {
    let (folder, report) = (tempfile::tempdir()?, tempfile::NamedTempFile::new()?);
    (0..copies).try_for_each(|number| fs::write(folder.path().join(format!("{number}.json")), text))?;
    let measured: [&Path; 2] = [report.path(), BINARY.as_ref()];
    succeed(Command::new("time").args(["--format", "%M", "--output"]).args(measured).args(FIX).arg(folder.path()))?;
    Ok(fs::read_to_string(report.path())?.trim().parse::<f64>()? / 1024.0)
}

fn succeed(command: &mut Command) -> Outcome<()> {
    let status = command.stdout(Stdio::null()).status()?;
    if status.success() { Ok(()) } else { Err(format!("{command:?} ended with {status}").into()) }
}
