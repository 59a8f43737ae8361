//! What happened to each part of a draft.

use rustc_hash::FxHashMap;
use serde_json::Value;

use crate::text::pointer;

/// The history of one value. It grows only along edited paths: a value without a trace is where and what it was.
#[derive(Clone, Debug, Default)]
pub(crate) struct Trace {
    pub(crate) place: Placement,
    /// Where in the document the value stood, if it came by a move.
    pub(crate) moved_from: Option<String>,
    /// Whether the value was set, so that nothing inside it has an origin of its own.
    pub(super) is_replaced: bool,
    pub(super) members: FxHashMap<String, Trace>,
    /// Empty, or one for each element.
    pub(super) elements: Vec<Trace>,
}

/// The place that a value holds in its container.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) enum Placement {
    /// The one that its key or index always named.
    #[default]
    Same,
    /// That of the element that had this index.
    Element(usize),
    /// One that the container did not have.
    New,
    /// None any more: the member is dropped when the fix that removed it ends.
    Vacant,
}

impl Trace {
    pub(super) fn fresh() -> Self {
        Self { place: Placement::New, is_replaced: true, ..Self::default() }
    }

    pub(crate) fn member(&self, key: &str) -> Option<&Self> {
        self.members.get(key)
    }

    pub(crate) fn element(&self, index: usize) -> Option<&Self> {
        self.elements.get(index)
    }

    pub(crate) fn has_children(&self) -> bool {
        !self.members.is_empty() || !self.elements.is_empty()
    }

    pub(super) fn is_vacant(&self, key: &str) -> bool {
        self.member(key).is_some_and(|member| member.place == Placement::Vacant)
    }

    /// The traces of an array of `len` elements.
    pub(super) fn elements_mut(&mut self, len: usize) -> &mut Vec<Self> {
        if self.elements.is_empty() {
            self.elements =
                (0..len).map(|index| Self { place: Placement::Element(index), ..Self::default() }).collect();
        }
        &mut self.elements
    }

    /// Where the value at `target` stood, given that this trace's place is `base`.
    pub(super) fn origin(&self, base: &str, target: &str) -> Option<String> {
        let start = self.moved_from.as_deref().unwrap_or(base);
        let mut origin = Some(String::with_capacity(start.len() + target.len()) + start);
        let mut trace = Some(self);
        for token in pointer::tokens(target) {
            if trace.is_some_and(|parent| parent.is_replaced) {
                origin = None;
            }
            trace = trace.and_then(|parent| parent.member(&token).or_else(|| parent.element(pointer::index(&token)?)));
            match (trace.map_or((None, Placement::Same), |trace| (trace.moved_from.as_ref(), trace.place)), &mut origin)
            {
                ((Some(source), _), _) => origin = Some(source.clone()),
                ((None, Placement::Same), Some(origin)) => pointer::push(origin, &token),
                ((None, Placement::Element(index)), Some(origin)) => pointer::push(origin, &index.to_string()),
                _ => origin = None,
            }
        }
        origin
    }

    /// The value at `target` below `value`, whose trace this is, and the trace that goes with it.
    pub(super) fn descend<'d>(
        &'d mut self,
        value: &'d mut Value,
        target: &str,
    ) -> Option<(&'d mut Value, &'d mut Self)> {
        pointer::tokens(target).try_fold((value, self), |(value, trace), token| match value {
            Value::Object(members) if !trace.is_vacant(&token) => {
                Some((members.get_mut(token.as_ref())?, trace.members.entry(token.into_owned()).or_default()))
            }
            Value::Array(elements) => {
                let index = pointer::index(&token)?;
                let trace = trace.elements_mut(elements.len()).get_mut(index)?;
                Some((elements.get_mut(index)?, trace))
            }
            _ => None,
        })
    }
}
