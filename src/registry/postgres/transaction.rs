//! Reading one state of the registry, and changing it all at once.

use sqlx::query;

use super::session::Session;
use super::tools::Id;
use crate::project::Failure;

/// Of the tables, and of how tools become terms and vectors.
const VERSION: i32 = 1;
/// The key of the lock that writers share. It spells "schemaco".
const WRITERS: i64 = 0x7363_6865_6d61_636f;

/// What is known of all the tools together.
pub(crate) struct Totals {
    /// The checksum of the model that made the vectors, if there are any.
    pub model: Option<String>,
    pub tools: i64,
    /// Of the tools as they are written.
    pub tokens: i64,
    /// Their lengths for BM25, added up.
    pub length: f64,
    pub last_id: Id,
    /// The sum of their vectors before centring.
    pub sums: Vec<f64>,
    /// The mean that was taken out of the stored vectors.
    pub centres: Vec<f32>,
}

impl Session {
    /// Until [`Self::commit`], every statement sees the registry as it is now.
    pub fn begin_reading(&mut self) -> Result<Totals, Failure> {
        // The lock comes before the snapshot: emptying the vectors for a new model would be seen by an older one.
        // A plan made for any LIMIT, or compiled, takes longer than the whole query should.
        self.script(
            "BEGIN ISOLATION LEVEL REPEATABLE READ READ ONLY;
             LOCK schemacomp.registry IN ACCESS SHARE MODE;
             SET LOCAL plan_cache_mode = force_custom_plan;
             SET LOCAL jit = off",
        )?;
        self.totals()
    }

    /// Waits for any other writer, and calls `on_wait` if there is one. Readers go on.
    pub fn begin_writing(&mut self, on_wait: impl FnOnce()) -> Result<(), Failure> {
        self.script(
            "BEGIN ISOLATION LEVEL READ COMMITTED; SET LOCAL plan_cache_mode = force_custom_plan; SET LOCAL jit = off",
        )?;
        if let (false,) = self.row(query("SELECT pg_try_advisory_xact_lock($1)").bind(WRITERS))? {
            on_wait();
            self.run(query("SELECT pg_advisory_xact_lock($1)").bind(WRITERS))?;
        }
        Ok(())
    }

    /// Makes the tables, and tells whether they were missing.
    pub fn create_if_missing(&mut self) -> Result<bool, Failure> {
        // Read from the catalogue, since the look-up by name may be cached from before the wait for the lock.
        let (has_schema, has_tables): (bool, bool) = self.row(query(
            "SELECT EXISTS (SELECT FROM pg_namespace WHERE nspname = 'schemacomp'),
                    EXISTS (SELECT FROM pg_tables WHERE schemaname = 'schemacomp' AND tablename = 'registry')",
        ))?;
        if !has_schema {
            self.script("CREATE SCHEMA schemacomp")?;
        }
        if !has_tables {
            self.script(include_str!("tables.sql"))?;
            self.run(query("INSERT INTO schemacomp.registry (version) VALUES ($1)").bind(VERSION))?;
        }
        Ok(!has_tables)
    }

    pub fn totals(&mut self) -> Result<Totals, Failure> {
        // By itself, since a newer version may have other columns.
        let (version,): (i32,) = self.row(query("SELECT version FROM schemacomp.registry"))?;
        if version != VERSION {
            return Err(self.failure(format!(
                "the registry's tables are of version {version}, and this schemacomp knows only version {VERSION}\n\
                 Upgrade schemacomp, or use another database."
            )));
        }
        let (model, tools, tokens, length, last_id, sums, centres) =
            self.row(query("SELECT model, tools, tokens, length, last_id, sums, centres FROM schemacomp.registry"))?;
        Ok(Totals { model, tools, tokens, length, last_id, sums, centres })
    }

    pub fn put_totals(&mut self, totals: &Totals) -> Result<(), Failure> {
        let Totals { model, tools, tokens, length, last_id, sums, centres } = totals;
        let update = query(
            "UPDATE schemacomp.registry
             SET model = $1, tools = $2, tokens = $3, length = $4, last_id = $5, sums = $6, centres = $7",
        );
        self.run(update.bind(model).bind(tools).bind(tokens).bind(length).bind(last_id).bind(sums).bind(centres))
    }

    /// Tells the planner of many new rows, which it would otherwise learn of a minute later.
    pub fn analyse(&mut self) -> Result<(), Failure> {
        self.script("ANALYZE schemacomp.tools (id, name), schemacomp.postings (term, block)")
    }

    pub fn commit(&mut self) -> Result<(), Failure> {
        self.script("COMMIT")
    }
}
