//! Random edits of random texts. To fuzz, raise `PROPTEST_CASES` and vary `PROPTEST_RNG_SEED`.

use std::ops::Range;

use proptest::prelude::*;
use proptest::test_runner::RngSeed;
use serde_json::Value;

use super::generate::{self, Tape};
use crate::formats::json_yaml::parsed::Document;
use crate::formats::json_yaml::syntax::Syntax;
use crate::formats::json_yaml::write::minify;
use crate::text::{pointer, same_in_order};
use crate::tool::{Change, Draft, Edit, ToolFile};

fn config() -> ProptestConfig {
    let config = ProptestConfig::default();
    let rng_seed = if config.rng_seed == RngSeed::Random { RngSeed::Fixed(1) } else { config.rng_seed };
    ProptestConfig { rng_seed, failure_persistence: None, max_shrink_iters: 50_000, ..config }
}

fn tape() -> impl Strategy<Value = Vec<u8>> {
    prop::collection::vec(any::<u8>(), 0..700)
}

fn syntax() -> impl Strategy<Value = Syntax> {
    prop_oneof![Just(Syntax::Json), Just(Syntax::Yaml)]
}

fn text(syntax: Syntax, bytes: &[u8]) -> String {
    let mut tape = Tape(bytes.iter());
    if syntax == Syntax::Json { generate::json(&mut tape) } else { generate::yaml(&mut tape) }
}

/// `at` and every pointer below it.
fn pointers(value: &Value, at: &str) -> Vec<String> {
    let children: Vec<(String, &Value)> = match value {
        Value::Object(members) => members.iter().map(|(key, child)| (key.clone(), child)).collect(),
        Value::Array(elements) => {
            elements.iter().enumerate().map(|(index, child)| (index.to_string(), child)).collect()
        }
        _ => Vec::new(),
    };
    let below = children.into_iter().flat_map(|(token, child)| pointers(child, &pointer::child(at, &token)));
    std::iter::once(at.to_owned()).chain(below).collect()
}

/// Makes random edits that no obstacle forbids.
struct Editor<'d> {
    document: &'d Document<'d>,
    draft: Draft,
    edits: Vec<Edit>,
    /// The text whose comments may go.
    dropped: Vec<Range<usize>>,
}

impl<'d> Editor<'d> {
    fn new(document: &'d Document<'d>) -> Self {
        Self { document, draft: Draft::new("", document.value()), edits: Vec::new(), dropped: Vec::new() }
    }

    fn try_edit(&mut self, tape: &mut Tape) {
        let places = pointers(self.draft.value(), "");
        let (at, other) = (tape.pick(&places), tape.pick(&places));
        let target = match self.draft.value().pointer(&other) {
            Some(Value::Object(_)) if tape.one_in(2) => pointer::child(&other, tape.key()),
            Some(Value::Array(elements)) if tape.one_in(2) => pointer::child(&other, &elements.len().to_string()),
            _ => other,
        };
        let shifts = pointer::parent(&at)
            .is_some_and(|parent| self.is_array(parent) && pointer::is_within(&target, parent) && target != parent);
        // What is moved onto a member takes over its origin, and so would hide an obstacle to removing it later.
        let can_move = !shifts && self.allows(&at, Change::Move) && self.allows(&target, Change::Remove);
        let edit = match tape.below(3) {
            0 if self.allows(&at, Change::Remove) => Edit::Remove(at),
            1 if self.accepts(&target) => Edit::Set(target, tape.value(2)),
            2 if can_move && self.accepts(&target) => Edit::Move { from: at, to: target },
            _ => return,
        };
        let mut draft = self.draft.clone();
        let records = |draft: &Draft| draft.value().as_array().map(Vec::len).filter(|_| self.document.is_stream());
        if draft.apply(std::slice::from_ref(&edit)).is_ok() && records(&draft) == records(&self.draft) {
            self.note_dropped(&edit);
            self.draft = draft;
            self.edits.push(edit);
        }
    }

