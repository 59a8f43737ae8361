//! The output formats. Each command takes some of them.

use clap::ValueEnum;
use clap::builder::{PossibleValuesParser, TypedValueParser};

#[derive(Clone, Copy, Default, PartialEq, Eq, ValueEnum)]
pub(super) enum Format {
    #[default]
    #[value(alias = "full")]
    Text,
    Concise,
    Json,
    Github,
    Sarif,
    Markdown,
}

impl Format {
    /// The parser for a `--format` that takes only these.
    pub fn among(formats: &[Self]) -> impl TypedValueParser<Value = Self> + use<> {
        let names = PossibleValuesParser::new(formats.iter().filter_map(Self::to_possible_value));
        names.try_map(|name| Self::from_str(&name, false))
    }

    pub fn is_for_terminal(self) -> bool {
        matches!(self, Self::Text | Self::Concise)
    }
}
