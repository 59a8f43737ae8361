//! The constraints that may go above lossless: the range of JavaScript's integers, and a pattern that repeats a format.
//!
//! A pattern is judged by what it matches, and never by the rule's table.

use std::sync::{LazyLock, Mutex, PoisonError};

use rustc_hash::FxHashMap;
use serde_json::{Value, json};

use super::form::{Body, Clause, Form};
use crate::schema::Outline;

/// Ordinary values of each format, in each of the ways that a caller might write one.
#[rustfmt::skip]
const SAMPLES: &[(&str, &[&str])] = &[
    ("date", &["2024-02-29", "1987-12-31", "2031-01-01"]),
    ("date-time", &[
        "2024-02-29T23:59:59Z", "1987-12-31T00:00:00.250Z", "2031-01-01T08:30:00.123456Z", "2024-06-15T08:30:00+05:30",
        "2024-06-15T08:30:00.5-08:00",
    ]),
    ("duration", &["P1Y2M3D", "PT90M", "P2W", "P1DT12H30S"]),
    ("email", &["ada@example.com", "Grace.Hopper+navy@mail.example.org", "o'neil_7@my-host.example"]),
    ("hostname", &["localhost", "api-2.Example.com", "7up.example.org"]),
    ("ipv4", &["192.0.2.1", "10.0.0.255", "203.0.113.70"]),
    ("uuid", &[
        "3f2b8c1e-7d4a-11ee-b962-0242ac120002", "9b1deb4d-3b7d-4bad-9bdd-2b0d7b3dcb6d",
        "018F4E2A-6C3B-7A10-8F5E-1D2C3B4A5968",
    ]),
];

/// By format and pattern, a bit for each sample that matches. A pattern takes longer to compile than a tool to verify.
type Matches = FxHashMap<(&'static str, String), Option<u32>>;
static MATCHES: LazyLock<Mutex<Matches>> = LazyLock::new(Mutex::default);

pub(super) fn is_safe_integer_bound(keyword: &str, value: &Value) -> bool {
    let largest = ((1_u64 << 53) - 1) as f64;
    (keyword == "maximum" && value.as_f64() == Some(largest))
        || (keyword == "minimum" && value.as_f64() == Some(-largest))
}

pub(super) fn safe_integer_bounds(outline: &Outline<'_>) -> usize {
    let members = outline.nodes.iter().flat_map(|node| node.members);
    members.filter(|(keyword, value)| is_safe_integer_bound(keyword, value)).count()
}

/// Whether the patterns were dropped or shortened, and still accept the same values of the format beside them.
pub(super) fn only_repeated_the_format(old: &Form<'_>, new: &Form<'_>) -> bool {
    let (before, after) = (texts(old, "pattern"), texts(new, "pattern"));
    let size = |patterns: &[&str]| patterns.iter().map(|pattern| pattern.len()).sum::<usize>();
    if size(&after) >= size(&before) {
        return false;
    }
    let formats = texts(old, "format");
    SAMPLES.iter().filter(|(format, _)| formats.contains(format)).any(|(format, samples)| {
        let every_sample = (1 << samples.len()) - 1;
        let accepted = |patterns: &[&str], others: &[&str]| {
            let mut changed = patterns.iter().filter(|pattern| !others.contains(pattern));
            changed.try_fold(every_sample, |so_far, pattern| Some(so_far & matches(format, samples, pattern)?))
        };
        accepted(&before, &after).is_some_and(|old| old != 0 && Some(old) == accepted(&after, &before))
    })
}

pub(super) fn is_pattern(clause: &Clause<'_>) -> bool {
    clause.keyword == "pattern" && matches!(clause.body, Body::Data(Value::String(_)))
}

fn texts<'a>(form: &Form<'a>, keyword: &str) -> Vec<&'a str> {
    let named = form.clauses.iter().filter(|clause| clause.keyword == keyword);
    named.filter_map(|clause| if let Body::Data(value) = clause.body { value.as_str() } else { None }).collect()
}

fn matches(format: &'static str, samples: &[&str], pattern: &str) -> Option<u32> {
    let mut known = MATCHES.lock().unwrap_or_else(PoisonError::into_inner);
    *known.entry((format, pattern.to_owned())).or_insert_with(|| {
        let validator = jsonschema::validator_for(&json!({"pattern": pattern})).ok()?;
        Some(samples.iter().fold(0, |bits, sample| bits << 1 | u32::from(validator.is_valid(&json!(sample)))))
    })
}
