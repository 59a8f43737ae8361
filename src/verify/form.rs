//! One level of a schema as a list of independent constraints, so that equivalent spellings compare equal.

use std::rc::Rc;

use serde_json::{Map, Value};

use crate::schema::Types;

/// How far references may multiply a form's parts, far beyond any schema that a person or a generator writes.
pub(super) const SPARE_CLAUSES: usize = 4096;

#[derive(Clone)]
pub(super) struct Form<'a> {
    pub types: Types,
    pub clauses: Vec<Clause<'a>>,
    /// The objects with `additionalProperties: false`.
    pub closed: Vec<&'a Map<String, Value>>,
    /// The schemas that were merged into this one and have a description or a default.
    pub annotated: Vec<&'a Value>,
}

#[derive(Clone)]
pub(super) struct Clause<'a> {
    pub keyword: &'a str,
    pub body: Body<'a>,
}

#[derive(Clone)]
pub(super) enum Body<'a> {
    Data(&'a Value),
    /// The only values allowed, in runs.
    Values(Rc<[&'a [Value]]>),
    Named(&'a Map<String, Value>),
    /// With the object that they stand in, where siblings decide what they apply to.
    Schemas(Vec<&'a Value>, &'a Map<String, Value>),
}

impl<'a> Form<'a> {
    pub fn anything() -> Self {
        Self { types: Types::ALL, clauses: Vec::new(), closed: Vec::new(), annotated: Vec::new() }
    }

    pub fn only(keyword: &'a str, value: &'a Value) -> Self {
        Self { clauses: vec![Clause { keyword, body: Body::Data(value) }], ..Self::anything() }
    }

    pub fn size(&self) -> usize {
        self.clauses.len() + self.closed.len() + self.annotated.len()
    }

    /// Whether it asks for these types and nothing more.
    pub fn is_only(&self, types: Types) -> bool {
        self.types == types && self.clauses.is_empty() && self.closed.is_empty()
    }

    pub fn push(&mut self, keyword: &'a str, body: Body<'a>) {
        if let Body::Values(runs) = &body {
            self.types = self.types & types_of(runs);
        }
        self.clauses.push(Clause { keyword, body });
    }

    pub fn absorb(&mut self, other: &Self) {
        self.types = self.types & other.types;
        self.clauses.extend_from_slice(&other.clauses);
        self.closed.extend_from_slice(&other.closed);
        self.annotated.extend_from_slice(&other.annotated);
    }

    /// Puts the clauses in one order and forgets what no value meets.
    pub fn settle(&mut self) {
        let first_name =
            |clause: &Clause<'a>| if let Body::Named(named) = clause.body { named.keys().next() } else { None };
        self.clauses.sort_by_key(|clause| (clause.keyword, first_name(clause)));
        self.clauses.dedup_by(|a, b| {
            a.keyword == b.keyword && matches!((&a.body, &b.body), (Body::Data(a), Body::Data(b)) if a == b)
        });
        if !self.types.overlaps(Types::OBJECT) {
            self.closed.clear();
        }
        if self.types == Types::NONE {
            self.clauses.clear();
        }
    }

    /// The values that it admits, if it asks for nothing else.
    fn values(&self) -> Option<&[&'a [Value]]> {
        match &self.clauses[..] {
            _ if self.types.overlaps(Types::OBJECT) => None,
            [] if self.types == Types::NULL => Some(&[&[Value::Null]]),
            [Clause { body: Body::Values(runs), .. }] if types_of(runs) == self.types => Some(runs),
            _ => None,
        }
    }

    pub fn union_of_values(branches: &[&Self], exclusive: bool) -> Option<Self> {
        let runs = branches.iter().map(|branch| branch.values()).collect::<Option<Vec<_>>>()?.concat();
        let spelling =
            |value: &Value| value.as_f64().map_or_else(|| value.to_string(), |number| (number + 0.0).to_string());
        let mut seen = rustc_hash::FxHashSet::default();
        let repeats = exclusive && !runs.iter().copied().flatten().all(|value| seen.insert(spelling(value)));
        if repeats
            || runs.len() > SPARE_CLAUSES + branches.len()
            || branches.iter().all(|branch| branch.clauses.is_empty())
        {
            return None;
        }
        let mut union = Self::anything();
        union.push("enum", Body::Values(runs.into()));
        union.annotated.extend(branches.iter().flat_map(|branch| &branch.annotated));
        Some(union)
    }

    /// Holds if no branch's constraint can touch a value that another branch admits.
    pub fn union_of_types(branches: &[&Self], exclusive: bool) -> Option<Self> {
        let (mut admitted, mut shared) = (Types::NONE, Types::NONE);
        for branch in branches {
            shared = shared | (admitted & branch.types);
            admitted = admitted | branch.types;
        }
        // Whether objects are closed must not decide anything here, since only one side may have them closed.
        let may_share =
            !exclusive && !shared.overlaps(Types::OBJECT) && branches.iter().all(|branch| branch.clauses.is_empty());
        let has_objects = admitted.overlaps(Types::OBJECT | Types::ARRAY);
        if (exclusive && has_objects) || (shared != Types::NONE && !may_share) {
            return None;
        }
        let mut union = Self::anything();
        for branch in branches {
            let others = admitted.without(branch.types);
            if branch.clauses.iter().any(|clause| Types::constrained_by(clause.keyword).overlaps(others)) {
                return None;
            }
            union.absorb(branch);
        }
        Some(Self { types: admitted, ..union })
    }
}

fn types_of(runs: &[&[Value]]) -> Types {
    runs.iter().copied().flatten().fold(Types::NONE, |types, value| types | Types::of(value))
}

/// Why a rewrite cannot be trusted.
pub(crate) type Fault = String;

pub(super) struct Pair<'a> {
    pub old: &'a Value,
    pub new: &'a Value,
    /// The old schema that this one is a branch or an item of.
    pub enclosing: Option<Rc<Form<'a>>>,
    pub may_open: bool,
}
