//! The facts known about one model.

use serde::Deserialize;

/// How a provider puts tools into the prompt.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Deserialize)]
#[serde(rename_all = "lowercase")]
pub(crate) enum Rendering {
    /// Minified JSON: the default count.
    Json,
    OpenAi,
    Anthropic,
    Gemini,
}

/// A way to have a call served that has prices of its own.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) enum Tier {
    #[default]
    Standard,
    Batch,
    Flex,
    Priority,
    /// Anthropic's fast mode. OpenAI's is another name for `Priority`.
    Fast,
    Ultrafast,
}

impl Tier {
    pub fn name(self) -> &'static str {
        match self {
            Self::Standard => "standard",
            Self::Batch => "batch",
            Self::Flex => "flex",
            Self::Priority => "priority",
            Self::Fast => "fast",
            Self::Ultrafast => "ultrafast",
        }
    }
}

/// What decides a call's prices, beside its model and its size.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) struct Terms {
    pub tier: Tier,
    /// Whether the call had to be served within one region.
    pub is_regional: bool,
}

/// An entry of the model table, with what it inherits filled in.
#[derive(Clone, Debug, PartialEq, Deserialize)]
#[serde(default, deny_unknown_fields, rename_all = "kebab-case")]
pub(crate) struct ModelFacts {
    /// The name that was asked for.
    #[serde(skip)]
    pub name: String,
    /// Whether that name is a regional profile, whose premium is not in the base prices.
    #[serde(skip)]
    pub(super) is_regional: bool,
    pub(super) like: Option<String>,
    pub rendering: Rendering,
    /// The model's tokens for each `o200k_base` token.
    pub token_factor: f64,
    /// A further factor on tools, where their rendering is unknown.
    pub tool_factor: f64,
    /// Tokens added once when a call has tools.
    pub tool_overhead: usize,
    /// The same when the model is made to call a tool.
    pub forced_tool_overhead: Option<usize>,
    /// The same on OpenAI's Responses API.
    pub responses_tool_overhead: Option<usize>,
    /// Tokens added, beside its name, when one tool is forced. Without it the name is free too.
    pub named_tool_overhead: Option<usize>,
    /// Tokens saved on Chat Completions when the tools can join a system message.
    pub system_discount: usize,
    pub cache_minimum: Option<usize>,
    pub cache_lifetime_seconds: Option<u64>,
    /// How many places back from a marker the cache is searched; `None` for all.
    pub cache_lookback: Option<usize>,
    /// Whether the model takes explicit cache breakpoints.
    pub cache_markers: bool,
    /// Whether an edit to the prefix invalidates later thinking blocks.
    pub binds_thinking: bool,
    /// Whether the provider can search deferred tools for it.
    pub tool_search: bool,
    input_price: Option<f64>,
    output_price: Option<f64>,
    cache_read_factor: f64,
    cache_write_factor: f64,
    cache_write_1h_factor: f64,
    long_context_above: Option<usize>,
    long_context_input_factor: f64,
    long_context_output_factor: f64,
    batch_factor: Option<f64>,
    flex_factor: Option<f64>,
    priority_factor: Option<f64>,
    fast_factor: Option<f64>,
    ultrafast_factor: Option<f64>,
    regional_factor: f64,
    /// The words that make a name on Bedrock regional when they stand before the model's maker.
    pub(super) regional_profiles: Vec<String>,
}

impl Default for ModelFacts {
    fn default() -> Self {
        Self {
            name: String::new(),
            is_regional: false,
            like: None,
            rendering: Rendering::Json,
            token_factor: 1.0,
            tool_factor: 1.0,
            tool_overhead: 0,
            forced_tool_overhead: None,
            responses_tool_overhead: None,
            named_tool_overhead: None,
            system_discount: 0,
            cache_minimum: None,
            cache_lifetime_seconds: None,
            cache_lookback: None,
            cache_markers: false,
            binds_thinking: false,
            tool_search: false,
            input_price: None,
            output_price: None,
            cache_read_factor: 0.1,
            cache_write_factor: 1.25,
            cache_write_1h_factor: 2.0,
            long_context_above: None,
            long_context_input_factor: 2.0,
            long_context_output_factor: 1.5,
            batch_factor: None,
            flex_factor: None,
            priority_factor: None,
            fast_factor: None,
            ultrafast_factor: None,
            regional_factor: 1.0,
            regional_profiles: Vec::new(),
        }
    }
}

/// What cached tokens cost, as multiples of the input price.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct CacheFactors {
    pub read: f64,
    pub write: f64,
    pub write_1h: f64,
}

/// US dollars for a million tokens.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Prices {
    pub input: f64,
    pub cache_read: f64,
    pub cache_write: f64,
    pub cache_write_1h: f64,
    pub output: f64,
}

impl ModelFacts {
    pub fn cache_factors(&self) -> CacheFactors {
        CacheFactors {
            read: self.cache_read_factor,
            write: self.cache_write_factor,
            write_1h: self.cache_write_1h_factor,
        }
    }

    /// A tier's prices as a multiple of the standard ones, if that is known.
    pub fn tier_factor(&self, tier: Tier) -> Option<f64> {
        match tier {
            Tier::Standard => Some(1.0),
            Tier::Batch => self.batch_factor,
            Tier::Flex => self.flex_factor,
            Tier::Priority => self.priority_factor,
            Tier::Fast => self.fast_factor,
            Tier::Ultrafast => self.ultrafast_factor,
        }
    }

    /// The prices of a standard call with this many input tokens, if both base prices are known.
    pub fn prices(&self, input_tokens: usize) -> Option<Prices> {
        self.prices_on(Terms::default(), input_tokens)
    }

    pub fn prices_on(&self, terms: Terms, input_tokens: usize) -> Option<Prices> {
        let region = if terms.is_regional || self.is_regional { self.regional_factor } else { 1.0 };
        let factor = self.tier_factor(terms.tier)? * region;
        let (mut input, mut output) = (self.input_price? * factor, self.output_price? * factor);
        if self.long_context_above.is_some_and(|threshold| input_tokens > threshold) {
            input *= self.long_context_input_factor;
            output *= self.long_context_output_factor;
        }
        let CacheFactors { read, write, write_1h } = self.cache_factors();
        Some(Prices {
            input,
            cache_read: input * read,
            cache_write: input * write,
            cache_write_1h: input * write_1h,
            output,
        })
    }
}
