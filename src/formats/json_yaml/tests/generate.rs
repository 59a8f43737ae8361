//! Random texts and values, drawn from a tape of bytes so that a failing case shrinks.

use serde_json::{Value, json};

const KEYS: [&str; 12] = ["a", "b", "c", "d", "type", "$ref", "x/y", "~", "é", "no", "200", "k: v"];
const TEXTS: [&str; 18] = [
    "word",
    "Two words, one comma.",
    "",
    "yes",
    "1:30",
    "2024-01-01",
    " padded ",
    "a: b #c",
    "it's \"quoted\" \\",
    "one\ntwo",
    "one\n\ntwo three four five six\n",
    "\none\n  two\n",
    "blank\n\n",
    "é 語 😀",
    "tab\tbell\u{7}\u{2028}",
    "- [x]",
    "trailing \nspace  here",
    "# not a comment",
];
const JSON_SCALARS: [&str; 9] =
    ["1", "null", "true", "1.50", "-0", "1e999", "\"s\"", r#""\u00e9\/\n""#, "\"é // not, a comment\""];
const YAML_SCALARS: [&str; 12] =
    ["1", "word", "two words", "~", "0x1F", "1.50", "'it''s'", "\"\\u00e9 # \"", "!!str 5", "é", "a#b", "''"];
const YAML_KEYS: [&str; 9] = ["a", "b", "c", "d", "type", "$ref", "\"x/y\"", "200", "'k: v'"];

/// A source of choices. Once it runs out, every choice is the first and simplest.
pub(super) struct Tape<'b>(pub(super) std::slice::Iter<'b, u8>);

impl Tape<'_> {
    pub(super) fn below(&mut self, bound: usize) -> usize {
        let mut byte = || usize::from(self.0.next().copied().unwrap_or(0));
        if bound > 256 { (byte() << 8 | byte()) % bound } else { byte() % bound }
    }

    pub(super) fn one_in(&mut self, odds: usize) -> bool {
        self.below(odds) == odds - 1
    }

    pub(super) fn pick<T: Clone>(&mut self, choices: &[T]) -> T {
        choices[self.below(choices.len())].clone()
    }

    pub(super) fn key(&mut self) -> &'static str {
        self.pick(&KEYS)
    }

    pub(super) fn value(&mut self, depth: usize) -> Value {
        match self.below(if depth == 0 { 4 } else { 6 }) {
            0..=2 => self.pick(&TEXTS).into(),
            3 => self.pick(&[json!(null), json!(false), json!(-7), json!(0.5), json!(1e30)]),
            4 => (0..self.below(3)).map(|_| self.value(depth - 1)).collect(),
            _ => (0..self.below(3)).map(|_| (self.key(), self.value(depth - 1))).collect(),
        }
    }
}

/// Writes one random text. Every comment has its own number, as in `c7c`.
struct Author<'t, 'b> {
    tape: &'t mut Tape<'b>,
    text: String,
    is_yaml: bool,
    has_comments: bool,
    comments: usize,
    /// The names of the finished anchors of this document.
    anchors: Vec<usize>,
}

pub(super) fn json(tape: &mut Tape) -> String {
    let mut author = Author::new(tape, false);
    if author.tape.one_in(8) {
        for _ in 0..2 {
            author.brackets(2, None);
            author.text.push('\n');
        }
    } else {
        let indent = author.tape.pick(&[Some(""), Some(""), None]);
        author.brackets(3, indent);
        author.end_line("");
    }
    author.finish()
}

pub(super) fn yaml(tape: &mut Tape) -> String {
    let mut author = Author::new(tape, true);
    for index in 0..=usize::from(author.tape.one_in(6)) {
        if index > 0 || author.tape.one_in(4) {
            author.text.push_str("---\n");
        }
        author.anchors.clear();
        let is_mapping = !author.tape.one_in(3);
        author.block(3, 0, is_mapping);
        author.text.push('\n');
    }
    author.finish()
}

impl<'t, 'b> Author<'t, 'b> {
    fn new(tape: &'t mut Tape<'b>, is_yaml: bool) -> Self {
        let has_comments = tape.one_in(2);
        Self { tape, text: String::new(), is_yaml, has_comments, comments: 0, anchors: Vec::new() }
    }

    fn finish(self) -> String {
        match self.tape.below(8) {
            4 => self.text.replace('\n', "\r\n"),
            5 => self.text.trim_end_matches('\n').to_owned(),
            6 => format!("\u{FEFF}{}", self.text),
            7 if !self.is_yaml => self.text.replace("  ", "\t"),
            _ => self.text,
        }
    }

    fn write_one_of(&mut self, choices: &[&str]) {
        self.text.push_str(self.tape.pick(choices));
    }

    fn maybe_comment(&mut self, odds: usize, open: &str, close: &str) {
        if self.has_comments && self.tape.one_in(odds) {
            self.comments += 1;
            self.text.push_str(&format!("{open} c{}c, \"{close}", self.comments));
        }
    }

    fn maybe_remark(&mut self) {
        self.maybe_comment(4, if self.is_yaml { " #" } else { " //" }, "");
    }

