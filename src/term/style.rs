//! Colours and the small pieces that every text report is made of.
//!
//! Reports always carry their styles; the terminal layer strips them where colour is off.

use std::fmt::Display;

use anstyle::{AnsiColor, Style};

pub(crate) const BOLD: Style = Style::new().bold();
pub(crate) const DIM: Style = Style::new().dimmed();
pub(crate) const GOOD: Style = AnsiColor::Green.on_default();
pub(crate) const BAD: Style = AnsiColor::Red.on_default();
pub(crate) const CAUTION: Style = AnsiColor::Yellow.on_default();
pub(crate) const ACCENT: Style = AnsiColor::Cyan.on_default();

pub(crate) fn paint(style: Style, text: impl Display) -> String {
    format!("{style}{text}{style:#}")
}

/// `25101` as `25,101`.
pub(crate) fn thousands(number: impl Display) -> String {
    let plain = number.to_string();
    let mut grouped = String::new();
    for (index, digit) in plain.char_indices() {
        if (plain.len() - index).is_multiple_of(3) && grouped.ends_with(|last: char| last.is_ascii_digit()) {
            grouped.push(',');
        }
        grouped.push(digit);
    }
    grouped
}

/// `1 tool`, `2,700 tools`.
pub(crate) fn counted(count: usize, noun: &str) -> String {
    format!("{} {noun}{}", thousands(count), if count == 1 { "" } else { "s" })
}

/// `part` of `whole` in percent, or 0 of nothing.
pub(crate) fn percent(part: f64, whole: f64) -> f64 {
    if whole == 0.0 { 0.0 } else { 100.0 * part / whole }
}

/// A bar of `width` cells, filled in proportion. Anything above zero shows.
pub(crate) fn bar(part: f64, whole: f64, width: usize) -> String {
    let filled =
        ((percent(part, whole) / 100.0 * width as f64).round() as usize).max(usize::from(part > 0.0)).min(width);
    format!("{}{}", paint(ACCENT, "█".repeat(filled)), paint(DIM, "░".repeat(width - filled)))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn groups_digits_after_any_sign() {
        assert_eq!([0, 999, 1000, -123, -123_456].map(thousands), ["0", "999", "1,000", "-123", "-123,456"]);
    }
}
