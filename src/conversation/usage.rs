//! What a response says that its call was billed, in one meaning for all APIs.

use serde_json::Value;

use super::api::{either, items, number};

/// Token counts of one call.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) struct Usage {
    /// The whole input, cache reads and writes included.
    pub input: usize,
    pub cache_read: usize,
    pub cache_write: usize,
    /// The share of `cache_write` that was bought for an hour.
    pub cache_write_hour: usize,
    /// Reasoning included.
    pub output: usize,
}

/// One of several runs of a model that answered one call, such as a compaction or an advisor's reply.
#[derive(Clone, Copy, Debug)]
pub(crate) struct BilledPass<'a> {
    /// `None` for the model of the call.
    pub model: Option<&'a str>,
    pub usage: Usage,
}

const USAGE_KEYS: [&str; 3] = ["usage", "usageMetadata", "usage_metadata"];

impl Usage {
    /// Reads a response, or the array of a streamed response's events.
    pub(crate) fn of(response: &Value) -> Option<Self> {
        let passes = passes(response);
        if !passes.is_empty() {
            let mut sum = Self::default();
            passes.iter().for_each(|pass| sum += pass.usage);
            return Some(sum);
        }
        if !response.is_array() {
            return Self::of_fields(usage_objects(response).next()?);
        }
        // Later events carry running totals, and null for what they do not restate.
        let fields = usage_objects(response).filter_map(Value::as_object).flatten();
        let stated = fields.filter(|(_, value)| !value.is_null()).map(|(key, value)| (key.clone(), value.clone()));
        Self::of_fields(&stated.collect())
    }

    fn of_fields(usage: &Value) -> Option<Self> {
        let has = |keys: &[&'static str]| !either(usage, keys).is_null();
        if has(&["promptTokenCount", "prompt_token_count"]) {
            Some(Self::gemini(usage))
        } else if has(&["prompt_tokens", "input_tokens_details"]) {
            Some(Self::openai(usage))
        } else if has(&["input_tokens", "inputTokens"]) {
            Some(Self::anthropic_or_bedrock(usage))
        } else {
            None
        }
    }

    fn gemini(usage: &Value) -> Self {
        Self {
            input: count(usage, &["promptTokenCount", "prompt_token_count"])
                + count(usage, &["toolUsePromptTokenCount", "tool_use_prompt_token_count"]),
            cache_read: count(usage, &["cachedContentTokenCount", "cached_content_token_count"]),
            output: count(usage, &["candidatesTokenCount", "candidates_token_count"])
                + count(usage, &["thoughtsTokenCount", "thoughts_token_count"]),
            ..Self::default()
        }
    }

    /// DeepSeek, and gateways in front of Claude, put their cache counts beside the details.
    fn openai(usage: &Value) -> Self {
        let details = either(usage, &["prompt_tokens_details", "input_tokens_details"]);
        Self {
            input: count(usage, &["prompt_tokens", "input_tokens"]),
            cache_read: count(details, &["cached_tokens"])
                .max(count(usage, &["prompt_cache_hit_tokens", "cache_read_input_tokens"])),
            cache_write: count(details, &["cache_write_tokens"]).max(count(usage, &["cache_creation_input_tokens"])),
            cache_write_hour: 0,
            output: count(usage, &["completion_tokens", "output_tokens"]),
        }
    }

    /// Their input field leaves out what was read from or written to the cache.
    fn anthropic_or_bedrock(usage: &Value) -> Self {
        let cache_read = count(usage, &["cache_read_input_tokens", "cacheReadInputTokens"]);
        let cache_write = count(usage, &["cache_creation_input_tokens", "cacheWriteInputTokens"]);
        let hour = items(&usage["cacheDetails"]).iter().find(|detail| detail["ttl"] == "1h");
        let hour = hour.unwrap_or(&usage["cache_creation"]);
        Self {
            input: count(usage, &["input_tokens", "inputTokens"]) + cache_read + cache_write,
            cache_read,
            cache_write,
            cache_write_hour: count(hour, &["ephemeral_1h_input_tokens", "inputTokens"]).min(cache_write),
            output: count(usage, &["output_tokens", "outputTokens"]),
        }
    }

    /// Input and output together.
    pub(crate) fn tokens(&self) -> usize {
        self.input + self.output
    }

    /// The input that was neither read from the cache nor written to it.
    pub(crate) fn uncached(&self) -> usize {
        self.input.saturating_sub(self.cache_read + self.cache_write)
    }
}

impl std::ops::AddAssign for Usage {
    fn add_assign(&mut self, other: Self) {
        self.input += other.input;
        self.cache_read += other.cache_read;
        self.cache_write += other.cache_write;
        self.cache_write_hour += other.cache_write_hour;
        self.output += other.output;
    }
}

impl std::ops::SubAssign for Usage {
    fn sub_assign(&mut self, other: Self) {
        self.input -= other.input;
        self.cache_read -= other.cache_read;
        self.cache_write -= other.cache_write;
        self.cache_write_hour -= other.cache_write_hour;
        self.output -= other.output;
    }
}

/// Where Anthropic lists passes it bills them all, and the counts beside the list leave some out.
pub(super) fn passes(response: &Value) -> Vec<BilledPass<'_>> {
    let listed = usage_objects(response).map(|usage| items(&usage["iterations"])).filter(|list| !list.is_empty());
    let passes = listed.last().unwrap_or_default().iter();
    passes
        .filter_map(|pass| Some(BilledPass { model: pass["model"].as_str(), usage: Usage::of_fields(pass)? }))
        .collect()
}

