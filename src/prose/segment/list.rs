//! Which lists would mislead if an item were missing.

use crate::prose::cue::Cue;
use crate::prose::outline::{Outline, Section, Shape};
use crate::prose::subject::Subject;
use crate::prose::token::Kind;

/// An item with fewer tokens is a value or a name, not a statement.
const LEAST_STATEMENT_TOKENS: usize = 4;

/// For each sentence, whether the list under it stays whole; last, the same for the items under no sentence.
pub(super) fn whole_lists(outline: &Outline, subject: &Subject) -> Vec<bool> {
    let count = outline.sentences.len();
    let mut is_whole = vec![false; count + 1];
    for (index, item) in outline.sentences.iter().enumerate().filter(|(_, item)| item.shape == Shape::Item) {
        let whole = &mut is_whole[item.parent.unwrap_or(count)];
        *whole = *whole || needs_fellows(outline, index, subject);
    }
    is_whole
}

fn needs_fellows(outline: &Outline, index: usize, subject: &Subject) -> bool {
    let (item, body) = (&outline.sentences[index], outline.body(index));
    let lead_in = item.parent.map_or(&[][..], |parent| outline.lead_in(parent));
    let has_label = outline.label_end(item.body.start).is_some();
    let is_bound =
        lead_in.iter().any(|word| [Cue::Rule, Cue::PointsAhead, Cue::Values].iter().any(|&cue| word.has(cue)));
    let names_parameter = has_label
        && !is_bound
        && ((subject.parameter(body[0].unquoted()).is_some() && body.get(1).is_some_and(|next| next.text != "="))
            || (!subject.parameters.is_empty() && lead_in.last().is_some_and(|word| word.has(Cue::Arguments))));
    let is_plain_word =
        body[0].kind == Kind::Word && body[0].is_capitalised() && body[0].text.contains(char::is_lowercase);
    match item.section {
        _ if item.is_numbered() || hides_heading(outline, index) => true,
        _ if item.parent.is_some_and(|parent| outline.trails_off(parent)) => false,
        // Lines without bullets may be one piece of code.
        Section::Examples => item.bullet.is_empty(),
        Section::Output => true,
        Section::Body if names_parameter => false,
        Section::Body => {
            let is_announced = item.parent.is_none_or(|parent| outline.sentences[parent].shape != Shape::Heading);
            (is_announced && !lead_in.iter().any(|word| word.has(Cue::Notes)))
                || lead_in.iter().any(|word| word.has(Cue::Values) || word.has(Cue::Rule))
                || body.len() < LEAST_STATEMENT_TOKENS
                || !is_plain_word
        }
    }
}

/// Whether an item ends on the heading of the items after it, which has lost its line break.
pub(super) fn hides_heading(outline: &Outline, index: usize) -> bool {
    let last = outline.sentences[index].family_end - 1;
    outline.leads_in(last) && last + 1 < outline.sentences.len()
}

/// Whether a sentence opens as "Step 2:" or "Option 2 -" does, so that a gap in the numbers would show.
pub(super) fn is_numbered_label(outline: &Outline, index: usize) -> bool {
    let sentence = &outline.sentences[index];
    let is_label = outline.label_end(sentence.body.start) == Some(sentence.body.start + 2);
    let is_numbered =
        matches!(outline.body(index), [word, number, ..] if word.is_capitalised() && number.kind == Kind::Number);
    is_label && is_numbered && sentence.section == Section::Body
}
