//! The lines of a rewrites file: new texts for descriptions, by a person or a model.

use rustc_hash::{FxHashMap, FxHashSet};
use serde::Deserialize;
use serde_json::Value;

/// Other keys are context for whoever fills the line.
#[derive(Clone, Debug, Deserialize)]
pub(crate) struct Rewrite {
    /// From 1.
    #[serde(skip)]
    pub line: usize,
    pub tool: Option<String>,
    pub parameter: Option<String>,
    pub old: String,
    /// `None` until the line is filled. The key has to be there, so that a misspelled one is noticed.
    #[serde(deserialize_with = "Option::deserialize")]
    pub new: Option<String>,
}

#[derive(Debug, Default)]
pub(crate) struct Rewrites {
    /// The file, as reports show it.
    pub name: String,
    lines: Vec<Rewrite>,
    filled: FxHashMap<Key, usize>,
    olds: FxHashSet<String>,
    accepted: FxHashSet<String>,
}

/// The old text, the tool and the parameter.
type Key = (String, Option<String>, Option<String>);

impl Rewrites {
    /// A fault comes with its line.
    pub fn parse(name: String, text: &str) -> Result<Self, (usize, String)> {
        let mut rewrites = Self { name, ..Self::default() };
        for (line, text) in (1..).zip(text.lines()).filter(|(_, text)| !text.trim().is_empty()) {
            let rewrite = Rewrite { line, ..read(text).map_err(|fault| (line, fault))? };
            if let Rewrite { old, tool, parameter, new: Some(new), .. } = rewrite.clone() {
                rewrites.olds.insert(old.clone());
                rewrites.accepted.insert(wording(&new));
                let first = *rewrites.filled.entry((old, tool, parameter)).or_insert(rewrites.lines.len());
                if let Some(other) = rewrites.lines.get(first).filter(|other| other.new != rewrite.new) {
                    return Err((line, format!("line {} has another `new` for the same description", other.line)));
                }
            }
            rewrites.lines.push(rewrite);
        }
        Ok(rewrites)
    }

    pub fn lines(&self) -> &[Rewrite] {
        &self.lines
    }

    pub fn has_filled_lines(&self) -> bool {
        !self.filled.is_empty()
    }

    /// The filled line for a description. One that names more of its place wins.
    pub fn find(&self, old: &str, tool: &str, parameter: impl FnOnce() -> Option<String>) -> Option<&Rewrite> {
        let (old, tool, parameter) = (self.olds.get(old)?, Some(tool.to_owned()), parameter());
        let places = [(tool.clone(), parameter.clone()), (tool, None), (None, parameter), (None, None)];
        let index =
            places.into_iter().find_map(|(tool, parameter)| self.filled.get(&(old.clone(), tool, parameter)))?;
        Some(&self.lines[*index])
    }

    /// Whether the text is some line's `new`, with or without the default that a fix has stated after it.
    pub fn accepts(&self, text: &str) -> bool {
        let is_new = |form: &str| !form.is_empty() && self.accepted.contains(&wording(form));
        self.has_filled_lines() && (is_new(text) || text.rsplit_once("Default: ").is_some_and(|(own, _)| is_new(own)))
    }
}

fn read(line: &str) -> Result<Rewrite, String> {
    const SHAPE: &str = r#"a line is one object, such as {"old": "…", "new": "…"}"#;
    match serde_json::from_str(line) {
        Ok(object @ Value::Object(_)) => Rewrite::deserialize(object).map_err(|error| format!("{error}; {SHAPE}")),
        Ok(_) => Err(SHAPE.to_owned()),
        Err(error) => Err(format!("not valid JSON at column {}; {SHAPE}", error.column())),
    }
}

/// What stays of a text when a fix indents it or ends its sentence.
fn wording(text: &str) -> String {
    text.trim_end().trim_end_matches('.').split_whitespace().collect::<Vec<_>>().join(" ")
}
