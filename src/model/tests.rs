use std::fs;
use std::io::{BufRead, BufReader, Write};
use std::net::TcpListener;
use std::path::{Path, PathBuf};
use std::thread::{self, JoinHandle};

use serde_json::{Value, json};
use tempfile::{TempDir, tempdir};

use super::cache::VectorCache;
use super::disk::checksum;
use super::download::{self, ModelFile};
use super::embedder::Embedder;
use crate::select::{Run, Selector};

#[path = "../../tests/support/toy_model.rs"]
mod toy;

/// The words of each group are synonyms, and all else means nothing.
fn toy_model(synonyms: &[&[&str]]) -> TempDir {
    let along = |axis| Vec::from_iter((0..8).map(|column| f32::from(column == axis)));
    let groups = synonyms.iter().enumerate();
    toy::of_words(&Vec::from_iter(groups.flat_map(|(axis, words)| words.iter().map(move |&word| (word, along(axis))))))
}

fn load(synonyms: &[&[&str]]) -> Embedder {
    Embedder::from_folder(toy_model(synonyms).path(), false).unwrap()
}

fn files_in(folder: &Path) -> Vec<PathBuf> {
    let entries = ignore::WalkBuilder::new(folder).standard_filters(false).build();
    entries.map(|entry| entry.unwrap().into_path()).filter(|path| path.is_file()).collect()
}

#[test]
fn meaning_finds_a_tool_that_shares_no_word() {
    let tool = |name, description| json!({"name": name, "description": description, "input_schema": {}});
    let tools = json!([tool("a", "Send mail."), tool("b", "Get the weather."), tool("c", "Roll dice.")]);
    let model = load(&[&["mail", "letter"], &["weather", "rain"], &["luck", "chance"]]);
    let runs = [Run::new("Try my luck", ["c"])];
    let selector = Selector::builder(&tools).runs(&runs).model(model).build().unwrap();
    for (query, name) in [("Will it rain?", "b"), ("Post a letter", "a"), ("Take a chance", "c")] {
        assert_eq!(selector.select(query, 1).unwrap()[0].name, name, "{query}");
    }
}

#[test]
fn a_stored_vector_is_used_by_its_own_model_only() {
    let root = tempdir().unwrap();
    let cached = |synonyms| load(synonyms).cached_in(root.path());
    let model = cached(&[&["rain"]]);
    model.embed_all(&["rain"]).unwrap();
    let stored = files_in(root.path()).pop().unwrap();
    let model_checksum = stored.parent().unwrap().file_name().unwrap().to_str().unwrap();
    VectorCache::new(root.path(), model_checksum).put("rain", &[0.25; 8]);
    assert_eq!(model.embed_all(&["rain"]).unwrap(), [[0.25; 8]]);

    let other = cached(&[&["sun"], &["rain"]]);
    assert_eq!(other.embed_all(&["rain"]).unwrap(), [other.embed("rain").unwrap()]);
}

#[test]
fn a_damaged_vector_is_rebuilt() {
    let root = tempdir().unwrap();
    let model = load(&[&["rain"]]).cached_in(root.path());
    let vectors = model.embed_all(&["rain"]).unwrap();
    let stored = files_in(root.path()).pop().unwrap();
    let sound = fs::read(&stored).unwrap();
    let flipped = [&[sound[0] ^ 1], &sound[1..]].concat();
    for damaged in [&[][..], &sound[..sound.len() - 4], &sound[4..], &flipped] {
        fs::write(&stored, damaged).unwrap();
        assert_eq!(model.embed_all(&["rain"]).unwrap(), vectors);
        assert_eq!(fs::read(&stored).unwrap(), sound);
    }
}

#[test]
fn a_cache_that_cannot_be_written_costs_only_time() {
    let not_a_folder = tempfile::NamedTempFile::new().unwrap();
    let model = load(&[&["rain"]]).cached_in(not_a_folder.path());
    assert_eq!(model.embed_all(&["rain"]).unwrap(), [model.embed("rain").unwrap()]);
    assert!(model.cache_fault().unwrap().contains("vectors"));
}

