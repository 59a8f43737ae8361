mod draft;
mod generate;
mod obstacle;
mod properties;
mod read;
mod write_json;
mod write_yaml;

use serde_json::Value;

use super::parsed::Document;
use super::syntax::Syntax;
use crate::text::same_in_order;
use crate::tool::{Draft, Edit};

fn remove(at: &str) -> Edit {
    Edit::Remove(at.into())
}

fn set(at: &str, value: impl Into<Value>) -> Edit {
    Edit::Set(at.into(), value.into())
}

fn moved(from: &str, to: &str) -> Edit {
    Edit::Move { from: from.into(), to: to.into() }
}

/// `text` after `edit` has worked on a draft of all of it. Fails unless the result reads back as the draft.
#[track_caller]
fn rewritten_by(text: &str, syntax: Syntax, edit: impl FnOnce(&mut Draft)) -> String {
    let document = Document::parse(text, syntax).unwrap();
    let mut draft = Draft::new("", document.value());
    edit(&mut draft);
    let rewritten = document.rewrite([&draft]);
    let reread = Document::parse(&rewritten, syntax).unwrap_or_else(|error| panic!("{error}:\n{rewritten}"));
    assert!(same_in_order(reread.value(), draft.value()), "not {}:\n{rewritten}", draft.value());
    rewritten
}

#[track_caller]
fn rewritten(text: &str, syntax: Syntax, edits: &[Edit]) -> String {
    rewritten_by(text, syntax, |draft| draft.apply(edits).unwrap())
}
