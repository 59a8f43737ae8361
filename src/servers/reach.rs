//! Which of several literals a tool's code leads to. It follows names alone, and knows no SDK.

use std::collections::BTreeSet;

use rustc_hash::{FxHashMap, FxHashSet};

use super::code::{Code, Site, plain_name};
use crate::formats::code::{Block, Role};

/// How many definitions in a row are followed.
const MOST_STEPS: usize = 5;

/// A file and a block in it.
pub(super) type Region = (usize, usize);

/// The blocks that hold a sign of some tool, each with that tool's number.
pub(super) type Anchors = BTreeSet<(Region, usize)>;

pub(super) struct Reach<'a> {
    code: &'a Code,
    /// By name, the file and the block around them.
    definitions: FxHashMap<(&'a str, Region), Vec<Region>>,
    /// By name, those at the top of any file, which another may import.
    exported: FxHashMap<&'a str, Vec<Region>>,
}

impl<'a> Reach<'a> {
    pub fn new(code: &'a Code, files: &[usize]) -> Self {
        let mut reach = Self { code, definitions: FxHashMap::default(), exported: FxHashMap::default() };
        for &file in files {
            for (number, block) in code.files[file].outline.blocks.iter().enumerate() {
                let Block { role: Role::Definition, parent: Some(parent), .. } = *block else { continue };
                let name = code.files[file].name_of(number);
                reach.definitions.entry((name, (file, parent))).or_default().push((file, number));
                if parent == 0 {
                    reach.exported.entry(name).or_default().push((file, number));
                }
            }
        }
        reach
    }

    /// Looks in ever wider blocks around `anchor`, as long as they are about this `tool` alone.
    /// `path` has the names of the parameter and of those that it is nested in.
    pub fn around(
        &self,
        (file, block): Region,
        tool: usize,
        anchors: &Anchors,
        path: &[String],
        sites: &[Site],
    ) -> Vec<Site> {
        let outline = &self.code.files[file].outline;
        let is_own = |block: &usize| {
            let inside = outline.inwards(*block);
            anchors.range(((file, inside.start), 0)..((file, inside.end), 0)).all(|(_, owner)| *owner == tool)
        };
        let search = |block| {
            let regions = path.iter().fold(vec![(file, block)], |regions, name| self.narrowed(regions, name, sites));
            Some(self.nearest(regions, sites)).filter(|found| !found.is_empty())
        };
        outline.outwards(block).take_while(is_own).find_map(search).unwrap_or_default()
    }

    pub fn leads_to(&self, region: Region, sites: &[Site]) -> bool {
        !sites.is_empty() && !self.nearest(vec![region], sites).is_empty()
    }

    /// The nearest blocks of that name that lead to one of `sites`. Without any, `regions` as they are.
    fn narrowed(&self, regions: Vec<Region>, name: &str, sites: &[Site]) -> Vec<Region> {
        let name = plain_name(name);
        let is_wanted = |&(file, block): &Region| {
            let own = &self.code.files[file];
            own.outline.blocks[block].role != Role::Group
                && plain_name(own.name_of(block)) == name
                && self.leads_to((file, block), sites)
        };
        let inside =
            |(file, block): Region| self.code.files[file].outline.inwards(block).map(move |inner| (file, inner));
        let named = |layer: Vec<Region>| layer.into_iter().flat_map(inside).filter(is_wanted).collect::<Vec<_>>();
        let nearest = self.layers(regions.clone()).map(named).find(|named| !named.is_empty());
        nearest.unwrap_or(regions)
    }

    fn nearest(&self, regions: Vec<Region>, sites: &[Site]) -> Vec<Site> {
        let within = |layer: Vec<Region>| {
            let layer: FxHashSet<_> = layer.into_iter().collect();
            let is_within = |site: &&Site| {
                let mut around = self.code.files[site.file].outline.outwards(self.code.literal(site).block);
                around.any(|block| layer.contains(&(site.file, block)))
            };
            sites.iter().filter(is_within).cloned().collect::<Vec<_>>()
        };
        self.layers(regions).map(within).find(|found| !found.is_empty()).unwrap_or_default()
    }

    /// The regions, then the definitions that they mention, and so on. Each layer is worked out when it is asked for.
    fn layers(&self, mut layer: Vec<Region>) -> impl Iterator<Item = Vec<Region>> {
        let mut seen: FxHashSet<_> = layer.iter().copied().collect();
        (0..=MOST_STEPS).map(move |step| {
            if step > 0 {
                layer =
                    layer.iter().flat_map(|&region| self.mentioned(region)).filter(|next| seen.insert(*next)).collect();
            }
            layer.clone()
        })
    }

    fn mentioned(&self, (file, block): Region) -> impl Iterator<Item = Region> {
        let own = &self.code.files[file];
        own.outline.mentions_in(block).iter().flat_map(move |mention| {
            let name = &own.source.text[mention.clone()];
            let local = own.outline.outwards(block).find_map(|scope| self.definitions.get(&(name, (file, scope))));
            local.or_else(|| self.exported.get(name)).into_iter().flatten().copied()
        })
    }
}
