//! Comparing two schemas, one pair of subschemas at a time.

use std::rc::Rc;

use rustc_hash::FxHashSet;
use serde_json::{Map, Value};

use super::form::{Body, Clause, Fault, Form, Pair};
use super::normal_form::{Normaliser, Reading};
use super::{loosening, prose_check};
use crate::schema::{Dialect, Node};
use crate::text::same_in_order;
use crate::tool::{Inspected, Level};

/// Where accepting more can make the whole schema accept less.
const FRAGILE: &[&str] = &["oneOf", "not", "if", "contains"];

type Visited<T> = FxHashSet<(*const T, *const T, bool)>;

#[derive(Default)]
struct Comparison<'a> {
    pending: Vec<Pair<'a>>,
    schemas: Visited<Value>,
    /// Many schemas can share one map of properties, or one list of values, through references.
    maps: Visited<Map<String, Value>>,
    lists: Visited<[&'a [Value]]>,
}

pub(super) fn schemas(old: &Inspected<'_>, new: &Inspected<'_>, level: Level) -> Result<(), Fault> {
    let (Some(old_root), Some(new_root)) = (old.outline.root(), new.outline.root()) else {
        return if old.tool.schema() == new.tool.schema() {
            Ok(())
        } else {
            Err("the schema would be replaced".to_owned())
        };
    };
    let reading = reading(old, new)?;
    let references = old.outline.references();
    // Behind a reference that cannot be followed, any object may be a fragile one.
    let is_unknowable = !reading.follows
        && !references.links.is_empty()
        && (references.leave_the_outline() || old.outline.nodes.iter().any(|node| FRAGILE.contains(&node.keyword)));
    let may_open = level > Level::Lossless && !reading.tracks_evaluation && !is_unknowable;

    // Where a schema may be opened its form leaves these out, so a new one would not show there.
    if loosening::safe_integer_bounds(&new.outline) > loosening::safe_integer_bounds(&old.outline) {
        return Err("a bound would be added".to_owned());
    }

    let (mut old_forms, mut new_forms) =
        (Normaliser::new(&old.outline, reading), Normaliser::new(&new.outline, reading));
    let first = Pair { old: old_root.value, new: new_root.value, enclosing: None, may_open };
    let mut comparison = Comparison { pending: vec![first], ..Comparison::default() };
    while let Some(pair) = comparison.pending.pop() {
        if references.links.is_empty() && same_in_order(pair.old, pair.new) {
            continue;
        }
        let (old_form, new_form) = (old_forms.form(pair.old, pair.may_open)?, new_forms.form(pair.new, pair.may_open)?);
        let place = || {
            old.outline.node_of(pair.old).map_or_else(String::new, |node| format!(" at {}", old.outline.pointer(node)))
        };
        comparison
            .forms(&old_form, &new_form, pair.may_open)
            .and_then(|()| prose_check::annotations(old, &pair, &old_form, &new_form, level))
            .map_err(|fault| format!("{fault}{}", place()))?;
    }
    Ok(())
}

/// Decides how freely the schemas may differ, and checks that each dialect that was dropped made no difference.
fn reading(old: &Inspected<'_>, new: &Inspected<'_>) -> Result<Reading, Fault> {
    let outline = &old.outline;
    let follows = outline.references().are_plain;
    let reached = if follows { outline.reachable_from([0]) } else { vec![true; outline.nodes.len()] };
    let live = || outline.nodes.iter().filter(|node| reached[node.id]);
    let dialect = |node: &Node<'_>| node.get("$schema").map(Dialect::named);
    let mut dialects: Vec<_> = live().filter_map(dialect).collect();
    dialects.sort();
    dialects.dedup();
    let difference = dialects.iter().find_map(|dialect| dialect.difference_from_2020(outline, live()));
    let is_declared = |wanted: &Dialect| new.outline.nodes.iter().any(|node| dialect(node) == Some(*wanted));
    if let Some(difference) =
        difference.as_ref().filter(|_| old.dialect != new.dialect || !dialects.iter().all(is_declared))
    {
        return Err(format!("`$schema` would go although {difference}"));
    }
    let tracks_evaluation =
        outline.tracks_evaluation && live().any(|node| node.keywords().any(|k| k.starts_with("unevaluated")));
    Ok(Reading { follows, merges: follows && !tracks_evaluation && difference.is_none(), tracks_evaluation })
}