pub(super) fn usage_objects(response: &Value) -> impl Iterator<Item = &Value> {
    holders(response).map(|holder| either(holder, &USAGE_KEYS)).filter(|usage| usage.is_object())
}

/// Data frames write counts as `12.0`, and some loggers as strings. The ceiling keeps sums from overflowing.
fn count(object: &Value, keys: &[&'static str]) -> usize {
    number(either(object, keys)).map_or(0, |count| count as u32 as usize)
}

/// The objects that can hold a response's id, model and usage. Events wrap them in `message` (Anthropic), `response`
/// (OpenAI) or `metadata` (Bedrock).
pub(super) fn holders(response: &Value) -> impl Iterator<Item = &Value> {
    let events = response.as_array().map_or(std::slice::from_ref(response), Vec::as_slice);
    events.iter().flat_map(|event| [event, &event["message"], &event["response"], &event["metadata"]])
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::*;

    #[test]
    fn every_api_reports_the_same_call_alike() {
        let expected = Usage { input: 1000, cache_read: 700, cache_write: 200, cache_write_hour: 0, output: 50 };
        let details = json!({"cached_tokens": 700, "cache_write_tokens": 200});
        for usage in [
            json!({"prompt_tokens": "1000", "prompt_tokens_details": details, "completion_tokens": 50}),
            json!({"prompt_tokens": 1000, "prompt_cache_hit_tokens": 700, "cache_creation_input_tokens": 200,
                   "completion_tokens": 50}),
            json!({"input_tokens": 1000.0, "input_tokens_details": details, "output_tokens": 50}),
            json!({"input_tokens": 100, "cache_read_input_tokens": 700, "cache_creation_input_tokens": 200,
                   "output_tokens": 50}),
            json!({"inputTokens": 100, "cacheReadInputTokens": 700, "cacheReadInputTokenCount": 700,
                   "cacheWriteInputTokens": 200, "outputTokens": 50}),
        ] {
            assert_eq!(Usage::of(&json!({"usage": usage})), Some(expected), "{usage}");
        }
        let gemini = json!({"usageMetadata": {"promptTokenCount": 1000, "cachedContentTokenCount": 700,
                                              "candidatesTokenCount": 20, "thoughtsTokenCount": 30}});
        assert_eq!(Usage::of(&gemini), Some(Usage { cache_write: 0, ..expected }));
    }

    #[test]
    fn later_stream_events_overwrite_earlier_ones() {
        let events = json!([
            {"type": "message_start", "message": {"usage": {
                "input_tokens": 10, "cache_creation_input_tokens": 90, "output_tokens": 1,
                "cache_creation": {"ephemeral_1h_input_tokens": 90}}}},
            {"type": "ping"},
            {"type": "message_delta", "usage": {
                "input_tokens": 30, "cache_creation_input_tokens": null, "output_tokens": 8}},
        ]);
        let expected = Usage { input: 120, cache_read: 0, cache_write: 90, cache_write_hour: 90, output: 8 };
        assert_eq!(Usage::of(&events), Some(expected));
    }

    #[test]
    fn an_error_has_no_usage() {
        assert_eq!(Usage::of(&json!({"error": {"message": "overloaded"}})), None);
    }
}
