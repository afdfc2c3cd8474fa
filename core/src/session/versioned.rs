//! Serializes everything that the page stores as JSON with a version number, and compresses large values.

use base64::Engine;
use base64::engine::general_purpose::URL_SAFE_NO_PAD;
use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};

use crate::error::{Error, Result, bail};
use crate::limits::SizeLimit;
use crate::text;

const VERSION: u32 = 1;

#[derive(Serialize, Deserialize)]
struct Envelope<T> {
    version: u32,
    value: T,
}

/// Serializes a value as JSON, wrapped with the format's version number.
pub fn to_stored<T: Serialize>(value: &T) -> String {
    serde_json::to_string(&Envelope { version: VERSION, value }).expect("every key is a string")
}

/// Parses the output of [`to_stored`]. Fails if it is damaged or has another version.
pub fn from_stored<T: DeserializeOwned>(stored: &str) -> Result<T> {
    #[derive(Deserialize)]
    struct Header {
        version: u32,
    }
    let damaged = |cause: serde_json::Error| Error::new(format!("it is damaged ({cause})."));
    match serde_json::from_str::<Header>(stored).map_err(damaged)?.version {
        VERSION => Ok(serde_json::from_str::<Envelope<T>>(stored).map_err(damaged)?.value),
        other => bail!("it has version {other}, from a newer Fixpick."),
    }
}

/// Compresses JSON with gzip and encodes it as URL-safe base64.
pub(super) fn pack(json: &str) -> String {
    URL_SAFE_NO_PAD.encode(text::gzip(json.as_bytes()))
}

pub(super) fn unpack(packed: &str, limit: SizeLimit) -> Result<String> {
    let bytes = URL_SAFE_NO_PAD.decode(packed).map_err(|_| Error::new("it is damaged or cut short."))?;
    Ok(text::decode(&text::gunzip(&bytes, limit)?).into_owned())
}
