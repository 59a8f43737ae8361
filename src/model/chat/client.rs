//! One run's dealings with a model: many questions at once, each paid for once, and the bill.

use std::collections::HashSet;
use std::num::NonZeroUsize;
use std::path::PathBuf;
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};
use std::sync::{Mutex, MutexGuard, OnceLock, PoisonError, mpsc};
use std::thread;
use std::time::Duration;

use serde::de::DeserializeOwned;
use serde_json::json;
use ureq::Agent;

use super::endpoint::Endpoint;
use super::exchange::{Answer, ChatError, Prompt};
use super::kept::KeptAnswers;
use super::spending::Spending;
use super::{command, post};
use crate::conversation::Usage;
use crate::model::http;
use crate::model::progress::progress_bar;
use crate::tokens::{Counter, Models};

/// After so many useless answers in a row, the rest would be money wasted.
const MOST_UNUSABLE: usize = 12;

pub(crate) struct ChatSettings {
    /// How many calls may be under way at once.
    pub jobs: NonZeroUsize,
    pub timeout: Duration,
    pub cache: Option<PathBuf>,
    pub shows_progress: bool,
}

pub(crate) struct Chat {
    endpoint: Endpoint,
    settings: ChatSettings,
    agent: Agent,
    counter: Counter,
    kept: KeptAnswers,
    ledger: Mutex<Ledger>,
    stopped: OnceLock<ChatError>,
}

#[derive(Default)]
struct Ledger {
    spending: Spending,
    /// The names under which this run's answers are kept.
    names: HashSet<String>,
    usable: usize,
    /// What was wrong with each answer since the last usable one.
    unusable: Vec<String>,
}

impl Chat {
    pub fn new(endpoint: Endpoint, settings: ChatSettings, models: &Models) -> Self {
        let counter = if let Endpoint::Api(api) = &endpoint { models.counter(&api.model) } else { Counter::default() };
        let (agent, kept) = (http::client(settings.timeout), KeptAnswers::new(settings.cache.as_deref()));
        Self { endpoint, settings, agent, counter, kept, ledger: Mutex::default(), stopped: OnceLock::new() }
    }

    pub fn name(&self) -> &str {
        self.endpoint.name()
    }

    /// Fails if the provider's key is missing. An estimate needs none.
    pub fn check_key(&self) -> Result<(), ChatError> {
        self.endpoint.check_key()
    }

    /// Does `job` for each item, several at a time, and hands each outcome to `take` on this thread as it comes. After
    /// an error no new call is made, and the outcomes of those under way are still taken.
    pub fn each<I: Sync, T: Send>(
        &self,
        label: &str,
        items: &[I],
        job: impl Fn(&I) -> Result<T, ChatError> + Sync,
        mut take: impl FnMut(usize, T),
    ) -> Result<(), ChatError> {
        let bar = progress_bar(self.settings.shows_progress, label.to_owned(), items.len() as u64, "{pos}/{len}");
        bar.tick();
        let (next, (sender, outcomes)) = (AtomicUsize::new(0), mpsc::channel());
        let work = |sender: mpsc::Sender<_>| {
            while self.stopped.get().is_none() {
                let index = next.fetch_add(1, Relaxed);
                match items.get(index).map(&job) {
                    Some(Ok(outcome)) => drop(sender.send((index, outcome))),
                    Some(Err(error)) => drop(self.stopped.set(error)),
                    None => break,
                }
            }
        };
        thread::scope(|scope| {
            for sender in std::iter::repeat_n(sender, self.settings.jobs.get().min(items.len())) {
                scope.spawn(|| work(sender));
            }
            for (index, outcome) in outcomes {
                take(index, outcome);
                bar.inc(1);
            }
        });
        self.stopped.get().cloned().map_or(Ok(()), Err)?;
        let ledger = self.ledger();
        if ledger.usable == 0 && !ledger.unusable.is_empty() { Err(self.babbling(&ledger)) } else { Ok(()) }
    }

    /// The JSON object that the model answers with, or else what was wrong with its answer.
    pub fn ask_for<T: DeserializeOwned>(&self, prompt: &Prompt<'_>) -> Result<Result<T, String>, ChatError> {
        self.ask(prompt, Answer::object)
    }