#[test]
fn a_faulty_model_folder_names_the_file() {
    for name in ["config.json", "tokenizer.json", "model.safetensors"] {
        let folder = toy_model(&[&["rain"]]);
        let error = || Embedder::from_folder(folder.path(), false).err().unwrap().to_string();
        fs::write(folder.path().join(name), "version 1").unwrap();
        assert!(error().contains(name), "{}", error());
        fs::remove_file(folder.path().join(name)).unwrap();
        assert!(error().contains(name), "{}", error());
    }
}

/// A hub on the loopback interface that gives each reply once. It ends with the request lines that it was sent.
fn hub(replies: &'static [&str]) -> (String, JoinHandle<Vec<String>>) {
    let listener = TcpListener::bind("127.0.0.1:0").unwrap();
    let endpoint = format!("http://{}/", listener.local_addr().unwrap());
    let answer = move |reply: &&str| {
        let (mut stream, _) = listener.accept().unwrap();
        let lines = BufReader::new(&stream).lines().map(Result::unwrap);
        let mut head: Vec<_> = lines.take_while(|line| !line.is_empty()).collect();
        write!(stream, "HTTP/1.0 {reply}").unwrap();
        head.swap_remove(0)
    };
    (endpoint, thread::spawn(|| replies.iter().map(answer).collect()))
}

fn fetch(endpoint: &str, cache: &Path) -> Result<Vec<u8>, String> {
    let file = ModelFile { name: "weights", size: 5, checksum: &checksum("sound") };
    let agent = ureq::Agent::config_builder().proxy(None).build().into();
    let hub = download::Hub { endpoint: endpoint.to_owned(), agent, shows_progress: false };
    hub.fetch(file, cache).map_err(|error| error.to_string())
}

#[test]
fn a_file_is_downloaded_once_and_again_when_damaged() {
    let cache = tempdir().unwrap();
    let (endpoint, server) = hub(&[
        "302 Found\r\nLocation: /blob\r\nContent-Length: 0\r\n\r\n",
        "200 OK\r\n\r\nsound",
        "200 OK\r\n\r\nsound",
    ]);
    assert_eq!(fetch(&endpoint, cache.path()).unwrap(), b"sound");
    let stored = files_in(cache.path()).pop().unwrap();
    fs::write(&stored, "s0und").unwrap();
    assert_eq!(fetch(&endpoint, cache.path()).unwrap(), b"sound");
    let pinned = "GET /sentence-transformers/all-MiniLM-L6-v2/resolve/1110a243fdf4706b3f48f1d95db1a4f5529b4d41/weights";
    assert_eq!(server.join().unwrap(), [pinned, "GET /blob", pinned].map(|line| format!("{line} HTTP/1.1")));
    // The hub is gone by now.
    assert_eq!(fetch(&endpoint, cache.path()).unwrap(), b"sound");
}

#[test]
fn a_failed_download_says_why_and_leaves_nothing() {
    let cache = tempdir().unwrap();
    let (endpoint, _) = hub(&["404 Not Found\r\n\r\n", "200 OK\r\n\r\n<html>Sign in", "200 OK\r\n\r\nsou"]);
    for cause in ["404", "wrong checksum", "wrong checksum"] {
        let error = fetch(&endpoint, cache.path()).unwrap_err();
        assert!(error.starts_with(&format!("cannot download {endpoint}")) && error.contains(cause), "{error}");
        assert_eq!(files_in(cache.path()), Vec::<PathBuf>::new());
    }
}

#[test]
#[ignore = "downloads all-MiniLM-L6-v2 (91 MB) unless it is cached"]
fn vectors_match_the_python_library() {
    let model = Embedder::fetch(&Embedder::default_cache().unwrap(), false).unwrap();
    for line in include_str!("../../fixtures/select/reference-vectors.jsonl").lines() {
        let reference: Value = serde_json::from_str(line).unwrap();
        let expected: Vec<f32> = serde_json::from_value(reference["vector"].clone()).unwrap();
        let vector = model.embed(reference["text"].as_str().unwrap()).unwrap();
        let worst = vector.iter().zip(&expected).map(|(ours, theirs)| (ours - theirs).abs()).fold(0.0, f32::max);
        assert!(vector.len() == 384 && worst < 1e-5, "{} is off by {worst}", reference["text"]);
    }
}
