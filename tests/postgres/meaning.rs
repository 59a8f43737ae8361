//! Registries with vectors.

use serde_json::Value;
use tempfile::TempDir;

use crate::fleet::{Dice, Fleet, WORDS, word};
use crate::sandbox::Ran;
use crate::toy_model;

fn random_model(seed: u64, width: usize) -> TempDir {
    let (mut dice, words) = (Dice(seed), Vec::from_iter((0..WORDS).map(word)));
    let mut vector = || Vec::from_iter((0..width).map(|_| dice.below(2001) as f32 - 1000.0));
    toy_model::of_words(&Vec::from_iter(words.iter().map(|word| (word.as_str(), vector()))))
}

impl Fleet {
    fn run_with(&self, model: &TempDir, arguments: &str) -> Ran {
        Ran::of(self.command(arguments).arg("--model-dir").arg(model.path()))
    }

    /// The percentage of the embedded index's choices that the database makes too.
    fn agreement(&self, model: &TempDir, sources: &str) -> usize {
        let [embedded, shared] = [sources, ""].map(|sources| {
            let ran = self.run_with(model, &format!("select {sources} --queries queries.jsonl --format json"));
            ran.says(0, &[]);
            let names = |line| serde_json::from_str::<Value>(line).unwrap()["tools"].as_array().unwrap().clone();
            Vec::from_iter(ran.stdout.lines().map(names))
        });
        let common =
            embedded.iter().zip(&shared).flat_map(|(all, found)| all.iter().filter(|name| found.contains(name)));
        100 * common.count() / embedded.concat().len()
    }
}

#[test]
#[ignore = "needs PostgreSQL"]
fn a_registry_that_grew_step_by_step_ranks_like_the_embedded_index() {
    let (fleet, mut dice, model) = (Fleet::new(), Dice(2), random_model(1, 32));
    let tools = dice.tools(900);
    fleet.files.write("queries.jsonl", dice.runs(60, 100));
    fleet.files.write("runs.jsonl", dice.runs(200, 100));
    for count in [3, 890, 900] {
        fleet.write_tools("tools.json", &tools[..count]);
        fleet.run_with(&model, "registry push tools.json").says(0, &["words and meaning"]);
    }
    fleet.run_with(&model, "registry record runs.jsonl").says(0, &[]);
    fleet.run("registry remove t899").says(0, &[]);
    fleet.write_tools("tools.json", &tools[..899]);
    let agreement = fleet.agreement(&model, "tools.json --runs runs.jsonl");
    assert!(agreement >= 97, "{agreement}%");
    // More than one search of the index gives.
    let all = fleet.run_with(&model, "select --query bababa -k 2000 --format json").json();
    assert_eq!(all["tools"].as_array().unwrap().len(), 899);
}

#[test]
#[ignore = "needs PostgreSQL"]
fn only_new_texts_are_embedded() {
    let (fleet, model) = (Fleet::new(), random_model(1, 8));
    let embedded = |arguments| {
        fleet.run_with(&model, &format!("registry {arguments} --format json")).json()["texts_embedded"].take()
    };
    assert!(embedded("push tools.json").as_u64() >= Some(6));
    assert_eq!(embedded("push tools.json"), 0);
    fleet.files.write("runs.jsonl", include_str!("../../fixtures/select/runs.jsonl"));
    assert_eq!(embedded("record runs.jsonl"), 3);
    fleet.files.write("schemacomp.toml", "selection.tools.find_order.phrasings = ['lost in the post']");
    assert_eq!(embedded("push tools.json"), 1);
}

#[test]
#[ignore = "needs PostgreSQL"]
fn another_model_is_refused_until_the_registry_is_moved_to_it() {
    let (fleet, mut dice, first, second) = (Fleet::new(), Dice(3), random_model(1, 8), random_model(2, 16));
    fleet.write_tools("tools.json", &dice.tools(40));
    fleet.write_tools("few.json", &Dice(3).tools(2));
    fleet.files.write("queries.jsonl", dice.runs(20, 40));
    fleet.files.write("runs.jsonl", dice.runs(20, 40));
    fleet.run_with(&first, "registry push tools.json").says(0, &[]);
    for command in ["select --query x", "registry push tools.json", "registry record runs.jsonl"] {
        fleet.run_with(&second, command).says(2, &["another embedding model", "--reindex"]);
    }
    fleet.run("registry push tools.json --lexical").fails_with("leave out --lexical");
    fleet.run_with(&first, "registry record runs.jsonl").says(0, &[]);

    fleet.run("registry push few.json --reindex --lexical").says(0, &["holds 40 tools, indexed by words only"]);
    fleet.run_with(&first, "select --query x").says(0, &["ranking by words only", "--reindex"]);
    fleet.run_with(&second, "registry push few.json").fails_with("--reindex");
    for model in [&first, &second] {
        fleet.run_with(model, "registry push few.json --reindex").says(0, &[]);
        assert_eq!(fleet.agreement(model, "tools.json --runs runs.jsonl"), 100);
    }
}

#[test]
#[ignore = "needs PostgreSQL"]
fn a_missing_extension_names_the_remedy() {
    let (mut fleet, model) = (Fleet::new(), random_model(1, 8));
    let (name, mut superuser) = (fleet.database.name.clone(), fleet.client());
    superuser.run(&format!("CREATE ROLE {name} LOGIN PASSWORD 'pw'; GRANT CREATE ON DATABASE {name} TO {name}"));
    fleet.database.url += &format!("&user={name}&password=pw");
    fleet.run_with(&model, "registry push tools.json").says(2, &["Install pgvector", "`CREATE EXTENSION vector`"]);
    fleet.run("select --query x").fails_with("holds no registry");
    superuser.run("CREATE EXTENSION vector");
    fleet.run_with(&model, "registry push tools.json").says(0, &["6 tools added"]);
}
