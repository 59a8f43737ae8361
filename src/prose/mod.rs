//! Reading and shortening descriptions: strings in, strings out.
//!
//! A description is split into tokens (`token`), which get their cues from the word lists (`lexicon`) and are
//! grouped into sentences and lists (`outline`). To shorten it, `segment` finds the units that can go, `score` says
//! how much each would be missed, `choose` picks, `references` restores what the rest speaks of, and `render`
//! writes what is left.

mod arguments;
mod choose;
mod cue;
mod default;
mod default_value;
mod echo;
mod index;
mod lexer;
mod lexicon;
mod name_echo;
mod outline;
mod references;
mod render;
mod score;
mod segment;
mod shorten;
mod subject;
#[cfg(test)]
mod tests;
mod token;
mod whitespace;

pub(crate) use arguments::move_arguments;
pub(crate) use default::{with_default, with_sentence};
pub(crate) use default_value::{is_default_stated, shown_default};
pub(crate) use echo::without_echoes;
pub(crate) use lexicon::warm_up;
#[cfg(feature = "train")]
pub(crate) use score::{Labelled, train};
pub(crate) use shorten::{Shortener, adds_to};
pub(crate) use subject::{Parameter, Subject};
pub(crate) use whitespace::tidy;
