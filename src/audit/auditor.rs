//! Adding up a log's calls.

use std::collections::BTreeSet;

use super::bill::Bill;
use super::cache::Prompt;
use super::call::LoggedCall;
use super::cuts::Scenarios;
use super::health;
use super::outcome::{Audit, CallRecord, RequestRecord};
use super::problems::{Observed, Problems};
use super::replay::Replay;
use super::settings::AuditSettings;
use super::spending::Spending;
use super::threads::{Sent, Threads};
use crate::conversation::{
    Answer, BilledPass, Digest, LogEntry, LogPlace, RecordFault, Repeats, Request, Unmarked, Usage,
};
use crate::tokens::Counter;
use crate::trim::Trimmer;

/// Takes a log's entries in order.
pub(crate) struct Auditor {
    trimmer: Trimmer,
    scenarios: Scenarios,
    threads: Threads,
    problems: Problems,
    spending: Spending,
    bill: Bill,
    /// The position of each recent response among the calls, and what it added to the bill.
    billed: Repeats<(usize, Bill)>,
    estimated_calls: usize,
    failed_calls: usize,
    model_notes: BTreeSet<String>,
    calls: Option<Vec<CallRecord>>,
}

impl Auditor {
    /// The cuts are those of `trimmer`. A record of each call is the one thing that grows with a log, so it is optional.
    pub(crate) fn new(trimmer: Trimmer, records_calls: bool) -> Self {
        Self {
            scenarios: Scenarios::new(trimmer.steps()),
            trimmer,
            threads: Threads::default(),
            problems: Problems::default(),
            spending: Spending::default(),
            bill: Bill::default(),
            billed: Repeats::default(),
            estimated_calls: 0,
            failed_calls: 0,
            model_notes: BTreeSet::new(),
            calls: records_calls.then(Vec::new),
        }
    }

    /// With `replay`, the entry also stands for the calls that produced its history.
    pub(crate) fn add(&mut self, place: LogPlace, entry: LogEntry, replay: bool) -> Result<(), RecordFault> {
        if entry.has_failed {
            self.failed_calls += 1;
            return Ok(());
        }
        let called_in_response = entry.called_in_response();
        let answer = Answer::of(&entry);
        let call = LoggedCall::logged(place, entry)?;
        self.spending.add_called(call.request.iter().flat_map(Request::called).chain(called_in_response));
        if let Some((answer, (number, earlier))) =
            answer.and_then(|answer| Some((answer, self.billed.earlier(answer)?)))
        {
            let bill = self.revise(number, earlier, &call);
            self.billed.note(answer, (number, bill));
            return Ok(());
        }
        if let Some(request) = call.request.as_ref().filter(|_| replay) {
            let estimate = self.trimmer.estimate(request);
            let mut replay = Replay::new(request, &estimate.items[request.offers.len()..]);
            while let Some((earlier, reply_tokens)) = replay.next(&self.scenarios, &mut self.trimmer) {
                self.add_call(&call.earlier(earlier, reply_tokens));
            }
        }
        if !(replay && call.is_transcript()) {
            let billed = (self.bill.calls, self.add_call(&call));
            if let Some(answer) = answer {
                self.billed.note(answer, billed);
            }
        }
        Ok(())
    }

    pub(crate) fn finish(self, options: &AuditSettings) -> Audit {
        Audit {
            health: health::measure(&self.bill, &self.spending, options),
            bill: self.bill,
            estimated_calls: self.estimated_calls,
            failed_calls: self.failed_calls,
            conversations: self.threads.conversations,
            model_notes: self.model_notes,
            spending: self.spending,
            problems: self.problems.finish(),
            savings: self.scenarios.savings(),
            top_k: self.trimmer.top_k(),
            calls: self.calls.unwrap_or_default(),
        }
    }

