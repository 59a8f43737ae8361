//! The files in `fixtures/cases`, on which rewriters are known to go wrong, against `expect.jsonl`.

use std::collections::HashMap;

use serde::Deserialize;
use serde_json::Value;
use serde_json::value::RawValue;

use crate::sandbox::Sandbox;

#[derive(Deserialize)]
struct Case {
    file: String,
    why: String,
    schema: String,
    keep: Vec<String>,
    present: Vec<String>,
    gone: Vec<String>,
    accept: Vec<Value>,
    reject: Vec<Value>,
    mentions: HashMap<String, Vec<String>>,
    rule: Option<String>,
}

/// The source text at a pointer, so that key order and the spelling of numbers count.
fn source<'a>(text: &'a str, pointer: &str) -> &'a str {
    pointer.split('/').skip(1).fold(text, |text, step| match serde_json::from_str::<HashMap<String, &RawValue>>(text) {
        Ok(members) => members[step].get(),
        Err(_) => serde_json::from_str::<Vec<&RawValue>>(text).unwrap()[step.parse::<usize>().unwrap()].get(),
    })
}

#[test]
fn every_case_comes_out_as_expected() {
    let folder = concat!(env!("CARGO_MANIFEST_DIR"), "/fixtures/cases");
    for line in include_str!("../../fixtures/cases/expect.jsonl").lines() {
        let case: Case = serde_json::from_str(line).unwrap();
        let old = std::fs::read_to_string(format!("{folder}/{}", case.file)).unwrap();
        let sandbox = Sandbox::with(&[("case.json", &old)]);
        let found = sandbox.rules("");
        assert!(
            case.rule.iter().all(|rule| found.contains(rule)) && !found.contains(&"unverified-fix".into()),
            "{}",
            case.file
        );

        sandbox.run("--fix");
        let new = sandbox.read("case.json");
        check(&case, &old, &new);
        assert_eq!(sandbox.run("--diff").stdout, "", "{}: a second fix changes it", case.file);
    }
}

fn check(case: &Case, old: &str, new: &str) {
    let about = format!("{}: {}", case.file, case.why);
    let value: Value = serde_json::from_str(new).unwrap();
    for pointer in &case.keep {
        assert_eq!(source(old, pointer), source(new, pointer), "{about}");
    }
    assert!(case.present.iter().all(|pointer| value.pointer(pointer).is_some()), "{about}");
    assert!(case.gone.iter().all(|pointer| value.pointer(pointer).is_none()), "{about}");
    for (pointer, phrases) in &case.mentions {
        let text = value.pointer(pointer).and_then(Value::as_str).unwrap();
        assert!(phrases.iter().all(|phrase| text.contains(phrase)), "{about}: {text}");
    }
    let validator = jsonschema::validator_for(value.pointer(&case.schema).unwrap()).unwrap();
    assert!(case.accept.iter().all(|call| validator.is_valid(call)), "{about}");
    assert!(!case.reject.iter().any(|call| validator.is_valid(call)), "{about}");
}
