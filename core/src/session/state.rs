//! The state of one browser tab, and how it stays in sync with storage and with other tabs.

use std::sync::Arc;

use super::bug_list::BugList;
use super::own_history::OwnHistory;
use super::storage::{SaveError, Slot, Storage};
use super::tab::Tab;
use super::undo_stack::Steps;
use super::{Code, NamedBug, Settings, StorageProblem, Subject};
use crate::Result;
use crate::history::History;

/// The user's bugs, history and settings. A bug or an outcome is only ever removed at the user's request.
pub struct Session {
    storage: Arc<dyn Storage>,
    pub(super) bug_list: BugList,
    pub(super) own: OwnHistory,
    pub(super) tab: Tab,
    pub(super) steps: Steps,
    /// The built-in examples, each with its title.
    pub(super) examples: Vec<(String, Code)>,
    /// Returns the current time, in milliseconds since 1970.
    pub(super) clock: Box<dyn Fn() -> u64 + Send + Sync>,
    /// A random number that makes this tab's ids differ from those of other tabs.
    seed: u32,
    last_id_time: u64,
}

impl Session {
    /// Loads the session. `shared` is the storage that all tabs see, and `own` is private to this tab. `seed` is a
    /// random number.
    pub fn open(
        shared: Arc<dyn Storage>,
        own: Arc<dyn Storage>,
        examples: Vec<(String, Code)>,
        clock: impl Fn() -> u64 + Send + Sync + 'static,
        seed: u32,
    ) -> Self {
        let mut session = Self {
            bug_list: BugList::open(&*shared),
            own: OwnHistory::open(&*shared),
            tab: Tab::open(&*shared, own),
            storage: shared,
            steps: Steps::default(),
            examples,
            clock: Box::new(clock),
            seed,
            last_id_time: 0,
        };
        let migrated = session.bug_list.migrate(&*session.storage);
        if session.bug_list.get(session.open_id()).is_none() {
            session.tab.state.open = migrated.unwrap_or_default();
        }
        if session.bug_list.bugs().next().is_none()
            && let Some((_, example)) = session.examples.first().cloned()
        {
            let id = session.new_id();
            session.bug_list.put_unstored(&id, NamedBug::new(example));
        }
        session.ensure_an_open_bug();
        if let Some((id, model_answer)) = session.tab.take_model_answer()
            && let Some(bug) = session.bug_list.get(&id).filter(|bug| bug.model_answer.is_empty())
        {
            session.bug_list.put(&id, Some(Arc::new(NamedBug { model_answer, ..NamedBug::clone(bug) })));
        }
        session
    }

    /// A new unique id. Ids sort by creation time.
    pub(super) fn new_id(&mut self) -> String {
        self.last_id_time = (self.clock)().max(self.last_id_time + 1);
        format!("{:012x}-{:08x}", self.last_id_time, self.seed)
    }

    pub(super) fn ensure_an_open_bug(&mut self) {
        if self.bug_list.get(self.open_id()).is_some() {
            return;
        }
        let newest = self.bug_list.bugs().next_back().map(|(id, _)| id.clone());
        self.tab.state.open = newest.unwrap_or_else(|| {
            let id = self.new_id();
            self.bug_list.put_unstored(&id, NamedBug::new(Code::default()));
            id
        });
    }

    pub fn open_id(&self) -> &str {
        &self.tab.state.open
    }

    /// The open bug.
    pub fn bug(&self) -> &Arc<NamedBug> {
        self.bug_list.get(self.open_id()).expect("some bug is always open")
    }

    pub fn history(&self) -> &Arc<History> {
        &self.own.shared.history
    }

    /// Changes the history in one undo step. `change` receives the timestamp to use; if it fails, nothing changes.
    pub fn change_history(&mut self, label: &str, change: impl FnOnce(&mut History, u64) -> Result<()>) -> Result<()> {
        self.step(|session| {
            let mut history = History::clone(session.history());
            change(&mut history, session.own.stamp((session.clock)()))?;
            session.own.set(history);
            Ok(((), label.to_string()))
        })
    }

