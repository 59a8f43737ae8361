//! Trains the shortener's model on folders of labelled descriptions. `training/README.md` has their format.

use std::error::Error;
use std::fs;
use std::ops::Range;
use std::path::{Path, PathBuf};

use serde::Deserialize;
use serde_json::Value;

use crate::prose::{self, Labelled};
use crate::rules::subject;
use crate::tool::{self, Inspected};

#[derive(Deserialize)]
struct Label {
    file: String,
    tool: String,
    parameter: Option<String>,
    facts: Vec<[usize; 2]>,
}

/// The contents of `weights.bin`.
///
/// # Errors
///
/// If a file cannot be read, or a label names a description or a place that is not there.
pub fn weights(folders: &[PathBuf]) -> Result<Vec<u8>, Box<dyn Error>> {
    let read = |path: &Path| fs::read_to_string(path).map_err(|error| format!("{}: {error}", path.display()));
    let mut servers = Vec::new();
    for folder in folders {
        let lines = read(&folder.join("facts.jsonl"))?;
        let mut labels: Vec<Label> =
            serde_json::Deserializer::from_str(&lines).into_iter().collect::<Result<_, _>>()?;
        labels.sort_by(|a, b| a.file.cmp(&b.file));
        while let Some(last) = labels.last() {
            let tools: Value = serde_json::from_str(&read(&folder.join("tools").join(&last.file))?)?;
            let start = labels.partition_point(|label| label.file < last.file);
            servers.push((labels.split_off(start), tools));
        }
    }
    // The result must not depend on which folder a server is in.
    servers.sort_by(|a, b| a.0[0].file.cmp(&b.0[0].file));
    let mut descriptions = Vec::new();
    for (labels, tools) in &servers {
        // A folder that is named twice is learned twice, but has no more servers.
        let server = servers.partition_point(|(others, _)| others[0].file < labels[0].file);
        for label in labels {
            let missing = || format!("{}: the label of `{}` does not fit its description", label.file, label.tool);
            descriptions.push(labelled(server, label, tools).ok_or_else(missing)?);
        }
    }
    Ok(prose::train(&descriptions))
}

fn labelled<'a>(server: usize, label: &Label, tools: &'a Value) -> Option<Labelled<'a>> {
    let inspected = Inspected::new(tool::find(tools).into_iter().find(|tool| tool.name() == label.tool)?, &[]);
    let (text, subject) = match &label.parameter {
        None => (inspected.tool.description()?, subject::of_tool(&inspected)),
        Some(name) => {
            let node = subject::parameters(&inspected).find(|node| node.name == name)?;
            (node.text("description")?, subject::of(&inspected, node))
        }
    };
    let byte = |character: usize| text.char_indices().map(|(at, _)| at).chain([text.len()]).nth(character);
    let facts: Option<Vec<Range<usize>>> =
        label.facts.iter().map(|&[start, end]| Some(byte(start)?..byte(end)?)).collect();
    Some(Labelled { server, text, subject, facts: facts? })
}