    fn is_array(&self, at: &str) -> bool {
        self.draft.value().pointer(at).is_some_and(Value::is_array)
    }

    fn allows(&self, at: &str, change: Change) -> bool {
        self.draft.origin(at).is_none_or(|origin| self.document.obstacle(&origin, change).is_none())
    }

    fn accepts(&self, at: &str) -> bool {
        if self.draft.value().pointer(at).is_some() {
            return self.allows(at, Change::Replace) && !(at.is_empty() && self.document.is_stream());
        }
        let parent = pointer::parent(at).and_then(|parent| self.draft.origin(parent));
        let place = parent.map(|parent| pointer::child(&parent, &pointer::last(at).unwrap()));
        place.is_none_or(|place| self.document.obstacle(&place, Change::Insert).is_none())
    }

    /// A removal takes comments along, and so does a replacement of what earlier edits have moved.
    fn note_dropped(&mut self, edit: &Edit) {
        let at = match edit {
            Edit::Remove(at) => at,
            _ if self.edits.is_empty() => return,
            Edit::Set(at, _) | Edit::Move { to: at, .. } => at,
        };
        let places = self.draft.value().pointer(at).map(|value| pointers(value, at)).unwrap_or_default();
        if self.edits.iter().any(|earlier| matches!(earlier, Edit::Move { .. })) {
            self.dropped.push(0..self.document.text().len());
        }
        let nodes = places.iter().filter_map(|place| self.document.root.find(&self.draft.origin(place)?));
        self.dropped.extend(nodes.map(|node| self.document.extent(node)));
    }

    /// Writes the draft back, and checks that the text reads as the draft and has kept its comments.
    fn check(&self) -> Result<String, TestCaseError> {
        let (document, intended) = (self.document, self.draft.value());
        let new = document.rewrite([&self.draft]);
        let context = || format!("\n{}\n=== {:?}\n{new}\n===", document.text(), self.edits);
        let reread = Document::parse(&new, document.syntax);
        let reread = reread.map_err(|error| TestCaseError::fail(format!("{error}{}", context())))?;
        prop_assert!(same_in_order(reread.value(), intended), "{} is not {intended}{}", reread.value(), context());
        for comment in &document.landmarks.comments {
            let may_go = self.dropped.iter().any(|range| range.contains(&comment.start));
            // A move indents the later lines of a comment anew.
            let text = document.text()[comment.clone()].lines().next().unwrap().trim_end();
            prop_assert!(may_go || new.contains(text), "lost {text}{}", context());
        }
        Ok(new)
    }
}

/// From the end of the entry before `at` to the start of the entry after it, or the container's own ends.
fn neighbourhood(document: &Document, at: &str) -> Range<usize> {
    let Some(parent) = pointer::parent(at).and_then(|parent| document.root.find(parent)) else {
        return 0..document.text().len();
    };
    let children = &parent.children;
    let index = parent.position(&pointer::last(at).unwrap()).unwrap_or(children.len());
    let end = document.extent(parent).end.max(parent.end);
    children[..index].last().map_or(parent.head_end, |before| before.end)
        ..children.get(index + 1).map_or(end, |after| after.start)
}

fn damaged(text: &str, tape: &mut Tape) -> String {
    const MARKS: [&str; 24] = [
        "", " ", "\n", "\t", "\r", ":", ": ", "- ", "? ", ",", "#", " # ", "{", "}", "[", "]", "\"", "'", "&x ", "!t ",
        "|", "\n---", "\n...\n", "/*\n*/",
    ];
    let mut text = text.to_owned();
    for _ in 0..=tape.below(3) {
        let start = text.floor_char_boundary(tape.below(text.len() + 1));
        let end = text.floor_char_boundary(start + tape.pick(&[0, 0, 1, 2, 6]));
        text.replace_range(start..end, tape.pick(&MARKS));
    }
    text
}

