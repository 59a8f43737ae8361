//! A folder and a database to run commands on, and tools to fill them with.

use std::process::Command;

use serde_json::{Value, json};

use crate::database::{Client, Database};
use crate::sandbox::{Ran, Sandbox, described};

pub struct Fleet {
    pub files: Sandbox,
    pub database: Database,
}

impl Fleet {
    /// `tools.json` has the manual's six tools.
    pub fn new() -> Self {
        let files = Sandbox::with(&[("tools.json", include_str!("../../fixtures/select/tools.json"))]);
        Self { files, database: Database::create() }
    }

    pub fn command(&self, arguments: &str) -> Command {
        let mut command = self.files.command(arguments);
        command.env("SCHEMACOMP_DATABASE_URL", &self.database.url);
        command
    }

    pub fn run(&self, arguments: &str) -> Ran {
        Ran::of(&mut self.command(arguments))
    }

    pub fn client(&self) -> Client {
        Client::connect(&self.database.url)
    }

    pub fn write_tools(&self, name: &str, tools: &[Value]) {
        self.files.write(name, json!(tools).to_string());
    }

    /// The names chosen by words alone.
    pub fn best(&self, query: &str, k: usize) -> Value {
        let mut select = self.command(&format!("select --lexical --format json -k {k} --query"));
        Ran::of(select.arg(query)).json()["tools"].take()
    }
}

/// A seeded source of numbers, words, tools and runs.
pub struct Dice(pub u64);

pub const WORDS: usize = 150;

pub fn word(number: usize) -> String {
    let syllable = |digit: usize| ["ba", "ko", "mi", "tu", "re", "zo"][digit % 6];
    [number / 36, number / 6, number].map(syllable).concat()
}

impl Dice {
    pub fn below(&mut self, limit: usize) -> usize {
        self.0 = self.0.wrapping_mul(6_364_136_223_846_793_005).wrapping_add(1_442_695_040_888_963_407);
        (self.0 >> 33) as usize % limit
    }

    /// Low numbers are common, and high ones rare.
    fn skewed(&mut self, limit: usize) -> usize {
        let limit = self.below(limit) + 1;
        self.below(limit)
    }

    fn text(&mut self, most_words: usize) -> String {
        Vec::from_iter((0..=self.below(most_words)).map(|_| word(self.skewed(WORDS)))).join(" ")
    }

    /// Some require an earlier one among the first 20.
    pub fn tools(&mut self, count: usize) -> Vec<Value> {
        let tool = |number: usize| {
            let mut tool = described(&format!("t{number}"), &self.text(12));
            tool["phrasings"] = Value::from_iter((0..self.below(3)).map(|_| self.text(4)));
            if number > 0 && self.below(4) == 0 {
                tool["requires"] = json!([format!("t{}", self.below(number.min(20)))]);
            }
            tool
        };
        (0..count).map(tool).collect()
    }

    /// JSON Lines, which serve as queries too.
    pub fn runs(&mut self, count: usize, tools: usize) -> String {
        let run = |_| {
            let called = Vec::from_iter((0..=self.below(3)).map(|_| format!("t{}", self.skewed(tools))));
            format!("{}\n", json!({"query": self.text(5), "tools": called}))
        };
        (0..count).map(run).collect()
    }
}
