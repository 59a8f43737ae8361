//! Random schemas, rich in what the rules rewrite and in what must stop them, and random calls to try on them.

use proptest::collection::vec;
use proptest::prelude::*;
use proptest::sample::select;
use serde_json::{Map, Value, json};

/// Few names, so that calls often meet the schema's properties. Two are spelled like keywords.
const NAMES: &[&str] = &["a", "title", "default"];
const TYPES: &[&str] = &["string", "integer", "number", "boolean", "null", "array", "object"];
const DESCRIPTIONS: &[&str] = &[
    "Name of the queue.",
    "The title",
    "\n    Name of the queue.\n\n\n    Optional.\n    ",
    "Name of the queue, which people tend to choose with a great deal of care and affection. Never pass a URL.",
    "Cannot be combined with `cursor`. Must be in lower case. Required when `mode` is `fast`. Do not escape it.",
];

fn scalar() -> impl Strategy<Value = Value> {
    select(vec![
        json!(null),
        json!(true),
        json!(0),
        json!(1),
        json!(2.5),
        json!(1e17),
        json!(""),
        json!("x"),
        json!("long"),
    ])
}

pub fn call() -> impl Strategy<Value = Value> {
    let value = scalar().prop_recursive(2, 6, 3, |inner| {
        prop_oneof![
            vec(inner.clone(), 0..3).prop_map(Value::from),
            vec((select(NAMES), inner), 0..3).prop_map(Value::from_iter)
        ]
    });
    vec((select(NAMES), value), 0..3).prop_map(Value::from_iter)
}

fn plain_keyword() -> impl Strategy<Value = (&'static str, Value)> {
    let fixed = vec![
        ("title", json!("A")),
        ("title", json!("Where it goes")),
        ("examples", json!([{"title": "x"}])),
        ("$comment", json!("generated")),
        ("additionalProperties", json!(false)),
        ("additionalProperties", json!(false)),
        ("additionalProperties", json!(true)),
        ("additionalProperties", json!({})),
        ("required", json!([])),
        ("required", json!(["a"])),
        ("minLength", json!(0)),
        ("minLength", json!(2)),
        ("minimum", json!(1)),
        ("maximum", json!(9_007_199_254_740_991_u64)),
        ("examples", json!(["OVEN-142"])),
        ("maxItems", json!(1)),
        ("uniqueItems", json!(false)),
        ("propertyNames", json!({"type": "string"})),
        ("not", json!({})),
    ];
    prop_oneof![
        6 => select(fixed),
        4 => select(TYPES).prop_map(|name| ("type", json!(name))),
        1 => select(DESCRIPTIONS).prop_map(|text| ("description", json!(text))),
        1 => (select(&["default", "const"][..]), scalar()),
        1 => proptest::sample::subsequence(vec![json!(1), json!("x"), json!(null)], 1..3).prop_map(|values| ("enum", values.into())),
    ]
}

/// References lead only to `targets`, so that definitions can be layered without loops.
fn schema(targets: &'static [&'static str]) -> BoxedStrategy<Value> {
    let typed = (select(TYPES), vec(plain_keyword(), 0..2))
        .prop_map(|(name, rest)| [vec![("type", json!(name))], rest].concat());
    let reference = (0..targets.len().max(1), vec(plain_keyword(), 0..2)).prop_map(|(index, rest)| {
        targets.get(index).map(|target| ("$ref", json!(format!("#/$defs/{target}")))).into_iter().chain(rest).collect()
    });
    let leaf = prop_oneof![3 => typed, 2 => vec(plain_keyword(), 0..3), 2 => reference].prop_map(Value::from_iter);
    let nested = leaf.prop_recursive(3, 12, 3, |inner| {
        let singles = ["items", "items", "additionalProperties", "not", "if", "then", "contains"];
        let applicator = prop_oneof![
            12 => vec((select(NAMES), inner.clone()), 0..3).prop_map(|named| ("properties", Value::from_iter(named))),
            20 => (select(&["anyOf", "anyOf", "oneOf", "allOf"][..]), vec(inner.clone(), 1..4).prop_map(Value::from)),
            8 => (select(singles.to_vec()), inner),
            1 => Just(("unevaluatedProperties", json!(false))),
        ];
        (vec(applicator, 1..3), vec(plain_keyword(), 0..3)).prop_map(|(a, b)| a.into_iter().chain(b).collect())
    });
    nested.boxed()
}

pub fn input_schema() -> impl Strategy<Value = Value> {
    let dialect = select(vec![None, None, Some("http://json-schema.org/draft-07/schema#")]);
    let properties = vec((select(NAMES), schema(&["Outer", "Inner"])), 1..4);
    (dialect, properties, schema(&["Inner"]), schema(&[]), any::<bool>()).prop_map(
        |(dialect, properties, outer, inner, is_closed)| {
            let mut root = Map::from_iter(dialect.map(|uri| ("$schema".to_owned(), json!(uri))));
            root.insert("type".into(), json!("object"));
            root.insert("properties".into(), Value::from_iter(properties));
            root.insert("additionalProperties".into(), json!(!is_closed));
            root.insert("$defs".into(), json!({"Outer": outer, "Inner": inner}));
            root.into()
        },
    )
}
