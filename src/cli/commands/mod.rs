//! One file a command.

pub(super) mod audit;
pub(super) mod budget;
pub(super) mod check;
pub(super) mod proxy;
pub(super) mod pull;
pub(super) mod rule;
pub(super) mod select;
pub(super) mod tokens;
pub(super) mod trim;
