//! `title`

use super::context::Context;
use super::finding::{Fix, Report};
use super::subject;
use crate::prose;
use crate::schema::Node;
use crate::tool::{Edit, Level};

pub(super) fn check(cx: &Context<'_>, report: &mut Report) {
    let outline = &cx.inspected.outline;
    for node in &outline.nodes {
        let Some(title) = node.text("title") else { continue };
        let pointer = || outline.pointer_to(node, "title");
        let description = node.text("description");
        if node.is_root() {
            report.remove(pointer(), "the tool's name does the work of the schema's `title`");
        } else if same_letters(title, node.name) || title.trim().is_empty() {
            report.remove(pointer(), "`title` repeats the name");
        } else if description.is_some_and(|text| same_letters(title, text)) {
            report.remove(pointer(), "`title` repeats the description");
        } else if cx.level > Level::Lossless {
            check_informative(cx, node, title, pointer(), report);
        }
    }
}

fn check_informative(cx: &Context<'_>, node: &Node<'_>, title: &str, pointer: String, report: &mut Report) {
    let Some(description) = node.get("description") else {
        let to = cx.inspected.outline.pointer_to(node, "description");
        let fix = Fix::new("Make it the description", vec![Edit::Move { from: pointer.clone(), to }]);
        return report.fix(pointer, "`title` stands in for a description", Fix { may_cost: true, ..fix });
    };
    if prose::adds_to(description.as_str().unwrap_or_default(), title, &subject::of(cx.inspected, node)) {
        report.keep(pointer, "it may hold a fact that the description lacks");
    } else {
        report.remove(pointer, "`title` stands beside a description");
    }
}

/// Equal but for case, spaces and punctuation, as "Repo Path" and `repo_path` are.
fn same_letters(a: &str, b: &str) -> bool {
    fn letters(text: &str) -> impl Iterator<Item = char> {
        text.chars().filter(|c| c.is_alphanumeric()).flat_map(char::to_lowercase)
    }
    letters(a).next().is_some() && letters(a).eq(letters(b))
}
