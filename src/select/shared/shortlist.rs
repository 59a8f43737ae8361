//! From a whole registry to the few tools that could be chosen for one query.

use std::collections::{BTreeMap, BTreeSet};

use rustc_hash::FxHashSet;
use serde_json::Value;

use super::indexed::key;
use crate::project::Failure;
use crate::registry::SentTool;
use crate::registry::postgres::{Id, Posting, Session, Totals};
use crate::select::choice::Registered;
use crate::select::companions::{Companions, share};
use crate::select::lexical::{Lexical, query_terms};
use crate::select::names::Names;
use crate::select::options::Options;
use crate::select::scores::{LEADERS, Scores, Spread, best};
use crate::select::selector::Selector;
use crate::select::terms::{Term, words};

/// How far below the last place a tool may stand, by words or by meaning, and still be looked at.
const MARGIN: usize = 100;
/// How many tools tell the spread of a query's cosines. That is good to about 3%.
const SAMPLE: usize = 500;

/// A selector over just the tools that matter, with the scores that they have in the whole registry.
pub(super) struct Ranked {
    pub selector: Selector,
    pub scores: Scores,
    pub sent: Vec<SentTool>,
}

pub(super) struct Question<'a> {
    pub text: &'a str,
    pub vector: Option<&'a [f32]>,
    /// The largest that will be asked for.
    pub k: usize,
    pub options: &'a Options,
}

struct Shortlist<'a> {
    session: &'a mut Session,
    /// Of every tool, by id.
    bm25: Vec<f32>,
    /// The query's vector, with the spreads of BM25 and of the cosines.
    meaning: Option<(&'a [f32], [Spread; 2])>,
    /// In order.
    ids: Vec<Id>,
    cosines: BTreeMap<Id, f32>,
    shares: BTreeMap<(Id, Id), f32>,
}

pub(super) fn rank(session: &mut Session, totals: &Totals, question: &Question) -> Result<Ranked, Failure> {
    let Question { text, vector, k, options } = *question;
    let tool_count = totals.tools as usize;
    let [front, depth] = [0, MARGIN].map(|margin| k.max(LEADERS).saturating_add(margin).min(tool_count));
    let lexical = lexical(session, totals, text)?;
    let bm25 = lexical.score(&lexical.read(text));
    let mut candidates = Vec::from_iter(best(&bm25, depth).into_iter().filter(|&id| bm25[id] > 0.0).map(|id| id as Id));
    let mut meaning = None;
    if let Some(vector) = vector {
        let sample = session.sampled_cosines(vector, SAMPLE)?;
        meaning = Some((vector, [Spread::of(&bm25, tool_count), Spread::of(&sample, sample.len())]));
        candidates.extend(session.nearest(vector, depth)?);
    } else if candidates.len() < front {
        candidates.extend(session.first_ids(front)?);
    }

    let mut list =
        Shortlist { session, bm25, meaning, ids: Vec::new(), cosines: BTreeMap::new(), shares: BTreeMap::new() };
    list.add(candidates)?;
    // A tool further down gets in only as a companion, a pin or a requirement.
    list.ids = Vec::from_iter(BTreeSet::from_iter(list.best(front)));
    let most_companions = depth.saturating_add(options.expand).min(tool_count);
    list.add_companions(LEADERS, most_companions)?;
    if options.expand > 0 {
        list.add_companions(k, most_companions)?;
    }
    let always = pins(list.session, &options.always)?;
    let tools = list.session.with_requirements(&[&list.ids[..], &always].concat())?;
    list.add(tools.iter().map(|tool| tool.id))?;
    if tools.len() != list.ids.len() {
        return Err(list.session.damaged("an indexed tool is missing"));
    }

    let places = |ids: &[Id]| ids.iter().filter_map(|&id| list.place(id)).collect();
    let (tools, sent) = tools
        .into_iter()
        .map(|tool| {
            (Registered { name: tool.name, definition: Value::Null, requires: places(&tool.requires) }, tool.sent)
        })
        .unzip();
    let selector = Selector {
        tools,
        lexical: lexical.narrowed(&Vec::from_iter(list.ids.iter().map(|&id| id as usize))),
        #[cfg(feature = "embeddings")]
        semantic: None,
        companions: list.companions(),
        always: places(&always),
        expand: options.expand,
    };
    Ok(Ranked { selector, scores: list.scores(), sent })
}

/// The part of the index that the query touches, with ids for places.
fn lexical(session: &mut Session, totals: &Totals, query: &str) -> Result<Lexical, Failure> {
    let terms: FxHashSet<Term> = words(query).iter().flat_map(|word| query_terms(word)).map(|(term, _)| term).collect();
    let terms = Vec::from_iter(terms.into_iter().map(|term| (key(&term), term)));
    let postings = session.postings(&Vec::from_iter(terms.iter().map(|(key, _)| key.as_str())))?;
    let holder = |&Posting { tool, count, length }| (tool as usize, count, length);
    let holders = terms.into_iter().filter_map(|(key, term)| Some((term, postings.get(&key)?.iter().map(holder))));
    Ok(Lexical::of_holders(totals.last_id as usize + 1, totals.tools as usize, totals.length as f32, holders))
}

fn pins(session: &mut Session, always: &[String]) -> Result<Vec<Id>, Failure> {
    let stored = session.find(always.iter().map(String::as_str))?;
    let names = Names::new(stored.iter().map(|(name, (id, _))| (name.as_str(), *id as usize)), false);
    Ok(names.pins(always).map_err(Failure::new)?.into_iter().map(|id| id as Id).collect())
}

impl Shortlist<'_> {
    fn add(&mut self, ids: impl IntoIterator<Item = Id>) -> Result<(), Failure> {
        self.ids.extend(ids);
        self.ids.sort_unstable();
        self.ids.dedup();
        let missing = Vec::from_iter(self.ids.iter().copied().filter(|id| !self.cosines.contains_key(id)));
        if let Some((vector, _)) = self.meaning.filter(|_| !missing.is_empty()) {
            self.cosines.extend(self.session.cosines(vector, &missing)?);
        }
        Ok(())
    }

    /// Adds the companions of the best tools.
    fn add_companions(&mut self, leaders: usize, most: usize) -> Result<(), Failure> {
        let pairs = self.session.companions(&self.best(leaders), most)?;
        self.shares.extend(pairs.iter().map(|&(tool, other, together, calls)| ((tool, other), share(together, calls))));
        self.add(pairs.into_iter().map(|(_, other, ..)| other))
    }

    fn best(&self, count: usize) -> Vec<Id> {
        best(&self.scores().total, count).into_iter().map(|place| self.ids[place]).collect()
    }

    fn scores(&self) -> Scores {
        let bm25 = self.ids.iter().map(|&id| self.bm25[id as usize]).collect();
        let cosines = || self.ids.iter().map(|id| self.cosines.get(id).copied().unwrap_or_default()).collect();
        Scores::among(bm25, self.meaning.map(|(_, spreads)| (cosines(), spreads)), &self.companions())
    }

    fn companions(&self) -> Companions {
        let placed = self
            .shares
            .iter()
            .filter_map(|(&(tool, other), &share)| Some((self.place(tool)?, self.place(other)?, share)));
        Companions::of_shares(self.ids.len(), placed)
    }

    fn place(&self, id: Id) -> Option<usize> {
        self.ids.binary_search(&id).ok()
    }
}
