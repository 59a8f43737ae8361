//! Reading a subschema as a [`Form`].
//!
//! A `$ref` or a single branch adds its constraints to the list. Subschemas stay as they are, to be compared in turn,
//! so no reference is ever expanded.

use std::rc::Rc;

use rustc_hash::FxHashMap;
use serde_json::{Map, Value};

use super::form::{Body, Fault, Form, SPARE_CLAUSES};
use super::loosening;
use crate::schema::keywords::{self, Holds};
use crate::schema::{Outline, Types};

/// The longest chain of references and unions that is followed.
const DEEPEST: usize = 128;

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
    forms: FxHashMap<(*const Value, bool), Option<Rc<Form<'a>>>>,
    depth: usize,
}

impl<'a, 'tool> Normaliser<'a, 'tool> {
    pub fn new(outline: &'a Outline<'tool>, reading: Reading) -> Self {
        Self { outline, reading, forms: FxHashMap::default(), depth: 0 }
    }

    /// `may_open` says that accepting more here does no harm, so the range of JavaScript's integers is left out.
    pub fn form(&mut self, schema: &'a Value, may_open: bool) -> Result<Rc<Form<'a>>, Fault> {
        let address = (std::ptr::from_ref(schema), may_open);
        match self.forms.get(&address) {
            Some(Some(form)) => return Ok(Rc::clone(form)),
            Some(None) => return Ok(Rc::new(Form::only("a loop of references", &Value::Null))),
            None => {}
        }
        self.forms.insert(address, None);
        self.depth += 1;
        let form = if self.depth > DEEPEST { None } else { Some(self.build(schema, may_open)?) };
        self.depth -= 1;
        let room = SPARE_CLAUSES + self.outline.nodes.len() + schema.as_object().map_or(0, Map::len);
        let form = form.filter(|form| form.size() <= room);
        let form = Rc::new(form.ok_or("the references are too tangled to check")?);
        self.forms.insert(address, Some(Rc::clone(&form)));
        Ok(form)
    }

    fn build(&mut self, schema: &'a Value, may_open: bool) -> Result<Form<'a>, Fault> {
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
            self.add(&mut form, schema, members, keyword, value, may_open)?;
        }
        form.clauses.retain(|clause| {
            !(may_open
                && matches!(clause.body, Body::Data(value) if loosening::is_safe_integer_bound(clause.keyword, value)))
        });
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
        may_open: bool,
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
                Some(target) if self.reading.merges => form.absorb(&*self.form(target, may_open)?),
                Some(target) => form.push(keyword, Body::Schemas(vec![target], members)),
                None => form.push(keyword, Body::Data(value)),
            },
            ("additionalProperties", _, Value::Bool(false)) => form.closed.push(members),
            ("additionalProperties", ..)
                if !self.reading.tracks_evaluation && self.form(value, may_open)?.is_only(Types::ALL) => {}
            ("propertyNames", ..) if self.form(value, may_open)?.is_only(Types::STRING) => {}
            ("not", ..) if self.reading.merges && self.form(value, false)?.is_only(Types::ALL) => {
                form.types = Types::NONE
            }
            (_, _, Value::Array(branches)) if self.reading.merges && keywords::is_combinator(keyword) => {
                self.add_union(
                    form,
                    members,
                    keyword,
                    branches,
                    may_open && (keyword != "oneOf" || branches.len() == 1),
                )?;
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
        may_open: bool,
    ) -> Result<(), Fault> {
        let mut live = Vec::new();
        for branch in branches {
            let branch_form = self.form(branch, may_open)?;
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
