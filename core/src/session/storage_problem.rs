//! Telling the user what is not saved, and why.

use super::storage::{SaveError, Slot};

/// Something that storage does not hold as this tab does.
#[derive(Debug, Clone, PartialEq)]
pub struct StorageProblem {
    pub subject: Subject,
    pub message: String,
    /// The storage key, if the trouble is that its data cannot be read.
    pub unreadable_key: Option<String>,
}

#[derive(Debug, Clone, PartialEq)]
pub enum Subject {
    History,
    Settings,
    /// With its id.
    Bug(String),
    /// Stored code that is not in the list of bugs.
    Code,
}

impl StorageProblem {
    /// `what` names the subject, as in "history".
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