    fn add_call(&mut self, call: &LoggedCall) -> Bill {
        let counter = self.trimmer.counter_for(call.model, call.request.as_ref().map(|request| request.api));
        let (usage, request) = match &call.request {
            Some(request) => {
                let (usage, record) = self.add_request(call, request, &counter);
                (usage, Some(record))
            }
            None => (self.add_bare_response(call), None),
        };
        let bill = self.price(call, usage);
        self.bill.replace(&Bill::default(), &bill);
        self.estimated_calls += usize::from(call.logged.is_none());
        let unnamed = || "some calls name no model, so they have no price and a rough count; see --model".to_owned();
        let is_named = call.model.is_some() || self.trimmer.has_default_model();
        self.model_notes.extend(if is_named { counter.fallback_note() } else { Some(unnamed()) });
        if let Some(calls) = &mut self.calls {
            calls.push(CallRecord { place: call.place, usage, is_logged: call.logged.is_some(), request });
        }
        bill
    }

    /// Counts grow as a reply is written, so the largest of those logged for a response are its bill.
    fn revise(&mut self, number: usize, earlier: Bill, call: &LoggedCall) -> Bill {
        let Some(usage) = call.logged.filter(|usage| usage.tokens() > earlier.usage.tokens()) else { return earlier };
        let bill = self.price(call, usage);
        self.bill.replace(&earlier, &bill);
        self.spending.shares.unlogged += usage.input as f64 - earlier.usage.input as f64;
        if let Some(calls) = &mut self.calls {
            calls[number].usage = usage;
        }
        bill
    }

    /// Each pass is priced by its own model and size.
    fn price(&mut self, call: &LoggedCall, usage: Usage) -> Bill {
        let (whole, api) = ([BilledPass { model: None, usage }], call.request.as_ref().map(|request| request.api));
        let mut bill = Bill::default();
        for pass in if call.passes.is_empty() { &whole[..] } else { &call.passes } {
            let counter = self.trimmer.counter_for(pass.model.or(call.model), api);
            let (model, tier) = (counter.model(), call.terms.tier);
            bill.add(pass.usage, model, call.terms);
            if model.prices(0).is_some() && model.tier_factor(tier).is_none() {
                let (name, tier) = (&model.name, tier.name());
                self.model_notes
                    .insert(format!("{name} has no {tier} price; `{tier}-factor` under [models.{name:?}] sets it"));
            }
        }
        bill.into_one_call()
    }

    fn add_request(&mut self, call: &LoggedCall, request: &Request, counter: &Counter) -> (Usage, RequestRecord) {
        let estimate = self.trimmer.estimate(request);
        let prompt = Prompt::new(request, &estimate, counter.model());
        let previous = self.threads.previous(call, request, &prompt);
        let previous = previous.as_deref();
        let earlier_ends = previous.filter(|_| request.server_history().is_none()).map(|previous| &previous.ends);
        let (simulated, ends) = self.scenarios.send(&mut self.trimmer, request, call.time, call.terms, earlier_ends);
        let usage = call.logged.unwrap_or(Usage { output: call.reply_tokens, ..simulated });
        self.spending.add(request, &estimate, usage.input, call.expected_tools.as_deref());

        let in_prompt = request.offers.iter().filter(|offer| !offer.is_deferred());
        let sent = Sent {
            place: call.place,
            number: self.bill.calls,
            conversation: self.threads.conversation_after(previous),
            model: counter.model().name.clone(),
            time: call.time,
            lifetime: prompt.longest_lifetime(),
            tokens: prompt.total,
            tools: in_prompt.map(|offer| (offer.name.to_owned(), offer.digest)).collect(),
            settings: request.cached_settings().map(|(_, value)| Digest::of(Unmarked(value))).collect(),
            blocks: request.blocks.iter().map(|block| block.digest).collect(),
            system_len: request.system_len(),
            is_partial: request.leaves_tools_to_server(),
            ends,
        };
        let latest = self.threads.latest.as_deref();
        let is_logged = call.logged.is_some();
        self.problems.observe(&Observed { request, prompt: &prompt, usage, is_logged, sent: &sent, previous, latest });
        let record = RequestRecord { api: request.api, conversation: sent.conversation, estimated_input: prompt.total };
        self.threads.remember(sent, call, request, &prompt);
        (usage, record)
    }

    /// With no prompt to go by, any later read by the same model may be of this call's write.
    fn add_bare_response(&mut self, call: &LoggedCall) -> Usage {
        let usage = call.logged.unwrap_or_default();
        let prefix = [Digest::of(call.model)];
        self.spending.shares.unlogged += usage.input as f64;
        self.problems.observe_usage(self.bill.calls, call.place, usage, &prefix, &prefix);
        usage
    }
}
