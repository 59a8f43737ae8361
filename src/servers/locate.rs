//! Where in the source code each description is written.

use std::ops::Range;

use rayon::prelude::*;
use rustc_hash::FxHashMap;

use super::code::{Code, Site, plain_name};
use super::index::Index;
use super::reach::{Anchors, Reach, Region};
use crate::formats::code::{Kind, Role, squashed};
use crate::tool::{Description, Obstacle, Tool, parameter_at};

/// A description of a server's.
pub(super) struct Placed {
    /// From the root of the answer.
    pub pointer: String,
    pub text: String,
    pub home: Home,
}

pub(super) enum Home {
    /// The passage is this part of the description. Any rest is a named constant, or the SDK's frame for a docstring.
    Written(Site, Range<usize>),
    /// The passage is the largest fixed part.
    Computed(Site),
    Ambiguous(Vec<Site>),
    Missing,
}

impl Home {
    /// What a finding points at.
    pub fn site(&self) -> Option<&Site> {
        match self {
            Self::Written(site, _) | Self::Computed(site) => Some(site),
            Self::Ambiguous(_) | Self::Missing => None,
        }
    }

    /// The passages whose change could change the description.
    pub fn uses(&self) -> &[Site] {
        if let Self::Ambiguous(sites) = self { sites } else { self.site().map_or(&[], std::slice::from_ref) }
    }

    pub fn obstacle(&self) -> Option<Obstacle> {
        match self {
            Self::Written(..) => None,
            Self::Computed(_) => Some(Obstacle::Computed),
            Self::Ambiguous(_) => Some(Obstacle::FoundTwice),
            Self::Missing => Some(Obstacle::NotFound),
        }
    }
}

pub(super) fn locate(code: &Code, files: &[usize], tools: &[Tool<'_>]) -> Vec<Placed> {
    let locator = Locator::new(code, files, tools);
    let place = |(number, tool): (usize, &Tool<'_>)| {
        let place = |Description { pointer, text }| Placed {
            home: locator.home(number, &pointer, text),
            pointer: [tool.pointer(), &pointer].concat(),
            text: text.to_owned(),
        };
        tool.descriptions().into_iter().map(place).collect::<Vec<_>>()
    };
    tools.par_iter().enumerate().flat_map_iter(place).collect()
}

struct Locator<'a> {
    code: &'a Code,
    index: Index<'a>,
    reach: Reach<'a>,
    /// For each tool, where its description stands if that is in one place only.
    described: Vec<Option<Region>>,
    /// For each tool, the strings and definitions that have its name.
    named: Vec<Vec<Region>>,
    descriptions: Anchors,
    descriptions_and_names: Anchors,
}

impl<'a> Locator<'a> {
    fn new(code: &'a Code, files: &[usize], tools: &[Tool<'_>]) -> Self {
        let index = Index::new(code, files);
        let reach = Reach::new(code, files);
        let only_place = |tool: &Tool<'_>| match &index.whole(&squashed(tool.description()?), None)[..] {
            [site] => Some((site.file, code.literal(site).block)),
            sites => docstring_with_parameters(code, &index, &reach, tool, sites),
        };
        let described: Vec<_> = tools.iter().map(only_place).collect();
        let named = places_of_names(code, files, tools);
        let descriptions: Anchors = described.iter().zip(0..).filter_map(|(at, tool)| Some(((*at)?, tool))).collect();
        let names = named.iter().zip(0..).flat_map(|(places, tool)| places.iter().map(move |at| (*at, tool)));
        let descriptions_and_names = names.chain(descriptions.iter().copied()).collect();
        Self { code, index, reach, described, named, descriptions, descriptions_and_names }
    }

    fn home(&self, tool: usize, pointer: &str, text: &str) -> Home {
        let path: Vec<_> = parameter_at(pointer).iter().flat_map(|path| path.split('.')).map(str::to_owned).collect();
        let (words, parameter) = (squashed(text), path.last().map(String::as_str));
        let mut sites = self.index.whole(&words, parameter);
        if sites.len() > 1 {
            let reached = self.reached(tool, &path, &sites);
            // Within one tool, `description=` beats an equal title or docstring.
            let labelled: Vec<_> = reached.iter().filter(|site| self.index.is_labelled(site)).cloned().collect();
            sites = [labelled, reached].into_iter().find(|sites| !sites.is_empty()).unwrap_or(sites);
        }
        match &sites[..] {
            [] => self.home_of_part(tool, &path, text, &words).unwrap_or(Home::Missing),
            [site] if self.code.literal(site).kind == Kind::Fragment => Home::Computed(site.clone()),
            [site] => Home::Written(site.clone(), 0..text.len()),
            _ => Home::Ambiguous(sites),
        }
    }

    /// A part could be anybody's, so it counts only if the tool's own code leads to it.
    fn home_of_part(&self, tool: usize, path: &[String], text: &str, words: &str) -> Option<Home> {
        let parts = self.index.parts(words, path.last().map(String::as_str));
        let sites: Vec<_> = parts.iter().map(|(site, _)| site.clone()).collect();
        let reached = self.reached(tool, path, Some(&sites).filter(|sites| !sites.is_empty())?);
        let (site, part) =
            parts.into_iter().filter(|(site, _)| reached.contains(site)).max_by_key(|(_, part)| part.len())?;
        let is_literal = |rest: &str| rest.is_empty() || !self.index.whole(rest, None).is_empty();
        let is_written = match self.code.literal(&site).kind {
            Kind::Docstring => true,
            Kind::Plain => is_literal(words[..part.start].trim()) && is_literal(words[part.end..].trim()),
            Kind::Fragment => false,
        };
        if !is_written {
            return Some(Home::Computed(site));
        }
        let (part, literal) = (unsquashed(text, words, part), self.code.literal(&site));
        // The white space at a string's ends is its own, where it is served.
        let start = part.start.checked_sub(site.passage.range.start).filter(|_| literal.kind == Kind::Plain);
        let whole = start.map(|start| start..start + literal.value.len());
        Some(Home::Written(site, whole.filter(|whole| text.get(whole.clone()) == Some(&literal.value)).unwrap_or(part)))
    }

    /// Those of `sites` that belong to the tool, going by the code around its description or else around its name.
    fn reached(&self, tool: usize, path: &[String], sites: &[Site]) -> Vec<Site> {
        let around = |anchor, anchors| self.reach.around(anchor, tool, anchors, path, sites);
        let mut found = self.described[tool].map(|anchor| around(anchor, &self.descriptions)).unwrap_or_default();
        if found.is_empty() {
            let by_name: Vec<_> =
                self.named[tool].iter().flat_map(|&anchor| around(anchor, &self.descriptions_and_names)).collect();
            found = sites.iter().filter(|site| by_name.contains(site)).cloned().collect();
        }
        found
    }
}

