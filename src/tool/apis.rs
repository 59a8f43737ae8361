//! The table of request formats, read from `apis.toml`.

use std::sync::LazyLock;

use serde::Deserialize;
use serde_json::{Map, Value};

use super::envelope::Envelope;

/// An API, as far as it concerns a request's tool list. The table explains each field.
#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub(crate) struct ApiShape {
    pub name: String,
    signs: Vec<Sign>,
    pub list: String,
    pub takes: Vec<Envelope>,
    pub shape: String,
    pub search: Option<String>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct Sign {
    keys: Vec<String>,
    #[serde(default)]
    model: String,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields, rename_all = "kebab-case")]
struct Table {
    function_keys: Vec<String>,
    api: Vec<ApiShape>,
}

static TABLE: LazyLock<Table> =
    LazyLock::new(|| toml::from_str(include_str!("apis.toml")).expect("the bundled APIs are well formed"));

impl ApiShape {
    /// `None` if the object is no request, or does not show what it is written for.
    pub(super) fn of(body: &Map<String, Value>) -> Option<&'static Self> {
        let model = body.get("model").and_then(Value::as_str).unwrap_or_default();
        let has = |key: &String| body.get(key).is_some_and(|value| !value.is_null());
        TABLE
            .api
            .iter()
            .find(|api| api.signs.iter().any(|sign| model.starts_with(&sign.model) && sign.keys.iter().all(has)))
    }
}

pub(super) fn is_function_key(key: &str) -> bool {
    TABLE.function_keys.iter().any(|known| known == key)
}
