//! Answering `--query` and `--queries`.

use std::sync::Once;

use super::format::Format;
use super::json_lines::JsonLines;
use super::status::Status;
use super::terminal;
use crate::project::Failure;
use crate::registry::Registry;
use crate::select::report::{self, SelectionSavings};
use crate::select::{Explained, Selector, query_of};

pub(super) struct Answers<'a> {
    pub selector: &'a Selector,
    pub registry: &'a Registry<'a>,
    pub k: usize,
    pub format: Format,
    pub explains: bool,
    /// Whether there are many queries, each answered on one line.
    pub is_stream: bool,
    pub is_quiet: bool,
}

impl Answers<'_> {
    pub fn print_one(&self, query: &str) -> Result<Status, Failure> {
        let mut savings = self.no_savings();
        let chosen = self.print(query, &mut savings)?;
        if !self.is_quiet {
            if chosen.first().is_some_and(Explained::is_arbitrary) {
                terminal::warning("no tool shares a word with the query, so the first in the registry were taken");
            }
            terminal::eprint(&savings.text());
        }
        Ok(Status::Clean)
    }

    /// Answers each line as it arrives. A bad one gets a line too, so that answers stay level with their queries.
    pub fn print_each(&self, queries: JsonLines) -> Result<Status, Failure> {
        let mut savings = self.no_savings();
        let status = queries.read(
            |_, line| query_of(line).map(str::to_owned),
            |query| match query {
                Ok(query) => self.print(&query, &mut savings).map(drop),
                Err(cause) => terminal::print_plain(&report::fault_json(cause)),
            },
        )?;
        if savings.queries > 0 && !self.is_quiet {
            terminal::eprint(&savings.text());
        }
        Ok(status)
    }

    pub fn no_savings(&self) -> SelectionSavings {
        let registry = self.registry;
        SelectionSavings {
            tools: registry.len(),
            tokens: registry.tokens,
            basis: registry.counter.label(),
            ..SelectionSavings::default()
        }
    }

    fn print(&self, query: &str, savings: &mut SelectionSavings) -> Result<Vec<Explained<'_>>, Failure> {
        let chosen = self.selector.explain(query, self.k).map_err(Failure::new)?;
        let indices: Vec<usize> = chosen.iter().map(|tool| tool.choice.index).collect();
        let tokens = indices.iter().map(|&index| self.registry.tokens_of(index)).sum();
        savings.add(chosen.len(), tokens);
        let answer = match self.format {
            Format::Json => report::answer_json(&chosen, self.explains, self.registry.tokens, tokens),
            _ => self.tool_array(&indices),
        };
        terminal::print_plain(&answer)?;
        if self.explains && self.format == Format::Text {
            terminal::eprint(&report::explanation(&chosen, self.is_stream.then_some(query)));
        }
        Ok(chosen)
    }

    fn tool_array(&self, indices: &[usize]) -> String {
        static WARNED: Once = Once::new();
        if self.registry.mixes_providers(indices) {
            WARNED.call_once(|| {
                terminal::warning("the chosen tools are written for different APIs; none takes them all")
            });
        }
        report::tool_array(&self.registry.elements(indices), self.is_stream)
    }
}
