//! What a model is asked and what it answers, the same for every API.

use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};
use serde_json::{Deserializer, Value};

use crate::project::Failure;
use crate::term::escape;

#[derive(Clone, Default, Serialize)]
pub(crate) struct Prompt<'a> {
    /// Our own instructions. Users' text belongs in `user`, as JSON, so that it stays data.
    pub system: &'a str,
    pub user: String,
    pub tools: &'a [Function<'a>],
}

/// A tool that the model may call.
#[derive(Clone, Serialize)]
pub(crate) struct Function<'a> {
    pub name: &'a str,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub description: Option<&'a str>,
    pub parameters: Value,
    #[serde(skip)]
    pub is_strict: bool,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub(crate) struct Answer {
    pub text: String,
    pub calls: Vec<Call>,
    pub ending: Ending,
    /// As the provider billed them, if it said.
    pub input_tokens: Option<usize>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct Call {
    pub tool: String,
    /// A string if the model wrote something that is not JSON.
    #[serde(default = "no_arguments")]
    pub arguments: Value,
}

pub(super) fn no_arguments() -> Value {
    Value::Object(Default::default())
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) enum Ending {
    #[default]
    Complete,
    CutOff,
    Refused,
}

/// Why no more can be asked of a model in this run.
#[derive(Clone, Debug, thiserror::Error)]
#[error("{0}")]
pub(crate) struct ChatError(pub(super) String);

impl ChatError {
    pub fn new(message: String) -> Self {
        Self(message)
    }
}

impl From<ChatError> for Failure {
    fn from(error: ChatError) -> Self {
        Self::new(error)
    }
}

impl Answer {
    /// The JSON object in a complete answer, or what is wrong with the answer.
    pub fn object<T: DeserializeOwned>(&self) -> Result<T, String> {
        match self.ending {
            Ending::Complete => {
                last_object(&self.text).ok_or_else(|| format!("{}, not the JSON that was asked for", self.gist()))
            }
            _ => Err(self.gist()),
        }
    }

    /// What came, for a message about an answer that is of no use.
    pub fn gist(&self) -> String {
        match self.ending {
            Ending::CutOff => "the answer was cut off".to_owned(),
            Ending::Refused => "the model refused to answer".to_owned(),
            Ending::Complete => format!("the answer was \"{}\"", escape::clipped(self.text.trim(), 80)),
        }
    }
}

/// Models put a code fence, a remark or their reasoning around what they are asked for, and a draft before it.
pub(super) fn last_object<T: DeserializeOwned>(text: &str) -> Option<T> {
    let (mut rest, mut found) = (text, None);
    while let Some(start) = rest.find('{') {
        let mut values = Deserializer::from_str(&rest[start..]).into_iter::<Value>();
        let value = values.next().and_then(Result::ok);
        rest = &rest[start + if value.is_some() { values.byte_offset() } else { 1 }..];
        found = value.and_then(|value| T::deserialize(value).ok()).or(found);
    }
    found
}
