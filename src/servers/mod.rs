//! Tools that live in code: asking the configured servers for them.

mod ask;

pub(crate) use ask::{Servers, ask};
