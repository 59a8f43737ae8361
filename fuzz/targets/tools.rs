//! The JSON and YAML readers and writers, and the tokenizer, through a fix of any text.

#![no_main]

use schemacomp::{Options, Syntax, compress_text};
use serde_json::Value;

libfuzzer_sys::fuzz_target!(|text: &str| {
    schemacomp::count_tokens(text);
    let (syntax, options) = (Syntax::of_text(text), Options::default());
    let Ok(once) = compress_text(text, syntax, &options) else { return };
    let twice = compress_text(&once.output, syntax, &options).expect("the fixed text parses");
    assert_eq!(twice.tools, once.tools, "the fix lost or gained a tool");
    assert_eq!(twice.output, once.output, "a second fix changes the text");
    if serde_json::from_str::<Value>(text).is_ok() {
        serde_json::from_str::<Value>(&once.output).expect("plain JSON stays plain JSON");
    }
});
