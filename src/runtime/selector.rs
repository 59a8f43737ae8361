//! Answering a query with tools that are ready to send.

use std::num::NonZeroUsize;
use std::path::PathBuf;

use super::error::Error;
use crate::conversation::Records;
use crate::formats::Document;
use crate::lint::Options;
use crate::project::{Failure, shown, source};
use crate::registry::{Registry, SentTool};
use crate::select::{Choice, History, Run, SelectionSettings, Selector, open_selector, warn_of_what_has_no_effect};
use crate::tokens::Counter;

/// An index of tools, with the text of each as it is sent. [`Settings::selector`](super::Settings::selector) makes one.
pub struct ToolSelector {
    selector: Selector,
    sent: Vec<SentTool>,
    usual_k: usize,
    warnings: Vec<String>,
}

impl ToolSelector {
    pub(super) fn new(tools: &Document, fix: Option<&Options>, settings: &SelectionSettings) -> Result<Self, Error> {
        let registry = Registry::of_documents([(tools, None)], fix, Counter::default());
        if registry.is_empty() {
            return Err(Error::at("", "there is no tool to choose from"));
        }
        let runs = read_runs(&settings.runs)?;
        let mut warnings = Vec::new();
        warn_of_what_has_no_effect(&registry, &runs, &settings.options(), |warning| warnings.push(warning));
        let shadowed = registry.shadowed.iter();
        warnings.extend(shadowed.map(|name| format!("different tools are named `{name}`, and only the first is used")));
        let selector = open_selector(&registry, &runs, settings, false, |warning| warnings.push(warning))?;
        let sent = (0..registry.len()).map(|index| registry.sent(index).clone()).collect();
        Ok(Self { selector, sent, usual_k: settings.k(), warnings })
    }

    /// What `schemacomp select` would warn of.
    pub fn warnings(&self) -> &[String] {
        &self.warnings
    }

    /// As [`Selector::select`]. Without `k`, the `top-k` setting counts.
    ///
    /// # Errors
    ///
    /// Only with a model, if it cannot be run.
    pub fn rank(&self, query: &str, k: Option<NonZeroUsize>) -> Result<Vec<Choice<'_>>, Error> {
        self.selector.select(query, k.map_or(self.usual_k, NonZeroUsize::get)).map_err(Error::new)
    }

    /// The same tools as a JSON array, in the order in which they came, so that equal sets give equal bytes.
    ///
    /// # Errors
    ///
    /// As [`Self::rank`].
    pub fn select(&self, query: &str, k: Option<NonZeroUsize>) -> Result<String, Error> {
        let mut indices: Vec<usize> = self.rank(query, k)?.iter().map(|choice| choice.index).collect();
        indices.sort_unstable();
        let chosen = Vec::from_iter(indices.into_iter().map(|index| &self.sent[index]));
        Ok(format!("[{}]", SentTool::elements(&chosen).join(",")))
    }
}

/// Unlike the command, which reports a bad line and goes on, this stops at the first.
fn read_runs(paths: &[PathBuf]) -> Result<Vec<Run>, Failure> {
    let mut history = History::default();
    for path in paths {
        let unreadable = |error| Failure::about(shown(path), error);
        for record in Records::new(source::open(path).map_err(unreadable)?) {
            let record = record.map_err(unreadable)?;
            for value in record.values() {
                let added = value.and_then(|value| Ok(history.add(&value)?));
                added.map_err(|cause| Failure::about(format!("{}:{}", shown(path), record.line), cause))?;
            }
        }
    }
    Ok(history.into_runs())
}
