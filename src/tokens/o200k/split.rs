//! Splits text into the pieces that are encoded one by one.

use super::layout::{ACCEPTS, DEAD, ROW_LENGTH, START};

static TRANSITIONS: &[u8] = include_bytes!(concat!(env!("OUT_DIR"), "/transitions.bin"));

/// The length in bytes of the first piece of `text`: never 0 for a text that is not empty, as every character matches.
pub(super) fn piece_length(text: &str) -> usize {
    if let Some(length) = plain_word_length(text.as_bytes()) {
        return length;
    }
    let length = longest_match(text.as_bytes());
    if text.as_bytes()[length - 1].is_ascii_graphic() {
        return length;
    }
    // The pattern's `\s+(?!\S)`: a run of blanks leaves its last one to whatever follows.
    match text[..length].char_indices().next_back() {
        Some((last, blank)) if last > 0 && length < text.len() && is_blank(blank) => last,
        _ => length,
    }
}

/// Most pieces are a word in lower case with a space or another letter before it, which takes no automaton.
fn plain_word_length(text: &[u8]) -> Option<usize> {
    let [b' ' | b'a'..=b'z' | b'A'..=b'Z', b'a'..=b'z', rest @ ..] = text else { return None };
    let length = rest.iter().position(|byte| !byte.is_ascii_lowercase())?;
    (rest[length].is_ascii() && rest[length] != b'\'').then_some(2 + length)
}

fn is_blank(character: char) -> bool {
    character.is_whitespace() && !matches!(character, '\r' | '\n')
}

fn longest_match(text: &[u8]) -> usize {
    let (transitions, _) = TRANSITIONS.as_chunks();
    let (mut state, mut length) = (START, 0);
    for (index, &byte) in text.iter().enumerate() {
        let row = usize::from(state & !ACCEPTS) * ROW_LENGTH;
        state = u16::from_le_bytes(transitions[row + usize::from(byte)]);
        if state == DEAD {
            break;
        }
        if state & ACCEPTS != 0 {
            length = index + 1;
        }
    }
    length
}
