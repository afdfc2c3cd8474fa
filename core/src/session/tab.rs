//! The state that is private to one tab: which bug is open, and the settings. Both survive a reload.

use std::sync::Arc;

use serde::{Deserialize, Serialize};

use super::Settings;
use super::storage::{Slot, Storage};
use super::versioned::{from_stored, to_stored};

const KEY: &str = "fixpick.tab";
/// The key in shared storage for the id of the bug that a new tab opens.
const LAST_OPEN_KEY: &str = "fixpick.open";
/// The prefix of the settings' keys in shared storage. Each changed setting has its own key, which ends in its JSON
/// pointer, so two tabs that save at the same instant cannot overwrite each other's changes.
const SETTING_KEY_START: &str = "fixpick.setting";

#[derive(Clone, Default, PartialEq, Serialize, Deserialize)]
pub(super) struct TabState {
    pub open: String,
    pub settings: Settings,
}

pub(super) struct Tab {
    pub state: TabState,
    saved: TabState,
    own_storage: Arc<dyn Storage>,
    /// The older stored format, which has all settings under one key. Each value there applies until that setting is
    /// saved under its own key.
    pub shared_settings: Slot,
}

fn read_settings(stored: &str) -> crate::Result<Settings> {
    from_stored(stored).and_then(Settings::checked)
}

impl Tab {
    pub fn open(shared: &dyn Storage, own_storage: Arc<dyn Storage>) -> Self {
        let mut shared_settings = Slot::new("fixpick.settings");
        let mut settings = shared_settings.read_if_changed(shared, read_settings).unwrap_or_default();
        for (pointer, _) in Settings::default().each() {
            let value = slot_of(&pointer).read_if_changed(shared, from_stored);
            settings = value.and_then(|value| settings.with(&pointer, value).ok()).unwrap_or(settings);
        }
        let new_tab = TabState {
            open: shared.get(LAST_OPEN_KEY).and_then(|stored| from_stored(&stored).ok()).unwrap_or_default(),
            settings,
        };
        let reloaded = own_storage.get(KEY).and_then(|stored| from_stored::<TabState>(&stored).ok());
        let state = reloaded.filter(|state| state.settings.options.check().is_ok()).unwrap_or(new_tab);
        Self { saved: state.clone(), state, own_storage, shared_settings }
    }

    /// Migrates the older stored format, in which the tab held one model answer. Removes the answer from storage, and
    /// returns it as (bug id, answer).
    pub fn take_model_answer(&self) -> Option<(String, String)> {
        const KEY: &str = "fixpick.view.model-answer";
        let stored: serde_json::Value = from_stored(&self.own_storage.get(KEY)?).ok()?;
        self.own_storage.remove(KEY);
        Some((stored["bug_id"].as_str()?.into(), stored["pasted"].as_str()?.into()))
    }

    pub fn save(&mut self, shared: &dyn Storage) {
        self.own_storage.set(KEY, &to_stored(&self.state));
        if self.state.open != self.saved.open {
            shared.set(LAST_OPEN_KEY, &to_stored(&self.state.open));
            self.saved.open = self.state.open.clone();
        }
        if self.state.settings == self.saved.settings {
            return;
        }
        let mut is_saved = true;
        for (pointer, value) in self.state.settings.changes_since(&self.saved.settings) {
            let mut slot = slot_of(&pointer);
            // Read first, so that a value stored by a newer Fixpick is found unreadable and is not overwritten.
            slot.read_if_changed(shared, from_stored::<serde_json::Value>);
            is_saved &= slot.write(shared, to_stored(&value));
        }
        if is_saved {
            self.saved.settings = self.state.settings.clone();
        }
    }
}

fn slot_of(pointer: &str) -> Slot {
    Slot::new(&format!("{SETTING_KEY_START}{pointer}"))
}
