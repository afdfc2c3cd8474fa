//! The user's history in the form that all open tabs share through local storage.

use std::sync::Arc;

use serde::{Deserialize, Serialize};

use super::versioned::{from_stored, pack, to_stored, unpack};
use crate::history::History;
use crate::{Result, limits};

/// The user's history, with the time of its last reset.
#[derive(Debug, Clone, Default, PartialEq)]
pub struct SharedHistory {
    pub history: Arc<History>,
    /// When records were last removed outright, by replacing the history or by an undo. Without this time, merging with
    /// another tab's copy would bring them back.
    pub reset_at: u64,
}

#[derive(Serialize, Deserialize)]
struct Stored {
    reset_at: u64,
    /// A history file, gzipped and in base64.
    packed: String,
}

impl SharedHistory {
    pub fn to_stored(&self) -> String {
        to_stored(&Stored { reset_at: self.reset_at, packed: pack(&self.history.to_json()) })
    }

    pub fn from_stored(stored: &str) -> Result<Self> {
        let Stored { reset_at, packed } = from_stored(stored)?;
        Ok(Self { history: Arc::new(History::from_json(&unpack(&packed, limits::HISTORY)?)?), reset_at })
    }

    /// Records the time of a reset, which is a change that removes records outright.
    pub fn reset(&mut self, now: u64) {
        self.reset_at = now.max(self.reset_at.saturating_add(1));
    }

    /// Merges in another tab's copy. If one copy missed a reset, only its records written after that reset are kept.
    pub fn absorb(&mut self, mut other: Self) {
        if other.reset_at > self.reset_at {
            std::mem::swap(self, &mut other);
        }
        let mut theirs = Arc::unwrap_or_clone(other.history);
        if other.reset_at < self.reset_at {
            theirs.keep_written_after(self.reset_at);
        }
        Arc::make_mut(&mut self.history).merge(theirs);
    }
}
