//! One transaction that changes tools, and keeps the postings, the vectors and the totals in step with them.

use std::collections::{BTreeMap, BTreeSet};

use rustc_hash::FxHashMap;

use super::changed::Changed;
use super::indexed::Indexed;
use super::model::{self, Embed};
use crate::project::Failure;
use crate::registry::postgres::{Address, Id, Posting, PostingEdits, Session, ToolRow, Totals};
use crate::select::meaning::{Meaning, centres};
use crate::select::open::GET_EMBEDDINGS;
use crate::select::settings::SelectionSettings;

/// How many tools are in memory at once.
const BATCH: usize = 1024;
/// Every vector depends on the mean of all. They are all made again only once that has moved this far.
const MOST_DRIFT: f32 = 0.02;

pub(super) type Row = ToolRow<Indexed>;

/// How a command reaches a shared registry.
pub(crate) struct Access<'a> {
    pub address: Address,
    pub settings: &'a SelectionSettings,
    pub shows_progress: bool,
    pub note: fn(String),
}

pub(super) struct Writer {
    pub session: Session,
    pub totals: Totals,
    pub is_new: bool,
    model: Option<Box<dyn Embed>>,
    /// Whether the stored vectors are all void.
    has_new_model: bool,
    had_vectors: bool,
    written: BTreeSet<Id>,
    texts_embedded: usize,
}

impl Writer {
    pub fn begin(access: &Access, may_create: bool) -> Result<Self, Failure> {
        let mut session = Session::connect(&access.address)?;
        session.begin_writing(|| (access.note)("waiting for another change of the registry to end".to_owned()))?;
        let is_new = may_create && session.create_if_missing()?;
        let totals = session.totals()?;
        let (had_vectors, written) = (totals.model.is_some(), BTreeSet::new());
        Ok(Self { session, totals, is_new, model: None, has_new_model: false, had_vectors, written, texts_embedded: 0 })
    }

    /// Opens the model that the registry is bound to, if any.
    pub fn keep_model(&mut self, access: &Access) -> Result<(), Failure> {
        let Some(stored) = &self.totals.model else {
            let remedy = "`schemacomp registry push --reindex` adds them.";
            let refusal =
                || self.session.failure(format!("the registry has no vectors, so it takes no model\n{remedy}"));
            let is_asked_for = access.settings.model_dir.is_some() && !access.settings.lexical;
            return if is_asked_for { Err(refusal()) } else { Ok(()) };
        };
        self.model = model::open(access.settings, access.shows_progress)?;
        let Some(model) = &self.model else {
            let remedy = if cfg!(feature = "embeddings") { "leave out --lexical" } else { GET_EMBEDDINGS };
            return Err(self.session.failure(format!(
                "the registry has vectors, so a change needs its embedding model\n\
                 To use it, {remedy}. `schemacomp registry push --reindex --lexical` drops the vectors."
            )));
        };
        model::check(&self.session, stored, &**model)
    }

    /// Binds the registry to the model of the settings, or to none, and embeds every tool with it.
    pub fn replace_model(&mut self, access: &Access) -> Result<(), Failure> {
        self.model = model::open(access.settings, access.shows_progress)?;
        if self.model.is_some() {
            self.session.allow_vectors()?;
        }
        self.totals.model = self.model.as_ref().map(|model| model.checksum().to_owned());
        (self.totals.sums, self.has_new_model) = (Vec::new(), true);
        for ids in self.all_ids()?.chunks(BATCH) {
            let mut rows = Vec::from_iter(self.session.tools(ids)?.into_values());
            self.embed(&[], &mut rows)?;
            rows.iter().for_each(|row| self.count_meaning(row, 1.0));
            self.session.put_tools(&rows)?;
        }
        Ok(())
    }

    pub fn all_ids(&mut self) -> Result<Vec<Id>, Failure> {
        self.session.first_ids(self.totals.tools as usize)
    }

    /// Replaces each of these tools with what `edit` makes of it. `None` is a tool that is not there.
    pub fn edit(&mut self, ids: &[Id], mut edit: impl FnMut(Id, Option<Row>) -> Option<Row>) -> Result<(), Failure> {
        for ids in ids.chunks(BATCH) {
            let old: BTreeMap<Id, Row> = self.session.tools(ids)?;
            let (mut new, mut gone) = (Vec::new(), Vec::new());
            for &id in ids {
                match edit(id, old.get(&id).cloned()) {
                    Some(row) => new.push(row),
                    None => gone.push(id),
                }
            }
            let old = Vec::from_iter(old.into_values());
            self.embed(&old, &mut new)?;
            old.iter().for_each(|row| self.count(row, -1));
            new.iter().for_each(|row| self.count(row, 1));
            self.session.edit_postings(posting_edits(&old, &new))?;
            self.session.put_tools(&new)?;
            self.written.extend(new.iter().map(|row| row.id));
            if !gone.is_empty() {
                self.session.delete_tools(&gone)?;
                if self.had_vectors {
                    self.session.delete_vectors(&gone)?;
                }
            }
        }
        Ok(())
    }

