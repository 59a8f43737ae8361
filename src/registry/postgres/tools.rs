//! The table of tools.

use std::collections::BTreeMap;

use serde::Serialize;
use serde::de::DeserializeOwned;
use sqlx::query;

use super::session::Session;
use crate::project::Failure;
use crate::registry::sent::SentTool;

pub(crate) type Id = i32;

/// No provider takes a name of a quarter the length, and an index entry may not be much longer.
const LONGEST_NAME_BYTES: usize = 1000;

/// `I` is what ranking keeps of a tool.
#[derive(Clone)]
pub(crate) struct ToolRow<I> {
    pub id: Id,
    pub name: String,
    /// Of all that was pushed.
    pub checksum: String,
    pub requires: Vec<Id>,
    pub sent: SentTool,
    pub indexed: I,
    /// The vectors of its texts, end to end.
    pub embedded: Vec<f32>,
}

pub(crate) struct Sendable {
    pub id: Id,
    pub name: String,
    pub requires: Vec<Id>,
    pub sent: SentTool,
}

pub(crate) fn is_storable_name(name: &str) -> bool {
    name.len() <= LONGEST_NAME_BYTES && !name.contains('\0')
}

impl Session {
    /// The id and checksum of each of these tools that is there.
    pub fn find<'n>(
        &mut self,
        names: impl IntoIterator<Item = &'n str>,
    ) -> Result<BTreeMap<String, (Id, String)>, Failure> {
        let names = Vec::from_iter(names.into_iter().filter(|name| is_storable_name(name)));
        if names.is_empty() {
            return Ok(BTreeMap::new());
        }
        let select = query("SELECT name, id, checksum FROM schemacomp.tools WHERE name IN (SELECT unnest($1::text[]))");
        Ok(self.rows(select.bind(names))?.into_iter().map(|(name, id, checksum)| (name, (id, checksum))).collect())
    }

    pub fn first_ids(&mut self, count: usize) -> Result<Vec<Id>, Failure> {
        let rows = self.rows(query("SELECT id FROM schemacomp.tools ORDER BY id LIMIT $1").bind(count as i64))?;
        Ok(rows.into_iter().map(|(id,)| id).collect())
    }

    /// These tools and all that they require, in the registry's order.
    pub fn with_requirements(&mut self, ids: &[Id]) -> Result<Vec<Sendable>, Failure> {
        let select = query(
            "WITH RECURSIVE needed (id) AS (
                 SELECT unnest($1::integer[])
                 UNION SELECT unnest((SELECT requires FROM schemacomp.tools WHERE tools.id = needed.id)) FROM needed)
             SELECT id, name, requires, sent FROM schemacomp.tools WHERE id = ANY (ARRAY(TABLE needed)) ORDER BY id",
        );
        let rows = self.rows(select.bind(ids))?.into_iter();
        rows.map(|(id, name, requires, sent)| Ok(Sendable { id, name, requires, sent: self.decode(sent)? })).collect()
    }

    /// The name of some other tool that requires one of these, and of the one that it requires.
    pub fn dependent(&mut self, ids: &[Id]) -> Result<Option<(String, String)>, Failure> {
        let select = query(
            "SELECT tools.name, required.name
             FROM schemacomp.tools, unnest(tools.requires) AS link (id) JOIN schemacomp.tools AS required USING (id)
             WHERE tools.requires <> '{}' AND link.id = ANY ($1) AND tools.id <> ALL ($1) ORDER BY tools.id LIMIT 1",
        );
        Ok(self.rows(select.bind(ids))?.pop())
    }

    pub fn tools<I: DeserializeOwned>(&mut self, ids: &[Id]) -> Result<BTreeMap<Id, ToolRow<I>>, Failure> {
        let select = query(
            "SELECT id, name, checksum, requires, sent, indexed, embedded FROM schemacomp.tools WHERE id = ANY ($1)",
        );
        let rows = self.rows(select.bind(ids))?.into_iter();
        let tool = |(id, name, checksum, requires, sent, indexed, embedded)| {
            let (sent, indexed, embedded) = (self.decode(sent)?, self.decode(indexed)?, floats(embedded));
            Ok((id, ToolRow { id, name, checksum, requires, sent, indexed, embedded }))
        };
        rows.map(tool).collect()
    }

    /// As [`ToolRow::embedded`].
    pub fn embedded(&mut self, ids: &[Id]) -> Result<Vec<(Id, Vec<f32>)>, Failure> {
        let rows =
            self.rows(query("SELECT id, embedded FROM schemacomp.tools WHERE id = ANY ($1) ORDER BY id").bind(ids))?;
        Ok(rows.into_iter().map(|(id, embedded)| (id, floats(embedded))).collect())
    }

    pub fn put_tools<I: Serialize>(&mut self, tools: &[ToolRow<I>]) -> Result<(), Failure> {
        let upsert = query(
            "INSERT INTO schemacomp.tools (id, name, checksum, requires, sent, indexed, embedded)
             SELECT id, name, checksum, translate(requires, '[]', '{}')::integer[], sent, indexed, embedded
             FROM unnest($1::integer[], $2::text[], $3::text[], $4::text[], $5::text[], $6::text[], $7::bytea[])
                 AS new (id, name, checksum, requires, sent, indexed, embedded)
             ON CONFLICT (id) DO UPDATE SET checksum = excluded.checksum, requires = excluded.requires,
                 sent = excluded.sent, indexed = excluded.indexed, embedded = excluded.embedded",
        );
        let texts = |text: fn(&ToolRow<I>) -> String| Vec::from_iter(tools.iter().map(text));
        let bytes = |tool: &ToolRow<I>| Vec::from_iter(tool.embedded.iter().flat_map(|number| number.to_le_bytes()));
        self.run(
            upsert
                .bind(Vec::from_iter(tools.iter().map(|tool| tool.id)))
                .bind(texts(|tool| tool.name.clone()))
                .bind(texts(|tool| tool.checksum.clone()))
                .bind(texts(|tool| encode(&tool.requires)))
                .bind(texts(|tool| encode(&tool.sent)))
                .bind(texts(|tool| encode(&tool.indexed)))
                .bind(Vec::from_iter(tools.iter().map(bytes))),
        )
    }

    pub fn delete_tools(&mut self, ids: &[Id]) -> Result<(), Failure> {
        self.run(query("DELETE FROM schemacomp.pairs WHERE tool = ANY ($1) OR other = ANY ($1)").bind(ids))?;
        self.run(query("DELETE FROM schemacomp.tools WHERE id = ANY ($1)").bind(ids))
    }

    fn decode<T: DeserializeOwned>(&self, json: String) -> Result<T, Failure> {
        serde_json::from_str(&json).map_err(|error| self.damaged(error))
    }
}

fn encode(value: &impl Serialize) -> String {
    serde_json::to_string(value).expect("the stored types have only string keys")
}

fn floats(bytes: Vec<u8>) -> Vec<f32> {
    bytes.as_chunks().0.iter().copied().map(f32::from_le_bytes).collect()
}
