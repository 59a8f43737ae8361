//! Text and the values in it: encodings, lines, pointers and the words of a name.

mod encoding;
pub(crate) mod identifier;
mod limits;
pub(crate) mod lines;
pub(crate) mod pointer;
mod value;

pub(crate) use encoding::{DecodeError, Encoding, decode};
pub use limits::{MAX_BYTES, MAX_DEPTH};
pub(crate) use value::{joined, member, same_in_order};
