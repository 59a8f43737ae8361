//! `single-use-definition`

use std::collections::VecDeque;

use rustc_hash::FxHashMap;

use super::context::Context;
use super::finding::{Fix, Report};
use super::merge;
use crate::schema::{Link, Node, Outline, Target};
use crate::text::pointer;
use crate::tool::{Edit, Inspected};

/// In JSON levels below the root. Strict tools stop early because OpenAI limits their nesting.
const DEEPEST: usize = 48;
const DEEPEST_WHEN_STRICT: usize = 10;

pub(super) fn check(cx: &Context<'_>, report: &mut Report) {
    let outline = &cx.inspected.outline;
    if !outline.nodes.iter().any(Node::is_definition) {
        return;
    }
    let sole_uses = sole_uses(outline);
    let first = report.findings.len();
    // Each entry is a part of the schema, with the depth that its top will have once inlined.
    let mut parts = VecDeque::from([(&outline.nodes[0], 0, false)]);
    let shared = outline.nodes.iter().filter(|node| node.is_definition() && !sole_uses.contains_key(&node.id));
    parts.extend(shared.map(|node| (node, node.depth, false)));
    while let Some((top, top_depth, is_moving)) = parts.pop_front() {
        for site in own_nodes(outline, top) {
            let target = outline.references().target_of(site).filter(|id| sole_uses.get(id) == Some(&site.id));
            let Some(definition) = target.map(|id| &outline.nodes[id]) else { continue };
            let depth = top_depth + site.depth - top.depth;
            // A moving definition's list of keywords is already fixed, so what it refers to waits for the next round.
            let waits = is_moving && site.id == top.id;
            let moves = !waits && propose(cx.inspected, definition, site, depth, report);
            parts.push_back((definition, if moves { depth } else { definition.depth }, moves));
        }
    }
    // Inner definitions go in first, so that each move carries what was inlined into it.
    report.findings[first..].reverse();
}

/// For each definition that one `$ref` points at and nothing else points into, the node with that `$ref`.
fn sole_uses(outline: &Outline<'_>) -> FxHashMap<usize, usize> {
    let mut uses: FxHashMap<usize, Vec<&Link<'_>>> = FxHashMap::default();
    for link in &outline.references().links {
        for &id in &link.definitions {
            uses.entry(id).or_default().push(link);
        }
    }
    let is_at_root = |id: usize| outline.nodes[id].parent == Some(0);
    let sole = |(id, links): (usize, Vec<&Link<'_>>)| match links[..] {
        [link] if !link.is_mention && link.target == Target::Node(id) && is_at_root(id) => Some((id, link.from)),
        _ => None,
    };
    uses.into_iter().filter_map(sole).collect()
}

/// The nodes at and below `top`, without the definitions that it holds.
fn own_nodes<'s, 'a>(outline: &'s Outline<'a>, top: &'s Node<'a>) -> impl Iterator<Item = &'s Node<'a>> {
    std::iter::successors(Some(top), move |node| {
        let mut next = node.id + 1;
        while next < top.end && outline.nodes[next].is_definition() {
            next = outline.nodes[next].end;
        }
        (next < top.end).then(|| &outline.nodes[next])
    })
}

fn propose(
    inspected: &Inspected<'_>,
    definition: &Node<'_>,
    site: &Node<'_>,
    depth: usize,
    report: &mut Report,
) -> bool {
    let outline = &inspected.outline;
    let pointer = outline.pointer(definition);
    match inline(inspected, definition, site, depth) {
        Ok(mut edits) => {
            edits.push(Edit::Remove(pointer.clone()));
            let may_empty = pointer::parent(&pointer).map(str::to_owned);
            let fix = Fix { may_empty, keeps_comments: true, ..Fix::new("Inline it", edits) };
            report.fix(pointer, format!("`{}` is used once", definition.name), fix);
            true
        }
        Err(reason) => {
            report.keep(pointer, reason);
            false
        }
    }
}

fn inline(
    inspected: &Inspected<'_>,
    definition: &Node<'_>,
    site: &Node<'_>,
    depth: usize,
) -> Result<Vec<Edit>, String> {
    let outline = &inspected.outline;
    if let Some(reason) = merge::obstacle_to_restructuring(inspected) {
        return Err(reason.to_owned());
    }
    let height = outline.subtree(definition).iter().map(|node| node.depth - definition.depth).max().unwrap_or(0);
    if depth + height > if inspected.tool.is_strict() { DEEPEST_WHEN_STRICT } else { DEEPEST } {
        return Err("inlined, it would nest too deep".to_owned());
    }
    let mut edits = merge::moves(inspected, definition, &[], site, "$ref")?;
    if !definition.has("$ref") {
        edits.push(Edit::Remove(outline.pointer_to(site, "$ref")));
    }
    Ok(edits)
}
