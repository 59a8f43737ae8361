//! What a description describes, and what the schema already says of it.

use std::hash::BuildHasher;

use rustc_hash::FxBuildHasher;

#[derive(Clone, Debug, Default, Hash)]
pub(crate) struct Subject<'a> {
    /// The tool's or the parameter's name; may be empty.
    pub name: &'a str,
    pub is_tool: bool,
    /// The name of the tool or the object that a parameter belongs to; may be empty.
    pub owner: &'a str,
    /// Whether a parameter called `owner` stands beside it.
    pub has_owner_beside: bool,
    /// The declared `type`, if it is a single one.
    pub type_name: Option<&'a str>,
    /// The `enum` and `const` values: strings unquoted, others as JSON.
    pub values: Vec<String>,
    /// The numbers of `minimum`, `maximum`, and the bounds on length and on items.
    pub bounds: Vec<String>,
    /// Whether a `format` or a `pattern` says how a value is written.
    pub has_format: bool,
    /// `None` for what is not a property.
    pub required: Option<bool>,
    /// A tool's own parameters.
    pub parameters: Vec<Parameter<'a>>,
}

#[derive(Clone, Copy, Debug, Hash)]
pub(crate) struct Parameter<'a> {
    pub name: &'a str,
    /// Empty if it has none.
    pub description: &'a str,
    /// Whether its description may be set.
    pub is_writable: bool,
}

impl<'a> Subject<'a> {
    /// The identity of a description of this subject.
    pub fn key(&self, text: &str) -> u64 {
        FxBuildHasher.hash_one((text, self))
    }

    pub(super) fn parameter(&self, name: &str) -> Option<&Parameter<'a>> {
        self.parameters.iter().find(|parameter| parameter.name == name)
    }
}
