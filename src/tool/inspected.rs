//! A tool with the facts about it that rules and the verifier ask for, each worked out once.

use std::cell::OnceCell;

use super::definition::Tool;
use super::envelope::Envelope;
use super::limits::{self, Breach, Check, Limit};
use super::provider::Provider;
use crate::schema::{self, Dialect, Invalid, Outline, Types, keywords};

pub(crate) struct Inspected<'a> {
    pub tool: Tool<'a>,
    /// Its pointers are relative to the tool.
    pub outline: Outline<'a>,
    pub dialect: Dialect,
    /// The limits of the tool's own provider and of the targets.
    pub(super) limits: &'a [&'static Limit],
    reads_as_2020: OnceCell<bool>,
    validity: OnceCell<Result<(), Invalid>>,
    pub(super) breaches: OnceCell<Vec<Breach>>,
}

impl Tool<'_> {
    /// The limits that a fix must not break: the targets', and those of the provider that the tool was written for.
    pub fn limits(&self, targets: &[Provider]) -> Vec<&'static Limit> {
        let providers: Vec<_> = targets.iter().copied().chain(self.provider()).collect();
        limits::all().iter().filter(|limit| limit.binds(self, &providers)).collect()
    }
}

impl<'a> Inspected<'a> {
    pub fn new(tool: Tool<'a>, limits: &'a [&'static Limit]) -> Self {
        let outline = Outline::new(tool.schema(), tool.schema_pointer());
        Self {
            dialect: Dialect::of(&outline),
            tool,
            outline,
            limits,
            reads_as_2020: OnceCell::new(),
            validity: OnceCell::new(),
            breaches: OnceCell::new(),
        }
    }

    /// The schema of the tool's result, to which none of the limits apply.
    pub fn output(&self) -> Option<Self> {
        self.tool.output().map(|tool| Self::new(tool, &[]))
    }

    /// Whether the schema means the same without its `$schema`.
    pub fn reads_as_2020(&self) -> bool {
        *self
            .reads_as_2020
            .get_or_init(|| self.dialect.difference_from_2020(&self.outline, &self.outline.nodes).is_none())
    }

    /// Whether the schema is really a map of parameters, so that what looks like a keyword is a parameter's name.
    pub fn is_parameter_map(&self) -> bool {
        let is_foreign = |key: &str| keywords::holds(key).is_none() && !key.starts_with("x-");
        let marks_a_schema = |key: &str| key.starts_with('$') || key == "properties" || keywords::is_combinator(key);
        self.outline.root().is_some_and(|root| {
            root.keywords().any(is_foreign) && !root.keywords().any(marks_a_schema) && !root.declares(Types::OBJECT)
        })
    }

    pub fn validity(&self) -> &Result<(), Invalid> {
        let openapi = self.tool.envelope() == Envelope::GeminiOpenApi;
        self.validity.get_or_init(|| schema::check_validity(&self.outline, self.dialect, openapi))
    }

    pub fn checks(&self) -> impl Iterator<Item = &'static Check> {
        self.limits.iter().map(|limit| &limit.check)
    }

    pub fn must_pass(&self, check: &Check) -> bool {
        self.checks().any(|own| own == check)
    }

    /// Whether the dialect reads, and the provider takes, a keyword beside a `$ref`.
    pub fn allows_ref_siblings(&self) -> bool {
        self.dialect.allows_ref_siblings() && !self.must_pass(&Check::NoRefSiblings) && !self.tool.may_become_strict()
    }
}
