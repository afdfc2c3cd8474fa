//! Access to local storage, which all tabs share, and session storage, which belongs to one tab.

use fixpick_core::session::{Storage, from_stored, to_stored};
use leptos::prelude::*;
use serde::Serialize;
use serde::de::DeserializeOwned;

/// The storage quota that browsers commonly give an origin, in characters.
pub const QUOTA: usize = 5_000_000;

/// Which storage to use: `Shared` is local storage, and `Tab` is session storage.
#[derive(Clone, Copy)]
pub enum Area {
    Shared,
    Tab,
}

impl Area {
    fn open(self) -> Option<web_sys::Storage> {
        match self {
            Self::Shared => window().local_storage().ok()?,
            Self::Tab => window().session_storage().ok()?,
        }
    }

    pub fn is_blocked(self) -> bool {
        self.open().is_none()
    }

    /// The total length of the values that Fixpick has stored here.
    pub fn used(self) -> usize {
        self.keys()
            .iter()
            .filter(|key| key.starts_with("fixpick."))
            .filter_map(|key| self.get(key))
            .map(|text| text.len())
            .sum()
    }
}

impl Storage for Area {
    fn get(&self, key: &str) -> Option<String> {
        self.open()?.get_item(key).ok()?
    }

    fn set(&self, key: &str, value: &str) -> bool {
        self.open().is_some_and(|storage| storage.set_item(key, value).is_ok())
    }

    fn remove(&self, key: &str) {
        if let Some(storage) = self.open() {
            _ = storage.remove_item(key);
        }
    }

    fn keys(&self) -> Vec<String> {
        let Some(storage) = self.open() else { return Vec::new() };
        (0..storage.length().unwrap_or(0)).filter_map(|index| storage.key(index).ok()?).collect()
    }
}

/// A signal that is saved in session storage under `name`, so that its value survives a reload of this tab.
pub fn remembered<T>(name: &str, default: T) -> RwSignal<T>
where
    T: Serialize + DeserializeOwned + Send + Sync + 'static,
{
    let key = format!("fixpick.view.{name}");
    let signal = RwSignal::new(Area::Tab.get(&key).and_then(|stored| from_stored(&stored).ok()).unwrap_or(default));
    Effect::watch(move || to_stored(&*signal.read()), move |stored, _, _| Area::Tab.set(&key, stored), false);
    signal
}

/// Asks the browser not to clear the storage when the disk runs short. Only secure pages can ask.
pub fn ask_to_keep() {
    let storage = window().navigator().storage();
    if !storage.is_undefined() {
        _ = storage.persist();
    }
}
