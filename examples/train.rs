//! Retrains the shortener's model: `cargo run --release --features train --example train -- FOLDER...`

use std::error::Error;
use std::path::PathBuf;

const WEIGHTS: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/src/prose/score/weights.bin");

fn main() -> Result<(), Box<dyn Error>> {
    let folders: Vec<PathBuf> = std::env::args_os().skip(1).map(PathBuf::from).collect();
    if folders.is_empty() {
        return Err("name at least one folder with facts.jsonl and tools/".into());
    }
    std::fs::write(WEIGHTS, schemacomp::train::weights(&folders)?)?;
    println!("Wrote {WEIGHTS}");
    Ok(())
}
