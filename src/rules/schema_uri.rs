//! `schema-uri`

use super::context::Context;
use super::finding::Report;
use crate::schema::Dialect;

pub(super) fn check(cx: &Context<'_>, report: &mut Report) {
    let outline = &cx.inspected.outline;
    let declared: Vec<_> = outline.nodes.iter().filter(|node| node.text("$schema").is_some()).collect();
    let mut dialects: Vec<_> = declared.iter().map(|node| Dialect::named(&node.value["$schema"])).collect();
    dialects.sort();
    dialects.dedup();
    // Validators differ on how far an inner `$schema` reaches, so all of them go or none.
    let obstacle = dialects.iter().find_map(|dialect| dialect.difference_from_2020(outline, &outline.nodes));
    for node in declared {
        let pointer = outline.pointer_to(node, "$schema");
        match &obstacle {
            Some(reason) => report.keep(pointer, reason),
            None => report.remove(pointer, "`$schema` tells the model nothing"),
        }
    }
}
