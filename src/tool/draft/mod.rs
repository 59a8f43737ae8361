//! A value under edit that remembers where its parts came from.

mod placement;
mod trace;

use std::collections::BTreeMap;
use std::mem;

use serde_json::Value;

use crate::text::pointer;
use placement::Turnover;
pub(crate) use trace::{Placement, Trace};

/// One change to an object member or an array element. Pointers are relative to the draft's root.
#[derive(Clone, Debug, PartialEq)]
pub(crate) enum Edit {
    Remove(String),
    /// Replaces a value in place, or adds a member. The index after an array's last element, or `-`, appends.
    Set(String, Value),
    /// Takes a value out and then sets it at `to`, which may be an ancestor of `from`.
    Move {
        from: String,
        to: String,
    },
}

/// An edit names a place that the draft does not have.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("cannot edit at {pointer:?}")]
pub(crate) struct EditError {
    pointer: String,
}

fn no_place(pointer: &str) -> EditError {
    EditError { pointer: pointer.to_owned() }
}

/// An edited copy of one part of a document's value.
#[derive(Clone, Debug)]
pub(crate) struct Draft {
    base: String,
    value: Value,
    trace: Trace,
    is_changed: bool,
}

impl Draft {
    /// Starts from `value`, which stands at `base` in its document.
    pub(crate) fn new(base: &str, value: &Value) -> Self {
        Self { base: base.to_owned(), value: value.clone(), trace: Trace::default(), is_changed: false }
    }

    pub(crate) fn base(&self) -> &str {
        &self.base
    }

    pub(crate) fn value(&self) -> &Value {
        &self.value
    }

    pub(crate) fn into_value(self) -> Value {
        self.value
    }

    /// Whether any edit was made.
    pub(crate) fn is_changed(&self) -> bool {
        self.is_changed
    }

    pub(crate) fn trace(&self) -> &Trace {
        &self.trace
    }

    /// Where in the document the value now at `pointer` stood; `None` if it is new.
    /// A replaced value keeps the origin of the one before it, and what it holds is new.
    pub(crate) fn origin(&self, pointer: &str) -> Option<String> {
        self.trace.origin(&self.base, pointer)
    }

    /// Makes the edits of one fix, in order. A new key takes the position of a member that the same call removes
    /// from its object, and otherwise goes last. After an error the draft is half edited and should be dropped.
    pub(crate) fn apply(&mut self, edits: &[Edit]) -> Result<(), EditError> {
        self.is_changed |= !edits.is_empty();
        let mut fix = EditBatch { draft: self, unsettled: BTreeMap::new() };
        let outcome = edits.iter().try_for_each(|edit| fix.apply(edit));
        fix.settle_within("");
        outcome
    }

    /// Keeps the elements at `indices` of the array at `pointer`, in that order. No index may come twice.
    pub(crate) fn rearrange(&mut self, pointer: &str, indices: &[usize]) -> Result<(), EditError> {
        let (elements, traces) = self.array(pointer).ok_or_else(|| no_place(pointer))?;
        let mut is_taken = vec![false; elements.len()];
        if !indices.iter().all(|&index| is_taken.get_mut(index).is_some_and(|taken| !mem::replace(taken, true))) {
            return Err(no_place(pointer));
        }
        let is_identity = indices.iter().copied().eq(0..elements.len());
        *elements = indices.iter().map(|&index| elements[index].take()).collect();
        *traces = indices.iter().map(|&index| mem::take(&mut traces[index])).collect();
        self.is_changed |= !is_identity;
        Ok(())
    }

    /// Puts `value` into an array before the element at `pointer`. Anywhere else it is an [`Edit::Set`].
    pub(crate) fn insert(&mut self, pointer: &str, value: Value) -> Result<(), EditError> {
        let index = pointer::last(pointer).and_then(|token| pointer::index(&token));
        match (pointer::parent(pointer).and_then(|parent| self.array(parent)), index) {
            (Some((elements, traces)), Some(index)) if index <= elements.len() => {
                elements.insert(index, value);
                traces.insert(index, Trace::fresh());
                self.is_changed = true;
                Ok(())
            }
            _ => self.apply(&[Edit::Set(pointer.to_owned(), value)]),
        }
    }

    /// Takes over `part`, a draft of something inside this one that has not been moved or shifted.
    pub(crate) fn graft(&mut self, part: Self) -> Result<(), EditError> {
        let pointer = part.base.strip_prefix(&self.base).filter(|at| self.origin(at).as_ref() == Some(&part.base));
        let target = pointer.and_then(|pointer| self.trace.descend(&mut self.value, pointer));
        let (value, trace) = target.ok_or_else(|| no_place(&part.base))?;
        *value = part.value;
        *trace = Trace { place: trace.place, ..part.trace };
        self.is_changed |= part.is_changed;
        Ok(())
    }

