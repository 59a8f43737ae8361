//! Reducing an old tool result to one line.

use serde_json::{Value, json};

use super::facts::{Facts, one_line};
use super::options::Options;
use super::piece::{self, GONE};
use crate::conversation::ToolResult;

const OPENING: &str = "[pruned: ";
/// A result of up to this many characters is hardly longer than its line would be.
const SHORTEST_PRUNED: usize = 200;
const LONGEST_LINE: usize = 400;
const LONGEST_NAME: usize = 64;
const LONGEST_ARGUMENTS: usize = 60;

/// The last turn whose results are pruned after `turns` replies. It moves in jumps, and between two jumps each trimmed
/// request begins with the one before.
pub(super) fn last_pruned_turn(turns: usize, options: &Options) -> usize {
    let old = turns.saturating_sub(options.keep_turns);
    old - old % options.prune_every
}

/// A new value for each piece of a result, or `None` if it is short already. The facts come from the whole result,
/// even if it has been truncated since.
pub(super) fn prune(result: &ToolResult) -> Option<Vec<Value>> {
    let sent_size: usize = result.sent().map(piece::size).sum();
    let refers_to_attachments = result.has_attachments && !result.sent().all(Value::is_string);
    if sent_size <= SHORTEST_PRUNED || refers_to_attachments || is_pruned(result) {
        return None;
    }
    let line = line(result, LONGEST_LINE.min(sent_size * 3 / 4));
    let replace = |(index, piece): (usize, &Value)| match index {
        0 => piece::in_shape_of(piece, &line),
        _ if piece.is_string() => GONE.into(),
        _ => json!({}),
    };
    Some(result.sent().enumerate().map(replace).collect())
}

/// Whether the result is a line that pruning wrote.
pub(super) fn is_pruned(result: &ToolResult) -> bool {
    let mut pieces = result.sent();
    let first = pieces.next().and_then(|first| piece::unwrapped(first).1.as_str());
    first.is_some_and(is_line) && pieces.all(|other| piece::size(other) == 0)
}

fn is_line(text: &str) -> bool {
    text.starts_with(OPENING) && text.ends_with(']') && !text.contains('\n') && text.chars().count() <= LONGEST_LINE
}

/// The call, the size of its result, and as many facts as fit in `room` characters.
fn line(result: &ToolResult, room: usize) -> String {
    let texts: Vec<_> = result.pieces.iter().map(|piece| piece::text_of(piece::unwrapped(piece.value).1)).collect();
    let arguments = match result.arguments {
        arguments if arguments.is_null() || !piece::is_exact(arguments) => "".into(),
        arguments => piece::text_of(arguments),
    };
    let size = match texts.iter().map(|text| text.lines().count()).sum() {
        0 | 1 => format!("{} characters", texts.iter().map(|text| text.chars().count()).sum::<usize>()),
        lines => format!("{lines} lines"),
    };
    let mut line = format!(
        "{OPENING}{}({}) {} {size}",
        one_line(result.name.unwrap_or("tool"), LONGEST_NAME),
        one_line(&arguments, LONGEST_ARGUMENTS),
        if result.is_error { "failed with" } else { "returned" },
    );
    let facts = Facts::of(result.pieces.iter().map(|piece| piece.value), result.is_error);
    line += &facts.summary(room.saturating_sub(line.chars().count() + 1), &line);
    line + "]"
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn an_output_that_only_opens_like_a_pruned_line_is_not_one() {
        assert!(is_line("[pruned: ls({}) returned 40 lines]"));
        assert!(!is_line("[pruned: old branches]\n[pruned: old tags]"));
    }

    #[test]
    fn pruning_moves_in_jumps_and_spares_the_latest_turns() {
        let options = Options { keep_turns: 3, prune_every: 4.try_into().unwrap(), ..Options::default() };
        let last_pruned: Vec<_> = (0..13).map(|turns| last_pruned_turn(turns, &options)).collect();
        assert_eq!(last_pruned, [0, 0, 0, 0, 0, 0, 0, 4, 4, 4, 4, 8, 8]);
    }
}
