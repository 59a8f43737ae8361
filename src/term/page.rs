//! A report of sentences and tables, written once for the terminal and for Markdown.
//!
//! All text is escaped here, so a caller may put users' text anywhere in it.

use anstyle::Style;

use super::escape;
use super::style::{BOLD, DIM, paint};
use super::table::{self, Column};

#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Medium {
    Terminal,
    Markdown,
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
        let style = |line| match line {
            0 => DIM,
            _ if has_total && line == rows.len() => BOLD,
            _ => Style::new(),
        };
        self.gap();
        self.text += &match self.medium {
            Medium::Terminal => table::aligned("  ", columns, &rows, style),
            Medium::Markdown => table::markdown(columns, &rows),
        };
        self.gap();
    }

    fn cell(&self, column: Column, text: &str) -> String {
        match (column, self.medium) {
            (Column::Bar(_), Medium::Terminal) => text.to_owned(),
            (Column::Bar(_), Medium::Markdown) => anstream::adapter::strip_str(text).to_string(),
            _ => self.escaped(text),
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
