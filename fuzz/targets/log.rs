//! The reader of logs, which must neither panic nor hang: encodings, records over many lines, requests and responses.

#![no_main]

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| schemacomp::read_log_for_fuzzing(bytes));
