//! The tokenizer against `tiktoken-rs`: `cargo bench --bench tokenizer [-- FILE...]`.
//!
//! Without files it times built-in texts. It fails if the counts differ.

use std::hint::black_box;
use std::time::{Duration, Instant};
use std::{env, fs};

fn time<T>(work: impl FnOnce() -> T) -> (T, Duration) {
    let start = Instant::now();
    (black_box(work()), start.elapsed())
}

fn megabytes_a_second(text: &str, count: impl Fn(&str) -> usize) -> f64 {
    let fastest = (0..5).map(|_| time(|| count(black_box(text))).1).min().unwrap_or_default();
    text.len() as f64 / 1e6 / fastest.as_secs_f64()
}

fn built_in_texts() -> Vec<(String, String)> {
    let tool = |index| {
        let query = r#"{"type":"string","description":"Words to find, such as an owner's name."}"#;
        format!(
            r#"{{"name":"search_index_{index}","inputSchema":{{"type":"object","properties":{{"query":{query}}}}}}}"#
        )
    };
    vec![
        ("tools".to_owned(), (0..5000).map(tool).collect()),
        ("Chinese".to_owned(), "查询指定城市未来七天的天气预报，返回温度和湿度。".repeat(5000)),
        ("one piece of 50 kB".to_owned(), "ab".repeat(25_000)),
        ("one piece of 500 kB".to_owned(), "ab".repeat(250_000)),
    ]
}

fn main() {
    let (_, ours) = time(|| schemacomp::count_tokens("Get the weather in a city."));
    let (tiktoken, theirs) = time(|| tiktoken_rs::o200k_base().expect("the vocabulary is built in"));
    println!("start: {ours:.1?}, tiktoken-rs {theirs:.1?}");

    let read =
        |path: String| (path.clone(), fs::read_to_string(&path).unwrap_or_else(|error| panic!("{path}: {error}")));
    let files: Vec<_> = env::args().skip(1).filter(|argument| !argument.starts_with('-')).map(read).collect();
    for (name, text) in if files.is_empty() { built_in_texts() } else { files } {
        assert_eq!(schemacomp::count_tokens(&text), tiktoken.count_ordinary(&text), "{name}");
        let ours = megabytes_a_second(&text, schemacomp::count_tokens);
        let theirs = megabytes_a_second(&text, |text| tiktoken.count_ordinary(text));
        println!("{name}: {ours:.1} MB/s, tiktoken-rs {theirs:.1} MB/s");
    }
}
