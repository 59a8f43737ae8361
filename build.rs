//! Bakes the `o200k_base` vocabulary and split pattern into tables that the binary uses in place.
//! Building them at run time takes far longer than a whole lint.

use std::collections::HashMap;
use std::error::Error;
use std::path::PathBuf;
use std::{env, fs};

use regex_automata::Anchored;
use regex_automata::dfa::{Automaton, StartKind, dense};
use regex_automata::util::primitives::StateID;
use regex_automata::util::start;

#[path = "src/tokens/o200k/layout.rs"]
mod layout;

type Result<T> = std::result::Result<T, Box<dyn Error>>;
type Dfa = dense::DFA<Vec<u32>>;

fn main() -> Result<()> {
    println!("cargo::rerun-if-changed=build.rs");
    println!("cargo::rerun-if-changed=src/tokens/o200k/layout.rs");
    let out = PathBuf::from(env::var_os("OUT_DIR").ok_or("OUT_DIR is not set")?);

    let (tokens, slots) = bake_vocabulary()?;
    fs::write(out.join("tokens.bin"), tokens)?;
    fs::write(out.join("slots.bin"), slots)?;

    fs::write(out.join("transitions.bin"), bake_transitions(&compile_split_pattern()?)?)?;
    Ok(())
}

fn bake_vocabulary() -> Result<(Vec<u8>, Vec<u8>)> {
    let encoding = tiktoken_rs::o200k_base()?;
    let mut tokens = vec![0];
    let mut slots = vec![0_u32; layout::SLOT_COUNT];
    // Ordinary ranks are consecutive, and a gap parts them from the special tokens.
    for token in (0..).map_while(|rank| encoding.decode_bytes(&[rank]).ok()) {
        let offset = u32::try_from(tokens.len())?;
        assert!(offset <= layout::OFFSET_MASK, "the vocabulary outgrew its offsets");
        tokens.push(u8::try_from(token.len())?);
        tokens.extend(&token);

        let (mut slot, tag) = layout::slot_and_tag(&token);
        while slots[slot] != 0 {
            slot = (slot + 1) % layout::SLOT_COUNT;
        }
        slots[slot] = tag | offset;
    }
    Ok((tokens, slots.into_iter().flat_map(u32::to_le_bytes).collect()))
}

/// An automaton cannot look ahead, so that branch is cut here and `split.rs` makes up for it.
fn compile_split_pattern() -> Result<Dfa> {
    let pattern = tiktoken_rs::O200K_BASE_PAT_STR.strip_suffix(r"\s+(?!\S)|\s+").ok_or("the split pattern changed")?;
    let config = dense::Config::new().start_kind(StartKind::Anchored).accelerate(false);
    Ok(dense::Builder::new().configure(config).build(&format!(r"{pattern}\s+"))?)
}

/// A plain table needs no validation when it is loaded, as a serialised automaton would.
fn bake_transitions(dfa: &Dfa) -> Result<Vec<u8>> {
    // The automaton reports a match one byte late; asking what the end of input would do reports it on time.
    let accepts = |state| dfa.is_match_state(dfa.next_eoi_state(state));
    let is_live = |state| accepts(state) || (0..=u8::MAX).any(|byte| !dfa.is_dead_state(dfa.next_state(state, byte)));

    let start = dfa.start_state(&start::Config::new().anchored(Anchored::Yes))?;
    let mut numbers: HashMap<StateID, u16> = HashMap::from([(start, layout::START)]);
    let mut states = vec![start];
    let mut rows = vec![[layout::DEAD; layout::ROW_LENGTH]];
    while let Some(&state) = states.get(rows.len() - 1) {
        let mut row = [layout::DEAD; layout::ROW_LENGTH];
        for (cell, byte) in row.iter_mut().zip(0..=u8::MAX) {
            let next = dfa.next_state(state, byte);
            if is_live(next) {
                *cell = *numbers.entry(next).or_insert_with(|| {
                    states.push(next);
                    states.len() as u16 | if accepts(next) { layout::ACCEPTS } else { 0 }
                });
            }
        }
        rows.push(row);
    }
    assert!(rows.len() <= usize::from(layout::ACCEPTS), "the states outgrew their numbers");
    Ok(rows.into_iter().flatten().flat_map(u16::to_le_bytes).collect())
}
