//! Taking the steps on one request after another.

use std::num::NonZeroUsize;
use std::sync::Arc;

use serde_json::Value;

use super::definitions::{Compressor, Replacement};
use super::options::Options;
use super::outcome::{Error, Skipped, Step, Trimmed};
use super::selection::Selectors;
use super::{defer, markers, piece, prune, tools, write};
use crate::conversation::{Api, Content, Digest, Estimate, Estimator, LogEntry, Memo, Request, ToolResult};
use crate::formats::{Document, Syntax};
use crate::tokens::Counter;
use crate::tool::{Draft, Provider};

/// What `audit` tries when no K is set.
const USUAL_TOP_K: usize = 5;

/// Trims requests. It remembers recent work, so keep one for many calls.
pub struct Trimmer {
    pub(super) options: Options,
    counters: Memo<Arc<Counter>>,
    estimator: Estimator,
    compressor: Compressor,
    selectors: Selectors,
    replacements: Memo<Option<Replacement>>,
}

impl Trimmer {
    /// A trimmer that takes the steps which `options` switches on.
    pub fn new(options: Options) -> Self {
        Self {
            options,
            counters: Memo::with_megabytes(1),
            estimator: Estimator::default(),
            compressor: Compressor::default(),
            selectors: Selectors::default(),
            replacements: Memo::with_megabytes(12),
        }
    }

    /// Trims the JSON text of one request. Of a logged `{"request": ...}`, it returns the request.
    ///
    /// # Errors
    ///
    /// If the text is not JSON, or is no request to one of the five APIs.
    pub fn trim(&mut self, request: &str) -> Result<Trimmed, Error> {
        self.trim_for(request, None)
    }

    fn trim_for(&mut self, text: &str, model: Option<&str>) -> Result<Trimmed, Error> {
        let document = Document::parse(text, Syntax::Json)?;
        if document.value().as_array().is_some_and(|values| values.first().is_some_and(Value::is_object)) {
            return Err(Error::Several);
        }
        let entry = LogEntry::of(document.value()).map_err(|_| Error::NotARequest)?;
        let before = entry.request.ok_or(Error::NotARequest)?;
        if let Some(key) = entry.request_key {
            return self.trim_for(&document.excerpt(&Draft::new(&format!("/{key}"), before.body)), entry.model);
        }
        let before = Request { model: before.model.or(model), ..before };
        let tools =
            if self.options.compress { self.compressor.drafts(&before, &document, &self.options) } else { Vec::new() };
        let mut after = before.clone();
        let mut trimmed = Trimmed::starting_at(self.estimate(&before).parts.total());
        for step in self.steps() {
            let outcome = self.apply(step, &mut after);
            trimmed.record(step, outcome, self.estimate(&after).parts.total());
        }
        let draft = write::draft(&before, &after, tools).map_err(|error| Error::Unwritable(error.to_string()))?;
        trimmed.markers_added = after.marks().filter(|marks| marks.added).count();
        trimmed.text = document.rewrite(&[draft]);
        Ok(trimmed)
    }

    pub(crate) fn steps(&self) -> Vec<Step> {
        self.options.steps()
    }

    pub(crate) fn has_default_model(&self) -> bool {
        self.options.model.is_some()
    }

    pub(crate) fn top_k(&self) -> usize {
        self.options.top_k.map_or(USUAL_TOP_K, NonZeroUsize::get)
    }

