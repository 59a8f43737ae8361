//! Audits a 1 GB log under a ceiling on memory, and checks that `trim` is linear in the number of turns.
//!
//! `cargo bench --bench audit [-- MEGABYTES]`. Memory is read from `/proc`, so that part needs Linux.

use std::error::Error;
use std::fs;
use std::io::{BufWriter, Write};
use std::process::{Command, Stdio};
use std::time::{Duration, Instant};

use serde_json::{Value, json};
use tempfile::NamedTempFile;

const BINARY: &str = env!("CARGO_BIN_EXE_schemacomp");
const SESSION: &str = include_str!("../fixtures/logs/coding-agent.json");
const MOST_MEGABYTES: u64 = 300;
const MOST_SLOWDOWN: f64 = 12.0;

type Outcome<T> = Result<T, Box<dyn Error>>;

fn main() -> Outcome<()> {
    let megabytes = std::env::args().find_map(|argument| argument.parse().ok()).unwrap_or(1000);
    let session: Value = serde_json::from_str(SESSION)?;

    let [few, many] = [1000, 10_000].map(|turns| time_trim(&session, turns));
    let (few, many) = (few?, many?);
    let slowdown = many.div_duration_f64(few);
    println!("trim: 1,000 turns in {few:.2?}, 10,000 in {many:.2?}: {slowdown:.1} times as long");

    let (log, calls) = write_log(&session, megabytes * 1_000_000)?;
    let (time, peak) = audit(&log)?;
    println!("audit: {megabytes} MB, {calls} calls in {time:.1?}, with at most {peak} MB of memory");

    if peak >= MOST_MEGABYTES || slowdown > MOST_SLOWDOWN {
        return Err(format!("the targets are under {MOST_MEGABYTES} MB and at most {MOST_SLOWDOWN} times").into());
    }
    Ok(())
}

/// The session stretched to `turns` replies. No result is like another, here or under another `salt`.
fn conversation(session: &Value, turns: usize, salt: usize) -> Vec<Value> {
    let exchanges = session["messages"].as_array().map_or(&[][..], |messages| &messages[1..]).chunks(2).cycle();
    let mut messages = vec![json!({"role": "user", "content": format!("Mend build {salt}.")})];
    for (turn, exchange) in exchanges.take(turns).enumerate() {
        let (mut call, mut result) = (exchange[0].clone(), exchange[1].clone());
        let id = format!("toolu_{salt}_{turn}");
        let output = format!("{id}\n{}", result["content"][0]["content"].as_str().unwrap_or_default());
        call["content"][0]["id"] = json!(id);
        result["content"] = json!([{"type": "tool_result", "tool_use_id": id, "content": output}]);
        messages.extend([call, result]);
    }
    messages
}

/// Every call of one conversation of 30 turns after another, until the log has `bytes`.
fn write_log(session: &Value, bytes: usize) -> Outcome<(NamedTempFile, usize)> {
    let log = NamedTempFile::new()?;
    let mut writer = BufWriter::new(log.reopen()?);
    let (mut line, mut written, mut calls) = (json!({"request": session}), 0, 0);
    while written < bytes {
        let messages = conversation(session, 30, calls);
        for length in (1..=messages.len()).step_by(2) {
            line["request"]["messages"] = messages[..length].into();
            let text = line.to_string();
            writeln!(writer, "{text}")?;
            written += text.len() + 1;
            calls += 1;
        }
    }
    writer.flush()?;
    Ok((log, calls))
}

/// The time, and the peak of resident memory in megabytes.
fn audit(log: &NamedTempFile) -> Outcome<(Duration, u64)> {
    let start = Instant::now();
    let arguments = ["audit", "--isolated", "--format", "json"];
    let mut child = Command::new(BINARY).args(arguments).arg(log.path()).stdout(Stdio::null()).spawn()?;
    let mut peak = None;
    while child.try_wait()?.is_none() {
        peak = peak_kibibytes(child.id()).or(peak);
        std::thread::sleep(Duration::from_millis(5));
    }
    if !child.wait()?.success() {
        return Err("audit failed".into());
    }
    Ok((start.elapsed(), peak.ok_or("cannot read the memory of a process here")? * 1024 / 1_000_000))
}

fn peak_kibibytes(process: u32) -> Option<u64> {
    let status = fs::read_to_string(format!("/proc/{process}/status")).ok()?;
    status.lines().find_map(|line| line.strip_prefix("VmHWM:"))?.split_whitespace().next()?.parse().ok()
}

/// The best of three whole processes.
fn time_trim(session: &Value, turns: usize) -> Outcome<Duration> {
    let mut request = session.clone();
    request["messages"] = conversation(session, turns, 0).into();
    let file = NamedTempFile::new()?;
    fs::write(file.path(), request.to_string())?;
    let mut best = Duration::MAX;
    for _ in 0..3 {
        let start = Instant::now();
        if !Command::new(BINARY)
            .args(["trim", "--isolated", "-q"])
            .arg(file.path())
            .stdout(Stdio::null())
            .status()?
            .success()
        {
            return Err("trim failed".into());
        }
        best = best.min(start.elapsed());
    }
    Ok(best)
}
