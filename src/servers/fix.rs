//! Writing a fix into source code, and taking it back unless the servers then serve what it intended.

use std::collections::BTreeMap;
use std::fmt::Write;
use std::fs;
use std::path::PathBuf;
use std::sync::Arc;

use serde_json::Value;

use super::ask::{Servers, answer, answers, build};
use super::compare::differences;
use super::review::Review;
use crate::lint::Options;
use crate::mcp::{Deferral, pull};
use crate::project::{Failure, FileError, Input, Served, shown, write};
use crate::tokens::Counter;

/// What the SDK makes of a new text may leave more to fix, which the next run must not be the one to find.
const MOST_ROUNDS: usize = 4;

/// Returns the review of what the servers serve afterwards, if a file has changed.
pub(crate) fn fix(
    before: &Review,
    servers: &Servers,
    options: &Options,
    counter: &Counter,
) -> Result<Option<Review>, Failure> {
    let deferral = Deferral::begin()?;
    let (mut edits, mut after) = (Edits::default(), None);
    let mut rounds = || {
        for _ in 0..MOST_ROUNDS {
            let review = after.as_ref().unwrap_or(before);
            if review.fixed.iter().all(Option::is_none) {
                break;
            }
            let now = Review::of(&edits.try_out(review, servers)?, options, counter)?;
            if let Some(broken) = now.unreadable().iter().find(|error| edits.has(&error.file)) {
                return Err(broken.clone().into());
            }
            after = Some(now);
        }
        if deferral.is_interrupted() { Err(Failure::new("interrupted")) } else { Ok(()) }
    };
    match rounds() {
        Ok(()) => Ok(after),
        Err(cause) => Err(Failure::new(format!("{cause}{}", edits.take_back(servers)))),
    }
}

/// A value that differs from one start to the next, such as a time in a default, says nothing about the fix.
fn lasting_difference(
    intended: &Value,
    json: &str,
    ask_again: impl FnOnce() -> Result<String, Failure>,
) -> Result<Option<String>, Failure> {
    let parse = |json: &str| serde_json::from_str::<Value>(json).map_err(Failure::new);
    let now = parse(json)?;
    let places = differences(intended, &now);
    let varying = if places.is_empty() { Vec::new() } else { differences(&now, &parse(&ask_again()?)?) };
    Ok(places.into_iter().find(|place| !varying.contains(place)))
}

/// For each file that was written, its bytes at first and now.
#[derive(Default)]
struct Edits(BTreeMap<PathBuf, [Vec<u8>; 2]>);

impl Edits {
    fn has(&self, name: &str) -> bool {
        self.0.keys().any(|path| shown(path) == name)
    }

    /// Returns the servers' new answers, which are as intended.
    fn try_out(&mut self, review: &Review, servers: &Servers) -> Result<Vec<Input>, Failure> {
        for (file, text) in review.code.files.iter().zip(&review.fixed) {
            let (source, Some(text)) = (&file.source, text) else { continue };
            let [old, new] = [&source.text, text].map(|text| source.encoding.encode(text).to_vec());
            write::replace(&source.input.path, &old, &new)
                .map_err(|cause| FileError::new(source.name.clone(), format!("not written: {cause}")))?;
            self.0.entry(source.input.path.clone()).or_insert([old, Vec::new()])[1] = new;
        }
        let served: Vec<&Served> = review.servers.iter().filter_map(|one| one.source.input.served.as_deref()).collect();
        served.iter().try_for_each(|served| self.format(served, servers))?;
        let mut answers = answers(servers).map_err(|cause| Failure::about("after the fix", cause))?;
        let mut inputs = Vec::new();
        for (server, served) in review.servers.iter().zip(served) {
            let json = answers.remove(&served.name).unwrap_or_default();
            if let Some(place) = lasting_difference(&server.intended, &json, || answer(&served.name, servers))? {
                return Err(Failure::about(
                    served.label(),
                    format!("after the fix, {place} is not as intended\n{ADVICE}"),
                ));
            }
            let served = Served { json, name: served.name.clone(), files: served.files.clone() };
            inputs.push(Input { served: Some(Arc::new(served)), ..server.source.input.clone() });
        }
        Ok(inputs)
    }

    fn format(&mut self, served: &Served, servers: &Servers) -> Result<(), Failure> {
        let settings = &servers[&served.name];
        let own: Vec<_> = self.0.iter_mut().filter(|(path, _)| served.files.contains(path)).collect();
        let Some(mut command) = settings.format.clone().filter(|_| !own.is_empty()) else { return Ok(()) };
        command.words.extend(own.iter().map(|(path, _)| path.into()));
        let outcome = pull::output_of(&command, settings.timeout);
        for (path, [_, now]) in own {
            if let Ok(formatted) = fs::read(path) {
                *now = formatted;
            }
        }
        outcome.map(drop).map_err(|cause| Failure::about(format!("{}: `format`", served.label()), cause))
    }

    /// Returns the lines that tell the user how things stand.
    fn take_back(&self, servers: &Servers) -> String {
        let mut lines = String::new();
        for (path, [first, now]) in &self.0 {
            if let Err(cause) = write::replace(path, now, first) {
                let _ = write!(lines, "\n{} could not be put back: {cause}", shown(path));
            }
        }
        if lines.is_empty() {
            lines += "\nEvery source file is as it was.";
        }
        if !self.0.is_empty() && build(servers).is_err() {
            lines += "\nRun the server's build again: its output may still hold the fix.";
        }
        lines
    }
}

const ADVICE: &str = "The server may run from an installed or built copy of its `sources`: start it from them, or give it a \
    `build`. If the text has a second use, add an ignore for the description.";
