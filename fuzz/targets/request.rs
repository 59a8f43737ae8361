//! The reader of the APIs' requests, and the writer of trimmed ones.

#![no_main]

use schemacomp::trim::{Options, Trimmer};
use serde_json::Value;

libfuzzer_sys::fuzz_target!(|text: &str| {
    let mut trimmer = Trimmer::new(Options::default());
    let Ok(trimmed) = trimmer.trim(text) else { return };
    trimmer.trim(&trimmed.text).expect("the trimmed text is a request");
    if serde_json::from_str::<Value>(text).is_ok() {
        serde_json::from_str::<Value>(&trimmed.text).expect("plain JSON stays plain JSON");
    }
});
