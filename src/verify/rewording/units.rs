//! Whether a number has changed its unit, as from "30 seconds" to "30ms".

use rustc_hash::FxHashSet;

use super::numbers::numerals;

/// The spellings of each unit, in the singular. A bare "m" may be minutes, months or metres, and is left out.
#[rustfmt::skip]
const UNITS: &[&[&str]] = &[
    &["ms", "msec", "millisecond"], &["s", "sec", "second"], &["min", "minute"], &["h", "hr", "hour"], &["d", "day"],
    &["w", "wk", "week"], &["mo", "month"], &["y", "yr", "year"],
    &["b", "byte"], &["kb", "kib", "kilobyte"], &["mb", "mib", "megabyte"], &["gb", "gib", "gigabyte"],
    &["char", "character"], &["token"], &["px", "pixel"], &["%", "percent"], &["cent"], &["usd", "dollar"],
    &["mm"], &["cm"], &["km", "kilometer", "kilometre"], &["mi", "mile"], &["g", "gram"], &["kg", "kilogram"],
];

/// A quantity of `new` whose number `old` has only with other units.
pub(super) fn changed<'t>(old: &str, new: &'t str) -> Option<&'t str> {
    let known: FxHashSet<_> = quantities(old).map(|(_, value, unit)| (value, unit)).collect();
    let values: FxHashSet<_> = known.iter().map(|(value, _)| value).collect();
    let mut others = quantities(new).filter(|(_, value, _)| values.contains(value));
    others.find(|(_, value, unit)| !known.contains(&(value.clone(), *unit))).map(|(written, ..)| written)
}

/// Each as it is written, with its value and the index of its unit.
fn quantities(text: &str) -> impl Iterator<Item = (&str, String, usize)> {
    numerals(text).filter_map(|(written, value)| {
        let start = written.as_ptr().addr() - text.as_ptr().addr();
        let after = &text[start + written.len()..];
        let rest = after.strip_prefix([' ', '-']).unwrap_or(after);
        let word = rest.split(|c: char| !c.is_ascii_alphabetic() && c != '%').next()?.to_ascii_lowercase();
        let find = |word: &str| UNITS.iter().position(|spellings| spellings.contains(&word));
        let unit = find(&word).or_else(|| find(word.strip_suffix('s')?))?;
        Some((&text[start..text.len() - rest.len() + word.len()], value, unit))
    })
}
