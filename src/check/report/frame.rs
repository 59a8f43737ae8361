//! One finding as a miette diagnostic.

use std::fmt::{self, Display};

use miette::{
    GraphicalReportHandler, GraphicalTheme, LabeledSpan, MietteError, MietteSpanContents, SourceCode, SourceSpan,
    SpanContents,
};

use super::words::{fix_title, tool_label};
use crate::check::checked::CheckedFile;
use crate::check::excerpt::{Excerpt, MARKED};
use crate::lint::Diagnostic;
use crate::rules::Severity;
use crate::term::escape;

const WIDTH: usize = 100;
const LONGEST_TEXT: usize = 600;

pub(super) fn render(file: &CheckedFile, finding: &Diagnostic) -> String {
    let frame =
        Frame { name: escape::terminal(&file.name).into_owned(), finding, excerpt: &file.excerpts[&finding.span] };
    let mut theme = GraphicalTheme::unicode();
    theme.characters.warning = "warning:".into();
    theme.characters.error = "error:".into();
    theme.characters.advice = "note:".into();
    let mut text = String::new();
    let handler =
        GraphicalReportHandler::new_themed(theme).with_width(WIDTH).with_context_lines(0).with_break_words(false);
    let _ = handler.render_report(&mut text, &frame);
    text
}

struct Frame<'a> {
    name: String,
    finding: &'a Diagnostic,
    excerpt: &'a Excerpt,
}

impl Display for Frame<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&escape::clipped(&self.finding.message, LONGEST_TEXT))
    }
}

impl fmt::Debug for Frame<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        Display::fmt(self, f)
    }
}

impl std::error::Error for Frame<'_> {}

impl miette::Diagnostic for Frame<'_> {
    fn code<'a>(&'a self) -> Option<Box<dyn Display + 'a>> {
        Some(Box::new(format!("{} in {}", self.finding.rule, escape::clipped(tool_label(self.finding), MARKED))))
    }

    fn severity(&self) -> Option<miette::Severity> {
        Some(match self.finding.severity {
            Severity::Error => miette::Severity::Error,
            Severity::Warning => miette::Severity::Warning,
            Severity::Note => miette::Severity::Advice,
        })
    }

    fn help<'a>(&'a self) -> Option<Box<dyn Display + 'a>> {
        let fix = self.finding.fix.as_ref()?;
        let proposed = fix.proposed.as_ref().map(|text| format!(": \"{}\"", escape::clipped(text, LONGEST_TEXT)));
        Some(Box::new(fix_title(fix) + &proposed.unwrap_or_default()))
    }

    fn source_code(&self) -> Option<&dyn SourceCode> {
        Some(self)
    }

    fn labels(&self) -> Option<Box<dyn Iterator<Item = LabeledSpan> + '_>> {
        Some(Box::new(std::iter::once(LabeledSpan::underline(self.excerpt.marked.clone()))))
    }
}

impl SourceCode for Frame<'_> {
    fn read_span<'a>(
        &'a self,
        _: &SourceSpan,
        _: usize,
        _: usize,
    ) -> Result<Box<dyn SpanContents<'a> + 'a>, MietteError> {
        let (line, column) = (self.finding.start.line - 1, self.finding.start.column - 1);
        let whole = SourceSpan::from(0..self.excerpt.text.len());
        Ok(Box::new(MietteSpanContents::new_named(
            self.name.clone(),
            self.excerpt.text.as_bytes(),
            whole,
            line,
            column,
            1,
        )))
    }
}
