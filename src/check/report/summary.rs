//! The lines that end a run.

use super::over_cap;
use crate::check::checked::Checked;
use crate::lint::Mode;
use crate::rules::Rule;
use crate::term::escape;
use crate::term::style::{ACCENT, BOLD, CAUTION, GOOD, counted, paint, percent, thousands};

pub(super) fn styled(checked: &Checked) -> String {
    let mut lines = vec![paint(BOLD, findings(checked))];
    lines.extend(tokens(checked).map(|line| paint(GOOD, escape::terminal(&line))));
    lines.extend(details(checked));
    lines.extend(checked.cache_warning().map(|warning| format!("{}: {warning}", paint(CAUTION.bold(), "warning"))));
    lines.extend(
        checked.all_notes().iter().map(|note| format!("{}: {}", paint(ACCENT.bold(), "note"), escape::terminal(note))),
    );
    lines.join("\n") + "\n"
}

pub(super) fn findings(checked: &Checked) -> String {
    let servers = checked.files.iter().filter(|file| file.is_server()).count();
    let places = match (servers, checked.files.iter().filter(|file| file.outcome.tools > 0).count() - servers) {
        (0, _) => counted(checked.files.len(), "file"),
        (_, 0) => counted(servers, "server"),
        (_, files) => format!("{} and {}", counted(servers, "server"), counted(files, "file")),
    };
    let scope = format!("{} in {places}", counted(checked.tools(), "tool"));
    let (fixable, remaining) = (checked.tally().fixable, checked.totals.count());
    match checked.mode {
        Mode::Fix if checked.changed().next().is_some() => {
            format!("Checked {scope}: fixed {}, {} left.", counted(fixable, "finding"), thousands(remaining))
        }
        Mode::Diff => format!("Checked {scope}: --fix would change {}.", counted(checked.changed().count(), "file")),
        _ if remaining == 0 => format!("Checked {scope}: no findings."),
        Mode::Fix => format!("Checked {scope}: nothing fixed, {} left.", counted(remaining, "finding")),
        Mode::Check => {
            format!("Checked {scope}: {}, {} fixable with --fix.", counted(remaining, "finding"), thousands(fixable))
        }
    }
}

pub(super) fn tokens(checked: &Checked) -> Option<String> {
    let (tokens, label) = (checked.tokens(), checked.counter.label());
    let before = thousands(tokens.before);
    let share = |saved: isize| format!("{} ({:.1}%)", thousands(saved), percent(saved as f64, tokens.before as f64));
    if checked.changed().next().is_none() {
        return (checked.tools() > 0).then(|| format!("Tokens ({label}): {before}."));
    }
    let verb = match (checked.mode, tokens.saved() >= 0) {
        (Mode::Fix, true) => "saved",
        (Mode::Fix, false) => "added",
        (_, true) => "would save",
        (_, false) => "would add",
    };
    let lossless = share(tokens.before.cast_signed() - tokens.lossless.cast_signed());
    Some(format!(
        "Tokens ({label}): {before} → {}, {verb} {}; lossless alone: {lossless}.",
        thousands(tokens.after),
        share(tokens.saved().abs())
    ))
}

/// Fixed sentences with counts, and none of the user's text.
pub(super) fn details(checked: &Checked) -> Vec<String> {
    let mut lines = Vec::new();
    let overhead = checked.counter.fixed_overhead();
    if overhead > 0 {
        lines.push(format!(
            "The provider adds {} to a call with tools, which no fix removes.",
            counted(overhead, "fixed token")
        ));
    }
    let effects = listed(&[
        (checked.tally().defaults_dropped, "default", "dropped"),
        (checked.tally().objects_opened, "object", "now taking unknown keys"),
    ]);
    lines.extend(effects.map(|effects| format!("Code that validates calls from these files will notice: {effects}.")));
    let passed_over = listed(&[
        (checked.kept, "keyword", "kept as needed"),
        (checked.without_tools.len(), "file", "without tools"),
        (checked.ignored(), "finding", "ignored"),
    ]);
    let has_reasons = checked.kept + checked.without_tools.len() > 0;
    lines.extend(
        passed_over
            .map(|passed| format!("Passed over: {passed}{}.", if has_reasons { " (-v lists them)" } else { "" })),
    );
    let unverified = checked.totals.of_rule(Rule::UnverifiedFix);
    if unverified > 0 {
        lines.push(format!(
            "Left as they were, since their fixes could not be verified: {}.",
            counted(unverified, "tool")
        ));
    }
    lines.extend(over_cap::sentences(checked));
    lines
}

/// "3 defaults dropped, 1 object now taking unknown keys", without what there is none of.
fn listed(items: &[(usize, &str, &str)]) -> Option<String> {
    let present = items.iter().filter(|(count, ..)| *count > 0);
    let phrases: Vec<_> = present.map(|(count, noun, rest)| format!("{} {rest}", counted(*count, noun))).collect();
    (!phrases.is_empty()).then(|| phrases.join(", "))
}
