//! `select --database`.

use std::collections::BTreeSet;
use std::sync::{Mutex, PoisonError};

use super::model::{self, Embed};
use super::shortlist::{Question, Ranked, rank};
use super::writer::Access;
use crate::project::Failure;
use crate::registry::postgres::{Address, Session, Totals};
use crate::select::open::GET_EMBEDDINGS;
use crate::select::options::Options;
use crate::select::store::{Answer, RegistrySize, Store, TakeAnswer};
use crate::tokens::Counter;

/// A registry in Postgres. Each query sees it as it is then.
pub(crate) struct Shared {
    address: Address,
    /// Between queries, unless the last one failed.
    idle: Mutex<Option<Session>>,
    model: Option<Box<dyn Embed>>,
    options: Options,
}

impl Shared {
    pub fn open(Access { address, settings, shows_progress, note }: Access) -> Result<Self, Failure> {
        let mut shared = Self { address, idle: Mutex::default(), model: None, options: settings.options() };
        // Asked first, so that a wrong address does not wait for the model.
        let has_vectors = shared.read(|_, totals| Ok(totals.model.is_some()))?;
        if has_vectors {
            shared.model = model::open(settings, shows_progress)?;
        }
        if shared.model.is_none() && !settings.lexical {
            let remedy =
                if cfg!(feature = "embeddings") { "run `schemacomp registry push --reindex`" } else { GET_EMBEDDINGS };
            note(format!("ranking by words only, as --lexical does; to rank by meaning too, {remedy}"));
        }
        Ok(shared)
    }

    /// Does `job` on one state of the registry.
    fn read<T>(&self, job: impl FnOnce(&mut Session, &Totals) -> Result<T, Failure>) -> Result<T, Failure> {
        let mut idle = self.idle.lock().unwrap_or_else(PoisonError::into_inner);
        let begin = |mut session: Session| session.begin_reading().map(|totals| (session, totals));
        // The server may have closed a connection that stood idle.
        let (mut session, totals) = match idle.take().map(begin) {
            Some(Ok(begun)) => begun,
            _ => begin(Session::connect(&self.address)?)?,
        };
        let outcome = job(&mut session, &totals)?;
        session.commit()?;
        *idle = Some(session);
        Ok(outcome)
    }
}

impl Store for Shared {
    fn answer(&self, query: &str, ks: &[usize], take: TakeAnswer) -> Result<(), Failure> {
        let vector = self.model.as_ref().map(|model| model.query(query)).transpose()?;
        let (Ranked { selector, scores, sent }, whole) = self.read(|session, totals| {
            if totals.tools == 0 {
                return Err(session.failure("the registry has no tools; `schemacomp registry push` adds some"));
            }
            if let (Some(stored), Some(model)) = (&totals.model, &self.model) {
                model::check(session, stored, &**model)?;
            }
            let vector = vector.as_deref().filter(|_| totals.model.is_some());
            let question =
                Question { text: query, vector, k: ks.iter().copied().max().unwrap_or(0), options: &self.options };
            let whole = RegistrySize { tools: totals.tools as usize, tokens: totals.tokens as usize };
            Ok((rank(session, totals, &question)?, whole))
        })?;
        let answer = |&k| Answer::new(selector.explained(query, &scores, k), |index| &sent[index], whole);
        ks.iter().map(answer).try_for_each(take)
    }

    fn unknown<'n>(&self, names: BTreeSet<&'n str>) -> Result<BTreeSet<&'n str>, Failure> {
        let stored = self.read(|session, _| session.find(names.iter().copied()))?;
        Ok(names.into_iter().filter(|&name| !stored.contains_key(name)).collect())
    }

    fn basis(&self) -> String {
        Counter::default().label()
    }
}

impl Drop for Shared {
    fn drop(&mut self) {
        self.idle.get_mut().ok().and_then(Option::take).into_iter().for_each(Session::close);
    }
}
