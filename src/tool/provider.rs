//! The APIs that take tool definitions.

use std::fmt;

use serde::{Deserialize, Serialize};

/// An API whose limits a tool must keep.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Deserialize, Serialize)]
#[serde(rename_all = "lowercase")]
#[non_exhaustive]
pub enum Provider {
    /// OpenAI Chat Completions and Responses.
    OpenAi,
    /// Anthropic Messages.
    Anthropic,
    /// Gemini and Vertex.
    Gemini,
    /// Bedrock Converse.
    Bedrock,
    /// The Model Context Protocol.
    Mcp,
}

impl Provider {
    /// How flags and settings spell it.
    pub(crate) fn key(self) -> &'static str {
        match self {
            Self::OpenAi => "openai",
            Self::Anthropic => "anthropic",
            Self::Gemini => "gemini",
            Self::Bedrock => "bedrock",
            Self::Mcp => "mcp",
        }
    }
}

impl fmt::Display for Provider {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            Self::OpenAi => "OpenAI",
            Self::Anthropic => "Anthropic",
            Self::Gemini => "Gemini",
            Self::Bedrock => "Bedrock",
            Self::Mcp => "MCP",
        })
    }
}
