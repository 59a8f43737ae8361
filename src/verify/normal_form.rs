//! One level of a schema as a list of independent constraints, so that equivalent spellings compare equal.
//!
//! A `$ref` or a single branch adds its constraints to the list. Subschemas stay as they are, to be compared in turn,
//! so no reference is ever expanded.

use std::rc::Rc;

use rustc_hash::FxHashMap;
use serde_json::{Map, Value};

use super::Fault;
use crate::schema::keywords::{self, Holds};
use crate::schema::{Outline, Types};

/// Bounds on chains of references, far beyond any that a person or a generator writes.
const SPARE_CLAUSES: usize = 4096;
const DEEPEST: usize = 128;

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

/// Which spellings count as equivalent. Both sides are read the same way.
#[derive(Clone, Copy)]
pub(super) struct Reading {
    /// Whether references can be followed. If not, they and the definitions must stay as written.
    pub follows: bool,
    /// Whether it makes no difference in which subschema a keyword stands.
    pub merges: bool,
    pub tracks_evaluation: bool,
}

pub(super) struct Normaliser<'a, 'tool> {
    outline: &'a Outline<'tool>,
    reading: Reading,
    /// `None` while a form is being worked out.
    forms: FxHashMap<*const Value, Option<Rc<Form<'a>>>>,
    depth: usize,
}

impl<'a, 'tool> Normaliser<'a, 'tool> {
    pub fn new(outline: &'a Outline<'tool>, reading: Reading) -> Self {
        Self { outline, reading, forms: FxHashMap::default(), depth: 0 }
    }

    pub fn form(&mut self, schema: &'a Value) -> Result<Rc<Form<'a>>, Fault> {
        let address = std::ptr::from_ref(schema);
        match self.forms.get(&address) {
            Some(Some(form)) => return Ok(Rc::clone(form)),
            Some(None) => return Ok(Rc::new(Form::only("a loop of references", &Value::Null))),
            None => {}
        }
        self.forms.insert(address, None);
        self.depth += 1;
        let form = if self.depth > DEEPEST { None } else { Some(self.build(schema)?) };
        self.depth -= 1;
        let room = SPARE_CLAUSES + self.outline.nodes.len() + schema.as_object().map_or(0, Map::len);
        let form = form.filter(|form| form.size() <= room);
        let form = Rc::new(form.ok_or("the references are too tangled to check")?);
        self.forms.insert(address, Some(Rc::clone(&form)));
        Ok(form)
    }

    fn build(&mut self, schema: &'a Value) -> Result<Form<'a>, Fault> {
        let mut form = Form::anything();
        let members = match schema {
            Value::Object(members) => members,
            Value::Bool(true) => return Ok(form),
            Value::Bool(false) => return Ok(Form { types: Types::NONE, ..form }),
            _ => return Ok(Form::only("a value that is no schema", schema)),
        };
        if members.keys().any(|keyword| keyword == "description" || keyword == "default") {
            form.annotated.push(schema);
        }
        for (keyword, value) in members.iter().filter(|(keyword, value)| !decides_nothing(keyword, value)) {
            self.add(&mut form, schema, members, keyword, value)?;
        }
        form.settle();
        Ok(form)
    }

    fn add(
        &mut self,
        form: &mut Form<'a>,
        schema: &'a Value,
        members: &'a Map<String, Value>,
        keyword: &'a str,
        value: &'a Value,
    ) -> Result<(), Fault> {
        match (keyword, keywords::holds(keyword), value) {
            ("type", ..) => match Types::named(value) {
                Some(types) => form.types = form.types & types,
                None => form.push(
                    keyword,
                    Body::Data(value.as_array().filter(|names| names.len() == 1).map_or(value, |names| &names[0])),
                ),
            },
            ("enum", _, Value::Array(values)) => form.push("enum", Body::Values(Rc::new([values.as_slice()]))),
            ("const", ..) => form.push("enum", Body::Values(Rc::new([std::slice::from_ref(value)]))),
            ("$ref", ..) => match self.target(schema) {
                Some(target) if self.reading.merges => form.absorb(&*self.form(target)?),
                Some(target) => form.push(keyword, Body::Schemas(vec![target], members)),
                None => form.push(keyword, Body::Data(value)),
            },
            ("additionalProperties", _, Value::Bool(false)) => form.closed.push(members),
            ("additionalProperties", ..)
                if !self.reading.tracks_evaluation && self.form(value)?.is_only(Types::ALL) => {}
            ("propertyNames", ..) if self.form(value)?.is_only(Types::STRING) => {}
            ("not", ..) if self.reading.merges && self.form(value)?.is_only(Types::ALL) => form.types = Types::NONE,
            (_, _, Value::Array(branches)) if self.reading.merges && keywords::is_combinator(keyword) => {
                self.add_union(form, members, keyword, branches)?;
            }
            (_, _, Value::Object(_)) if self.reading.follows && keywords::is_definitions(keyword) => {}
            (_, Some(Holds::NamedSchemas), Value::Object(named)) => form.push(keyword, Body::Named(named)),
            (_, Some(Holds::Schemas), Value::Array(list)) => {
                form.push(
                    if keyword == "items" { "a tuple's items" } else { keyword },
                    Body::Schemas(list.iter().collect(), members),
                );
            }
            (_, Some(Holds::Schemas), _) => form.push(keyword, Body::Schemas(vec![value], members)),
            _ => form.push(keyword, Body::Data(value)),
        }
        Ok(())
    }

    fn target(&self, schema: &Value) -> Option<&'a Value> {
        let node = self.outline.node_of(schema).filter(|_| self.reading.follows)?;
        let link = self.outline.references().from(node).iter().find(|link| !link.is_mention)?;
        link.path.last().copied().or((link.text == "#").then(|| self.outline.nodes[0].value))
    }

    fn add_union(
        &mut self,
        form: &mut Form<'a>,
        members: &'a Map<String, Value>,
        keyword: &'a str,
        branches: &'a [Value],
    ) -> Result<(), Fault> {
        let mut live = Vec::new();
        for branch in branches {
            let branch_form = self.form(branch)?;
            if keyword == "allOf" || branch_form.types != Types::NONE {
                live.push((branch, branch_form));
            }
        }
        let forms: Vec<&Form<'a>> = live.iter().map(|(_, form)| &**form).collect();
        let folded = match forms[..] {
            [only] => Some(only.clone()),
            _ if keyword == "allOf" => None,
            _ => Form::union_of_values(&forms, keyword == "oneOf")
                .or_else(|| Form::union_of_types(&forms, keyword == "oneOf")),
        };
        match folded {
            Some(folded) => form.absorb(&folded),
            None => form.push(keyword, Body::Schemas(live.iter().map(|(branch, _)| *branch).collect(), members)),
        }
        Ok(())
    }
}

impl<'a> Form<'a> {
    fn anything() -> Self {
        Self { types: Types::ALL, clauses: Vec::new(), closed: Vec::new(), annotated: Vec::new() }
    }

