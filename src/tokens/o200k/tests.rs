//! `tiktoken-rs` is the oracle. `PROPTEST_CASES` and `PROPTEST_RNG_SEED` turn the properties into a fuzzer.

use proptest::prelude::*;
use proptest::test_runner::RngSeed;
use tiktoken_rs::o200k_base_singleton;

use super::count;
use super::merge::Merger;

fn expected(text: &str) -> usize {
    o200k_base_singleton().encode_ordinary(text).len()
}

fn seeded() -> ProptestConfig {
    ProptestConfig { rng_seed: RngSeed::Fixed(200), failure_persistence: None, ..ProptestConfig::default() }
}

/// Something from each class that the split pattern tells apart.
const FRAGMENTS: &[&str] = &[
    " ",
    "  ",
    "\t",
    "\n",
    "\r\n",
    "\r",
    "\u{a0}",
    "\u{85}",
    "\u{2028}",
    "\u{3000}",
    "\u{1c}",
    "\0",
    "a",
    "the",
    "Z",
    "HTTP",
    "ǅ",
    "ʰ",
    "\u{301}",
    "é",
    "ſ",
    "中文",
    "ก",
    "'s",
    "'LL",
    "'",
    "1",
    "2024",
    "½",
    "٣",
    "/",
    "\":{\"",
    "_",
    ".",
    "😀",
    "\u{200d}",
    "\u{10ffff}",
    "<|endoftext|>",
];

fn fragment() -> impl Strategy<Value = &'static str> {
    prop::sample::select(FRAGMENTS)
}

fn token_text() -> impl Strategy<Value = Vec<u8>> {
    (0..199_998_u32).prop_map(|rank| o200k_base_singleton().decode_bytes(&[rank]).unwrap())
}

proptest! {
    #![proptest_config(seeded())]

    #[test]
    fn any_text_counts_as_in_tiktoken(characters in prop::collection::vec(any::<char>(), 0..80)) {
        let text = String::from_iter(characters);
        prop_assert_eq!(count(&text), expected(&text));
    }

    #[test]
    fn class_boundaries_count_as_in_tiktoken(fragments in prop::collection::vec(fragment(), 0..40)) {
        let text = fragments.concat();
        prop_assert_eq!(count(&text), expected(&text), "{:?}", text);
    }

    #[test]
    fn joined_tokens_count_as_in_tiktoken(tokens in prop::collection::vec(token_text(), 0..30)) {
        let text = String::from_utf8_lossy(&tokens.concat()).into_owned();
        prop_assert_eq!(count(&text), expected(&text), "{:?}", text);
    }

    #[test]
    fn long_runs_count_as_in_tiktoken(runs in prop::collection::vec((fragment(), 1..200_usize), 1..4)) {
        let text: String = runs.iter().map(|(fragment, times)| fragment.repeat(*times)).collect();
        prop_assert_eq!(count(&text), expected(&text), "{:?}", text);
    }
}

#[test]
fn every_token_is_in_the_baked_vocabulary() {
    let mut merger = Merger::default();
    for rank in 0..199_998 {
        let token = o200k_base_singleton().decode_bytes(&[rank]).unwrap();
        assert_eq!(merger.count(&token), 1, "rank {rank}");
    }
}

#[test]
fn pieces_that_differ_only_in_trailing_zero_bytes_are_cached_apart() {
    for text in ["!", "!\0", "!\0\0\0", "!"] {
        assert_eq!(count(text), expected(text), "{text:?}");
    }
}

#[test]
fn a_huge_piece_is_counted() {
    // The longest token of spaces holds 128.
    assert_eq!(count(&" ".repeat(128 * 1024)), 1024);
}
