//! Live MCP servers: reading their tools, and standing in front of them.
//!
//! Both work on the text that the server wrote, so unknown fields and numbers of any size survive.

mod catalogue;
pub(crate) mod gateway;
mod interrupts;
mod message;
mod object;
mod pages;
mod process;
pub(crate) mod proxy;
pub(crate) mod pull;
mod settings;

pub(crate) use catalogue::{Lazy, Patterns, Policy};
pub(crate) use interrupts::Deferral;
pub(crate) use process::Launch;
pub(crate) use settings::{Reach, ServerSettings, USUAL_TIMEOUT};
