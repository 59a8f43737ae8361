//! The shapes in which APIs take a tool.

use serde::Deserialize;

use super::provider::Provider;

/// The shape in which an API takes a tool.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub(crate) enum Envelope {
    Mcp,
    OpenAiChat,
    /// An entry of Chat's `functions`.
    OpenAiLegacy,
    OpenAiResponses,
    Anthropic,
    /// A Gemini declaration with `parameters`, a subset of OpenAPI.
    GeminiOpenApi,
    /// A Gemini declaration with `parametersJsonSchema`.
    GeminiJsonSchema,
    /// A function of Gemini's Interactions API. Only the request around it tells it from one of Responses.
    GeminiInteractions,
    Bedrock,
    VsCode,
    /// `name` and `parameters` with nothing around them that names an API.
    Bare,
}

impl Envelope {
    pub fn provider(self) -> Option<Provider> {
        match self {
            Self::OpenAiChat | Self::OpenAiLegacy | Self::OpenAiResponses => Some(Provider::OpenAi),
            Self::Anthropic => Some(Provider::Anthropic),
            Self::GeminiOpenApi | Self::GeminiJsonSchema | Self::GeminiInteractions => Some(Provider::Gemini),
            Self::Bedrock => Some(Provider::Bedrock),
            Self::Mcp => Some(Provider::Mcp),
            Self::Bare | Self::VsCode => None,
        }
    }

    /// Whether a tool list holds a wrapper around the object with the name.
    pub(super) fn is_wrapped(self) -> bool {
        matches!(self, Self::OpenAiChat | Self::Bedrock)
    }
}
