//! `redundant-union`

use serde_json::{Value, json};

use super::context::Context;
use super::finding::{Fix, Report};
use super::merge;
use crate::schema::{Node, Types, keywords};
use crate::tool::limits::Check;
use crate::tool::{Edit, HEADER, Inspected};

/// `Ok(None)` where the union is a real choice between schemas, `Err` where it is redundant but has to stay.
type Folded = Result<Option<(&'static str, Fix)>, String>;

struct Union<'s, 'a> {
    inspected: &'s Inspected<'a>,
    host: &'s Node<'a>,
    keyword: &'a str,
    branches: Vec<&'s Node<'a>>,
}

pub(super) fn check(cx: &Context<'_>, report: &mut Report) {
    let outline = &cx.inspected.outline;
    let mut changing = vec![false; outline.nodes.len()];
    // Inner unions first, so that a move carries their result.
    for host in outline.nodes.iter().rev() {
        for keyword in host.keywords().filter(|keyword| keywords::is_combinator(keyword)) {
            let Some(union) = Union::of(cx.inspected, host, keyword) else { continue };
            if changing[host.id] || union.branches.iter().any(|branch| changing[branch.id]) {
                continue;
            }
            let pointer = outline.pointer_to(host, keyword);
            match union.fold() {
                Ok(Some((what, mut fix))) => {
                    changing[host.id] = true;
                    fix.edits.push(Edit::Remove(pointer.clone()));
                    report.fix(pointer, format!("`{keyword}` {what}"), Fix { keeps_comments: true, ..fix });
                }
                Ok(None) => {}
                Err(reason) => report.keep(pointer, reason),
            }
        }
    }
}

impl<'s, 'a> Union<'s, 'a> {
    fn of(inspected: &'s Inspected<'a>, host: &'s Node<'a>, keyword: &'a str) -> Option<Self> {
        let mut branches: Vec<_> = inspected.outline.children(host).filter(|child| child.keyword == keyword).collect();
        if host.get(keyword)?.as_array()?.len() != branches.len() {
            return None;
        }
        if keyword != "allOf" {
            // How zod writes `undefined`. No value matches it.
            branches.retain(|branch| !branch.has("not") || *branch.value != json!({"not": {}}));
        }
        (!branches.is_empty()).then_some(Self { inspected, host, keyword, branches })
    }

    fn fold(&self) -> Folded {
        let folded = match self.branches[..] {
            [only] => Some(("has one branch", Fix::new("Use the branch", self.moves(only, &[])?))),
            _ if self.keyword == "allOf" || self.host.is_root() => None,
            _ if self.branches.iter().all(|branch| constants(branch).is_some()) => self.as_enum()?,
            _ => self.as_type_list()?,
        };
        match merge::obstacle_to_restructuring(self.inspected) {
            _ if folded.is_none() => Ok(None),
            Some(reason) => Err(reason.to_owned()),
            None if self.inspected.outline.references().reach_into(self.host, self.keyword) => {
                Err("a `$ref` points inside".to_owned())
            }
            None => Ok(folded),
        }
    }

    fn as_enum(&self) -> Folded {
        const FOLDED: &[&str] = &["type", "enum", "const"];
        let constrains_more = |keyword| !FOLDED.contains(&keyword) && !keywords::is_annotation(keyword);
        let is_null = |branch: &Node<'_>| branch.members.len() == 1 && branch.text("type") == Some("null");
        if self.branches.iter().flat_map(|branch| branch.keywords()).any(constrains_more)
            || !self.has_one_voice(is_null)
        {
            return Ok(None);
        }
        let values: Vec<Value> =
            self.branches.iter().filter_map(|branch| constants(branch)).flatten().cloned().collect();
        let mut spellings = rustc_hash::FxHashSet::default();
        // Under `oneOf` a value that two branches list is refused, and `1` is the same value as `1.0`.
        if !values
            .iter()
            .all(|value| spellings.insert(value.as_f64().map_or_else(|| value.to_string(), |n| (n + 0.0).to_string())))
        {
            return Ok(None);
        }
        if self.inspected.must_pass(&Check::EnumsOfStrings) && !values.iter().all(Value::is_string) {
            return Err("the provider takes only enums of strings".to_owned());
        }
        if self.inspected.must_pass(&Check::NoEmptyEnumValue) && values.iter().any(|value| value == "") {
            return Err("the provider takes no empty string in an enum".to_owned());
        }
        let mut edits = match self.branches.iter().filter(|branch| branch.has("type")).count() {
            0 => Vec::new(),
            typed if typed == self.branches.len() => self.set_types()?,
            _ => return Ok(None),
        };
        edits.push(self.set("enum", values.into())?);
        for branch in &self.branches {
            edits.extend(self.moves(branch, FOLDED)?);
        }
        Ok(Some(("only lists values", Fix { restates: true, ..Fix::new("Use `enum`", edits) })))
    }

    /// Branches of different types share one schema, since each keyword leaves values of the other types alone.
    fn as_type_list(&self) -> Folded {
        let Some(types) =
            self.branches.iter().map(|branch| Types::named(branch.get("type")?)).collect::<Option<Vec<_>>>()
        else {
            return Ok(None);
        };
        let objects = types.iter().filter(|types| types.overlaps(Types::OBJECT)).count();
        let are_bare =
            self.keyword == "anyOf" && objects < 2 && self.branches.iter().all(|branch| branch.members.len() == 1);
        if !are_bare && !self.keywords_keep_to_their_types(&types) {
            return Ok(None);
        }
        if !self.has_one_voice(|branch| branch.members.len() == 1) {
            return Ok(None);
        }
        // Objects under `oneOf` stay closed, and merging would take them out from under it.
        if self.keyword == "oneOf" && types.iter().any(|types| types.overlaps(Types::OBJECT | Types::ARRAY)) {
            return Ok(None);
        }
        let mut edits = self.set_types()?;
        for branch in &self.branches {
            edits.extend(self.moves(branch, &["type"])?);
        }
        Ok(Some(("only chooses between types", Fix::new("Use a list of types", edits))))
    }

    fn keywords_keep_to_their_types(&self, types: &[Types]) -> bool {
        // There are seven types, so a longer union has two branches that overlap.
        types.len() <= 7
            && self.branches.iter().enumerate().all(|(index, branch)| {
                let others = types
                    .iter()
                    .enumerate()
                    .filter(|(other, _)| *other != index)
                    .fold(Types::NONE, |all, (_, one)| all | *one);
                let constraints =
                    branch.keywords().filter(|keyword| *keyword != "type" && !keywords::is_annotation(keyword));
                !types[index].overlaps(others)
                    && constraints
                        .map(Types::constrained_by)
                        .all(|bound| bound.overlaps(types[index]) && !bound.overlaps(others))
            })
    }

    /// Whether an annotation of one branch can speak for the whole union, because no other branch has anything to say.
    fn has_one_voice(&self, is_silent: impl Fn(&Node<'_>) -> bool) -> bool {
        !self.branches.iter().any(|branch| branch.keywords().any(keywords::is_annotation))
            || self.branches.iter().filter(|branch| !is_silent(branch)).count() == 1
    }

    fn set_types(&self) -> Result<Vec<Edit>, String> {
        let mut names: Vec<Value> = Vec::new();
        for name in self.branches.iter().filter_map(|branch| branch.get("type")).flat_map(as_list) {
            if !names.contains(name) {
                names.push(name.clone());
            }
        }
        if names.len() > 1 && self.inspected.must_pass(&Check::NoTypeLists) {
            return Err("the provider takes no list of types".to_owned());
        }
        if names.len() > 1 && self.host.has(HEADER) {
            return Err(format!("`{HEADER}` needs a single type"));
        }
        let value = if names.len() == 1 { names.remove(0) } else { names.into() };
        Ok(if self.host.get("type") == Some(&value) { Vec::new() } else { vec![self.set("type", value)?] })
    }

    fn set(&self, keyword: &str, value: Value) -> Result<Edit, String> {
        let is_ref_in_the_way = |own: &str| own == "$ref" && !self.inspected.allows_ref_siblings();
        match self.host.keywords().find(|own| *own == keyword || *own == "nullable" || is_ref_in_the_way(own)) {
            Some(own) => Err(format!("`{own}` stands beside it")),
            None => Ok(Edit::Set(self.inspected.outline.pointer_to(self.host, keyword), value)),
        }
    }

    fn moves(&self, branch: &Node<'_>, folded: &[&str]) -> Result<Vec<Edit>, String> {
        merge::moves(self.inspected, branch, folded, self.host, self.keyword)
    }
}

/// The scalars that a branch lists, if it admits no others and its type admits them all.
fn constants<'a>(branch: &Node<'a>) -> Option<&'a [Value]> {
    let values = match (branch.get("const"), branch.get("enum")) {
        (Some(value), None) => std::slice::from_ref(value),
        (None, Some(values)) => values.as_array()?,
        (None, None) if branch.text("type") == Some("null") => &[Value::Null],
        _ => return None,
    };
    let admitted = branch.get("type").map_or(Some(Types::ALL), Types::named)?;
    values
        .iter()
        .all(|value| !value.is_object() && !value.is_array() && admitted.overlaps(Types::of(value)))
        .then_some(values)
}

fn as_list(value: &Value) -> &[Value] {
    value.as_array().map_or(std::slice::from_ref(value), Vec::as_slice)
}
