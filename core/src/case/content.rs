//! The JSON encoding of file contents and diffs in a case.

use base64::Engine;
use base64::engine::general_purpose::STANDARD;
use serde::{Deserialize, Serialize};

/// The exact bytes of a file or diff. Valid UTF-8 is stored as text, so that a case can be read and searched. Anything
/// else is stored as base64.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
#[serde(try_from = "Encoded", into = "Encoded")]
pub struct Content(Vec<u8>);

#[derive(Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
enum Encoded {
    Text(String),
    Base64(String),
}

impl Content {
    pub fn bytes(&self) -> &[u8] {
        &self.0
    }
}

impl From<Vec<u8>> for Content {
    fn from(bytes: Vec<u8>) -> Self {
        Self(bytes)
    }
}

impl From<Content> for Encoded {
    fn from(content: Content) -> Self {
        String::from_utf8(content.0).map_or_else(|error| Self::Base64(STANDARD.encode(error.as_bytes())), Self::Text)
    }
}

impl TryFrom<Encoded> for Content {
    type Error = base64::DecodeError;

    fn try_from(written: Encoded) -> Result<Self, Self::Error> {
        match written {
            Encoded::Text(text) => Ok(Self(text.into_bytes())),
            Encoded::Base64(encoded) => STANDARD.decode(encoded).map(Self),
        }
    }
}
