//! A report of sentences and tables, written once for the terminal and for Markdown.
//!
//! All text is escaped here, so a caller may put users' text anywhere in it.

use anstyle::Style;

use super::escape;
use super::style::{BOLD, DIM, paint};

#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Medium {
    Terminal,
    Markdown,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Column {
    Text(&'static str),
    Number(&'static str),
    /// Styled cells of one width, which hold no users' text.
    Bar(&'static str),
}

pub(crate) struct Page {
    medium: Medium,
    text: String,
}

impl Page {
    pub fn new(medium: Medium) -> Self {
        Self { medium, text: String::new() }
    }

    pub fn finish(self) -> String {
        format!("{}\n", self.text.trim_end())
    }

    /// A blank line between two parts.
    pub fn gap(&mut self) {
        if !self.text.is_empty() && !self.text.ends_with("\n\n") {
            self.text.push('\n');
        }
    }

    pub fn heading(&mut self, style: Style, text: &str) {
        self.gap();
        match self.medium {
            Medium::Terminal => self.push(&paint(style.bold(), escape::terminal(text))),
            Medium::Markdown => self.paragraph(&format!("### {}", escape::markdown(text))),
        }
    }

    pub fn line(&mut self, text: &str) {
        self.paragraph(&self.escaped(text));
    }

    pub fn labelled(&mut self, style: Style, label: &str, text: &str) {
        let label = if self.medium == Medium::Terminal { paint(style.bold(), label) } else { format!("**{label}**") };
        self.paragraph(&format!("{label}: {}", self.escaped(text)));
    }

    pub fn item(&mut self, text: &str) {
        let indent = if self.medium == Medium::Terminal { "  " } else { "" };
        self.push(&format!("{indent}- {}", self.escaped(text)));
    }

    /// Cells past the last column are left out. With `has_total`, the last row stands out.
    pub fn table(&mut self, columns: &[Column], rows: &[Vec<String>], has_total: bool) {
        let escaped =
            |row: &Vec<String>| columns.iter().zip(row).map(|(column, cell)| self.cell(*column, cell)).collect();
        let rows: Vec<Vec<String>> = rows.iter().map(escaped).collect();
        let header =
            columns.iter().map(|&(Column::Text(title) | Column::Number(title) | Column::Bar(title))| title.to_owned());
        self.gap();
        match self.medium {
            Medium::Terminal => self.aligned(columns, header.collect(), &rows, has_total),
            Medium::Markdown => self.piped(columns, header.collect(), &rows),
        }
        self.gap();
    }

    fn cell(&self, column: Column, text: &str) -> String {
        match (column, self.medium) {
            (Column::Bar(_), Medium::Terminal) => text.to_owned(),
            (Column::Bar(_), Medium::Markdown) => anstream::adapter::strip_str(text).to_string(),
            _ => self.escaped(text),
        }
    }

    fn aligned(&mut self, columns: &[Column], header: Vec<String>, rows: &[Vec<String>], has_total: bool) {
        let width = |cell: &String| anstream::adapter::strip_str(cell).map(|text| text.chars().count()).sum::<usize>();
        let widest =
            |index| rows.iter().chain([&header]).filter_map(|row| row.get(index)).map(width).max().unwrap_or(0);
        let widths: Vec<usize> = (0..columns.len()).map(widest).collect();
        for (index, row) in [&header].into_iter().chain(rows).enumerate() {
            let cells = row.iter().zip(columns).zip(&widths).map(|((cell, column), widest)| {
                let padding = " ".repeat(widest - width(cell));
                if matches!(column, Column::Number(_)) {
                    format!("  {padding}{cell}")
                } else {
                    format!("  {cell}{padding}")
                }
            });
            let style = match index {
                0 => DIM,
                _ if has_total && index == rows.len() => BOLD,
                _ => Style::new(),
            };
            self.push(&paint(style, cells.collect::<String>().trim_end()));
        }
    }

    fn piped(&mut self, columns: &[Column], header: Vec<String>, rows: &[Vec<String>]) {
        let rule =
            columns.iter().map(|column| if matches!(column, Column::Number(_)) { "--:" } else { "---" }.to_owned());
        for row in [&header, &rule.collect()].into_iter().chain(rows) {
            self.push(&format!("| {} |", row.join(" | ")));
        }
    }

    fn escaped(&self, text: &str) -> String {
        if self.medium == Medium::Terminal { escape::terminal(text).into_owned() } else { escape::markdown(text) }
    }

    /// Markdown would run two lines together.
    fn paragraph(&mut self, line: &str) {
        if self.medium == Medium::Markdown {
            self.gap();
        }
        self.push(line);
    }

    fn push(&mut self, line: &str) {
        self.text.extend([line, "\n"]);
    }
}
