//! The tools in a set of files, weighed, and the files that were not counted.

use std::borrow::Borrow;
use std::cmp::Reverse;
use std::collections::BTreeMap;

use super::rest::Rest;
use crate::schema::Outline;
use crate::tokens::Counter;
use crate::tool::Tool;

/// What one tool adds to a call.
#[derive(Clone, Debug, Default)]
pub(crate) struct Weight {
    pub name: String,
    pub file: String,
    pub line: usize,
    pub tokens: usize,
    /// The part of `tokens` that is descriptions.
    pub prose: usize,
    pub after_fix: usize,
    /// The request body that the tool is part of, as an index into [`Inventory::requests`].
    pub request: Option<usize>,
}

impl Weight {
    /// Some tools as one.
    pub fn sum(tools: &[impl Borrow<Self>]) -> Self {
        let sum = |part: fn(&Self) -> usize| tools.iter().map(|tool| part(tool.borrow())).sum();
        Self {
            tokens: sum(|tool| tool.tokens),
            prose: sum(|tool| tool.prose),
            after_fix: sum(|tool| tool.after_fix),
            ..Self::default()
        }
    }

    pub fn structure(&self) -> usize {
        self.tokens - self.prose
    }
}

#[derive(Debug, Default)]
pub(crate) struct Inventory {
    pub counter: Counter,
    /// The tools that are in the prompt, heaviest first.
    pub tools: Vec<Weight>,
    /// The `instructions` of MCP servers, which go with the tools that are in no request body.
    pub instructions: Vec<Weight>,
    /// How many more stay out of it until the model searches for them.
    pub deferred: usize,
    /// How many of `tools` are entries that the linter passes over.
    pub counted_as_json: usize,
    /// How many of `tools` have `input_examples` that the counter leaves out.
    pub with_uncounted_examples: usize,
    /// What each request body sends beside its tools.
    pub requests: Vec<Rest>,
    pub files: usize,
    pub skipped: Uncounted,
}

/// What was not counted, by cause.
#[derive(Debug, Default)]
pub(crate) struct Uncounted {
    pub unreadable: Vec<String>,
    pub without_tools: Vec<String>,
    pub excluded: Vec<String>,
    /// Files and whole folders that `.gitignore` hides, or that a walk does not enter.
    pub ignored: Vec<String>,
    /// Files of a kind that is not read, by extension (empty for none).
    pub by_extension: BTreeMap<String, Vec<String>>,
    /// The file and line of each entry of a tool list that cannot be counted.
    pub entries: Vec<String>,
}

impl Inventory {
    /// Takes in the inventory of one more file.
    pub fn add(&mut self, file: Self) {
        let earlier = self.requests.len();
        let renumbered = |tool: Weight| Weight { request: tool.request.map(|index| earlier + index), ..tool };
        self.tools.extend(file.tools.into_iter().map(renumbered));
        self.instructions.extend(file.instructions);
        self.requests.extend(file.requests);
        self.skipped.entries.extend(file.skipped.entries);
        self.deferred += file.deferred;
        self.counted_as_json += file.counted_as_json;
        self.with_uncounted_examples += file.with_uncounted_examples;
        self.files += file.files;
    }

    /// The tools of each request body, which is a call of its own, and all the others as one more call.
    pub fn calls(&self) -> BTreeMap<Option<usize>, Vec<&Weight>> {
        let mut calls: BTreeMap<_, Vec<_>> = BTreeMap::new();
        for tool in &self.tools {
            calls.entry(tool.request).or_default().push(tool);
        }
        calls
    }

    pub fn largest_call(&self) -> Vec<&Weight> {
        self.calls().into_values().min_by_key(|tools| Reverse(Weight::sum(tools).tokens)).unwrap_or_default()
    }

    /// The instructions that go with the tools of a call.
    pub fn instructions_for(&self, tools: &[&Weight]) -> &[Weight] {
        if tools.iter().all(|tool| tool.request.is_none()) { &self.instructions } else { &[] }
    }

    /// The tools of the largest call and their instructions as one.
    pub fn total(&self) -> Weight {
        let tools = self.largest_call();
        Weight::sum(&[Weight::sum(&tools), Weight::sum(self.instructions_for(&tools))])
    }

    /// The tokens that the provider adds once for having tools.
    pub fn overhead(&self) -> usize {
        if self.tools.is_empty() { 0 } else { self.counter.fixed_overhead() }
    }

    /// The model's cache minimum, if the tools reach it now and would not after a fix.
    pub fn cache_minimum_lost(&self) -> Option<usize> {
        let (total, overhead) = (self.total(), self.overhead());
        self.counter
            .cache_minimum()
            .filter(|&minimum| total.after_fix + overhead < minimum && minimum <= total.tokens + overhead)
    }
}

/// What a tool of `tokens` would save if every description were empty. A description that the provider does not
/// render thus counts for nothing, and one that it repeats counts each time.
pub(super) fn prose_tokens(tool: &Tool, tokens: usize, counter: &Counter) -> usize {
    let outline = Outline::new(tool.schema(), tool.schema_pointer());
    let described = outline.nodes.iter().filter(|node| node.has("description"));
    let pointers = described.map(|node| outline.pointer_to(node, "description"));
    let mut bare = tool.value().clone();
    for pointer in pointers.chain([tool.description_pointer().to_owned()]) {
        if let Some(description) = bare.pointer_mut(&pointer) {
            *description = "".into();
        }
    }
    tokens.saturating_sub(counter.tool(&tool.with_value(&bare)))
}
