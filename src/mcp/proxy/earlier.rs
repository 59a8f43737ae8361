//! Keeping the tools of a page apart from those of the pages before it, which the client already has.

use std::collections::HashMap;

use serde_json::value::RawValue;

use super::treatment::compressed;
use crate::lint::Options;
use crate::mcp::message::{self, ToolPage};
use crate::mcp::object::Object;

/// The original text of each tool so far, by the description that it was sent with.
#[derive(Default)]
pub(super) struct EarlierPages(HashMap<String, String>);

impl EarlierPages {
    /// The replacements for a page, given those that it would get alone.
    pub fn keep_apart<'a>(
        &mut self,
        result: &'a RawValue,
        alone: Vec<(&'a RawValue, String)>,
        options: &Options,
    ) -> Vec<(&'a RawValue, String)> {
        let fixed = message::splice(result.get(), &alone);
        let (Some(page), Some(fixed)) =
            (message::object::<ToolPage<'_>>(result.get()), message::object::<ToolPage<'_>>(&fixed))
        else {
            return alone;
        };
        let texts = |page: &ToolPage<'_>| page.tools.iter().map(ToString::to_string).collect::<Vec<_>>();
        let (originals, mut sent) = (texts(&page), texts(&fixed));
        let rivals: Vec<_> = sent.iter().filter_map(|tool| self.0.get(&description(tool)?).cloned()).collect();
        if !rivals.is_empty() {
            sent = compressed(&[&rivals[..], &originals].concat(), options, &|_| {}).split_off(rivals.len());
        }
        if page.next_cursor.is_some() {
            self.0
                .extend(sent.iter().zip(originals).filter_map(|(sent, original)| Some((description(sent)?, original))));
        }
        page.tools.into_iter().zip(sent).collect()
    }
}

fn description(tool: &str) -> Option<String> {
    Object::parse(tool)?.text("description")
}