    /// What `read` makes of the answer. One that it finds useless counts towards giving up on the model.
    pub fn ask<T>(
        &self,
        prompt: &Prompt<'_>,
        read: impl FnOnce(&Answer) -> Result<T, String>,
    ) -> Result<Result<T, String>, ChatError> {
        let name = KeptAnswers::name(&self.endpoint, prompt);
        let answer = match self.kept.get(&name) {
            Some(answer) => {
                self.ledger().spending.reused += 1;
                answer
            }
            None => self.call(prompt).inspect(|answer| self.kept.put(&name, answer))?,
        };
        let outcome = read(&answer);
        let mut ledger = self.ledger();
        match &outcome {
            Ok(_) => {
                ledger.names.insert(name);
                ledger.usable += 1;
                ledger.unusable.clear();
            }
            Err(fault) => {
                // Kept, it would fail the next run too.
                self.kept.remove(&name);
                ledger.unusable.push(fault.clone());
            }
        }
        if ledger.unusable.len() >= MOST_UNUSABLE { Err(self.babbling(&ledger)) } else { Ok(outcome) }
    }

    /// Has the next run ask anew, for a question whose answer led nowhere.
    pub fn forget(&self, prompt: &Prompt<'_>) {
        let name = KeptAnswers::name(&self.endpoint, prompt);
        self.kept.remove(&name);
        self.ledger().names.remove(&name);
    }

    /// Whether another run would find any answer of this one.
    pub fn can_resume(&self) -> bool {
        !self.ledger().names.is_empty() && self.cache_fault().is_none()
    }

    /// Ends a run that has done its job. What stands behind an address or a command can change unseen, so its answers
    /// serve only to resume a run. A provider's own answers stay.
    pub fn finish(&self) {
        if self.endpoint.hosted().is_none() {
            self.ledger().names.iter().for_each(|name| self.kept.remove(name));
        }
    }

    pub fn spending(&self) -> Spending {
        self.ledger().spending
    }

    /// What these prompts would cost, each with an answer of the given tokens.
    pub fn estimate<'a>(&self, prompts: impl IntoIterator<Item = (Prompt<'a>, usize)>) -> Spending {
        let mut spending = Spending { estimated: true, ..Spending::default() };
        for (prompt, output) in prompts {
            match self.kept.get(&KeptAnswers::name(&self.endpoint, &prompt)) {
                Some(_) => spending.reused += 1,
                None => self.bill(&mut spending, self.own_count(&prompt, output)),
            }
        }
        spending
    }

    /// Why answers could not be kept, if so.
    pub fn cache_fault(&self) -> Option<&str> {
        self.kept.fault()
    }

    fn call(&self, prompt: &Prompt<'_>) -> Result<Answer, ChatError> {
        self.stopped.get().cloned().map_or_else(|| self.check_key(), Err)?;
        let (answer, billed) = match &self.endpoint {
            Endpoint::Api(api) => post::post(&self.agent, api, prompt, self.settings.timeout)?,
            Endpoint::Command(command) => (command::run(command, prompt, self.settings.timeout)?, None),
        };
        let usage = billed.unwrap_or_else(|| self.own_count(prompt, self.counter.text(&answer.text)));
        let spending = &mut self.ledger().spending;
        spending.estimated |= billed.is_none();
        self.bill(spending, usage);
        Ok(Answer { input_tokens: billed.map(|usage| usage.input), ..answer })
    }

    fn own_count(&self, Prompt { system, user, tools }: &Prompt<'_>, output: usize) -> Usage {
        let tools = if tools.is_empty() { 0 } else { self.counter.json(&json!(tools)) + self.counter.fixed_overhead() };
        Usage { input: self.counter.text(system) + self.counter.text(user) + tools, output, ..Usage::default() }
    }

    fn bill(&self, spending: &mut Spending, usage: Usage) {
        spending.add(usage, self.counter.model().prices(usage.input));
    }

    fn babbling(&self, ledger: &Ledger) -> ChatError {
        let last = ledger.unusable.last().map_or("", String::as_str);
        ChatError(format!("{} gives no usable answer; the last time, {last}", self.name()))
    }

    fn ledger(&self) -> MutexGuard<'_, Ledger> {
        self.ledger.lock().unwrap_or_else(PoisonError::into_inner)
    }
}
