//! Which tools need phrasings, and what a model is told of each.

use std::collections::BTreeMap;

use serde::Serialize;

use crate::model::checksum;
use crate::project::Failure;
use crate::registry::{Enrichment, Registry, SearchText};
use crate::select::{Builder, Options, Selector};

/// How many similar tools the model is shown, so that a prompt does not grow with the registry.
const NEIGHBOURS: usize = 5;
const MOST_DESCRIPTION_BYTES: usize = 2000;
const MOST_NEIGHBOUR_BYTES: usize = 200;
const MOST_PARAMETERS: usize = 30;

pub(crate) struct Plan<'a> {
    pub wanted: Vec<Wanted<'a>>,
    /// How many tools have phrasings from an earlier run that still hold.
    pub unchanged: usize,
    pub by_hand: usize,
    /// Ranks by words, and has no phrasings, so that a prompt stays the same from one run to the next.
    pub(super) selector: Selector,
}

#[derive(Serialize)]
pub(crate) struct Wanted<'a> {
    #[serde(skip)]
    pub(super) index: usize,
    pub(super) tool: Card<'a>,
    similar_tools: Vec<Card<'a>>,
}

#[derive(Serialize)]
pub(super) struct Card<'a> {
    pub name: &'a str,
    description: &'a str,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    parameters: Vec<&'a str>,
}

impl<'a> Plan<'a> {
    pub fn of(registry: &Registry<'a>, configured: &BTreeMap<String, Enrichment>) -> Result<Self, Failure> {
        let entries = Builder::of_registry(registry).search_texts();
        let mut options = Options { tools: configured.clone(), ..Options::default() };
        options.tools.values_mut().for_each(|enrichment| enrichment.phrasings.clear());
        let selector = Builder::of_registry(registry).options(&options).build().map_err(Failure::new)?;

        let mut plan = Self { wanted: Vec::new(), unchanged: 0, by_hand: 0, selector };
        for (index, entry) in entries.iter().enumerate() {
            let (tool, enrichment) = (Card::of(entry), configured.get(entry.name));
            if !entry.examples.is_empty() || enrichment.is_some_and(is_by_hand) {
                plan.by_hand += 1;
            } else if enrichment.is_some_and(|it| it.generated == Some(tool.stamp(&it.phrasings))) {
                plan.unchanged += 1;
            } else {
                let similar = plan.selector.select(&format!("{} {}", tool.name, tool.description), NEIGHBOURS + 1);
                let similar = similar.map_err(Failure::new)?.into_iter();
                let others = similar.filter(|choice| choice.name != tool.name && choice.score > 0.0).take(NEIGHBOURS);
                let similar_tools = others.map(|choice| Card::brief(&entries[choice.index])).collect();
                plan.wanted.push(Wanted { index, tool, similar_tools });
            }
        }
        Ok(plan)
    }
}

impl Wanted<'_> {
    pub fn name(&self) -> &str {
        self.tool.name
    }
}

impl<'a> Card<'a> {
    fn of(entry: &SearchText<'a>) -> Self {
        let parameters = entry.parameter_names.iter().copied().take(MOST_PARAMETERS).collect();
        Self { name: entry.name, description: start(entry.description, MOST_DESCRIPTION_BYTES), parameters }
    }

    fn brief(entry: &SearchText<'a>) -> Self {
        Self { name: entry.name, description: start(entry.description, MOST_NEIGHBOUR_BYTES), parameters: Vec::new() }
    }

    /// The `generated` key. Its first half tells whether the tool has changed, and its second whether the phrasings have.
    pub fn stamp(&self, phrasings: &[String]) -> String {
        format!("{}-{}", digest(self), digest(&phrasings))
    }
}

/// Whether a person wrote or edited the examples, which are then theirs.
pub(super) fn is_by_hand(enrichment: &Enrichment) -> bool {
    let is_ours = |stamp: &String| stamp.ends_with(&digest(&enrichment.phrasings));
    let is_bare = enrichment.phrasings.is_empty();
    !(enrichment.use_cases.is_empty() && enrichment.generated.as_ref().map_or(is_bare, is_ours))
}

fn digest(value: &impl Serialize) -> String {
    checksum(serde_json::to_vec(value).expect("it has only string keys"))[..8].to_owned()
}

fn start(text: &str, bytes: usize) -> &str {
    &text[..text.floor_char_boundary(bytes)]
}
