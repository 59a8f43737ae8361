//! `pending-rewrite` and `bad-rewrite`

use super::finding::{Fix, Report, Severity};
use super::rewrites::{Rewrite, Rewrites};
use crate::tool::{Description, Tool, parameter_at};
use crate::verify::{Rewording, dropped_literals};

const MOST_SHOWN: usize = 8;

/// The lines that apply to the tool, and those that would but are refused.
pub(crate) fn match_rewrites(tool: &Tool<'_>, rewrites: &Rewrites) -> (Report, Report) {
    let (mut pending, mut refused, rewording) = (Report::default(), Report::default(), Rewording::new(tool.value()));
    for Description { pointer, text } in tool.descriptions() {
        let found = rewrites.find(text, tool.name(), || parameter_at(&pointer));
        let Some(Rewrite { line, new: Some(new), .. }) = found.filter(|line| line.new.as_deref() != Some(text)) else {
            continue;
        };
        let place = format!("{}:{line}", rewrites.name);
        match rewording.fault(text, new) {
            Some(fault) => refused.flag(Severity::Warning, pointer, format!("{place} is refused: {fault}")),
            None => {
                let fix = Fix { may_cost: true, ..Fix::rewrite("Use the rewrite", &pointer, new.clone()) };
                pending.fix(pointer, format!("{place} rewrites the description{}", what_it_drops(text, new)), fix);
            }
        }
    }
    (pending, refused)
}

fn what_it_drops(old: &str, new: &str) -> String {
    match &dropped_literals(old, new)[..] {
        [] => String::new(),
        all if all.len() <= MOST_SHOWN => format!(", and drops `{}`", all.join("`, `")),
        all => format!(", and drops `{}` and {} more", all[..MOST_SHOWN].join("`, `"), all.len() - MOST_SHOWN),
    }
}
