//! Tables, aligned for a terminal or written as Markdown. The caller escapes the cells.

use std::iter;

use anstyle::Style;
use unicode_width::UnicodeWidthStr;

use super::style::paint;

#[derive(Clone, Copy)]
pub(crate) enum Column {
    Text(&'static str),
    Number(&'static str),
    /// Styled cells of one width, which hold no users' text.
    Bar(&'static str),
}

impl Column {
    fn title(&self) -> String {
        let (Self::Text(title) | Self::Number(title) | Self::Bar(title)) = *self;
        title.to_owned()
    }
}

/// `style` is given the number of a line: 0 for the header, then the rows. Cells past the last column are left out.
pub(crate) fn aligned(
    indent: &str,
    columns: &[Column],
    rows: &[Vec<String>],
    style: impl Fn(usize) -> Style,
) -> String {
    let header: Vec<_> = columns.iter().map(Column::title).collect();
    let lines = || iter::once(&header).chain(rows);
    let widest = |index| lines().filter_map(|row| row.get(index)).map(|cell: &String| width(cell)).max().unwrap_or(0);
    let widths: Vec<usize> = (0..columns.len()).map(widest).collect();
    let line = |(number, row): (usize, &Vec<String>)| {
        let cells = row.iter().zip(columns).zip(&widths).map(|((cell, column), &widest)| match column {
            Column::Number(_) => " ".repeat(widest - width(cell)) + cell,
            _ => padded(cell, widest),
        });
        paint(style(number), format!("{indent}{}", cells.collect::<Vec<_>>().join("  ")).trim_end()) + "\n"
    };
    lines().enumerate().map(line).collect()
}

pub(crate) fn markdown(columns: &[Column], rows: &[Vec<String>]) -> String {
    let header: Vec<_> = columns.iter().map(Column::title).collect();
    let rule = columns.iter().map(|column| if matches!(column, Column::Number(_)) { "--:" } else { "---" }.to_owned());
    [&header, &rule.collect()].into_iter().chain(rows).map(|row| format!("| {} |\n", row.join(" | "))).collect()
}

/// The style of a table in which only the header stands out.
pub(crate) fn headed(style: Style) -> impl Fn(usize) -> Style {
    move |line| if line == 0 { style } else { Style::new() }
}

/// The text, with spaces after it up to `columns`.
pub(crate) fn padded(text: &str, columns: usize) -> String {
    text.to_owned() + &" ".repeat(columns.saturating_sub(width(text)))
}

/// The columns that a styled text takes up in a terminal.
fn width(text: &str) -> usize {
    anstream::adapter::strip_str(text).map(UnicodeWidthStr::width).sum()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn wide_letters_take_two_columns() {
        let rows = [["お茶", "7"], ["tea", "12"]].map(|row| row.map(String::from).to_vec());
        let table = aligned("", &[Column::Text("tool"), Column::Number("n")], &rows, headed(Style::new()));
        assert_eq!(table, "tool   n\nお茶   7\ntea   12\n");
    }
}
