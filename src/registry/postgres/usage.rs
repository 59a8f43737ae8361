//! How often tools were called, alone and together.

use sqlx::query;

use super::session::Session;
use super::tools::Id;
use crate::project::Failure;

impl Session {
    /// Adds to the runs that called each tool.
    pub fn add_calls(&mut self, calls: impl Iterator<Item = (Id, i64)>) -> Result<(), Failure> {
        let (tools, runs): (Vec<_>, Vec<_>) = calls.unzip();
        let update = query(
            "UPDATE schemacomp.tools SET calls = calls + new.runs
             FROM unnest($1::integer[], $2::bigint[]) AS new (id, runs) WHERE tools.id = new.id",
        );
        self.run(update.bind(tools).bind(runs))
    }

    /// Adds to the runs that called one tool with another.
    pub fn add_pairs(&mut self, pairs: impl Iterator<Item = (Id, Id, i64)>) -> Result<(), Failure> {
        let (tools, others, runs): (Vec<_>, Vec<_>, Vec<_>) = pairs.collect();
        let upsert = query(
            "INSERT INTO schemacomp.pairs SELECT * FROM unnest($1::integer[], $2::integer[], $3::bigint[])
             ON CONFLICT (tool, other) DO UPDATE SET runs = pairs.runs + excluded.runs",
        );
        self.run(upsert.bind(tools).bind(others).bind(runs))
    }

    /// Up to `most` of each tool's commonest companions: the tool, the companion, their runs together, and all the tool's.
    pub fn companions(&mut self, tools: &[Id], most: usize) -> Result<Vec<(Id, Id, i64, i64)>, Failure> {
        let select = query(
            "SELECT id, other, runs, calls FROM schemacomp.tools, LATERAL (
                 SELECT other, runs FROM schemacomp.pairs WHERE tool = id ORDER BY runs DESC, other LIMIT $2) AS commonest
             WHERE id = ANY ($1)",
        );
        self.rows(select.bind(tools).bind(most as i64))
    }
}