/// A tool often has the docstring of the function that it calls. Its own leads to more of its parameters' texts.
fn docstring_with_parameters(
    code: &Code,
    index: &Index<'_>,
    reach: &Reach<'_>,
    tool: &Tool<'_>,
    sites: &[Site],
) -> Option<Region> {
    if sites.is_empty() || sites.iter().any(|site| code.literal(site).kind != Kind::Docstring) {
        return None;
    }
    let places =
        |Description { pointer, text }| Some(index.whole(&squashed(text), parameter_at(&pointer)?.rsplit('.').next()));
    let parameters: Vec<_> = tool.descriptions().into_iter().filter_map(places).collect();
    let scored = |site: &Site| {
        let region = (site.file, code.literal(site).block);
        (parameters.iter().filter(|sites| reach.leads_to(region, sites)).count(), region)
    };
    let mut scores: Vec<_> = sites.iter().map(scored).collect();
    scores.sort_unstable();
    let [.., (second, _), (most, region)] = scores[..] else { return None };
    (most > second).then_some(region)
}

fn places_of_names(code: &Code, files: &[usize], tools: &[Tool<'_>]) -> Vec<Vec<Region>> {
    let exact: FxHashMap<_, _> = tools.iter().map(Tool::name).zip(0_usize..).collect();
    let plain: FxHashMap<_, _> = tools.iter().map(|tool| plain_name(tool.name())).zip(0_usize..).collect();
    let mut places = vec![Vec::new(); tools.len()];
    for &file in files {
        let (own, outline) = (&code.files[file], &code.files[file].outline);
        let defined = |block: usize| {
            let is_definition = outline.blocks[block].role == Role::Definition;
            is_definition.then(|| plain.get(&plain_name(own.name_of(block)))).flatten()
        };
        let strings = outline.literals.iter().filter_map(|one| Some((exact.get(one.value.as_str())?, one.block)));
        let definitions = (0..outline.blocks.len()).filter_map(|block| Some((defined(block)?, block)));
        for (&tool, block) in strings.chain(definitions) {
            // Within another tool's function, it is a variable or a value that happens to have the name.
            if outline.outwards(block).filter_map(defined).last().is_none_or(|owner| *owner == tool) {
                places[tool].push((file, block));
            }
        }
    }
    places
}

/// The part of `text` that became `part` of its squashed `words`.
fn unsquashed(text: &str, words: &str, part: Range<usize>) -> Range<usize> {
    let count = |words: &str| words.chars().filter(|character| *character != ' ').count();
    let visible: Vec<_> = text.char_indices().filter(|(_, character)| !character.is_whitespace()).collect();
    let (last, character) = visible[count(&words[..part.end]) - 1];
    visible[count(&words[..part.start])].0..last + character.len_utf8()
}
