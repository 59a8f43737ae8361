//! What a schema already says about the thing that a description describes.

use serde_json::Value;

use crate::prose::{Parameter, Subject};
use crate::schema::{Node, keywords};
use crate::tool::Inspected;

/// These keep a large shared definition from being read anew for each of its uses.
const MOST_NODES: usize = 32;
const MOST_VALUES: usize = 256;
/// What generators call the objects that they group a call's parameters in.
const REQUEST_PARTS: [&str; 4] = ["path", "query", "body", "params"];

pub(crate) fn of_tool<'a>(inspected: &Inspected<'a>) -> Subject<'a> {
    let mut everything = Subject::default();
    inspected.outline.nodes.iter().for_each(|node| learn(&mut everything, node));
    let parameter = |node: &Node<'a>| Parameter {
        name: node.name,
        description: node.text("description").unwrap_or_default(),
        is_writable: node.value.is_object()
            && node.get("description").is_none_or(Value::is_string)
            && !node.has("$ref")
            && !inspected.outline.references().lead_to(node)
            && !inspected.is_parameter_map(),
    };
    let parameters = parameters(inspected).map(parameter).take(MOST_VALUES).collect();
    Subject { name: inspected.tool.name(), is_tool: true, values: everything.values, parameters, ..Subject::default() }
}

/// The properties at the top of a tool's schema.
pub(crate) fn parameters<'s, 'a>(inspected: &'s Inspected<'a>) -> impl Iterator<Item = &'s Node<'a>> {
    let outline = &inspected.outline;
    outline.root().into_iter().flat_map(|root| outline.children(root)).filter(|node| node.keyword == "properties")
}

pub(crate) fn of<'a>(inspected: &Inspected<'a>, node: &Node<'_>) -> Subject<'a> {
    let outline = &inspected.outline;
    let node = &outline.nodes[node.id];
    if node.is_root() {
        return of_tool(inspected);
    }
    let siblings = outline.parent(node).and_then(|object| object.get("properties"));
    let mut subject = Subject {
        name: if node.keyword == "properties" { node.name } else { "" },
        owner: owner(inspected, node),
        has_owner_beside: siblings.is_some_and(|all| all.get("owner").is_some()),
        type_name: node.text("type"),
        // A server that turns the tool strict makes every property required, and then "optional" is news.
        required: node.required.filter(|required| *required || !inspected.tool.may_become_strict()),
        ..Subject::default()
    };
    let mut related = vec![node];
    for index in 0..MOST_NODES {
        let Some(&node) = related.get(index) else { break };
        learn(&mut subject, node);
        let describes_same_value =
            |child: &&Node<'_>| keywords::is_combinator(child.keyword) || child.keyword == "items";
        related.extend(outline.children(node).take(MOST_NODES).filter(describes_same_value));
        if node.has("$ref") {
            related.extend(outline.references().target_of(node).map(|id| &outline.nodes[id]));
        }
    }
    subject
}

fn learn(subject: &mut Subject<'_>, node: &Node<'_>) {
    let bare = |value: &Value| value.as_str().map_or_else(|| value.to_string(), str::to_owned);
    for (keyword, value) in node.members {
        let room = MOST_VALUES - subject.values.len();
        match (keyword.as_str(), value) {
            ("enum", Value::Array(values)) => subject.values.extend(values.iter().take(room).map(bare)),
            ("const", _) if room > 0 => subject.values.push(bare(value)),
            ("minimum" | "maximum" | "minLength" | "maxLength" | "minItems" | "maxItems", Value::Number(bound)) => {
                subject.bounds.push(bound.to_string());
            }
            ("format" | "pattern", _) => subject.has_format = true,
            _ => {}
        }
    }
}

/// The name that the model reads above a property: its object's, or its tool's where that object is only a part of the
/// request.
fn owner<'a>(inspected: &Inspected<'a>, node: &Node<'a>) -> &'a str {
    let outline = &inspected.outline;
    let is_call = |object: &Node<'_>| {
        object.is_root() || (REQUEST_PARTS.contains(&object.name) && outline.parent(object).is_some_and(Node::is_root))
    };
    match outline.parent(node) {
        Some(object) if is_call(object) => inspected.tool.name(),
        Some(object) if object.keyword == "properties" && node.keyword == "properties" => object.name,
        _ => "",
    }
}
