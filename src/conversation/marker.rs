//! Where requests carry cache markers.

use serde_json::Value;

/// What Anthropic, OpenAI and Bedrock call a cache marker.
pub(crate) const MARKER_KEYS: [&str; 3] = ["cache_control", "prompt_cache_breakpoint", "cachePoint"];

/// The members under which a block holds other blocks, each of which can carry a marker.
pub(super) const NESTING_KEYS: [&str; 4] = ["content", "output", "source", "tool_references"];

/// The cache markers on a block or a tool.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) struct Marks {
    pub count: usize,
    /// Whether one asks for the one-hour lifetime.
    pub hour: bool,
    /// Whether it is ours, and so not yet in the request's text.
    pub added: bool,
}

impl Marks {
    /// The marker that an object carries or, on Bedrock, is.
    pub(super) fn on(object: &Value) -> Self {
        let marker = MARKER_KEYS.iter().map(|key| &object[key]).find(|marker| marker.is_object());
        marker.map_or_else(Self::default, |marker| Self { count: 1, hour: marker["ttl"] == "1h", added: false })
    }

    /// The markers on a block and on the blocks inside it.
    pub(super) fn within(value: &Value) -> Self {
        match value {
            Value::Array(blocks) => blocks.iter().map(Self::within).fold(Self::default(), |a, b| a + b),
            Value::Object(_) => {
                NESTING_KEYS.iter().fold(Self::on(value), |marks, key| marks + Self::within(&value[key]))
            }
            _ => Self::default(),
        }
    }

    pub(crate) fn any(self) -> bool {
        self.count > 0
    }
}

impl std::ops::Add for Marks {
    type Output = Self;

    fn add(self, other: Self) -> Self {
        Self { count: self.count + other.count, hour: self.hour || other.hour, added: self.added || other.added }
    }
}

impl std::ops::AddAssign for Marks {
    fn add_assign(&mut self, other: Self) {
        *self = *self + other;
    }
}
