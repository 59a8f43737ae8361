//! The vectors that a query is compared with, in pgvector. Each has length 1, so an inner product is a cosine.

use sqlx::{AssertSqlSafe, query};

use super::session::Session;
use super::tools::Id;
use crate::project::Failure;

/// pgvector's limit on `hnsw.ef_search`.
const WIDEST_SEARCH: usize = 1000;
/// What the HNSW graph takes for a tool besides its vector, with room to spare.
const LINK_BYTES: usize = 1000;

impl Session {
    /// Fails unless the database can hold vectors.
    pub fn allow_vectors(&mut self) -> Result<(), Failure> {
        self.need_pgvector()?;
        // Multiplying by 2^32 over the golden ratio spreads any run of ids evenly, which makes a fair sample.
        self.script(
            "CREATE TABLE IF NOT EXISTS schemacomp.vectors (
                 tool integer PRIMARY KEY,
                 draw bigint GENERATED ALWAYS AS (tool * 2654435769 % 4294967296) STORED UNIQUE,
                 vector vector NOT NULL)",
        )
    }

    /// Empties the table, for vectors of another width or for none. Queries wait from here to the commit.
    pub fn clear_vectors(&mut self, width: Option<usize>) -> Result<(), Failure> {
        self.script(
            "LOCK schemacomp.registry;
             DROP INDEX IF EXISTS schemacomp.vectors_nearest;
             TRUNCATE schemacomp.vectors",
        )?;
        let alter = |width| AssertSqlSafe(format!("ALTER TABLE schemacomp.vectors ALTER vector TYPE vector({width})"));
        width.map_or(Ok(()), |width| self.script(alter(width)))
    }

    /// Builds the index after [`Self::clear_vectors`], which is far quicker than adding to it.
    pub fn index_vectors(&mut self, count: usize, width: usize) -> Result<(), Failure> {
        // A graph that does not fit is built on disk. Workers would need it in shared memory, which containers lack.
        let megabytes = ((count * (4 * width + LINK_BYTES)) >> 20).clamp(64, 1024);
        self.run(query("SELECT set_config('maintenance_work_mem', $1, true)").bind(format!("{megabytes}MB")))?;
        self.script(
            "SET LOCAL max_parallel_maintenance_workers = 0;
             CREATE INDEX vectors_nearest ON schemacomp.vectors USING hnsw (vector vector_ip_ops);
             ANALYZE schemacomp.vectors (tool, draw)",
        )
    }

    /// `vectors` has one for each tool, end to end.
    pub fn put_vectors(&mut self, tools: &[Id], vectors: &[f32]) -> Result<(), Failure> {
        let upsert = query(
            "INSERT INTO schemacomp.vectors (tool, vector)
             SELECT tool, (($2::real[])[(place - 1) * $3 + 1 : place * $3])::vector
             FROM unnest($1::integer[]) WITH ORDINALITY AS new (tool, place)
             ON CONFLICT (tool) DO UPDATE SET vector = excluded.vector WHERE vectors.vector <> excluded.vector",
        );
        self.run(upsert.bind(tools).bind(vectors).bind((vectors.len() / tools.len().max(1)) as i64))
    }

    pub fn delete_vectors(&mut self, tools: &[Id]) -> Result<(), Failure> {
        self.run(query("DELETE FROM schemacomp.vectors WHERE tool = ANY ($1)").bind(tools))
    }

    /// The `count` tools nearest to a vector, or nearly. There must be that many.
    pub fn nearest(&mut self, vector: &[f32], count: usize) -> Result<Vec<Id>, Failure> {
        let breadth = (2 * count).min(WIDEST_SEARCH);
        self.run(query("SELECT set_config('hnsw.ef_search', $1, true)").bind(breadth.to_string()))?;
        let mut search = |sql: &'static str| self.rows::<(Id,)>(query(sql).bind(vector).bind(count as i64));
        let mut rows = search("SELECT tool FROM schemacomp.vectors ORDER BY vector <#> $1::real[]::vector LIMIT $2")?;
        // The index gives no more than its breadth, less the replaced rows that it still holds. A sum cannot use it.
        if rows.len() < count {
            rows = search(
                "SELECT tool FROM schemacomp.vectors ORDER BY (vector <#> $1::real[]::vector) + 0, tool LIMIT $2",
            )?;
        }
        Ok(rows.into_iter().map(|(tool,)| tool).collect())
    }

    pub fn cosines(&mut self, vector: &[f32], tools: &[Id]) -> Result<Vec<(Id, f32)>, Failure> {
        let select =
            query("SELECT tool, -(vector <#> $1::real[]::vector)::real FROM schemacomp.vectors WHERE tool = ANY ($2)");
        self.rows(select.bind(vector).bind(tools))
    }

    /// The cosines of up to `count` tools, the same ones each time.
    pub fn sampled_cosines(&mut self, vector: &[f32], count: usize) -> Result<Vec<f32>, Failure> {
        let select =
            query("SELECT -(vector <#> $1::real[]::vector)::real FROM schemacomp.vectors ORDER BY draw LIMIT $2");
        Ok(self.rows(select.bind(vector).bind(count as i64))?.into_iter().map(|(cosine,)| cosine).collect())
    }
}