impl<'a> Comparison<'a> {
    fn forms(&mut self, old: &Rc<Form<'a>>, new: &Form<'a>, may_open: bool) -> Result<(), Fault> {
        if old.types != new.types {
            return Err("a type would change".to_owned());
        }
        let is_among = |object, others: &[&Map<String, Value>]| {
            others.iter().any(|other| same_scope("additionalProperties", object, other))
        };
        if !new.closed.iter().all(|object| is_among(object, &old.closed)) {
            return Err("an object would be closed".to_owned());
        }
        if !may_open && !old.closed.iter().all(|object| is_among(object, &new.closed)) {
            return Err("an object that must stay closed would be opened".to_owned());
        }
        let are_patterns_settled = may_open && loosening::only_repeated_the_format(old, new);
        let is_compared = |clause: &&Clause<'a>| !(are_patterns_settled && loosening::is_pattern(clause));
        let mut remaining = new.clauses.iter().filter(is_compared).peekable();
        for before in old.clauses.iter().filter(is_compared) {
            match (remaining.next_if(|after| after.keyword == before.keyword), &before.body) {
                (Some(after), _)
                    if self.clauses(before, after, old, may_open) || is_reordered_data(before, after, old, new) => {}
                (Some(_), _) => return Err(format!("`{}` would change", before.keyword)),
                // The schema of a map's values may go once nothing is left of it.
                (None, Body::Schemas(values, _)) if before.keyword == "additionalProperties" && may_open => {
                    self.queue(values.iter().map(|value| (*value, &Value::Bool(true))), None, may_open);
                }
                (None, _) => return Err(format!("`{}` would be lost", before.keyword)),
            }
        }
        remaining.next().map_or(Ok(()), |added| Err(format!("`{}` would be added", added.keyword)))
    }

    /// Compares what can be compared at once, and queues the subschemas.
    fn clauses(&mut self, old: &Clause<'a>, new: &Clause<'a>, form: &Rc<Form<'a>>, may_open: bool) -> bool {
        let keyword = old.keyword;
        let may_open = may_open && !FRAGILE.contains(&keyword);
        match (&old.body, &new.body) {
            (Body::Data(old), Body::Data(new)) => same_in_order(old, new),
            (Body::Values(old), Body::Values(new)) if !self.lists.insert((Rc::as_ptr(old), Rc::as_ptr(new), false)) => {
                true
            }
            (Body::Values(old), Body::Values(new)) => old.iter().copied().flatten().eq(new.iter().copied().flatten()),
            (Body::Named(old), Body::Named(new)) if !self.maps.insert((*old, *new, may_open)) => true,
            (Body::Named(old), Body::Named(new)) => {
                self.queue(old.values().zip(new.values()), None, may_open);
                old.keys().eq(new.keys())
            }
            (Body::Schemas(old, old_owner), Body::Schemas(new, new_owner)) => {
                self.queue(old.iter().copied().zip(new.iter().copied()), Some(form), may_open);
                if matches!(keyword, "then" | "else") {
                    self.queue(old_owner.get("if").zip(new_owner.get("if")), None, false);
                }
                old.len() == new.len() && same_scope(keyword, old_owner, new_owner)
            }
            _ => false,
        }
    }

    fn queue(
        &mut self,
        pairs: impl IntoIterator<Item = (&'a Value, &'a Value)>,
        enclosing: Option<&Rc<Form<'a>>>,
        may_open: bool,
    ) {
        for (old, new) in pairs {
            if self.schemas.insert((old, new, may_open)) {
                self.pending.push(Pair { old, new, enclosing: enclosing.cloned(), may_open });
            }
        }
    }
}

/// Two bounds of one keyword, one the node's own and one from its `$ref`, may trade places.
fn is_reordered_data(before: &Clause<'_>, after: &Clause<'_>, old: &Form<'_>, new: &Form<'_>) -> bool {
    let is_in = |clause: &Clause<'_>, form: &Form<'_>| {
        let mut same_keyword = form.clauses.iter().filter(|other| other.keyword == clause.keyword);
        same_keyword
            .any(|other| matches!((&clause.body, &other.body), (Body::Data(a), Body::Data(b)) if same_in_order(a, b)))
    };
    is_in(before, new) && is_in(after, old)
}

/// Whether the siblings that decide what a keyword applies to are the same.
fn same_scope(keyword: &str, old: &Map<String, Value>, new: &Map<String, Value>) -> bool {
    fn names<'a>(owner: &'a Map<String, Value>, keyword: &str) -> impl Iterator<Item = &'a String> + use<'a> {
        owner.get(keyword).and_then(Value::as_object).into_iter().flat_map(Map::keys)
    }
    let length = |owner: &Map<String, Value>, keyword| owner.get(keyword).and_then(Value::as_array).map(Vec::len);
    match keyword {
        "additionalProperties" => {
            ["properties", "patternProperties"].iter().all(|named| names(old, named).eq(names(new, named)))
        }
        "items" => length(old, "prefixItems") == length(new, "prefixItems"),
        "additionalItems" => length(old, "items") == length(new, "items"),
        "contains" => ["minContains", "maxContains"].iter().all(|bound| old.get(*bound) == new.get(*bound)),
        "then" | "else" => old.contains_key("if") == new.contains_key("if"),
        _ => true,
    }
}
