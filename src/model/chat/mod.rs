//! Asking a chat model: a provider's API, any server that speaks one, or a command.

mod client;
mod command;
mod endpoint;
mod exchange;
mod kept;
mod post;
mod spending;
#[cfg(test)]
mod tests;
mod wire;

pub(crate) use client::{Chat, ChatSettings};
pub(crate) use endpoint::Endpoint;
pub(crate) use exchange::{Answer, Call, ChatError, Ending, Function, Prompt};
pub(crate) use spending::Spending;
