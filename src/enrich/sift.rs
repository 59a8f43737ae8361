//! Dropping the phrasings that lead to another tool.

use rayon::prelude::*;

use super::plan::{Plan, Wanted};
use crate::project::Failure;
use crate::registry::Registry;
use crate::select::{SelectionSettings, open_selector};

pub(crate) struct Sifted<'a> {
    pub(super) wanted: &'a Wanted<'a>,
    pub(super) kept: Vec<String>,
    /// Each with the tool that it found.
    pub(super) dropped: Vec<(String, String)>,
}

/// The best phrasings share no word with their tool, so each is asked of an index that has them all. Dropping some changes
/// the index, so that is repeated until every one that is left finds its own tool first.
pub(crate) fn sift<'a>(
    registry: &Registry,
    plan: &Plan,
    mut settings: SelectionSettings,
    written: impl Iterator<Item = (&'a Wanted<'a>, Vec<String>)>,
    shows_progress: bool,
) -> Result<Vec<Sifted<'a>>, Failure> {
    // Once it is indexed, a phrasing can find itself although it is plainly another tool's. Those go beforehand.
    let without_rivals = |(wanted, mut kept): (&'a Wanted, Vec<String>)| {
        let mut dropped = Vec::new();
        kept.retain(|phrasing| {
            let rival = plan.selector.rival(phrasing, wanted.index);
            dropped.extend(rival.map(|rival| (phrasing.clone(), rival.to_owned())));
            rival.is_none()
        });
        Sifted { wanted, kept, dropped }
    };
    let mut tools = Vec::from_iter(written.map(without_rivals));
    settings.always.clear();
    let mut is_settled = tools.is_empty();
    while !is_settled {
        for Sifted { wanted, kept, .. } in &tools {
            settings.tools.entry(wanted.name().to_owned()).or_default().phrasings.clone_from(kept);
        }
        let selector = open_selector(registry, &[], &settings, shows_progress, drop)?;
        let sift_one = |tool: &mut Sifted| {
            let before = tool.kept.len();
            for phrasing in std::mem::take(&mut tool.kept) {
                match selector.select(&phrasing, 1).map_err(Failure::new)?[0].name {
                    first if first == tool.wanted.name() => tool.kept.push(phrasing),
                    other => tool.dropped.push((phrasing, other.to_owned())),
                }
            }
            Ok::<_, Failure>(tool.kept.len() == before)
        };
        is_settled = tools.par_iter_mut().map(sift_one).try_reduce(|| true, |a, b| Ok(a && b))?;
    }
    Ok(tools)
}
