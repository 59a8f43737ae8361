use serde_json::{Value, json};

use super::{moved, remove, set};
use crate::tool::{Draft, Edit};

fn edited(value: &Value, edits: &[Edit]) -> Draft {
    let mut draft = Draft::new("/base", value);
    draft.apply(edits).unwrap();
    draft
}

fn keys(draft: &Draft) -> String {
    draft.value().as_object().unwrap().keys().cloned().collect::<Vec<_>>().join(" ")
}

#[test]
fn a_new_key_takes_the_place_of_one_that_the_same_fix_removes() {
    let value = json!({"a": 1, "anyOf": [{"type": "string", "format": "uri"}], "title": "T", "z": 1});
    let hoist = [moved("/anyOf/0/type", "/type"), moved("/anyOf/0/format", "/format"), remove("/anyOf")];
    assert_eq!(keys(&edited(&value, &hoist)), "a type format title z");
    assert_eq!(keys(&edited(&value, &[remove("/a"), moved("/title", "/description")])), "anyOf description z");
    assert_eq!(keys(&edited(&value, &[set("/new", 1), remove("/title")])), "a anyOf new z");

    let mut draft = edited(&value, &[remove("/a")]);
    draft.apply(&[set("/new", 1), set("/title", "U")]).unwrap();
    assert_eq!(keys(&draft), "anyOf title z new");
}

#[test]
fn origins_follow_moves_and_shifts() {
    let value = json!({"list": [0, 1, {"x": {"y": 1}}], "defs": {"d/e": {"k": 1}}, "ref": {"r": 1}, "old": {"k": 1}});
    let edits = [remove("/list/0"), moved("/defs/d~1e", "/ref"), set("/old", json!({"k": 2})), set("/new", 1)];
    let mut draft = edited(&value, &edits);
    assert_eq!(draft.origin("/list/1/x/y").as_deref(), Some("/base/list/2/x/y"));
    assert_eq!(draft.origin("/ref/k").as_deref(), Some("/base/defs/d~1e/k"));
    assert_eq!(draft.origin("/old").as_deref(), Some("/base/old"));
    assert_eq!((draft.origin("/old/k"), draft.origin("/new")), (None, None));

    draft.apply(&[moved("/list/1", "")]).unwrap();
    assert_eq!(draft.value(), &json!({"x": {"y": 1}}));
    assert_eq!(draft.origin("/x").as_deref(), Some("/base/list/2/x"));
}

#[test]
fn an_edit_of_a_missing_place_is_an_error() {
    let value = json!({"a": {"b": 1}, "list": [1]});
    let fixes = [
        vec![remove("")],
        vec![remove("/list/1")],
        vec![remove("/list/00")],
        vec![set("/list/2", 1)],
        vec![set("/a/b/c", 1)],
        vec![moved("/a", "/a/b")],
        vec![remove("/a"), remove("/a")],
        vec![remove("/a"), set("/a/b", 1)],
    ];
    for edits in fixes {
        assert!(Draft::new("", &value).apply(&edits).is_err(), "{edits:?}");
    }
}

#[test]
fn arrays_are_rearranged_and_parts_grafted() {
    let value = json!({"tools": [{"a": 1}, {"b": 1}, {"c": 1}]});
    let mut part = Draft::new("/tools/2", &value["tools"][2]);
    part.apply(&[moved("/c", "/d")]).unwrap();
    let mut draft = Draft::new("", &value);
    draft.rearrange("/tools", &[0, 1, 2]).unwrap();
    assert!(!draft.is_changed());

    draft.graft(part.clone()).unwrap();
    draft.rearrange("/tools", &[2, 0]).unwrap();
    draft.insert("/tools/1", json!("new")).unwrap();
    assert_eq!(draft.value(), &json!({"tools": [{"d": 1}, "new", {"a": 1}]}));
    assert_eq!(draft.origin("/tools/0/d").as_deref(), Some("/tools/2/c"));
    assert!(draft.graft(part).is_err(), "another element stands there now");
    assert!(draft.rearrange("/tools", &[0, 0]).is_err() && draft.rearrange("/tools", &[3]).is_err());
}