    /// Completes `changed` with what only the writer knows.
    pub fn commit(mut self, changed: Changed) -> Result<Changed, Failure> {
        if self.written.len() >= BATCH {
            self.session.analyse()?;
        }
        if self.totals.model.is_some() {
            self.write_vectors()?;
        } else if self.had_vectors {
            self.totals.centres.clear();
            self.session.clear_vectors(None)?;
        }
        self.session.put_totals(&self.totals)?;
        self.session.commit()?;
        self.session.close();
        let (tools, has_vectors) = (self.totals.tools as usize, self.totals.model.is_some());
        Ok(Changed { texts_embedded: self.texts_embedded, tools, has_vectors, ..changed })
    }

    /// Gives the `new` rows their texts' vectors, from the `old` ones where they have them.
    fn embed(&mut self, old: &[Row], new: &mut [Row]) -> Result<(), Failure> {
        let Some(model) = &self.model else {
            new.iter_mut().for_each(|row| row.embedded.clear());
            return Ok(());
        };
        let mut known: FxHashMap<&str, &[f32]> =
            old.iter().flat_map(|row| row.indexed.texts().zip(vectors(row))).collect();
        let wanted = new.iter().flat_map(|row| row.indexed.texts());
        let missing = Vec::from_iter(wanted.filter(|text| !known.contains_key(text)).collect::<BTreeSet<_>>());
        let fresh = model.texts(&missing)?;
        self.texts_embedded += missing.len();
        known.extend(missing.into_iter().zip(fresh.iter().map(Vec::as_slice)));
        let joined = |row: &Row| Vec::from_iter(row.indexed.texts().map(|text| known[text])).concat();
        let embedded = Vec::from_iter(new.iter().map(joined));
        new.iter_mut().zip(embedded).for_each(|(row, embedded)| row.embedded = embedded);
        Ok(())
    }

    /// Adds a tool to the totals, or with a `sign` of -1 takes it out.
    fn count(&mut self, row: &Row, sign: i8) {
        self.totals.tools += i64::from(sign);
        self.totals.tokens += i64::from(sign) * row.indexed.tokens as i64;
        self.totals.length += f64::from(sign) * f64::from(row.indexed.length());
        self.count_meaning(row, sign.into());
    }

    fn count_meaning(&mut self, row: &Row, sign: f64) {
        Meaning::of(vectors(row)).add_to(&mut self.totals.sums, sign);
    }

    fn write_vectors(&mut self) -> Result<(), Failure> {
        let (count, width) = (self.totals.tools as usize, self.totals.sums.len() / 2);
        let now = centres(&self.totals.sums, count);
        let drift = now.iter().zip(&self.totals.centres).map(|(now, then)| (now - then).powi(2)).sum::<f32>().sqrt();
        let ids = if self.has_new_model || drift > MOST_DRIFT {
            self.totals.centres = now;
            self.all_ids()?
        } else {
            self.written.iter().copied().collect()
        };
        if self.has_new_model {
            self.session.clear_vectors(Some(width))?;
        }
        for ids in ids.chunks(BATCH) {
            let (ids, embedded): (Vec<Id>, Vec<Vec<f32>>) = self.session.embedded(ids)?.into_iter().unzip();
            let centred = |texts: &Vec<f32>| Meaning::of(texts.chunks(width)).centred(&self.totals.centres);
            self.session.put_vectors(&ids, &Vec::from_iter(embedded.iter().map(centred)).concat())?;
        }
        if self.has_new_model { self.session.index_vectors(count, width) } else { Ok(()) }
    }
}

/// One for each of the tool's texts, or none in a registry without a model.
fn vectors(row: &Row) -> impl Iterator<Item = &[f32]> {
    row.embedded.chunks(row.embedded.len().checked_div(row.indexed.texts().count()).unwrap_or(0).max(1))
}

fn posting_edits<'a>(old: &'a [Row], new: &'a [Row]) -> PostingEdits<'a> {
    let mut edits = PostingEdits::default();
    for row in old {
        row.indexed.counts().into_keys().for_each(|term| edits.remove(term, row.id));
    }
    for row in new {
        let (tool, length) = (row.id, row.indexed.length());
        row.indexed.counts().into_iter().for_each(|(term, count)| edits.add(term, Posting { tool, count, length }));
    }
    edits
}
