//! The shortener against labelled descriptions that it was not trained on.

use std::collections::HashSet;
use std::fs;

use schemacomp::{Options, compress_tool, count_tokens};
use serde::Deserialize;
use serde_json::Value;

const FOLDER: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/fixtures/prose");
const GLUE: [&str; 12] = ["a", "an", "the", "of", "to", "for", "and", "or", "is", "are", "this", "you"];

#[derive(Deserialize)]
struct Label {
    file: String,
    tool: String,
    parameter: Option<String>,
    facts: Vec<[usize; 2]>,
}

impl Label {
    fn description<'t>(&self, tool: &'t Value) -> &'t str {
        let holder = self.parameter.as_ref().map_or(tool, |name| &tool["inputSchema"]["properties"][name]);
        holder["description"].as_str().unwrap_or_default()
    }
}

fn words(text: &str) -> HashSet<String> {
    let words = text.split(|c: char| !c.is_alphanumeric()).map(str::to_lowercase);
    words.filter(|word| !word.is_empty() && !GLUE.contains(&word.as_str())).collect()
}

#[test]
fn a_fix_cuts_tokens_and_keeps_the_facts() {
    let read = |path: &str| fs::read_to_string(format!("{FOLDER}/{path}")).unwrap();
    let (mut facts, mut lost, mut before, mut after) = (0, Vec::new(), 0, 0);
    for line in read("facts.jsonl").lines() {
        let label: Label = serde_json::from_str(line).unwrap();
        let tools: Vec<Value> = serde_json::from_str(&read(&format!("tools/{}", label.file))).unwrap();
        let old = tools.iter().find(|tool| tool["name"] == *label.tool).unwrap();
        let characters: Vec<_> = label.description(old).chars().collect();
        // Short examples are put under pressure too.
        let cap = characters.len() * 2 / 3;
        let new = compress_tool(old, &Options::default().caps(cap.min(150), cap.min(80))).unwrap().output;
        let kept = words(&new.to_string().replace("\\n", " "));
        let said = label.facts.iter().map(|&[start, end]| String::from_iter(&characters[start..end]));
        lost.extend(said.filter(|fact| !words(fact).is_subset(&kept)));
        facts += label.facts.len();
        before += count_tokens(&old.to_string());
        after += count_tokens(&new.to_string());
    }
    assert!(facts > 300 && lost.len() * 100 <= facts * 5, "{} of {facts} facts lost: {lost:#?}", lost.len());
    assert!(after * 100 <= before * 92, "{before} tokens became {after}");
}
