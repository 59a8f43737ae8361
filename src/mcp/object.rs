//! A JSON object that can be read and changed member by member.

use std::collections::BTreeMap;

use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};
use serde_json::value::{RawValue, to_raw_value};

pub(super) type Json = Box<RawValue>;

/// Its members keep their text, and so the digits of every number. Of a key that is written twice, the last counts.
#[derive(Clone, Debug, Default, Deserialize, Serialize)]
#[serde(transparent)]
pub(super) struct Object(BTreeMap<String, Json>);

impl Object {
    pub fn parse(json: &str) -> Option<Self> {
        serde_json::from_str(json).ok()
    }

    pub fn keys(&self) -> impl Iterator<Item = &str> {
        self.0.keys().map(String::as_str)
    }

    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    /// A member that is null counts as missing.
    pub fn raw(&self, key: &str) -> Option<&RawValue> {
        self.0.get(key).map(|json| &**json).filter(|json| json.get() != "null")
    }

    pub fn has(&self, key: &str) -> bool {
        self.raw(key).is_some()
    }

    pub fn get<T: DeserializeOwned>(&self, key: &str) -> Option<T> {
        serde_json::from_str(self.raw(key)?.get()).ok()
    }

    pub fn text(&self, key: &str) -> Option<String> {
        self.get(key)
    }

    pub fn is_true(&self, key: &str) -> bool {
        self.get(key) == Some(true)
    }

    /// Empty if the member is no object.
    pub fn object(&self, key: &str) -> Self {
        self.get(key).unwrap_or_default()
    }

    pub fn set(&mut self, key: &str, value: impl Serialize) {
        self.0.insert(key.to_owned(), to_raw_value(&value).expect("every key is a string"));
    }

    pub fn with(mut self, key: &str, value: impl Serialize) -> Self {
        self.set(key, value);
        self
    }

    pub fn with_some(self, key: &str, value: Option<impl Serialize>) -> Self {
        value.into_iter().fold(self, |object, value| object.with(key, value))
    }

    pub fn without(mut self, keys: &[&str]) -> Self {
        self.0.retain(|key, _| !keys.contains(&key.as_str()));
        self
    }

    pub fn only(mut self, keys: &[&str]) -> Self {
        self.0.retain(|key, _| keys.contains(&key.as_str()));
        self
    }

    /// With a changed `_meta`, which goes if it is left empty.
    pub fn with_meta(self, change: impl FnOnce(Self) -> Self) -> Self {
        let meta = change(self.object("_meta"));
        if meta.is_empty() { self.without(&["_meta"]) } else { self.with("_meta", meta) }
    }

    /// With the members of `other` in place of its own.
    pub fn and(mut self, other: Self) -> Self {
        self.0.extend(other.0);
        self
    }

    pub fn json(&self) -> Json {
        to_raw_value(self).expect("every key is a string")
    }
}

/// An [`Object`] from its members, each of which is anything that serde can write.
macro_rules! object {
    ($($key:tt: $value:expr),* $(,)?) => { $crate::mcp::object::Object::default()$(.with($key, $value))* };
}
pub(super) use object;