    fn descend(&mut self, pointer: &str) -> Option<(&mut Value, &mut Trace)> {
        self.trace.descend(&mut self.value, pointer)
    }

    fn array(&mut self, pointer: &str) -> Option<(&mut Vec<Value>, &mut Vec<Trace>)> {
        let (value, trace) = self.descend(pointer)?;
        let elements = value.as_array_mut()?;
        let traces = trace.elements_mut(elements.len());
        Some((elements, traces))
    }
}

/// One call of [`Draft::apply`].
struct EditBatch<'d> {
    draft: &'d mut Draft,
    /// By the object's pointer, so an object is settled before its pointer changes.
    unsettled: BTreeMap<String, Turnover>,
}

impl EditBatch<'_> {
    fn apply(&mut self, edit: &Edit) -> Result<(), EditError> {
        match edit {
            Edit::Remove(at) => self.take(at).map(drop).ok_or_else(|| no_place(at)),
            Edit::Set(at, value) => self.put(at, value.clone(), Trace::fresh(), None).ok_or_else(|| no_place(at)),
            Edit::Move { from, to } if from == to => self.draft.descend(from).map(drop).ok_or_else(|| no_place(from)),
            Edit::Move { from, to } if pointer::is_within(to, from) => Err(no_place(to)),
            Edit::Move { from, to } => {
                let origin = self.draft.origin(from);
                let (value, mut trace) = self.take(from).ok_or_else(|| no_place(from))?;
                trace.is_replaced |= origin.is_none();
                trace.moved_from = origin;
                self.put(to, value, trace, Some(from)).ok_or_else(|| no_place(to))
            }
        }
    }

    fn take(&mut self, at: &str) -> Option<(Value, Trace)> {
        let (parent, token) = (pointer::parent(at)?, pointer::last(at)?);
        if self.draft.descend(parent)?.0.is_array() {
            self.settle_within(parent);
            let (elements, traces) = self.draft.array(parent)?;
            let index = pointer::index(&token).filter(|&index| index < elements.len())?;
            return Some((elements.remove(index), traces.remove(index)));
        }
        self.settle_within(at);
        let (value, trace) = self.draft.descend(at)?;
        let taken = (value.take(), mem::replace(trace, Trace { place: Placement::Vacant, ..Trace::default() }));
        self.unsettled.entry(parent.to_owned()).or_default().vacated.push(token.into_owned());
        Some(taken)
    }

    fn put(&mut self, at: &str, value: Value, mut trace: Trace, from: Option<&str>) -> Option<()> {
        self.settle_within(at);
        if let Some((old_value, old_trace)) = self.draft.descend(at) {
            trace.place = old_trace.place;
            trace.moved_from = trace.moved_from.or(old_trace.moved_from.take());
            (*old_value, *old_trace) = (value, trace);
            return Some(());
        }
        trace.place = Placement::New;
        let (parent, token) = (pointer::parent(at)?, pointer::last(at)?);
        match self.draft.descend(parent)? {
            (Value::Array(elements), traces) if token == "-" || pointer::index(&token) == Some(elements.len()) => {
                traces.elements_mut(elements.len()).push(trace);
                elements.push(value);
            }
            (Value::Object(members), traces) => {
                traces.members.insert(token.to_string(), trace);
                if members.insert(token.to_string(), value).is_none() {
                    let inner = from.filter(|from| pointer::is_within(from, parent)).map(|from| &from[parent.len()..]);
                    let source = inner.and_then(|inner| pointer::tokens(inner).next()).map(Into::into);
                    self.unsettled.entry(parent.to_owned()).or_default().added.push((token.into_owned(), source));
                }
            }
            _ => return None,
        }
        Some(())
    }

    fn settle_within(&mut self, root: &str) {
        if self.unsettled.is_empty() {
            return;
        }
        // `0` is the character after `/`.
        let below = self.unsettled.extract_if(format!("{root}/")..format!("{root}0"), |_, _| true);
        let mut due: Vec<_> = below.collect();
        due.extend(self.unsettled.remove_entry(root));
        for (at, turnover) in due {
            if let Some((Value::Object(members), trace)) = self.draft.descend(&at) {
                turnover.settle(members, trace);
            }
        }
    }
}
