//! Messages that tell the user what could not be saved or loaded, and why.

use super::storage::{SaveError, Slot};

/// Data that could not be saved to storage or read from it, with a message for the user.
#[derive(Debug, Clone, PartialEq)]
pub struct StorageProblem {
    pub subject: Subject,
    pub message: String,
    /// The storage key, if the problem is that its data cannot be read.
    pub unreadable_key: Option<String>,
}

/// The data that a storage problem affects.
#[derive(Debug, Clone, PartialEq)]
pub enum Subject {
    History,
    Settings,
    /// The bug with this id.
    Bug(String),
    /// Stored code that is not in the list of bugs.
    Code,
}

impl StorageProblem {
    /// The slot's problem, if it has one. `what` names the subject in the message, such as "history".
    pub(super) fn of(slot: &Slot, subject: Subject, what: &str) -> Option<Self> {
        let message = match slot.obstacle.as_ref()? {
            SaveError::Full => {
                format!("Local storage is full, so changes to your {what} last only until you close this tab.")
            }
            SaveError::TooLarge => {
                format!("Your {what} is too large to save, so changes last only until you close this tab.")
            }
            SaveError::Unreadable(reason) => {
                format!("Your stored {what} cannot be read: {reason} It is left untouched.")
            }
        };
        Some(Self { subject, message, unreadable_key: slot.is_unreadable().then(|| slot.key.clone()) })
    }
}
