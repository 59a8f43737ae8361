//! From new descriptions to edits of source code.

use std::collections::BTreeMap;

use rustc_hash::FxHashMap;

use super::code::{Code, CodeFile, Site};
use super::locate::{Home, Placed};
use crate::formats::code::{Kind, Role, Splice, rewrite};
use crate::tool::Obstacle;

#[derive(Default)]
pub(super) struct Plan {
    /// By file and offset, with the descriptions that each is for.
    splices: BTreeMap<(usize, usize), (Splice, Vec<usize>)>,
    /// The descriptions that cannot get their new text.
    pub refused: Vec<(usize, Obstacle)>,
}

impl Plan {
    /// `descriptions` are those of all servers, each with the text that it should get. They are known by their index.
    pub fn new(code: &Code, descriptions: &[(&Placed, &str)]) -> Self {
        let mut users: FxHashMap<&Site, Vec<usize>> = FxHashMap::default();
        for (number, (placed, _)) in descriptions.iter().enumerate() {
            placed.home.uses().iter().for_each(|site| users.entry(site).or_default().push(number));
        }
        let is_whole =
            |placed: &Placed| matches!(&placed.home, Home::Written(_, part) if part.len() == placed.text.len());
        let made: Vec<_> = descriptions.iter().map(|(placed, _)| *placed).filter(|placed| !is_whole(placed)).collect();

        let mut plan = Self::default();
        for (site, users) in users {
            let changing: Vec<_> =
                users.iter().copied().filter(|&n| descriptions[n].0.text != descriptions[n].1).collect();
            let Some(&first) = changing.first() else { continue };
            let splice = splice(code, descriptions[first]).and_then(|splice| {
                let agrees = |&other: &usize| self::splice(code, descriptions[other]).is_ok_and(|own| own == splice);
                let is_shared = !users.iter().all(agrees) || made.iter().any(|other| may_include(code, other, site));
                if is_shared { Err(Obstacle::SharedLiteral) } else { Ok(splice) }
            });
            match splice {
                Ok(splice) => plan.add(site.file, splice, changing),
                Err(obstacle) => plan.refused.extend(changing.into_iter().map(|number| (number, obstacle))),
            }
        }
        plan.refuse_overlaps();
        plan
    }

    fn add(&mut self, file: usize, splice: Splice, users: Vec<usize>) {
        if let Some((_, others)) = self.splices.insert((file, splice.span.start), (splice, users.clone())) {
            self.refused.extend(others.into_iter().chain(users).map(|number| (number, Obstacle::SharedLiteral)));
        }
    }

    fn refuse_overlaps(&mut self) {
        let mut end = (0, 0);
        for (&start, (splice, users)) in &self.splices {
            self.refused.extend(users.iter().filter(|_| start < end).map(|&number| (number, Obstacle::SharedLiteral)));
            end = end.max((start.0, splice.span.end));
        }
    }

    /// For each file its new text, if that differs. Only for a plan that refuses nothing.
    pub fn texts(&self, code: &Code) -> Vec<Option<String>> {
        let text = |(number, file): (usize, &CodeFile)| {
            let (old, mut new, mut copied) = (&file.source.text, None, 0);
            for (splice, _) in self.splices.range((number, 0)..(number + 1, 0)).map(|(_, entry)| entry) {
                new.get_or_insert_with(String::new).extend([&old[copied..splice.span.start], &splice.code]);
                copied = splice.span.end;
            }
            new.map(|new| new + &old[copied..])
        };
        code.files.iter().enumerate().map(text).collect()
    }
}

fn splice(code: &Code, (placed, new): (&Placed, &str)) -> Result<Splice, Obstacle> {
    let Home::Written(site, part) = &placed.home else { return Err(Obstacle::SharedLiteral) };
    let (before, after) = (&placed.text[..part.start], &placed.text[part.end..]);
    let own = new.strip_prefix(before).and_then(|rest| rest.strip_suffix(after)).ok_or(Obstacle::Computed)?;
    let file = &code.files[site.file];
    rewrite(&file.source.text, &file.outline, &site.passage, &placed.text[part.clone()], own)
}

/// Whether the passage is a named constant that a description with several parts may have been made from.
fn may_include(code: &Code, other: &Placed, site: &Site) -> bool {
    let literal = code.literal(site);
    literal.kind == Kind::Plain
        && code.files[site.file].outline.blocks[literal.block].role == Role::Definition
        && other.home.site() != Some(site)
        && other.text.contains(&literal.value[site.passage.range.clone()])
}
