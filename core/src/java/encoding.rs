//! Decodes Java files reversibly, so that a patch changes no bytes outside its edit.

use std::borrow::Cow;

use encoding_rs::WINDOWS_1252;

use crate::error::{Result, bail};
use crate::text::{decode, is_utf16};

const BYTE_ORDER_MARK: &[u8] = "\u{feff}".as_bytes();

/// The encoding of a Java file, kept so that its text can be written back in the same way.
///
/// A file that is not UTF-8 is read as Windows-1252, which maps every byte to a distinct character. That is correct for
/// Latin-1. Other legacy encodings display the wrong characters, but their bytes are written back unchanged.
#[derive(Debug, Clone, Copy)]
pub struct SourceEncoding {
    has_byte_order_mark: bool,
    is_utf8: bool,
}

/// The text of a Java file, without a byte-order mark.
pub fn decode_source(bytes: &[u8]) -> Cow<'_, str> {
    if is_utf16(bytes) {
        return decode(bytes);
    }
    let bytes = bytes.strip_prefix(BYTE_ORDER_MARK).unwrap_or(bytes);
    str::from_utf8(bytes).map_or_else(|_| WINDOWS_1252.decode_without_bom_handling(bytes).0, Cow::from)
}

impl SourceEncoding {
    /// Detects the encoding of a file that is to be patched. Fails for UTF-16, which `git apply` treats as binary.
    pub fn for_patching(bytes: &[u8]) -> Result<Self> {
        if is_utf16(bytes) {
            bail!("patches cannot be made for a UTF-16 file. Save it as UTF-8.");
        }
        Ok(Self { has_byte_order_mark: bytes.starts_with(BYTE_ORDER_MARK), is_utf8: str::from_utf8(bytes).is_ok() })
    }

    /// Encodes text, reversing [`decode_source`]. A character that the encoding lacks becomes a Java escape such as
    /// `\u03c0`.
    pub fn encode(self, text: &str) -> Vec<u8> {
        let mut bytes = if self.has_byte_order_mark { BYTE_ORDER_MARK.to_vec() } else { Vec::new() };
        if self.is_utf8 {
            bytes.extend(text.as_bytes());
            return bytes;
        }
        // Only the last character of each piece can be missing from the encoding.
        for piece in text.split_inclusive(|c: char| !c.is_ascii()) {
            match WINDOWS_1252.encode(piece) {
                (encoded, _, false) => bytes.extend(&*encoded),
                _ => bytes.extend(piece.encode_utf16().flat_map(escaped)),
            }
        }
        bytes
    }
}

fn escaped(unit: u16) -> Vec<u8> {
    if unit < 0x80 { vec![unit as u8] } else { format!("\\u{unit:04x}").into_bytes() }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;

    #[test]
    fn a_letter_that_latin_1_lacks_becomes_an_escape() {
        let latin_1 = SourceEncoding::for_patching(b"// caf\xe9").unwrap();
        assert_eq!(latin_1.encode("\"ö π 😀\""), b"\"\xf6 \\u03c0 \\ud83d\\ude00\"");
    }

    proptest! {
        #![proptest_config(ProptestConfig { rng_seed: prop::test_runner::RngSeed::Fixed(1), ..Default::default() })]
        #[test]
        fn any_bytes_come_back(has_mark: bool, rest: Vec<u8>) {
            let bytes = [if has_mark { BYTE_ORDER_MARK } else { b"/" }, &rest].concat();
            prop_assert_eq!(SourceEncoding::for_patching(&bytes).unwrap().encode(&decode_source(&bytes)), bytes);
        }
    }
}
