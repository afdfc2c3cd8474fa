//! What belongs to one tab: its open bug and its settings. A reload gives them back as they were.

use std::sync::Arc;

use serde::{Deserialize, Serialize};

use super::Settings;
use super::storage::{Slot, Storage};
use super::versioned::{from_stored, to_stored};

const KEY: &str = "fixpick.tab";
/// In shared storage: the bug that a new tab opens.
const LAST_OPEN_KEY: &str = "fixpick.open";

#[derive(Clone, Default, PartialEq, Serialize, Deserialize)]
pub(super) struct TabState {
    pub open: String,
    pub settings: Settings,
}

pub(super) struct Tab {
    pub state: TabState,
    saved: TabState,
    own_storage: Arc<dyn Storage>,
    /// The settings that a new tab starts with: each as some tab last changed it.
    pub shared_settings: Slot,
}

fn read_settings(stored: &str) -> crate::Result<Settings> {
    from_stored(stored).and_then(Settings::checked)
}

impl Tab {
    pub fn open(shared: &dyn Storage, own_storage: Arc<dyn Storage>) -> Self {
        let mut shared_settings = Slot::new("fixpick.settings");
        let new_tab = TabState {
            open: shared.get(LAST_OPEN_KEY).and_then(|stored| from_stored(&stored).ok()).unwrap_or_default(),
            settings: shared_settings.news(shared, read_settings).unwrap_or_default(),
        };
        let reloaded = own_storage.get(KEY).and_then(|stored| from_stored::<TabState>(&stored).ok());
        let state = reloaded.filter(|state| state.settings.options.check().is_ok()).unwrap_or(new_tab);
        Self { saved: state.clone(), state, own_storage, shared_settings }
    }

    pub fn save(&mut self, shared: &dyn Storage) {
        self.own_storage.set(KEY, &to_stored(&self.state));
        if self.state.open != self.saved.open {
            shared.set(LAST_OPEN_KEY, &to_stored(&self.state.open));
            self.saved.open = self.state.open.clone();
        }
        if self.state.settings != self.saved.settings {
            self.shared_settings.news(shared, read_settings);
            let stored = self.shared_settings.seen.as_ref().and_then(|stored| read_settings(stored).ok());
            let merged = stored.unwrap_or_default().with_changes(&self.saved.settings, &self.state.settings);
            if self.shared_settings.write(shared, to_stored(&merged)) {
                self.saved.settings = self.state.settings.clone();
            }
        }
    }
}