    /// Takes one step on the view of a request. Steps must come in the order of [`Step::ALL`].
    pub(crate) fn apply(&mut self, step: Step, request: &mut Request) -> Result<(), Skipped> {
        match step {
            _ if self.options.forbids(step) => return Err(Skipped::Lossless),
            Step::Compress => self.compressor.compress(request, &self.options),
            Step::Defer => {
                let counter = (request.model.is_some() || self.has_default_model()).then(|| self.counter(request));
                defer::defer(request, counter.as_deref(), &self.options.selection.always)?;
            }
            Step::Select => {
                let (turns, k) = (self.turns_that_count(request)?, self.top_k());
                self.selectors.select(request, turns, k, &self.options.selection)?;
            }
            Step::Truncate => self.replace_results(step, request, usize::MAX, |result, options| {
                options.limits(result.name).filter(|_| !prune::is_pruned(result))?.truncate_result(result)
            }),
            Step::Prune => {
                if let last_turn @ 1.. = self.last_pruned_turn(request)? {
                    self.replace_results(step, request, last_turn, |result, options| {
                        options.prunes(result.name).then(|| prune::prune(result))?
                    });
                }
            }
            Step::Sort if self.counter(request).model().binds_thinking => {
                tools::sort_across_markers(&mut request.offers)
            }
            Step::Sort => tools::sort(&mut request.offers),
            Step::Mark => {
                let (counter, estimate) = (self.counter(request), self.estimate(request));
                let has_pruned = request.blocks.iter().filter_map(|block| block.result()).any(prune::is_pruned);
                let settled_turn = self.last_pruned_turn(request).ok().filter(|_| has_pruned);
                markers::mark(request, &counter, &estimate, settled_turn.unwrap_or_default())?;
            }
        }
        Ok(())
    }

    pub(crate) fn estimate(&mut self, request: &Request) -> Estimate {
        let counter = self.counter(request);
        self.estimator.estimate(request, &counter)
    }

    pub(crate) fn counter(&mut self, request: &Request) -> Arc<Counter> {
        self.counter_for(request.model, Some(request.api))
    }

    pub(crate) fn counter_for(&mut self, model: Option<&str>, api: Option<Api>) -> Arc<Counter> {
        let (model, provider) = (model.or(self.options.model.as_deref()), api.map_or(Provider::Mcp, Api::provider));
        let look_up = || (Arc::new(self.options.models.counter_for(model, provider)), size_of::<Counter>());
        self.counters.get_or_make(Digest::of((model, provider)), look_up)
    }

    fn last_pruned_turn(&mut self, request: &Request) -> Result<usize, Skipped> {
        Ok(prune::last_pruned_turn(self.turns_that_count(request)?, &self.options))
    }

    /// The replies by which pruning and selection go, both of which change what an earlier call was sent.
    ///
    /// A model that binds thinking refuses that. For one that only may, they stay as they were when it first thought.
    fn turns_that_count(&mut self, request: &Request) -> Result<usize, Skipped> {
        let counter = self.counter(request);
        if !counter.model().binds_thinking {
            return Ok(request.turns());
        }
        if is_known(&counter) || request.enables_thinking() {
            return Err(Skipped::BoundThinking);
        }
        let first = request.blocks.iter().find(|block| matches!(block.content, Content::Thinking { signed: true, .. }));
        Ok(first.map_or(request.turns(), |block| block.turn.saturating_sub(1)))
    }

    /// Gives each result up to `last_turn` the pieces that `replace` returns for it, if any.
    fn replace_results(
        &mut self,
        step: Step,
        request: &mut Request,
        last_turn: usize,
        replace: impl Fn(&ToolResult, &Options) -> Option<Vec<Value>>,
    ) {
        let step = Digest::of(step);
        for block in request.blocks.iter_mut().take_while(|block| block.turn <= last_turn) {
            let Content::Result(result) = &mut block.content else { continue };
            if result.has_schema {
                continue;
            }
            let replacement = self.replacements.get_or_make(step.then(result.original).then(block.digest), || {
                let Some(pieces) = replace(result, &self.options) else { return (None, 0) };
                let bytes = pieces.iter().map(|piece| size_of::<Value>() + piece::size(piece)).sum();
                let digest = result.digest(pieces.iter());
                (Some((pieces.into(), digest)), bytes)
            });
            if let Some((pieces, digest)) = replacement {
                (result.replacement, block.digest) = (Some(pieces), digest);
            }
        }
    }
}

/// Whether the facts are the model's own, and not a guess from its family.
fn is_known(counter: &Counter) -> bool {
    counter.fallback_note().is_none()
}
