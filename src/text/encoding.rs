//! Bytes to text and back.

use std::borrow::Cow;
use std::iter;

use encoding_rs::{UTF_8, UTF_16BE, UTF_16LE};

use super::limits::MAX_BYTES;
use super::lines::{LineIndex, Position};

/// How a text was stored.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) enum Encoding {
    #[default]
    Utf8,
    Utf8WithBom,
    Utf16Le,
    Utf16Be,
}

/// Why bytes are not a text that we read.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub(crate) enum DecodeError {
    #[error("larger than the limit of {} MiB", MAX_BYTES >> 20)]
    TooLarge,
    #[error("not valid {encoding} at line {}, column {}; save it as UTF-8", position.line, position.column)]
    Malformed { encoding: &'static str, position: Position },
}

/// Decodes UTF-8, or UTF-16 with a byte order mark. The text comes without the mark.
pub(crate) fn decode(bytes: &[u8]) -> Result<(String, Encoding), DecodeError> {
    if bytes.len() > MAX_BYTES {
        return Err(DecodeError::TooLarge);
    }
    let (text, used, is_malformed) = UTF_8.decode(bytes);
    if is_malformed {
        let offset = text.find(char::REPLACEMENT_CHARACTER).unwrap_or(0);
        return Err(DecodeError::Malformed { encoding: used.name(), position: LineIndex::new(&text).position(offset) });
    }
    let encoding = match encoding_rs::Encoding::for_bom(bytes) {
        None => Encoding::Utf8,
        Some(_) if used == UTF_16LE => Encoding::Utf16Le,
        Some(_) if used == UTF_16BE => Encoding::Utf16Be,
        Some(_) => Encoding::Utf8WithBom,
    };
    Ok((text.into_owned(), encoding))
}

impl Encoding {
    /// Stores `text` the way the decoded bytes were stored, byte order mark included.
    pub(crate) fn encode(self, text: &str) -> Cow<'_, [u8]> {
        let utf16 = || iter::once(0xFEFF).chain(text.encode_utf16());
        match self {
            Self::Utf8 => text.as_bytes().into(),
            Self::Utf8WithBom => ["\u{FEFF}", text].concat().into_bytes().into(),
            Self::Utf16Le => utf16().flat_map(u16::to_le_bytes).collect(),
            Self::Utf16Be => utf16().flat_map(u16::to_be_bytes).collect(),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn text_goes_back_as_it_came() {
        let stored: [&[u8]; 4] = [b"a\xC3\xA9", b"\xEF\xBB\xBFa\xC3\xA9", b"\xFF\xFEa\0\xE9\0", b"\xFE\xFF\0a\0\xE9"];
        for bytes in stored {
            let (text, encoding) = decode(bytes).unwrap();
            assert_eq!(text, "aé");
            assert_eq!(encoding.encode(&text), bytes);
        }
    }

    #[test]
    fn a_refusal_names_the_cause() {
        let message = |bytes: &[u8]| decode(bytes).unwrap_err().to_string();
        assert_eq!(message(b"{\n  caf\xE9"), "not valid UTF-8 at line 2, column 6; save it as UTF-8");
        assert_eq!(message(b"\xFF\xFEa\0\0\xD8"), "not valid UTF-16LE at line 1, column 2; save it as UTF-8");
        assert_eq!(message(&vec![0; MAX_BYTES + 1]), "larger than the limit of 64 MiB");
    }
}
