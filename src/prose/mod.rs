//! Sentences, guards and shortening: strings in, strings out.

mod identifier;

pub(crate) use identifier::words;
