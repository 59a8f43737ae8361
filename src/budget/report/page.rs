//! One set of tools against its budget, as a page.

use super::inventory::{coverage, tool_table, write_changes, write_warnings};
use super::sentences::{SetReport, origin};
use crate::budget::rest::Rest;
use crate::budget::verdict::{Standing, Verdict};
use crate::term::page::{Medium, Page};
use crate::term::style::{ACCENT, BAD, CAUTION, GOOD, bar, percent, thousands};
use crate::term::table::Column;

pub(super) const LARGEST_CHANGES: usize = 20;

pub(crate) fn page(sets: &[SetReport], medium: Medium) -> String {
    let mut page = Page::new(medium);
    sets.iter().for_each(|set| set.write(&mut page));
    page.finish()
}

impl SetReport<'_> {
    fn write(&self, page: &mut Page) {
        let style = match self.outcome() {
            Standing::Passed => GOOD,
            Standing::Exceeded => BAD,
            Standing::Undecided => CAUTION,
        };
        page.heading(style, &self.headline());
        if let Some(rest) = self.verdict.rest.as_ref().filter(|_| !self.verdict.tools.is_empty()) {
            self.write_parts(page, rest);
        }
        coverage(self.inventory, self.is_verbose).iter().for_each(|line| page.line(line));
        self.notes().iter().for_each(|note| page.labelled(ACCENT, "note", note));
        write_warnings(page, self.inventory);
        if self.outcome() == Standing::Exceeded {
            page.gap();
            page.line(&format!("{} The heaviest:", self.excess()));
            tool_table(page, self.inventory, &self.verdict.tools, self.heaviest(), false);
            page.line(&self.what_a_fix_does());
            self.ways_out().iter().for_each(|way| page.item(way));
        }
        if let Some(changes) = self.changes {
            write_changes(page, changes, if self.is_verbose { usize::MAX } else { LARGEST_CHANGES });
        }
    }

    fn write_parts(&self, page: &mut Page, rest: &Rest) {
        let Verdict { tools, sent, tool_tokens, .. } = &self.verdict;
        let whole = *tool_tokens as f64 + rest.total() as f64;
        let row = |part: &str, tokens: usize, share: Option<String>, source: String| {
            let share = share.unwrap_or_else(|| format!("{:.1}%", percent(tokens as f64, whole)));
            vec![part.to_owned(), thousands(tokens), share, bar(tokens as f64, whole, 24), source]
        };
        let which = if *sent < tools.len() {
            format!("the largest {} of {}", thousands(sent), thousands(tools.len()))
        } else {
            String::new()
        };
        let mut rows = vec![row("tools", *tool_tokens, self.share(), which)];
        rows.extend(
            (rest.overhead > 0).then(|| row("fixed overhead", rest.overhead, None, "added by the provider".to_owned())),
        );
        rows.push(row("rest of the input", rest.tokens, None, origin(&rest.origin)));
        let columns =
            [Column::Text(""), Column::Number("tokens"), Column::Number("share"), Column::Bar(""), Column::Text("")];
        page.table(&columns, &rows, false);
    }
}
