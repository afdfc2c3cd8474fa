//! An interface to the browser's storage. Stored data that cannot be parsed is never overwritten.

use crate::Result;

/// A key-value store: local storage, a tab's session storage, or a mock in tests.
pub trait Storage: Send + Sync {
    fn get(&self, key: &str) -> Option<String>;
    /// Stores a value. Returns false if storage is full.
    fn set(&self, key: &str, value: &str) -> bool;
    fn remove(&self, key: &str);
    fn keys(&self) -> Vec<String>;
}

/// Why a value could not be saved.
#[derive(Debug, Clone, PartialEq)]
pub(super) enum SaveError {
    Full,
    TooLarge,
    /// The key holds data that cannot be parsed, for the given reason.
    Unreadable(String),
}

/// One storage key, with the value that this tab last saw there and any error in saving to it.
pub(super) struct Slot {
    pub key: String,
    /// The stored value when this tab last read or wrote it.
    pub seen: Option<String>,
    pub obstacle: Option<SaveError>,
}

impl Slot {
    pub fn new(key: &str) -> Self {
        Self { key: key.to_string(), seen: None, obstacle: None }
    }

    /// Parses the stored value if it has changed since this tab last saw it. Returns `None` if it is unchanged, missing
    /// or unreadable.
    pub fn read_if_changed<T>(&mut self, storage: &dyn Storage, parse: impl FnOnce(&str) -> Result<T>) -> Option<T> {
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