    /// Replaces the whole history, in every tab. This is one undo step.
    pub fn replace_history(&mut self, label: &str, history: History) -> Result<()> {
        self.step(|session| {
            session.own.reset_to(history, (session.clock)());
            Ok(((), label.to_string()))
        })
    }

    /// The active settings: those of the link if the open bug came from one, and otherwise the user's own.
    pub fn settings(&self) -> Settings {
        let own = &self.tab.state.settings;
        match &self.bug().link {
            Some(link) => Settings { theme: own.theme.clone(), ..link.settings.clone() },
            None => own.clone(),
        }
    }

    /// Changes the active settings. For a bug from a link, only the theme is saved to the user's own settings.
    pub fn tune(&mut self, change: impl FnOnce(&mut Settings)) {
        let mut settings = self.settings();
        change(&mut settings);
        if self.bug().link.is_none() {
            self.tab.state.settings = settings;
            return;
        }
        self.tab.state.settings.theme = std::mem::take(&mut settings.theme);
        self.type_in(|bug| bug.link.as_mut().expect("it came from a link").settings = settings);
    }

    /// Resets the active settings to their defaults, in one undo step.
    pub fn reset_settings(&mut self) -> Result<()> {
        self.step(|session| {
            session.tune(|settings| *settings = Settings::default());
            Ok(((), "Reset the settings.".into()))
        })
    }

    /// Merges in what other tabs have stored. If both tabs changed the same bug, this tab continues in a copy of it.
    pub fn merge_from_storage(&mut self) {
        self.own.merge_from_storage(&*self.storage);
        for (id, ours) in self.bug_list.merge_from_storage(&*self.storage) {
            let copy = self.new_id();
            self.bug_list.put(&copy, Some(ours));
            if self.tab.state.open == id {
                self.tab.state.open = copy;
            }
        }
        self.ensure_an_open_bug();
    }

    /// Writes all changes to storage. If storage is full, bugs are evicted to make room for the history.
    pub fn save(&mut self) {
        self.merge_from_storage();
        let storage = &*self.storage;
        if !self.own.save(storage) && self.own.slot.obstacle == Some(SaveError::Full) {
            self.bug_list.make_room(storage, || self.own.save(storage));
        }
        self.bug_list.save(storage);
        self.tab.save(storage);
    }

    /// Whether closing the tab now would lose a bug or an outcome.
    pub fn has_unsaved_work(&self) -> bool {
        self.own.is_unsaved || self.bug_list.places.values().any(|place| place.is_unsaved && place.bug.is_some())
    }

    /// Everything that currently cannot be saved to storage or read from it.
    pub fn storage_problems(&self) -> Vec<StorageProblem> {
        let mut storage_problems = vec![
            StorageProblem::of(&self.own.slot, Subject::History, "history"),
            StorageProblem::of(&self.bug_list.single_bug, Subject::Code, "code"),
            StorageProblem::of(&self.tab.shared_settings, Subject::Settings, "settings"),
        ];
        for (id, place) in self.bug_list.places.iter().filter(|(_, place)| place.slot.obstacle.is_some()) {
            storage_problems.push(match &place.bug {
                Some(bug) => {
                    StorageProblem::of(&place.slot, Subject::Bug(id.clone()), &format!("bug “{}”", self.title(bug)))
                }
                None => StorageProblem::of(&place.slot, Subject::Code, "bug"),
            });
        }
        storage_problems.into_iter().flatten().collect()
    }

    fn slots(&mut self) -> impl Iterator<Item = &mut Slot> {
        let bugs = self.bug_list.places.values_mut().map(|place| &mut place.slot);
        bugs.chain([&mut self.own.slot, &mut self.bug_list.single_bug, &mut self.tab.shared_settings])
    }

    /// Permanently deletes the data stored under `key`, provided that it is unreadable.
    pub fn discard(&mut self, key: &str) {
        let storage = self.storage.clone();
        if let Some(slot) = self.slots().find(|slot| slot.key == key && slot.is_unreadable()) {
            slot.clear(&*storage);
        }
    }
}
