//! Editing the rewrites file. A filled line is someone's work, so it is never changed or removed.

use std::collections::{HashMap, HashSet};
use std::path::{Path, PathBuf};

use serde_json::{Value, json};

use super::survey::{Long, Survey};
use crate::project::source::read_text;
use crate::project::{Failure, parse_rewrites, shown, write};
use crate::rules::{Rewrite, Rewrites};
use crate::text::Encoding;

pub(crate) struct Worksheet {
    path: PathBuf,
    /// The text on disk, if there is a file.
    stored: Option<String>,
    encoding: Encoding,
    /// `None` for one that is removed.
    lines: Vec<Option<String>>,
    /// The index of each empty line that a description waits for, with that of the description in the survey.
    pub(super) blanks: Vec<(usize, usize)>,
}

impl Worksheet {
    /// The file with an empty line for each long description, and none for a description that has changed.
    pub fn open(path: &Path, survey: &Survey) -> Result<Self, Failure> {
        let (stored, encoding) = path.exists().then(|| read_text(path)).transpose()?.unzip();
        let text = stored.as_deref().unwrap_or_default();
        let rewrites = parse_rewrites(path, text)?;
        let mut lines: Vec<_> = text.lines().map(|line| Some(line.to_owned())).collect();
        let empty = || rewrites.lines().iter().filter(|line| line.new.is_none());
        let mut places: HashMap<_, _> = empty()
            .map(|line| ((line.tool.as_deref(), line.parameter.as_deref(), &*line.old), line.line - 1))
            .collect();

        let (mut blanks, mut wanted) = (Vec::new(), HashSet::new());
        for (number, long) in survey.long.iter().enumerate() {
            let place = (Some(&*long.tool), long.parameter.as_deref(), &*long.old);
            let index = *places.entry(place).or_insert_with(|| {
                lines.push(Some(empty_line(long).to_string()));
                lines.len() - 1
            });
            blanks.extend(wanted.insert(index).then_some((index, number)));
        }
        // A line for another tool may be about files that this run does not read.
        let is_stale = |line: &&Rewrite| {
            let texts = line.tool.as_ref().and_then(|tool| survey.texts.get(tool));
            !wanted.contains(&(line.line - 1)) && texts.is_some_and(|texts| !texts.contains(&line.old))
        };
        empty().filter(is_stale).for_each(|line| lines[line.line - 1] = None);
        Ok(Self { path: path.to_owned(), stored, encoding: encoding.unwrap_or_default(), lines, blanks })
    }

    pub fn blank_count(&self) -> usize {
        self.blanks.len()
    }

    pub(super) fn fill(&mut self, index: usize, new: &str) {
        if let Some(Ok(mut line)) = self.lines[index].as_deref().map(serde_json::from_str::<Value>) {
            line["new"] = new.into();
            self.lines[index] = Some(line.to_string());
        }
    }

    /// Returns the file as the linter will read it.
    pub fn save(self) -> Result<Rewrites, Failure> {
        let stored = self.stored.as_deref();
        let end = if stored.is_some_and(|text| text.contains("\r\n")) { "\r\n" } else { "\n" };
        let text: String = self.lines.iter().flatten().flat_map(|line| [line, end]).collect();
        let written = match stored {
            _ if stored.unwrap_or_default().lines().eq(text.lines()) => Ok(()),
            Some(stored) => write::replace(&self.path, &self.encoding.encode(stored), &self.encoding.encode(&text)),
            None => write::create(&self.path, text.as_bytes()),
        };
        written.map_err(|error| Failure::about(shown(&self.path), format!("not written: {error}")))?;
        parse_rewrites(&self.path, &text)
    }
}

pub(super) fn empty_line(long: &Long) -> Value {
    let Long { tool, parameter, cap, schema, old, .. } = long;
    let mut line = json!({"tool": tool, "parameter": parameter, "cap": cap, "schema": schema, "old": old, "new": null});
    if let (None, Some(keys)) = (parameter, line.as_object_mut()) {
        keys.shift_remove("parameter");
    }
    line
}
