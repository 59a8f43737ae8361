//! Weighing the tools in some files, for `tokens` and `budget`.

use std::cmp::Reverse;

use rayon::prelude::*;

use super::change::Changes;
use super::inventory::{Inventory, Uncounted};
use super::skipped::passed_over;
use super::weigh::weigh;
use crate::lint::{self, Options};
use crate::project::{Failure, FileError, Input, LoadedFile, Scope, Sources, discover, no_tools, sources_at};
use crate::servers::Review;
use crate::tokens::Counter;
use crate::tool;

pub(crate) struct Survey {
    pub inventory: Inventory,
    pub changes: Option<Changes>,
    /// What could not be read.
    pub errors: Vec<FileError>,
    inputs: Vec<Input>,
}

impl Survey {
    pub fn of(scope: &Scope, counter: Counter, options: &Options) -> Result<Self, Failure> {
        let discovery = discover(scope);
        let sources = Sources::read(&discovery.inputs);
        let loaded = sources.parse();
        let errors = [&discovery.errors[..], &loaded.errors].concat();
        if loaded.files.is_empty() && !scope.query.allow_empty && errors.is_empty() {
            return Err(no_tools(discovery.inputs.len()));
        }
        let unreadable = errors.iter().map(|error| error.file.clone()).collect();
        let skipped =
            Uncounted { unreadable, without_tools: loaded.without_tools, ..passed_over(&scope.roots(), &discovery) };
        let review = Review::of(&discovery.inputs, options, &counter)?;
        let weighed: Vec<_> =
            loaded.files.par_iter().map(|file| weigh_with_fix(file, &review, &counter, options)).collect();
        let mut inventory = Inventory { counter, skipped, ..Inventory::default() };
        weighed.into_iter().for_each(|file| inventory.add(file));
        inventory.tools.sort_by_key(|tool| Reverse(tool.tokens));
        Ok(Self { inventory, changes: None, errors, inputs: discovery.inputs })
    }

    /// Works out the changes since this branch left `revision`. Returns the files that were malformed then.
    pub fn compare_with(&mut self, revision: &str, scope: &Scope) -> Result<Vec<FileError>, Failure> {
        let sources = sources_at(revision, scope, &self.inputs)?;
        let (loaded, counter, mut before) = (sources.parse(), &self.inventory.counter, Inventory::default());
        let weigh = |file: &LoadedFile| weigh(&file.source.name, &file.document, &file.tools(), counter, |_| None);
        loaded.files.par_iter().map(weigh).collect::<Vec<_>>().into_iter().for_each(|file| before.add(file));
        self.changes = Some(Changes::between(revision.to_owned(), &before, &self.inventory));
        Ok(loaded.errors)
    }
}

fn weigh_with_fix(file: &LoadedFile, review: &Review, counter: &Counter, options: &Options) -> Inventory {
    let tools = file.tools();
    if let Some(server) = review.servers.iter().find(|server| server.source.location == file.source.location) {
        let fixed = tool::find(&server.intended);
        return weigh(&file.source.name, &file.document, &tools, counter, |index| {
            Some(counter.tool(fixed.get(index)?))
        });
    }
    let drafts = lint::drafts(&file.document, &tools, options, Some(&file.source.location));
    let after_fix = |index: usize| Some(counter.tool(&tools[index].with_value(drafts[index].value())));
    weigh(&file.source.name, &file.document, &tools, counter, after_fix)
}
