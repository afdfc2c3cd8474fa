//! This tab's copy of the user's history, kept in sync with storage.

use std::sync::Arc;

use super::SharedHistory;
use super::storage::{Slot, Storage};
use crate::history::History;

pub(super) struct OwnHistory {
    pub shared: SharedHistory,
    /// What storage held when this tab last read or wrote it.
    synced: Arc<History>,
    pub slot: Slot,
    pub is_unsaved: bool,
}

impl OwnHistory {
    pub fn open(storage: &dyn Storage) -> Self {
        let mut own = Self {
            shared: SharedHistory::default(),
            synced: Arc::default(),
            slot: Slot::new("fixpick.history"),
            is_unsaved: false,
        };
        own.merge_from_storage(storage);
        own
    }

    /// Merges in the history that another tab has stored. A reset in one tab removes only the records that this tab had
    /// seen, so changes that the other tab made in the meantime survive.
    pub fn merge_from_storage(&mut self, storage: &dyn Storage) {
        let Some(stored) = self.slot.read_if_changed(storage, SharedHistory::from_stored) else { return };
        let unseen_at_reset = match stored.reset_at.cmp(&self.shared.reset_at) {
            std::cmp::Ordering::Greater => {
                let ours = std::mem::replace(&mut self.shared, stored.clone());
                self.synced.changes_to(&ours.history).1
            }
            std::cmp::Ordering::Less if self.is_unsaved => self.synced.changes_to(&stored.history).1,
            _ => History::default(),
        };
        self.shared.absorb(stored.clone());
        Arc::make_mut(&mut self.shared.history).merge(unseen_at_reset);
        // Two tabs may write at the same moment. The tab whose write was lost notices here, and saves the merged
        // history.
        self.is_unsaved = self.shared != stored;
        self.synced = stored.history;
    }

    /// The timestamp for a change made at `now`. It is always later than the last reset.
    pub fn stamp(&self, now: u64) -> u64 {
        now.max(self.shared.reset_at.saturating_add(1))
    }

    pub fn set(&mut self, history: History) {
        self.shared.history = Arc::new(history);
        self.is_unsaved = true;
    }

    /// Replaces the history and marks a reset, so that merging with another tab does not bring back the removed
    /// records.
    pub fn reset_to(&mut self, history: History, now: u64) {
        self.set(history);
        self.shared.reset(now);
    }

    pub fn save(&mut self, storage: &dyn Storage) -> bool {
        if self.is_unsaved && self.slot.write(storage, self.shared.to_stored()) {
            (self.synced, self.is_unsaved) = (self.shared.history.clone(), false);
        }
        !self.is_unsaved
    }
}
