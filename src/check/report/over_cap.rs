//! The descriptions that a fix leaves over their caps, of which there can be hundreds.

use std::fmt::Write;

use super::words::place;
use crate::check::checked::Checked;
use crate::check::remaining::{Remaining, urgency};
use crate::term::escape;
use crate::term::style::{BOLD, CAUTION, DIM, counted, paint, thousands};
use crate::term::table::{self, Column};
use crate::tool::{dotted_name, parameter_at};

/// Up to this many get a code frame each. More get a table of the worst.
const MOST_FRAMED: usize = 3;
const MOST_ROWS: usize = 5;
const LONGEST_NAME: usize = 60;

pub(super) fn are_many(checked: &Checked) -> bool {
    checked.totals.over_cap > MOST_FRAMED
}

/// How many, what they cost, and the ways out.
pub(super) fn sentences(checked: &Checked) -> Vec<String> {
    let Remaining { over_cap: count, tokens_over_cap: tokens, tokens_past_caps: past_caps, .. } = checked.totals;
    if count == 0 {
        return Vec::new();
    }
    let (them, costing, their_caps) =
        if count == 1 { ("it", "It costs", "its cap") } else { ("them", "They cost", "their caps") };
    let (count, tokens, past_caps) = (counted(count, "description"), counted(tokens, "token"), thousands(past_caps));
    vec![
        format!("Still too long after a fix: {count}. {costing} {tokens}, about {past_caps} past {their_caps}."),
        format!(
            "Reword {them} with `schemacomp rewrite`, accept {them} with --add-ignores, or cut {them} with --unsafe-fixes, which can drop what a caller needs."
        ),
    ]
}

/// Those that outgrew an accepted length, and then the most costly.
pub(super) fn table(checked: &Checked, out: &mut String) {
    let mut rows: Vec<_> =
        checked.remaining().filter_map(|(file, finding)| Some((file, finding, finding.over_cap?))).collect();
    rows.sort_by_key(|(_, _, over)| urgency(*over));
    let cells = rows.iter().take(MOST_ROWS).map(|(file, finding, over)| {
        let [tokens, characters, cap] = [over.tokens, over.characters, over.cap].map(thousands);
        let name = dotted_name(&finding.tool, parameter_at(finding.pointer_in_tool()).as_deref());
        let (name, place) = (escape::clipped(&name, LONGEST_NAME), paint(DIM, place(file, finding)));
        let growth = over.accepted.map(|accepted| format!(" (grew from {} to {characters})", thousands(accepted)));
        let growth = growth.map(|growth| paint(CAUTION, growth)).unwrap_or_default();
        vec![tokens, characters, cap, format!("{name}{growth}  {place}")]
    });
    let [tokens, characters, cap] = ["tokens", "characters", " cap"].map(Column::Number);
    let columns = [tokens, characters, cap, Column::Text("description still too long after a fix")];
    *out += &table::aligned("  ", &columns, &cells.collect::<Vec<_>>(), table::headed(BOLD));
    if checked.totals.over_cap > MOST_ROWS {
        let more =
            format!("… and {} more; --format concise lists each", thousands(checked.totals.over_cap - MOST_ROWS));
        let _ = writeln!(out, "{:28}{}", "", paint(DIM, more));
    }
    out.push('\n');
}
