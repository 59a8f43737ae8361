//! Answering `--query` and `--queries`.

use std::sync::Once;

use super::format::Format;
use super::json_lines::JsonLines;
use super::status::Status;
use super::terminal;
use crate::project::Failure;
use crate::registry::SentTool;
use crate::select::report::{self, SelectionSavings};
use crate::select::{Answer, Store, query_of};

pub(super) struct Answers<'a> {
    pub store: &'a dyn Store,
    pub k: usize,
    pub format: Format,
    pub explains: bool,
    /// Whether there are many queries, each answered on one line.
    pub is_stream: bool,
    pub is_quiet: bool,
}

impl Answers<'_> {
    pub fn print_one(&self, query: &str) -> Result<Status, Failure> {
        let mut savings = SelectionSavings::new(self.store.basis());
        self.print(query, &mut savings)?;
        if !self.is_quiet {
            terminal::eprint(&savings.text());
        }
        Ok(Status::Clean)
    }

    /// Answers each line as it arrives. A bad one gets a line too, so that answers stay level with their queries.
    pub fn print_each(&self, queries: JsonLines) -> Result<Status, Failure> {
        let mut savings = SelectionSavings::new(self.store.basis());
        let status = queries.read(
            |_, line| query_of(line).map(str::to_owned),
            |query| match query {
                Ok(query) => self.print(&query, &mut savings),
                Err(cause) => terminal::print_plain(&report::fault_json(cause)),
            },
        )?;
        if savings.queries > 0 && !self.is_quiet {
            terminal::eprint(&savings.text());
        }
        Ok(status)
    }

    fn print(&self, query: &str, savings: &mut SelectionSavings) -> Result<(), Failure> {
        self.store.answer(query, &[self.k], &mut |answer| {
            let Answer { chosen, sent, whole } = &answer;
            savings.add(chosen.len(), answer.tokens(), *whole);
            terminal::print_plain(&match self.format {
                Format::Json => report::answer_json(chosen, self.explains, whole.tokens, answer.tokens()),
                _ => self.tool_array(sent),
            })?;
            if self.explains && self.format == Format::Text {
                terminal::eprint(&report::explanation(chosen, self.is_stream.then_some(query)));
            }
            if !(self.is_stream || self.is_quiet) && chosen.first().is_some_and(|tool| tool.is_arbitrary()) {
                terminal::warning("no tool shares a word with the query, so the first in the registry were taken");
            }
            Ok(())
        })
    }

    fn tool_array(&self, tools: &[&SentTool]) -> String {
        static WARNED: Once = Once::new();
        if SentTool::mix_providers(tools) {
            WARNED.call_once(|| {
                terminal::warning("the chosen tools are written for different APIs; none takes them all")
            });
        }
        report::tool_array(&SentTool::elements(tools), self.is_stream)
    }
}
