//! Encodes a bug and its settings in a URL fragment for sharing. Browsers never send the fragment to a server.

use serde::{Deserialize, Serialize};

use super::named_bug::MOST_OPEN_FILES;
use super::versioned::{from_stored, pack, to_stored, unpack};
use super::{Code, Settings};
use crate::error::{Result, bail};
use crate::limits;

const PREFIX: &str = "bug=";
/// The longest fragment, in bytes. Firefox rejects URLs over a megabyte.
const LONGEST: usize = 1_000_000;

/// The contents of a shared link.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
pub struct Link {
    pub code: Code,
    pub settings: Settings,
    /// The bug's name, if it has one.
    #[serde(default, skip_serializing_if = "String::is_empty")]
    pub name: String,
    /// Whether the sender's ranking used their own history. The link never includes that history.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub used_own_history: bool,
}

impl Link {
    pub fn to_fragment(&self) -> Result<String> {
        let fragment = format!("{PREFIX}{}", pack(&to_stored(self)));
        if fragment.len() > LONGEST {
            bail!("this is too much code for a link. Close the files that have no faulty line.");
        }
        Ok(fragment)
    }

    /// Decodes a URL fragment. Returns `None` if it is not a link to a bug.
    pub fn from_fragment(fragment: &str) -> Option<Result<Self>> {
        let packed = fragment.trim_start_matches('#').strip_prefix(PREFIX)?;
        Some(Self::read(packed.trim()).map_err(|error| error.within("This link cannot be opened")))
    }

    fn read(packed: &str) -> Result<Self> {
        let mut link: Self = from_stored(&unpack(packed, limits::TEXT)?)?;
        link.settings.options.check()?;
        if link.code.files.len() > MOST_OPEN_FILES {
            bail!("it holds more than {MOST_OPEN_FILES} files.");
        }
        for file in &mut link.code.files {
            limits::SOURCE.check(file.text.len() as u64)?;
            let length = crate::java::line_count(&file.text);
            file.lines.retain(|line| (1..=length).contains(line));
            file.lines.sort_unstable();
            file.lines.dedup();
        }
        Ok(link)
    }
}