    fn only(keyword: &'a str, value: &'a Value) -> Self {
        Self { clauses: vec![Clause { keyword, body: Body::Data(value) }], ..Self::anything() }
    }

    fn size(&self) -> usize {
        self.clauses.len() + self.closed.len() + self.annotated.len()
    }

    /// Whether it asks for these types and nothing more.
    fn is_only(&self, types: Types) -> bool {
        self.types == types && self.clauses.is_empty() && self.closed.is_empty()
    }

    fn push(&mut self, keyword: &'a str, body: Body<'a>) {
        if let Body::Values(runs) = &body {
            self.types = self.types & types_of(runs);
        }
        self.clauses.push(Clause { keyword, body });
    }

    fn absorb(&mut self, other: &Self) {
        self.types = self.types & other.types;
        self.clauses.extend_from_slice(&other.clauses);
        self.closed.extend_from_slice(&other.closed);
        self.annotated.extend_from_slice(&other.annotated);
    }

    /// Puts the clauses in one order and forgets what no value meets.
    fn settle(&mut self) {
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

    fn union_of_values(branches: &[&Self], exclusive: bool) -> Option<Self> {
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
    fn union_of_types(branches: &[&Self], exclusive: bool) -> Option<Self> {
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

/// Whether a keyword decides nothing about a call. `$schema` is checked for the schema as a whole.
fn decides_nothing(keyword: &str, value: &Value) -> bool {
    match (keyword, value) {
        ("$schema", _) => true,
        ("required", Value::Array(names)) => names.is_empty(),
        ("patternProperties" | "$defs" | "definitions", Value::Object(named)) => named.is_empty(),
        ("minLength" | "minItems" | "minProperties", bound) => *bound == 0,
        ("uniqueItems" | "deprecated" | "readOnly" | "writeOnly" | "nullable", Value::Bool(set)) => !set,
        _ => keywords::is_annotation(keyword),
    }
}
