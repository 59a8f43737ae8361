//! From tools, options and runs to a selector.

use rustc_hash::FxHashSet;
use serde_json::Value;

use super::choice::Registered;
use super::companions::Companions;
use super::error::Error;
use super::lexical::Lexical;
use super::names::Names;
use super::options::{Options, Run};
use super::selector::Selector;
#[cfg(feature = "embeddings")]
use super::semantic::Semantic;
#[cfg(feature = "embeddings")]
use crate::model::Embedder;
use crate::registry::{Registry, SearchText, without_enrichment};
use crate::tool::{self, Tool};

/// Gathers what a [`Selector`] is built from.
///
/// ```
/// use schemacomp::select::{Options, Run, Selector};
/// use serde_json::json;
///
/// let tool = |name| json!({"name": name, "input_schema": {"type": "object"}});
/// let tools = json!([tool("ask_user"), tool("list_orders"), tool("issue_refund")]);
/// let runs = [Run::new("I want my money back", ["issue_refund"])];
/// let mut options = Options::default();
/// options.always.push("ask_user".into());
///
/// let selector = Selector::builder(&tools).options(&options).runs(&runs).build()?;
/// let names: Vec<&str> = selector.select("Give me my money", 1)?.iter().map(|choice| choice.name).collect();
/// assert_eq!(names, ["issue_refund", "ask_user"]);
/// # Ok::<(), schemacomp::select::Error>(())
/// ```
#[derive(Default)]
#[must_use]
pub struct Builder<'a> {
    /// Each tool with its element of a tool list.
    tools: Vec<(Tool<'a>, &'a Value)>,
    options: Option<&'a Options>,
    runs: &'a [Run],
    is_lenient: bool,
    #[cfg(feature = "embeddings")]
    model: Option<Embedder>,
}

impl<'a> Builder<'a> {
    /// Starts from tools that were found in `root`.
    pub(crate) fn of(root: &'a Value, tools: impl IntoIterator<Item = Tool<'a>>) -> Self {
        Self::default().and(root, tools)
    }

    pub(crate) fn of_registry(registry: &Registry<'a>) -> Self {
        registry.tools().fold(Self::default(), |builder, (root, tool)| builder.and(root, [tool.clone()]))
    }

    /// Adds tools that were found in another value.
    pub(crate) fn and(mut self, root: &'a Value, tools: impl IntoIterator<Item = Tool<'a>>) -> Self {
        for tool in tools {
            let element = root.pointer(tool.entry_pointer()).unwrap_or(tool.value());
            self.tools.push((tool, element));
        }
        self
    }

    /// Passes over faults in `requires` and `always`, for a request that holds only some of the registry.
    pub(crate) fn lenient(self) -> Self {
        Self { is_lenient: true, ..self }
    }

    /// Sets pins, companions and enrichment. Enrichment of a tool that is not there is ignored.
    pub fn options(self, options: &'a Options) -> Self {
        Self { options: Some(options), ..self }
    }

    /// Learns from past runs, oldest first: their queries find the tools that they called, and tools that were called
    /// together lift each other. Tools that are no longer there are ignored.
    pub fn runs(self, runs: &'a [Run]) -> Self {
        Self { runs, ..self }
    }

    /// Ranks by meaning as well as by words.
    #[cfg(feature = "embeddings")]
    pub fn model(self, model: Embedder) -> Self {
        Self { model: Some(model), ..self }
    }

    /// The text of each tool, with the enrichment of the options.
    pub(crate) fn search_texts(&self) -> Vec<SearchText<'a>> {
        let mut named = FxHashSet::default();
        let enriched = |(tool, element): &(Tool<'a>, &'a Value)| {
            let mut entry = SearchText::of(tool, element);
            let enrichment = self.options.and_then(|options| options.tools.get(entry.name));
            let enrichment = enrichment.filter(|_| named.insert(entry.name));
            enrichment.into_iter().for_each(|enrichment| entry.enrich(enrichment));
            entry
        };
        self.tools.iter().map(enriched).collect()
    }

    /// Builds the index. Where tools share a name, that name stands for the first.
    ///
    /// # Errors
    ///
    /// If there is no tool, if `requires` or `always` names one that is not there, or if the model cannot be run.
    pub fn build(self) -> Result<Selector, Error> {
        if self.tools.is_empty() {
            return Err(Error::NoTools);
        }
        let defaults = Options::default();
        let options = self.options.unwrap_or(&defaults);
        let mut entries = self.search_texts();
        let names = Names::new(entries.iter().map(|entry| entry.name).zip(0..entries.len()), self.is_lenient);
        let called: Vec<Vec<usize>> = self.runs.iter().map(|run| names.known(&run.tools)).collect();
        for (run, tools) in self.runs.iter().zip(&called) {
            tools.iter().for_each(|&index| entries[index].past_queries.extend(run.learned_query()));
        }
        let register = |((tool, element), entry): (&(Tool, &Value), &SearchText)| {
            let requires = names.required_by(entry)?;
            Ok(Registered { name: entry.name.to_owned(), definition: without_enrichment(tool, element), requires })
        };
        Ok(Selector {
            tools: self.tools.iter().zip(&entries).map(register).collect::<Result<_, Error>>()?,
            always: names.pins(&options.always)?,
            expand: options.expand,
            lexical: Lexical::new(&entries),
            companions: Companions::new(entries.len(), &called),
            #[cfg(feature = "embeddings")]
            semantic: self.model.map(|model| Semantic::new(model, &entries)).transpose()?,
        })
    }
}

impl Selector {
    /// Indexes every tool in `tools`, which may be a list, a request or any other value that holds some.
    ///
    /// # Errors
    ///
    /// As [`Builder::build`].
    pub fn new(tools: &Value) -> Result<Self, Error> {
        Self::builder(tools).build()
    }

    /// As [`Selector::new`], with options, past runs or a model.
    pub fn builder(tools: &Value) -> Builder<'_> {
        Builder::of(tools, tool::find(tools))
    }
}