proptest! {
    #![proptest_config(config())]

    #[test]
    fn edits_read_back_and_keep_comments(syntax in syntax(), layout in tape(), choices in tape()) {
        let text = text(syntax, &layout);
        let document = Document::parse(&text, syntax).map_err(|error| TestCaseError::fail(format!("{error}\n{text}")))?;
        let (mut editor, mut tape) = (Editor::new(&document), Tape(choices.iter()));
        for _ in 0..6 {
            editor.try_edit(&mut tape);
            editor.check()?;
        }
    }

    #[test]
    fn edits_made_as_one_fix_read_back(syntax in syntax(), layout in tape(), choices in tape()) {
        let text = text(syntax, &layout);
        let document = Document::parse(&text, syntax).unwrap();
        let (mut editor, mut tape) = (Editor::new(&document), Tape(choices.iter()));
        (0..8).for_each(|_| editor.try_edit(&mut tape));
        let mut at_once = Draft::new("", document.value());
        at_once.apply(&editor.edits).unwrap();
        // Only the positions of new keys may differ.
        prop_assert_eq!(at_once.value(), editor.draft.value());
        Editor { draft: at_once, ..editor }.check()?;
    }

    #[test]
    fn bytes_outside_an_edit_stay(syntax in syntax(), layout in tape(), choices in tape()) {
        let text = text(syntax, &layout) + "\n";
        let document = Document::parse(&text, syntax).unwrap();
        let mut editor = Editor::new(&document);
        editor.try_edit(&mut Tape(choices.iter()));
        let new = editor.check()?;
        if let [Edit::Remove(at) | Edit::Set(at, _)] = editor.edits.as_slice() {
            let near = neighbourhood(&document, at);
            // A blank line that would become part of a `|+` scalar has to go.
            let after = if text.contains("|+") { text[near.end..].trim_start() } else { &text[near.end..] };
            prop_assert!(new.starts_with(&text[..near.start]) && new.ends_with(after), "\n{text}\n{at}\n{new}");
        }
    }

    #[test]
    fn a_draft_of_a_part_writes_what_a_draft_of_the_whole_does(syntax in syntax(), layout in tape(), choices in tape()) {
        let text = text(syntax, &layout);
        let document = Document::parse(&text, syntax).unwrap();
        let (mut editor, mut tape) = (Editor::new(&document), Tape(choices.iter()));
        editor.try_edit(&mut tape);
        if let [edit @ (Edit::Remove(at) | Edit::Set(at, _))] = editor.edits.as_slice() {
            let base = pointer::parent(at).unwrap_or_default();
            let inner = at[base.len()..].to_owned();
            let edit = if let Edit::Set(_, value) = edit { Edit::Set(inner, value.clone()) } else { Edit::Remove(inner) };
            let mut part = Draft::new(base, document.value().pointer(base).unwrap());
            part.apply(&[edit]).unwrap();
            prop_assert_eq!(document.rewrite([&part]), editor.check()?);
        }
    }

    #[test]
    fn damaged_text_is_refused_or_edited_safely(syntax in syntax(), layout in tape(), choices in tape()) {
        let mut tape = Tape(choices.iter());
        let text = damaged(&text(syntax, &layout), &mut tape);
        if let Ok(document) = Document::parse(&text, syntax) {
            let mut editor = Editor::new(&document);
            for _ in 0..3 {
                editor.try_edit(&mut tape);
                editor.check()?;
            }
        }
    }

    #[test]
    fn excerpts_are_plain_json(layout in tape(), choices in tape()) {
        let text = text(Syntax::Json, &layout).replace("1e999", "1e9");
        let document = Document::parse(&text, Syntax::Json).unwrap();
        let mut editor = Editor::new(&document);
        editor.try_edit(&mut Tape(choices.iter()));
        let excerpt = document.excerpt(&editor.draft);
        for json in [minify(&excerpt), excerpt] {
            let value = serde_json::from_str(&json).map_err(|error| TestCaseError::fail(format!("{error}\n{json}")))?;
            prop_assert!(same_in_order(&value, editor.draft.value()), "\n{text}\n{json}");
        }
    }
}
