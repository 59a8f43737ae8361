//! The inverted index. A row packs one term's tools within one block of ids, so that a query reads a common term in a
//! few rows, and a push rewrites only one of them.

use std::collections::{BTreeMap, BTreeSet};

use integer_encoding::{VarInt, VarIntWriter};
use sqlx::query;

use super::session::Session;
use super::tools::Id;
use crate::project::Failure;

const IDS_IN_A_BLOCK: Id = 4096;
/// A word counts for a multiple of a half.
const STEPS: f32 = 2.0;

/// All that BM25 needs to know of one term in one tool.
#[derive(Clone, Copy)]
pub(crate) struct Posting {
    pub tool: Id,
    pub count: f32,
    pub length: f32,
}

/// Tools to take out of their terms' rows, and then postings to put in.
#[derive(Default)]
pub(crate) struct PostingEdits<'a> {
    gone: BTreeSet<Id>,
    rows: BTreeMap<(&'a str, Id), Vec<Posting>>,
}

impl<'a> PostingEdits<'a> {
    pub fn remove(&mut self, term: &'a str, tool: Id) {
        self.gone.insert(tool);
        self.rows.entry((term, tool / IDS_IN_A_BLOCK)).or_default();
    }

    pub fn add(&mut self, term: &'a str, posting: Posting) {
        self.rows.entry((term, posting.tool / IDS_IN_A_BLOCK)).or_default().push(posting);
    }
}

impl Session {
    /// The postings of each of these terms that has some, in order of id.
    pub fn postings(&mut self, terms: &[&str]) -> Result<BTreeMap<String, Vec<Posting>>, Failure> {
        let select = query("SELECT term, tools FROM schemacomp.postings WHERE term = ANY ($1) ORDER BY term, block");
        let mut postings: BTreeMap<String, Vec<Posting>> = BTreeMap::new();
        for (term, packed) in self.rows::<(String, Vec<u8>)>(select.bind(terms))? {
            postings.entry(term).or_default().extend(unpack(&packed));
        }
        Ok(postings)
    }

    pub fn edit_postings(&mut self, PostingEdits { gone, rows }: PostingEdits) -> Result<(), Failure> {
        let (keys, mut lists): (Vec<(&str, Id)>, Vec<Vec<Posting>>) = rows.into_iter().unzip();
        let (terms, blocks): (Vec<&str>, Vec<Id>) = keys.into_iter().unzip();
        let take = query(
            "DELETE FROM schemacomp.postings
             USING unnest($1::text[], $2::integer[]) WITH ORDINALITY AS edited (term, block, place)
             WHERE postings.term = edited.term AND postings.block = edited.block RETURNING place, tools",
        );
        for (place, packed) in self.rows::<(i64, Vec<u8>)>(take.bind(&terms).bind(&blocks))? {
            lists[place as usize - 1].extend(unpack(&packed).filter(|posting| !gone.contains(&posting.tool)));
        }
        let put = query(
            "INSERT INTO schemacomp.postings
             SELECT * FROM unnest($1::text[], $2::integer[], $3::bytea[]) AS new (term, block, tools) WHERE tools <> ''",
        );
        self.run(put.bind(terms).bind(blocks).bind(Vec::from_iter(lists.into_iter().map(pack))))
    }
}

/// Three variable-length integers for each posting, mostly of a byte: the step from the id before, the count and the length.
fn pack(mut postings: Vec<Posting>) -> Vec<u8> {
    postings.sort_by_key(|posting| posting.tool);
    let (mut packed, mut last) = (Vec::new(), 0);
    for Posting { tool, count, length } in postings {
        for number in [(tool - last) as u32, (count * STEPS) as u32, (length * STEPS) as u32] {
            packed.write_varint(number).expect("a vector takes any bytes");
        }
        last = tool;
    }
    packed
}

fn unpack(mut packed: &[u8]) -> impl Iterator<Item = Posting> {
    let mut next = move || {
        let (number, bytes) = u32::decode_var(packed)?;
        packed = &packed[bytes..];
        Some(number)
    };
    let mut tool = 0;
    std::iter::from_fn(move || {
        tool += next()? as Id;
        Some(Posting { tool, count: next()? as f32 / STEPS, length: next()? as f32 / STEPS })
    })
}
