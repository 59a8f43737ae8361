//! `long-tool-description` and `long-parameter-description`

use super::{Context, Facts, Fix, Level, Report, Rival, Severity};
use crate::prose::{self, Shortened};

const MOST_QUOTED_GUARDS: usize = 5;

pub(super) fn check_tool(cx: &Context<'_>, report: &mut Report) {
    let (tool, outline, cap) = (&cx.inspected.tool, &cx.inspected.outline, cx.settings.tool_cap);
    let facts = std::cell::LazyCell::new(|| Facts::of_tool(cx.inspected));
    if let Some(text) = tool.description().filter(|text| is_over(text, cap)) {
        let pointer = tool.description_pointer().to_owned();
        match cx.rival {
            Rival::None => check(cx, text, cap, &facts, pointer, report),
            Rival::Text(other) => {
                let shortened = prose::shorten_apart(text, other, cap, &facts.subject(), cx.level < Level::Unsafe);
                propose(text, cap, shortened, pointer, report);
            }
            Rival::TooClose => {
                report.flag(
                    Severity::Warning,
                    pointer,
                    format!("{}; shortened, it would read like another tool's", excess(text, cap)),
                );
            }
        }
    }
    if let Some(root) = outline.root()
        && let Some(text) = root.text("description").filter(|text| is_over(text, cap))
    {
        check(cx, text, cap, &facts, outline.pointer_to(root, "description"), report);
    }
}

pub(super) fn check_parameters(cx: &Context<'_>, report: &mut Report) {
    let (outline, cap) = (&cx.inspected.outline, cx.settings.parameter_cap);
    for node in outline.nodes.iter().skip(1) {
        if let Some(text) = node.text("description").filter(|text| is_over(text, cap)) {
            check(cx, text, cap, &Facts::of(cx.inspected, node), outline.pointer_to(node, "description"), report);
        }
    }
}

fn is_over(text: &str, cap: usize) -> bool {
    text.len() > cap && text.chars().count() > cap
}

fn check(cx: &Context<'_>, text: &str, cap: usize, facts: &Facts<'_>, pointer: String, report: &mut Report) {
    let mut memo = cx.memo.borrow_mut();
    let shortened = match memo.held_over_cap.get(&facts.key(text)) {
        Some(guards) => {
            Shortened { text: text.to_owned(), over_cap: true, guards: guards.clone(), lost_guards: Vec::new() }
        }
        None => prose::shorten(text, cap, &facts.subject(), cx.level < Level::Unsafe),
    };
    if shortened.over_cap {
        memo.held_over_cap.insert(facts.key(&shortened.text), shortened.guards.clone());
    }
    propose(text, cap, shortened, pointer, report);
}

fn propose(text: &str, cap: usize, shortened: Shortened, pointer: String, report: &mut Report) {
    let mut message = excess(text, cap);
    if shortened.over_cap {
        message += &why_over(&shortened.guards);
    }
    if shortened.text == text {
        return report.flag(Severity::Warning, pointer, message);
    }
    let fix = Fix::rewrite("Shorten it", &pointer, shortened.text);
    report.fix(pointer, message, Fix { may_cost: true, lost_guards: shortened.lost_guards, ..fix });
}

fn excess(text: &str, cap: usize) -> String {
    format!("the description has {} characters, over the cap of {cap}", text.chars().count())
}

fn why_over(guards: &[String]) -> String {
    if guards.is_empty() {
        return "; its purpose alone is longer".to_owned();
    }
    let quoted: Vec<_> = guards.iter().take(MOST_QUOTED_GUARDS).map(|guard| format!("\"{guard}\"")).collect();
    let more = match guards.len() - quoted.len() {
        0 => String::new(),
        more => format!(" and {more} more"),
    };
    format!("; these guards must stay: {}{more}", quoted.join(", "))
}
