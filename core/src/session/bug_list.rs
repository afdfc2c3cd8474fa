//! Stores the list of bugs. Each bug has its own storage key, so saving one never overwrites another.

use std::collections::BTreeMap;
use std::sync::Arc;

use xxhash_rust::xxh64::xxh64;

use super::storage::{SaveError, Slot, Storage};
use super::versioned::{from_stored, pack, to_stored, unpack};
use super::{Code, NamedBug};
use crate::{Error, Result, limits};

const KEY_START: &str = "fixpick.bug.";
/// The key of the older storage format, which held a single bug. It is read only for migration.
const SINGLE_BUG_KEY: &str = "fixpick.code";
/// The most bytes of JSON that a stored bug may have. Compressing more would make typing lag.
const LARGEST_UNPACKED: usize = 6_000_000;
/// The most bytes that a compressed bug may take, so that local storage has room for the history.
const LARGEST_PACKED: usize = 1_000_000;

/// A bug and the state of its storage key.
pub(super) struct StoredBug {
    /// `None` marks a deleted bug, so that other tabs can tell it from one that was evicted to free space.
    pub bug: Option<Arc<NamedBug>>,
    pub slot: Slot,
    pub is_unsaved: bool,
}

pub(super) struct BugList {
    /// The bugs by id. Ids sort in order of creation.
    pub places: BTreeMap<String, StoredBug>,
    pub single_bug: Slot,
}

fn read(stored: &str) -> Result<Option<Arc<NamedBug>>> {
    let Some(packed) = from_stored::<Option<String>>(stored)? else { return Ok(None) };
    let bug = serde_json::from_str::<NamedBug>(&unpack(&packed, limits::TEXT)?);
    Ok(Some(Arc::new(bug.map_err(|cause| Error::new(format!("it is damaged ({cause}).")))?.checked()?)))
}

impl StoredBug {
    fn new(id: &str) -> Self {
        Self { bug: None, slot: Slot::new(&format!("{KEY_START}{id}")), is_unsaved: false }
    }

    fn stored_form(&self) -> Option<String> {
        let Some(bug) = &self.bug else { return Some(to_stored(&None::<String>)) };
        let json = serde_json::to_string(bug).expect("every key is a string");
        if json.len() > LARGEST_UNPACKED {
            return None;
        }
        Some(to_stored(&pack(&json))).filter(|stored| stored.len() <= LARGEST_PACKED)
    }

    fn save(&mut self, storage: &dyn Storage) {
        if !self.is_unsaved || self.slot.obstacle == Some(SaveError::TooLarge) {
            return;
        }
        match self.stored_form() {
            Some(stored) => self.is_unsaved = !self.slot.write(storage, stored),
            None => self.slot.obstacle = Some(SaveError::TooLarge),
        }
    }
}

impl BugList {
    pub fn open(storage: &dyn Storage) -> Self {
        let mut bug_list = Self { places: BTreeMap::new(), single_bug: Slot::new(SINGLE_BUG_KEY) };
        bug_list.merge_from_storage(storage);
        bug_list
    }

    /// Moves the bug stored in the older single-bug format into the list, and returns its id. The old key is removed
    /// once the new entry is saved.
    pub fn migrate(&mut self, storage: &dyn Storage) -> Option<String> {
        let code: Code = self.single_bug.read_if_changed(storage, from_stored)?;
        // The id is a hash of the content, so that two tabs that migrate at once create the same entry.
        let id = format!("0-{:016x}", xxh64(self.single_bug.seen.as_ref()?.as_bytes(), 0));
        if !self.places.contains_key(&id) {
            self.put(&id, Some(Arc::new(NamedBug::new(code))));
        }
        let place = self.places.get_mut(&id)?;
        place.save(storage);
        if !place.is_unsaved {
            self.single_bug.clear(storage);
        }
        Some(id)
    }

    pub fn get(&self, id: &str) -> Option<&Arc<NamedBug>> {
        self.places.get(id)?.bug.as_ref()
    }

    pub fn bugs(&self) -> impl DoubleEndedIterator<Item = (&String, &Arc<NamedBug>)> {
        self.places.iter().filter_map(|(id, place)| Some((id, place.bug.as_ref()?)))
    }

    pub fn put(&mut self, id: &str, bug: Option<Arc<NamedBug>>) {
        let place = self.places.entry(id.to_string()).or_insert_with(|| StoredBug::new(id));
        (place.bug, place.is_unsaved) = (bug, true);
        place.slot.obstacle.take_if(|obstacle| *obstacle == SaveError::TooLarge);
    }

    /// Adds a bug that is not written to storage until it changes, such as an untouched example.
    pub fn put_unstored(&mut self, id: &str, bug: NamedBug) {
        self.places.insert(id.to_string(), StoredBug { bug: Some(Arc::new(bug)), ..StoredBug::new(id) });
    }

    /// Merges in what other tabs have stored. Returns the id and this tab's version of each bug that was displaced,
    /// because both tabs changed it or its stored data became unreadable.
    pub fn merge_from_storage(&mut self, storage: &dyn Storage) -> Vec<(String, Arc<NamedBug>)> {
        for id in storage.keys().iter().filter_map(|key| key.strip_prefix(KEY_START)) {
            self.places.entry(id.to_string()).or_insert_with(|| StoredBug::new(id));
        }
        let mut displaced = Vec::new();
        for (id, place) in &mut self.places {
            let was_stored = place.slot.seen.is_some();
            let read_if_changed = place.slot.read_if_changed(storage, read);
            if place.slot.is_unreadable() {
                displaced.extend(place.bug.take().map(|ours| (id.clone(), ours)));
                place.is_unsaved = false;
            } else if let Some(theirs) = read_if_changed {
                let ours = std::mem::replace(&mut place.bug, theirs);
                if place.is_unsaved && ours != place.bug {
                    displaced.extend(ours.map(|ours| (id.clone(), ours)));
                }
                (place.is_unsaved, place.slot.obstacle) = (false, None);
            } else if was_stored && place.slot.seen.is_none() && place.bug.is_some() {
                // The bug was evicted to make room for the history, and this tab may hold the only copy.
                place.is_unsaved = true;
            }
        }
        displaced
    }

    pub fn save(&mut self, storage: &dyn Storage) {
        // Deletions go first, since they make room.
        for is_deletion in [true, false] {
            let places = self.places.values_mut().filter(|place| place.bug.is_none() == is_deletion);
            places.for_each(|place| place.save(storage));
        }
    }

    /// Evicts bugs from storage, the largest first, until `write` succeeds. Then writes back as many as still fit.
    pub fn make_room(&mut self, storage: &dyn Storage, mut write: impl FnMut() -> bool) {
        let mut places: Vec<_> = self.places.values_mut().filter(|place| place.bug.is_some()).collect();
        places.sort_by_key(|place| std::cmp::Reverse(place.slot.seen.as_ref().map(String::len)));
        let mut removed = Vec::new();
        for place in places {
            let Some(stored) = place.slot.seen.clone() else { break };
            place.slot.clear(storage);
            removed.push((place, stored));
            if write() {
                break;
            }
        }
        for (place, stored) in removed.into_iter().rev() {
            place.is_unsaved |= !place.slot.write(storage, stored);
        }
    }
}
