//! Linting what the servers serve, with just the fixes that can be written into their source code.

use rustc_hash::FxHashMap;
use serde_json::Value;

use super::answer::Answer;
use super::code::{Code, Site};
use super::locate::{Placed, locate};
use super::plan::Plan;
use crate::formats::Document;
use crate::lint::{self, Diagnostic, LintFile, Linted, Mode, Options};
use crate::project::source::Source;
use crate::project::{Failure, FileError, Input, Served};
use crate::term::style::counted;
use crate::text::pointer;
use crate::tokens::Counter;
use crate::tool::{self, Obstacle};

pub(crate) struct Review {
    pub servers: Vec<Reviewed>,
    pub(super) code: Code,
    /// For each file of the code, its new text if that differs.
    pub(super) fixed: Vec<Option<String>>,
}

pub(crate) struct Reviewed {
    /// The answer.
    pub source: Source,
    /// At their places in the answer.
    pub outcome: Linted,
    /// For each rule, one note on all the waste that it found outside the descriptions.
    pub(super) generated: Vec<Diagnostic>,
    /// What the server should serve after the fix.
    pub intended: Value,
    /// By pointer, where a description is written.
    pub(super) sites: FxHashMap<String, Site>,
}

impl Review {
    /// Reviews the servers among `inputs` together, since they may share code.
    pub fn of(inputs: &[Input], options: &Options, counter: &Counter) -> Result<Self, Failure> {
        let served: Vec<_> = inputs.iter().filter_map(|input| Some((input, input.served.as_deref()?))).collect();
        let code = Code::read(served.iter().flat_map(|(_, served)| &served.files));
        let read = |(input, _): &(&Input, _)| Source::read(input).transpose();
        let sources: Vec<Source> = served.iter().filter_map(read).collect::<Result<_, _>>()?;
        let parse = sources.iter().map(|source| Document::parse(&source.text, source.syntax()));
        let documents: Vec<_> = parse.collect::<Result<_, _>>().map_err(Failure::new)?;
        let place = |(document, (_, served)): (&Document<'_>, &(_, &Served))| {
            locate(&code, &code.numbers_of(&served.files), &tool::find(document.value()))
        };
        let placed: Vec<Vec<Placed>> = documents.iter().zip(&served).map(place).collect();

        let options = Options { omits_fixed: false, ..options.clone() };
        let mut answers: Vec<_> = documents.iter().zip(&placed).map(|(document, all)| answer(document, all)).collect();
        let all: Vec<(usize, &Placed)> =
            placed.iter().enumerate().flat_map(|(server, own)| own.iter().map(move |one| (server, one))).collect();
        // Whether a text can be written shows only once it is known, and without it the other fixes may differ.
        let (outcomes, plan) = loop {
            let lint = |(answer, source)| lint_answer(answer, source, &options, counter);
            let outcomes: Vec<_> = answers.iter().zip(&sources).map(lint).collect::<Result<_, _>>()?;
            let new = |server: usize, one: &Placed| pointer::get(&outcomes[server].1, &one.pointer)?.as_str();
            let wanted: Vec<_> =
                all.iter().map(|&(server, one)| (one, new(server, one).unwrap_or(&one.text))).collect();
            let plan = Plan::new(&code, &wanted);
            let mut is_settled = true;
            for &(number, obstacle) in &plan.refused {
                let (server, one) = all[number];
                is_settled &= answers[server].descriptions.insert(&one.pointer, Some(obstacle)) != Some(None);
            }
            match (is_settled, plan.refused.is_empty()) {
                (_, true) => break (outcomes, plan),
                (true, _) => return Err(Failure::new("a fix changes a description that cannot be written")),
                _ => {}
            }
        };
        let reviewed = |((source, (mut outcome, intended)), placed): ((&Source, (Linted, Value)), &Vec<Placed>)| {
            let sites = placed.iter().filter_map(|one| Some((one.pointer.clone(), one.home.site()?.clone()))).collect();
            Reviewed { source: source.clone(), generated: take_generated(&mut outcome), outcome, intended, sites }
        };
        let servers = sources.iter().zip(outcomes).zip(&placed).map(reviewed).collect();
        Ok(Self { servers, fixed: plan.texts(&code), code })
    }

    pub fn unreadable(&self) -> &[FileError] {
        &self.code.unreadable
    }
}

fn answer<'a>(document: &'a Document<'a>, placed: &'a [Placed]) -> Answer<'a> {
    Answer { document, descriptions: placed.iter().map(|one| (one.pointer.as_str(), one.home.obstacle())).collect() }
}

fn lint_answer(
    answer: &Answer<'_>,
    source: &Source,
    options: &Options,
    counter: &Counter,
) -> Result<(Linted, Value), Failure> {
    let tools = tool::find(answer.document.value());
    let file = LintFile { document: answer, tools: &tools, path: Some(&source.location) };
    let mut outcome = lint::lint(&[file], options, counter, Mode::Check).pop().unwrap_or_default();
    let intended = serde_json::from_str(outcome.fixed.take().as_ref().unwrap_or(&source.text)).map_err(Failure::new)?;
    Ok((outcome, intended))
}

/// An SDK repeats its waste in every parameter, and one remedy serves for all.
fn take_generated(outcome: &mut Linted) -> Vec<Diagnostic> {
    let is_generated = |finding: &mut Diagnostic| finding.obstacle.is_some_and(Obstacle::is_beyond_literals);
    let mut notes: Vec<_> = outcome.found.extract_if(.., is_generated).collect();
    notes.sort_by_key(|note| note.rule);
    let first = |same: &[Diagnostic]| match same.len() - 1 {
        0 => same[0].clone(),
        more => {
            let mut note = same[0].clone();
            note.message += &format!(" ({} like it)", counted(more, "more place"));
            note
        }
    };
    notes.chunk_by(|one, other| one.rule == other.rule).map(first).collect()
}
