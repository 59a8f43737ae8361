//! A limit on the tools' share of a call's input.

use std::fmt;
use std::str::FromStr;

use serde::{Deserialize, Deserializer, de};

/// 100% in the units of a [`Share`].
const WHOLE: u128 = 100_000_000;

/// Above 0% and below 100%. It is held in whole millionths of a percent, so that "at the limit" is exact.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Share(u128);

impl Share {
    pub const DEFAULT: Self = Self(WHOLE / 5);

    pub fn percent(self) -> f64 {
        self.0 as f64 / (WHOLE / 100) as f64
    }

    /// The most tool tokens that stay under this share beside `rest` other tokens.
    pub fn most_tools(self, rest: usize) -> usize {
        saturate((self.0 * rest as u128).saturating_sub(1) / (WHOLE - self.0))
    }

    /// The fewest other tokens beside which `tools` stay under this share.
    pub fn least_rest(self, tools: usize) -> usize {
        saturate(tools as u128 * (WHOLE - self.0) / self.0 + 1)
    }
}

fn saturate(tokens: u128) -> usize {
    tokens.try_into().unwrap_or(usize::MAX)
}

impl FromStr for Share {
    type Err = &'static str;

    fn from_str(text: &str) -> Result<Self, Self::Err> {
        let percent: Option<f64> = text.strip_suffix('%').unwrap_or(text).trim().parse().ok();
        let units = percent.map(|percent| (percent * (WHOLE / 100) as f64).round() as u128);
        let valid = units.filter(|units| (1..WHOLE).contains(units));
        valid.map(Self).ok_or("a share is a percentage above 0 and below 100, such as 20 or 20%")
    }
}

impl fmt::Display for Share {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}%", self.percent())
    }
}

impl<'de> Deserialize<'de> for Share {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        let value = serde_json::Value::deserialize(deserializer)?;
        value.as_str().map_or_else(|| value.to_string().parse(), str::parse).map_err(de::Error::custom)
    }
}
