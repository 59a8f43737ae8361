//! Tokens added up, by what they are spent on and over a run of blocks.

use std::collections::BTreeMap;
use std::rc::Rc;

use super::digest::Digest;

/// Input tokens by what they are spent on.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) struct Parts {
    pub tools: usize,
    /// What the provider adds to a call whatever it holds.
    pub overhead: usize,
    pub system: usize,
    /// What the user and the model said, the calls included.
    pub history: usize,
    pub results: usize,
}

/// What a run of blocks adds to a prompt.
#[derive(Clone, Debug, Default)]
pub(crate) struct Sum<'a> {
    pub parts: Parts,
    /// The digest of the history from its start to the end of the run.
    pub history: Digest,
    /// The tokens of the results among them, by tool.
    pub(super) results: BTreeMap<Option<&'a str>, usize>,
}

/// A run of blocks as it is sent under each of several choices of cuts. The first makes no cut.
#[derive(Clone, Debug)]
pub(crate) struct Fold<'a> {
    pub(super) sums: Rc<[Sum<'a>]>,
    pub(super) choice: usize,
}
