//! What every fix promises, on random schemas. `PROPTEST_CASES` and `PROPTEST_RNG_SEED` turn these into a fuzzer.

use std::cell::Cell;

use proptest::collection::vec;
use proptest::prelude::*;
use proptest::sample::select;
use proptest::test_runner::{RngSeed, TestRunner};
use schemacomp::{Level, Options, Syntax, compress_text, compress_tool};
use serde_json::{Value, json};

use crate::schemas::{call, input_schema};

fn seeded() -> ProptestConfig {
    let defaults = ProptestConfig::default();
    let rng_seed = if defaults.rng_seed == RngSeed::Random { RngSeed::Fixed(7) } else { defaults.rng_seed };
    ProptestConfig { rng_seed, failure_persistence: None, ..defaults }
}

fn level() -> impl Strategy<Value = Level> {
    select(vec![Level::Lossless, Level::Standard, Level::Unsafe])
}

/// In envelopes whose providers allow different rewrites.
fn tool() -> impl Strategy<Value = Value> {
    (input_schema(), 0..4).prop_map(|(schema, envelope)| match envelope {
        0 => json!({"name": "t", "inputSchema": schema}),
        1 => json!({"type": "function", "name": "t", "parameters": schema}),
        2 => json!({"type": "function", "function": {"name": "t", "strict": true, "parameters": schema}}),
        _ => json!({"functionDeclarations": [{"name": "t", "parameters": schema}]}),
    })
}

/// With so little waste that a new sentence can cost more than the rest saves.
fn small_parameter() -> impl Strategy<Value = Value> {
    let keywords = vec![
        ("default", json!(30)),
        ("default", json!("a b")),
        ("default", json!(["x"])),
        ("description", json!("Where it goes")),
        ("description", json!("Where  it goes.")),
        ("examples", json!(["48.85,2.29"])),
        ("title", json!("Oven")),
        ("type", json!(["string"])),
    ];
    vec(select(keywords), 1..4).prop_map(Value::from_iter)
}

#[test]
fn valid_calls_stay_valid() {
    let (config, valid_above_lossless) = (seeded(), Cell::new(0));
    let cases = (input_schema(), vec(call(), 40), level());
    let outcome = TestRunner::new(config.clone()).run(&cases, |(schema, calls, level)| {
        let tool = json!({"name": "t", "inputSchema": schema});
        let fixed = compress_tool(&tool, &Options::default().level(level)).unwrap().output;
        let [old, new] = [&schema, &fixed["inputSchema"]].map(|schema| jsonschema::validator_for(schema).unwrap());
        for call in calls.iter().filter(|call| level == Level::Lossless || old.is_valid(call)) {
            prop_assert_eq!(old.is_valid(call), new.is_valid(call), "{} on {}", call, fixed);
            valid_above_lossless.update(|count| count + u32::from(level != Level::Lossless));
        }
        Ok(())
    });
    outcome.unwrap();
    assert!(valid_above_lossless.get() >= 2 * config.cases, "only {valid_above_lossless:?} calls were valid");
}

proptest! {
    #![proptest_config(seeded())]

    #[test]
    fn a_fix_passes_verification_and_a_second_changes_nothing(mut tool in tool(), level in level()) {
        // Dropping this is always right, so it stays only if the whole rewrite was refused.
        let schema = ["/inputSchema", "/parameters", "/function/parameters", "/functionDeclarations/0/parameters"];
        let schema = schema.into_iter().find(|at| tool.pointer(at).is_some()).unwrap();
        tool.pointer_mut(schema).unwrap()["title"] = json!("Bait");
        let options = Options::default().level(level);
        let once = compress_text(&format!("{tool:#}"), Syntax::Json, &options).unwrap().output;
        prop_assert!(!once.contains("Bait"), "left as it was: {}", tool);
        prop_assert_eq!(&compress_text(&once, Syntax::Json, &options).unwrap().output, &once);
    }

    #[test]
    fn no_tool_grows(properties in vec(small_parameter(), 1..4), level in level()) {
        let properties = Value::from_iter(["a", "b", "c"].into_iter().zip(properties));
        let (tool, options) = (json!({"name": "t", "inputSchema": {"properties": properties}}), Options::default().level(level));
        let once = compress_tool(&tool, &options).unwrap();
        prop_assert!(once.tokens_after <= once.tokens_before, "{}", once.output);
        prop_assert_eq!(&compress_tool(&once.output, &options).unwrap().output, &once.output);
    }

    #[test]
    fn bytes_outside_the_schema_stay_the_same(schema in input_schema(), line_end in select(vec!["\n", "\r\n"]), is_pretty: bool) {
        let before = "\u{feff}// a comment\n{ \"big\" :18446744073709551616000,\t\"tool\": {\"name\":\"\\u0074\", \"inputSchema\":".replace('\n', line_end);
        let after = ", \"_meta\": {\"title\" : 1.50E+0,} /* more */ }\n}".replace('\n', line_end);
        let written = if is_pretty { format!("{schema:#}").replace('\n', line_end) } else { schema.to_string() };
        let fixed = compress_text(&format!("{before}{written}{after}"), Syntax::Json, &Options::default()).unwrap().output;
        let middle = fixed.strip_prefix(&before).and_then(|rest| rest.strip_suffix(&after));
        prop_assert!(middle.is_some(), "{}", fixed);
        let expected = compress_tool(&json!({"name": "t", "inputSchema": schema}), &Options::default()).unwrap().output;
        prop_assert_eq!(serde_json::from_str::<Value>(middle.unwrap()).unwrap().to_string(), expected["inputSchema"].to_string());
    }
}
