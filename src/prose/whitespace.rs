//! Whitespace that only a source file's layout put there.

/// The text without docstring indentation, runs of blank lines and trailing space; `None` if it has none.
///
/// Code fences stay as they are, and lines keep their indentation relative to each other.
pub(crate) fn tidy(text: &str) -> Option<String> {
    let trimmed = text.trim();
    if !trimmed.contains('\n') {
        return (trimmed.len() < text.len()).then(|| trimmed.to_owned());
    }
    let lines = lines(trimmed);
    let margin = margin_of(text, &lines);
    let mut tidied = lines[0].to_owned();
    for pair in lines.windows(2).filter(|pair| pair != &["", ""]) {
        let line = pair[1];
        tidied.push('\n');
        tidied.push_str(if line.is_empty() || is_fence(line) { line } else { &line[margin..] });
    }
    (tidied != text).then_some(tidied)
}

/// The indentation that all lines but the first share.
pub(super) fn margin(text: &str) -> usize {
    margin_of(text, &lines(text.trim()))
}

fn margin_of(text: &str, lines: &[&str]) -> usize {
    let [first, rest @ ..] = lines else { return 0 };
    let shared =
        rest.iter().filter(|line| !line.is_empty() && !is_fence(line)).map(|line| indent(line)).min().unwrap_or(0);
    // A docstring's first line follows the quotes, so its indentation says nothing, unless lines nest under it.
    if first.ends_with(':') || starts_with_bullet(first) {
        let before = &text[..text.len() - text.trim_start().len()];
        return shared.min(indent(before.rsplit('\n').next().unwrap_or(before)));
    }
    shared
}

/// The lines without their trailing space. A whole code fence counts as one.
fn lines(mut text: &str) -> Vec<&str> {
    let mut lines = Vec::new();
    while !text.is_empty() {
        let margin = indent(text);
        let from = fence_length(&text[margin..]).map_or(0, |length| margin + length);
        let end = text[from..].find('\n').map_or(text.len(), |end| from + end);
        lines.push(text[..end].trim_end());
        text = text.get(end + 1..).unwrap_or("");
    }
    lines
}

fn indent(line: &str) -> usize {
    line.len() - line.trim_start_matches([' ', '\t']).len()
}

fn is_fence(line: &str) -> bool {
    fence_length(&line[indent(line)..]).is_some()
}

fn starts_with_bullet(line: &str) -> bool {
    let after_number = line.trim_start_matches(|c: char| c.is_ascii_digit());
    let marks: &[char] = if after_number.len() < line.len() { &['.', ')'] } else { &['-', '*', '+', '•'] };
    after_number.strip_prefix(marks).is_some_and(|rest| rest.starts_with(' '))
}

/// The length of the code fence that `text` starts with. One that never closes runs to the end.
pub(super) fn fence_length(text: &str) -> Option<usize> {
    let mark = text.chars().next().filter(|mark| matches!(mark, '`' | '~'))?;
    let opener = &text[..text.len() - text.trim_start_matches(mark).len()];
    let mut lines = text[opener.len()..].split_inclusive('\n');
    if opener.len() < 3 {
        return None;
    }
    let info = lines.next().unwrap_or("");
    if info.contains(mark) {
        return None;
    }
    let mut length = opener.len() + info.len();
    for line in lines {
        if line.trim_start().starts_with(opener) {
            return Some(length + line.trim_end().len());
        }
        length += line.len();
    }
    Some(text.trim_end().len())
}
