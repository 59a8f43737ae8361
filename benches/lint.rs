//! Times whole `--diff` runs, and how they grow with ten times the input.
//!
//! `cargo bench --bench lint -- PATH...` also times each given file or folder of tools, and ten copies of it.

use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};
use std::time::{Duration, Instant};
use std::{env, fs};

use serde_json::{Map, Value, json};

const HELPDESK: &str = include_str!("../fixtures/tools/helpdesk.json");
const SMALL: usize = 2700;

/// Makes tools with so many of something.
type Shape = fn(usize) -> Value;

fn main() {
    let scratch = tempfile::tempdir().unwrap();
    let written = |name: String, value: &Value| {
        let path = scratch.path().join(name.replace(' ', "-"));
        fs::write(&path, format!("{value:#}\n")).unwrap();
        path
    };
    println!("{:<44} {:>10} {:>10} {:>7}", "input", "once", "ten times", "ratio");
    let small = Path::new(concat!(env!("CARGO_MANIFEST_DIR"), "/fixtures/tools/helpdesk.json"));
    println!("{:<44} {:>10.1?}", "one small file", median(small));

    let shapes: [(&str, Shape); 7] = [
        ("tools in one file", tools),
        ("properties", |count| tool("Does it.", named("p", count, |_| property()), Map::new())),
        ("unused definitions", |count| tool("Does it.", Map::new(), named("d", count, |_| property()))),
        ("definitions used once", |count| {
            tool("Does it.", named("p", count, reference), named("d", count, |_| property()))
        }),
        ("definitions in a chain, each used twice", chain),
        ("sentences", |count| {
            tool(&"It keeps the queue tidy (mostly). Never retry. ".repeat(count), Map::new(), Map::new())
        }),
        ("lines of a list under a heading", |count| {
            let lines: String = (0..count).map(|queue| format!("- Never retry queue {queue}\n")).collect();
            tool(&format!("Does it.\n## Queues\nRules for queues:\n{lines}"), Map::new(), Map::new())
        }),
    ];
    for (name, shape) in shapes {
        let [once, ten_times] = [SMALL, SMALL * 10].map(|count| written(format!("{count} {name}.json"), &shape(count)));
        row(&format!("{SMALL} {name}"), &once, &ten_times);
    }
    for (index, path) in
        env::args().skip(1).filter(|argument| !argument.starts_with('-')).map(PathBuf::from).enumerate()
    {
        let copies = scratch.path().join(index.to_string());
        (0..10).for_each(|copy_number| copy(&path, &copies.join(copy_number.to_string())));
        row(&path.file_name().unwrap_or_default().to_string_lossy(), &path, &copies);
    }
}

fn row(name: &str, once: &Path, ten_times: &Path) {
    let (once, ten_times) = (median(once), median(ten_times));
    println!("{name:<44} {once:>10.1?} {ten_times:>10.1?} {:>7.1}", ten_times.div_duration_f64(once));
}

/// Of at least three runs, and of as many as fit in a second.
fn median(path: &Path) -> Duration {
    let mut times = Vec::new();
    while times.len() < 3 || times.iter().sum::<Duration>() < Duration::from_secs(1) {
        let start = Instant::now();
        let mut command = Command::new(env!("CARGO_BIN_EXE_schemacomp"));
        let status = command
            .args(["--isolated", "--diff"])
            .arg(path)
            .stdout(Stdio::null())
            .stderr(Stdio::null())
            .status()
            .unwrap();
        times.push(start.elapsed());
        assert_eq!(status.code(), Some(1), "{} should have a diff", path.display());
    }
    times.sort();
    times[times.len() / 2]
}

fn copy(source: &Path, folder: &Path) {
    let target = folder.join(source.file_name().unwrap_or_default());
    fs::create_dir_all(folder).unwrap();
    match fs::read_dir(source) {
        Ok(entries) => entries.for_each(|entry| copy(&entry.unwrap().path(), &target)),
        Err(_) => drop(fs::copy(source, target).unwrap()),
    }
}

fn tools(count: usize) -> Value {
    let numbered = |number| {
        serde_json::from_str::<Value>(&HELPDESK.replace("ticket", &format!("ticket{number}"))).unwrap()["tools"][0]
            .take()
    };
    (0..count).map(numbered).collect()
}

fn chain(count: usize) -> Value {
    let link = |index: usize| {
        let next = if index + 1 < count { reference(index + 1) } else { json!({}) };
        json!({"title": "Link", "type": "object", "properties": {"left": next, "right": next}})
    };
    tool("Does it.", named("p", 1, reference), named("d", count, link))
}

fn tool(description: &str, properties: Map<String, Value>, definitions: Map<String, Value>) -> Value {
    json!({"name": "t", "description": description, "inputSchema": {"type": "object", "properties": properties, "$defs": definitions}})
}

fn named(prefix: &str, count: usize, schema: impl Fn(usize) -> Value) -> Map<String, Value> {
    (0..count).map(|index| (format!("{prefix}{index}"), schema(index))).collect()
}

fn reference(index: usize) -> Value {
    json!({"$ref": format!("#/$defs/d{index}")})
}

fn property() -> Value {
    let description = "Name of the queue, which people tend to choose with a great deal of care. Never pass a URL.";
    json!({"title": "Queue", "description": description, "anyOf": [{"type": "string"}, {"type": "null"}], "default": "main"})
}
