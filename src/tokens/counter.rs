//! Counts by default, or as one model's provider bills.

use serde_json::Value;

use super::definition::{Definition, minified};
use super::facts::{ModelFacts, Rendering};
use super::o200k::count;
use super::{spaced, typescript};
use crate::tool::Tool;

/// Anthropic wraps each tool's JSON in a tag.
const ANTHROPIC_TOOL_FRAMING: usize = 6;
/// The start of the model's reply, which is billed as input.
const REPLY_PRIMING: usize = 3;

/// A way to count tokens. The default is exact `o200k_base` over minified JSON.
#[derive(Clone, Debug, Default)]
pub(crate) struct Counter {
    model: ModelFacts,
    basis: Basis,
}

/// Whose facts a counter holds.
#[derive(Clone, Copy, Debug, Default)]
pub(super) enum Basis {
    #[default]
    Own,
    Relative(&'static str),
    Default,
}

/// What decides the fixed tokens of a call.
#[derive(Clone, Copy, Debug)]
pub(crate) struct CallShape<'a> {
    pub responses_api: bool,
    pub has_tools: bool,
    pub has_system: bool,
    pub choice: ToolChoice<'a>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum ToolChoice<'a> {
    /// The model decides, or may call no tool.
    Auto,
    /// It must call some tool.
    Any,
    Named(&'a str),
}

/// The tokens that a provider puts around each item of a conversation.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Framing {
    pub system: usize,
    pub message: usize,
    pub tool_call: usize,
    pub tool_result: usize,
}

impl Counter {
    pub(super) fn new(model: ModelFacts, basis: Basis) -> Self {
        Self { model, basis }
    }

    pub fn model(&self) -> &ModelFacts {
        &self.model
    }

    pub fn text(&self, text: &str) -> usize {
        scale(count(text), self.model.token_factor)
    }

    pub fn json(&self, value: &Value) -> usize {
        self.text(&minified(value))
    }

    /// What one more tool adds to a prompt, once it is loaded.
    pub fn tool(&self, tool: &Tool) -> usize {
        let definition = Definition::of(tool);
        let (text, framing) = match self.model.rendering {
            Rendering::Json => (minified(&definition), 0),
            Rendering::OpenAi => (typescript::render(definition), 0),
            Rendering::Anthropic => {
                let examples = input_examples(tool).map(spaced::render).unwrap_or_default();
                (spaced::render(definition) + &examples, ANTHROPIC_TOOL_FRAMING)
            }
            Rendering::Gemini => (spaced::render(definition), 0),
        };
        scale(count(&text), self.model.token_factor * self.model.tool_factor) + framing
    }

    /// Whether the tool has `input_examples`, which Anthropic bills, and they are not in its count.
    pub fn leaves_out_examples(&self, tool: &Tool) -> bool {
        self.model.rendering != Rendering::Anthropic && input_examples(tool).is_some()
    }

    /// What tools add to a prompt, apart from the fixed overhead. Deferred tools add nothing.
    pub fn tools(&self, tools: &[Tool]) -> usize {
        tools.iter().filter(|tool| !tool.is_deferred()).map(|tool| self.tool(tool)).sum()
    }

    /// The tokens added once to a call that has tools, which no edit to a schema removes.
    pub fn fixed_overhead(&self) -> usize {
        self.model.tool_overhead
    }

    /// All the fixed tokens of a call: the overhead of tool use and the start of the reply.
    pub fn overhead(&self, call: &CallShape) -> usize {
        let priming = match self.model.rendering {
            Rendering::OpenAi => REPLY_PRIMING,
            // Anthropic's published overheads include it.
            Rendering::Anthropic if !call.has_tools => REPLY_PRIMING,
            _ => 0,
        };
        priming + if call.has_tools { self.tool_overhead(call) } else { 0 }
    }

    fn tool_overhead(&self, call: &CallShape) -> usize {
        let model = &self.model;
        let forced = model.forced_tool_overhead.filter(|_| call.choice != ToolChoice::Auto);
        let responses = model.responses_tool_overhead.filter(|_| call.responses_api);
        let discount = if call.has_system && !call.responses_api { model.system_discount } else { 0 };
        let named = match (call.choice, model.named_tool_overhead) {
            (ToolChoice::Named(name), Some(overhead)) => overhead + self.text(name),
            _ => 0,
        };
        forced.or(responses).unwrap_or(model.tool_overhead).saturating_sub(discount) + named
    }

    /// Fitted to recorded conversations; no provider publishes these.
    pub fn framing(&self) -> Framing {
        match self.model.rendering {
            Rendering::Json => Framing { system: 0, message: 0, tool_call: 0, tool_result: 0 },
            Rendering::OpenAi => Framing { system: 4, message: 4, tool_call: 7, tool_result: 4 },
            Rendering::Anthropic => Framing { system: 0, message: 4, tool_call: 32, tool_result: 19 },
            Rendering::Gemini => Framing { system: 1, message: 1, tool_call: 10, tool_result: 10 },
        }
    }

    /// The shortest prefix that the model caches.
    pub fn cache_minimum(&self) -> Option<usize> {
        self.model.cache_minimum
    }

    /// Whether this is the default count, and no estimate of a bill.
    pub fn is_exact(&self) -> bool {
        self.model.rendering == Rendering::Json && self.model.token_factor == 1.0 && self.model.tool_factor == 1.0
    }

    /// What the figures are, to print beside them. It holds the model's name as the user wrote it.
    pub fn label(&self) -> String {
        match self.model.rendering {
            _ if self.is_exact() => "o200k_base".to_owned(),
            Rendering::Gemini => format!("rough estimate for {}", self.model.name),
            _ => format!("estimate for {}", self.model.name),
        }
    }

    /// Says so if the model is not in the table.
    pub fn fallback_note(&self) -> Option<String> {
        let instead = match self.basis {
            Basis::Own => return None,
            Basis::Relative(relative) if !self.is_exact() => format!("counted like the {relative} family"),
            Basis::Relative(_) | Basis::Default => "given the default o200k_base count".to_owned(),
        };
        let name = &self.model.name;
        Some(format!("{name} is not in the model table and is {instead}; `like` under [models.{name:?}] sets another"))
    }
}

fn input_examples<'a>(tool: &Tool<'a>) -> Option<&'a Vec<Value>> {
    tool.value()["input_examples"].as_array().filter(|examples| !examples.is_empty())
}

fn scale(tokens: usize, factor: f64) -> usize {
    (tokens as f64 * factor).round() as usize
}
