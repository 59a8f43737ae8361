//! `long-tool-description` and `long-parameter-description`

use super::context::{Context, Rival};
use super::finding::{Fix, Report, Severity};
use super::subject;
use crate::prose::{self, Shortener, Subject};
use crate::statements;
use crate::tool::{Edit, Level};

pub(super) fn check_tool(cx: &Context<'_>, report: &mut Report) {
    let (tool, outline, cap) = (&cx.inspected.tool, &cx.inspected.outline, cx.settings.tool_cap);
    let subject = std::cell::LazyCell::new(|| subject::of_tool(cx.inspected));
    if let Some(text) = tool.description().filter(|text| is_too_long(cx, text, cap)) {
        let (pointer, message) = (tool.description_pointer().to_owned(), excess(text, cap));
        let shortener = Shortener::new(cap, &subject);
        match cx.rival {
            Rival::None => propose(move_and_shorten(cx, shortener, text, &pointer), pointer, message, report),
            Rival::Text(other) => {
                let fix = move_and_shorten(cx, Shortener { rival: Some(other), ..shortener }, text, &pointer);
                propose(fix, pointer, message, report);
            }
            Rival::TooClose => {
                report.flag(Severity::Warning, pointer, message + "; shortened, it would read like another tool's");
            }
        }
    }
    if let Some(root) = outline.root()
        && let Some(text) = root.text("description").filter(|text| is_too_long(cx, text, cap))
    {
        check(cx, text, cap, &subject, outline.pointer_to(root, "description"), report);
    }
}

pub(super) fn check_parameters(cx: &Context<'_>, report: &mut Report) {
    let (outline, cap) = (&cx.inspected.outline, cx.settings.parameter_cap);
    for node in outline.nodes.iter().skip(1) {
        if let Some(text) = node.text("description").filter(|text| is_too_long(cx, text, cap)) {
            check(cx, text, cap, &subject::of(cx.inspected, node), outline.pointer_to(node, "description"), report);
        }
    }
}

fn is_too_long(cx: &Context<'_>, text: &str, cap: usize) -> bool {
    is_over(text, cap) && (cx.level == Level::Unsafe || !cx.settings.rewrites.accepts(text))
}

fn is_over(text: &str, cap: usize) -> bool {
    text.len() > cap && text.chars().count() > cap
}

fn excess(text: &str, cap: usize) -> String {
    format!("the description has {} characters, over the cap of {cap}", text.chars().count())
}

fn check(cx: &Context<'_>, text: &str, cap: usize, subject: &Subject<'_>, pointer: String, report: &mut Report) {
    propose(shorten(cx, Shortener::new(cap, subject), text, &pointer), pointer, excess(text, cap), report);
}

fn propose(fix: Option<Fix>, pointer: String, message: String, report: &mut Report) {
    match fix {
        Some(fix) => report.fix(pointer, message, Fix { may_cost: true, ..fix }),
        None => report.flag(Severity::Warning, pointer, message),
    }
}

fn move_and_shorten(cx: &Context<'_>, shortener: Shortener<'_>, text: &str, pointer: &str) -> Option<Fix> {
    let Some(moved) = prose::move_arguments(text, shortener.subject) else {
        return shorten(cx, shortener, text, pointer);
    };
    let rest = cut(shortener, &moved.rest).unwrap_or(moved.rest);
    let mut fix = Fix::rewrite("Move its lines on parameters to them", pointer, rest);
    for (name, description) in moved.descriptions {
        let node = subject::parameters(cx.inspected).find(|node| node.name == name)?;
        let subject = subject::of(cx.inspected, node);
        let description = cut(Shortener::new(cx.settings.parameter_cap, &subject), &description).unwrap_or(description);
        fix.edits.push(Edit::Set(cx.inspected.outline.pointer_to(node, "description"), description.into()));
    }
    if (cx.can_write)(&fix) { Some(fix) } else { shorten(cx, shortener, text, pointer) }
}

fn shorten(cx: &Context<'_>, shortener: Shortener<'_>, text: &str, pointer: &str) -> Option<Fix> {
    let held = &mut cx.memo.borrow_mut().held_over_cap;
    let safe = if held.contains(&shortener.subject.key(text)) { None } else { cut(shortener, text) };
    let left = safe.as_deref().unwrap_or(text);
    if cx.level == Level::Unsafe && is_over(left, shortener.cap) {
        let forced = Shortener { is_forced: true, ..shortener }.shorten(left)?;
        let mut lost_guards: Vec<_> = statements::cut_sentences(left, &forced).map(str::to_owned).collect();
        // Even a cut that loses no word is one that a safe fix would not make.
        if lost_guards.is_empty() {
            lost_guards.push(left.to_owned());
        }
        return Some(Fix { lost_guards, ..Fix::rewrite("Cut it to the cap", pointer, forced) });
    }
    held.insert(shortener.subject.key(left));
    safe.map(|safe| Fix::rewrite("Shorten it", pointer, safe))
}

/// A cut that the verifier would refuse is not proposed, since that would undo the tool's other fixes too.
fn cut(shortener: Shortener<'_>, text: &str) -> Option<String> {
    let subject = shortener.subject;
    let is_bounded = !subject.is_tool && subject.values.len() + subject.bounds.len() > 0;
    shortener.shorten(text).filter(|shorter| {
        statements::lost_rule(text, shorter, is_bounded).is_none()
            && statements::lost_qualifier(text, shorter).is_none()
    })
}