    /// Ends the line, perhaps adds blank lines and comments, and indents the next.
    fn end_line(&mut self, indent: &str) {
        self.maybe_remark();
        self.new_line(indent);
    }

    fn new_line(&mut self, indent: &str) {
        if self.tape.one_in(8) {
            self.text.push('\n');
        }
        let marker = if self.is_yaml { "#" } else { "//" };
        self.maybe_comment(5, &format!("\n{indent}{marker}"), "");
        self.text.push_str(&format!("\n{indent}"));
    }

    fn maybe_inline_comment(&mut self) {
        if !self.is_yaml {
            self.maybe_comment(16, "/*", "*/");
        }
    }

    fn keys(&mut self, count: usize) -> Vec<String> {
        let keys = if self.is_yaml {
            YAML_KEYS.map(String::from).to_vec()
        } else {
            KEYS.map(|key| format!("\"{key}\"")).to_vec()
        };
        let first = self.tape.below(keys.len());
        (0..count)
            .map(|index| keys[(first + if self.tape.one_in(32) { 0 } else { index }) % keys.len()].clone())
            .collect()
    }

    /// A container in brackets, on several lines if there is an `indent`.
    fn brackets(&mut self, depth: usize, indent: Option<&str>) {
        let is_object = !self.tape.one_in(3);
        let inner = indent.map(|indent| format!("{indent}  "));
        let count = self.tape.pick(&[1, 2, 3, 4, 0]);
        self.text.push(if is_object { '{' } else { '[' });
        for (index, key) in self.keys(count).iter().enumerate() {
            match inner.as_deref().filter(|_| !self.tape.one_in(8)) {
                Some(inner) => self.end_line(inner),
                None => self.write_one_of(&["", " "]),
            }
            self.maybe_inline_comment();
            if is_object {
                self.text.push_str(key);
                self.write_one_of(if self.is_yaml { &[": "] } else { &[": ", ":", " : "] });
                self.maybe_inline_comment();
            }
            self.inline_value(depth, inner.as_deref());
            self.maybe_inline_comment();
            if index + 1 < count || self.tape.one_in(4) {
                if let Some(indent) = indent.filter(|_| self.tape.one_in(16)) {
                    self.end_line(indent);
                }
                self.text.push(',');
            }
        }
        if let Some(indent) = indent {
            self.end_line(indent);
        }
        self.text.push(if is_object { '}' } else { ']' });
    }

    fn inline_value(&mut self, depth: usize, indent: Option<&str>) {
        if depth > 0 && self.tape.one_in(2) {
            let indent = indent.filter(|_| !self.tape.one_in(3));
            self.brackets(depth - 1, indent);
        } else {
            self.write_one_of(if self.is_yaml { &YAML_SCALARS } else { &JSON_SCALARS });
        }
    }

    /// A YAML block collection, from its first key or dash to the end of its last line.
    fn block(&mut self, depth: usize, column: usize, is_mapping: bool) {
        let count = 1 + self.tape.below(4);
        for (index, key) in self.keys(count).iter().enumerate() {
            if index > 0 {
                self.new_line(&" ".repeat(column));
            }
            if is_mapping && self.tape.one_in(32) {
                self.text.push_str("<<: {a: 1, m: 2}");
                continue;
            }
            self.text.push_str(&if is_mapping { format!("{key}:") } else { "-".into() });
            self.block_value(depth, column, is_mapping);
        }
    }

    fn block_value(&mut self, depth: usize, column: usize, is_member: bool) {
        let inner = " ".repeat(column + 2);
        let anchor = self.tape.one_in(16).then_some(self.text.len());
        if let Some(name) = anchor {
            self.text.push_str(&format!(" &n{name}"));
        }
        match self.tape.below(if depth == 0 { 7 } else { 12 }) {
            3 => self.block_scalar(&inner),
            4 if self.tape.one_in(2) => self.maybe_remark(),
            4 => self.text.push_str(&format!(" runs, on\n{inner}and on")),
            5 if !self.anchors.is_empty() && anchor.is_none() => {
                self.text.push_str(&format!(" *n{}", self.tape.pick(&self.anchors)))
            }
            0..=6 => {
                self.text.push(' ');
                self.inline_value(depth.min(2), Some(&inner));
                self.maybe_remark();
            }
            _ => {
                let is_mapping = !self.tape.one_in(3);
                let step = self.tape.pick(if is_member && !is_mapping { &[0, 2] } else { &[2, 4] });
                if is_member || anchor.is_some() || self.tape.one_in(4) {
                    self.end_line(&" ".repeat(column + step));
                } else {
                    self.text.push_str(&" ".repeat(step - 1));
                }
                self.block(depth - 1, column + step, is_mapping);
            }
        }
        self.anchors.extend(anchor);
    }

    fn block_scalar(&mut self, indent: &str) {
        self.write_one_of(&[" |", " >", " |-", " >-", " |+", " |2"]);
        self.maybe_remark();
        let lines = self.tape.pick(&["text", "one two\nthree", "one\n\n  # two", "text\n"]);
        for line in lines.split('\n') {
            self.text.push_str(&format!("\n{}{line}", if line.is_empty() { "" } else { indent }));
        }
    }
}
