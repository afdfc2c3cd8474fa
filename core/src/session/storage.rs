//! The browser's storage as the core sees it. Data that cannot be read is never overwritten.

use crate::Result;

/// Local storage, a tab's session storage, or a test's stand-in.
pub trait Storage: Send + Sync {
    fn get(&self, key: &str) -> Option<String>;
    /// False if there is no room.
    fn set(&self, key: &str, value: &str) -> bool;
    fn remove(&self, key: &str);
    fn keys(&self) -> Vec<String>;
}

/// Why something is not saved.
#[derive(Debug, Clone, PartialEq)]
pub(super) enum SaveError {
    Full,
    TooLarge,
    /// With the reason.
    Unreadable(String),
}

/// One key, and what this tab knows of it.
pub(super) struct Slot {
    pub key: String,
    /// What it held when this tab last read or wrote it.
    pub seen: Option<String>,
    pub obstacle: Option<SaveError>,
}

impl Slot {
    pub fn new(key: &str) -> Self {
        Self { key: key.to_string(), seen: None, obstacle: None }
    }

    /// What it holds, if that is new to this tab and can be read.
    pub fn news<T>(&mut self, storage: &dyn Storage, parse: impl FnOnce(&str) -> Result<T>) -> Option<T> {
        let stored = storage.get(&self.key);
        if stored == self.seen {
            return None;
        }
        self.seen = stored;
        if self.is_unreadable() {
            self.obstacle = None;
        }
        match parse(self.seen.as_ref()?) {
            Ok(value) => Some(value),
            Err(error) => {
                self.obstacle = Some(SaveError::Unreadable(error.to_string()));
                None
            }
        }
    }

    pub fn is_unreadable(&self) -> bool {
        matches!(self.obstacle, Some(SaveError::Unreadable(_)))
    }

    pub fn write(&mut self, storage: &dyn Storage, text: String) -> bool {
        if self.is_unreadable() {
            return false;
        }
        if !storage.set(&self.key, &text) {
            self.obstacle = Some(SaveError::Full);
            return false;
        }
        (self.seen, self.obstacle) = (Some(text), None);
        true
    }

    pub fn clear(&mut self, storage: &dyn Storage) {
        storage.remove(&self.key);
        (self.seen, self.obstacle) = (None, None);
    }
}
