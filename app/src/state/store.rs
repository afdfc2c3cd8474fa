//! The core's desk as signals, and when it is saved.

use std::sync::Arc;
use std::time::Duration;

use fixpick_core::history::History;
use fixpick_core::session::{Desk, NamedBug, Settings};
use leptos::ev;
use leptos::prelude::*;

use super::{Notices, Same, examples};
use crate::browser::now;
use crate::browser::storage::{Area, ask_to_keep};

const SAVE_AFTER_TYPING: Duration = Duration::from_millis(400);
/// Only long enough for the page to draw the change first.
const SAVE_AFTER_STEP: Duration = Duration::from_millis(20);

#[derive(Clone, Copy)]
pub struct Store {
    desk: RwSignal<Desk>,
    parts: Parts,
    pub bug_id: Memo<String>,
    pub bug: Memo<Arc<NamedBug>>,
    pub history: Memo<Arc<History>>,
    pub settings: Memo<Settings>,
    /// Fires when storage may have changed.
    pub saved: Trigger,
    timer: StoredValue<Option<TimeoutHandle>>,
    notices: Notices,
}

/// The parts of the desk that views follow. Each is set only when it changes, so that a slider's turn does not wake
/// all that shows the bug or the history.
#[derive(Clone, Copy)]
struct Parts {
    bug_id: RwSignal<String>,
    bug: RwSignal<Same<NamedBug>>,
    history: RwSignal<Same<History>>,
    settings: RwSignal<Settings>,
}

fn publish<T: PartialEq + Send + Sync + 'static>(part: RwSignal<T>, value: T) {
    if *part.read_untracked() != value {
        part.set(value);
    }
}

impl Parts {
    fn of(desk: &Desk) -> Self {
        Self {
            bug_id: RwSignal::new(desk.open_id().into()),
            bug: RwSignal::new(Same(desk.bug().clone())),
            history: RwSignal::new(Same(desk.history().clone())),
            settings: RwSignal::new(desk.settings()),
        }
    }

    fn follow(self, desk: &Desk) {
        publish(self.bug_id, desk.open_id().into());
        publish(self.bug, Same(desk.bug().clone()));
        publish(self.history, Same(desk.history().clone()));
        publish(self.settings, desk.settings());
    }
}

impl Store {
    pub fn open(notices: Notices) -> Self {
        let examples = examples().iter().filter(|example| !example.is_project());
        let examples = examples.map(|example| (example.title.clone(), example.code())).collect();
        let seed = (js_sys::Math::random() * f64::from(u32::MAX)) as u32;
        let desk = Desk::open(Arc::new(Area::Shared), Arc::new(Area::Tab), examples, now, seed);
        let parts = Parts::of(&desk);
        let store = Self {
            desk: RwSignal::new(desk),
            parts,
            bug_id: Memo::new(move |_| parts.bug_id.get()),
            bug: Memo::new_with_compare(move |_| parts.bug.get().0, |_, _| true),
            history: Memo::new_with_compare(move |_| parts.history.get().0, |_, _| true),
            settings: Memo::new(move |_| parts.settings.get()),
            saved: Trigger::new(),
            timer: StoredValue::new(None),
            notices,
        };
        store.save_after(SAVE_AFTER_STEP);
        window_event_listener(ev::storage, move |_| store.save());
        window_event_listener(ev::pagehide, move |_| store.save());
        // A phone may end a hidden tab without any other event.
        window_event_listener(ev::visibilitychange, move |_| store.save());
        window_event_listener(ev::beforeunload, move |event| {
            store.save();
            if store.desk.read_untracked().has_unsaved_work() {
                event.prevent_default();
            }
        });
        store
    }

    pub fn read<T>(self, read: impl FnOnce(&Desk) -> T) -> T {
        self.desk.with(read)
    }

    /// A change that needs no word to the user, such as typing.
    pub fn change<T>(self, change: impl FnOnce(&mut Desk) -> T) -> T {
        self.notices.clear_error();
        self.save_after(SAVE_AFTER_TYPING);
        let mut desk = self.desk.write();
        let steps_before = desk.steps_taken();
        let result = change(&mut desk);
        self.parts.follow(&desk);
        if desk.steps_taken() > steps_before {
            self.notices.withdraw_undo();
            // Firefox puts the question to the user, so it waits until they have done some work.
            if steps_before == 0 {
                ask_to_keep();
            }
        }
        result
    }

    /// A change that may fail or be a step. The user is told of either.
    pub fn act<T>(self, act: impl FnOnce(&mut Desk) -> fixpick_core::Result<T>) -> Option<T> {
        self.try_act(act).map_err(|error| self.notices.error(error)).ok()
    }

    /// Like [`Self::act`], for a form that shows the complaint itself.
    pub fn try_act<T>(self, act: impl FnOnce(&mut Desk) -> fixpick_core::Result<T>) -> fixpick_core::Result<T> {
        let steps_before = self.desk.read_untracked().steps_taken();
        let result = self.change(act);
        let desk = self.desk.read_untracked();
        if let Some(label) = desk.next_undo()
            && desk.steps_taken() > steps_before
        {
            self.notices.offer_undo(label);
            self.save_after(SAVE_AFTER_STEP);
        }
        result
    }

    pub fn save_soon(self) {
        self.save_after(SAVE_AFTER_STEP);
    }

    /// A save that is already waiting is not put off, so that steady typing is saved too.
    fn save_after(self, delay: Duration) {
        if delay == SAVE_AFTER_TYPING && self.timer.read_value().is_some() {
            return;
        }
        let timer = set_timeout_with_handle(move || self.save(), delay).ok();
        if let Some(earlier) = std::mem::replace(&mut *self.timer.write_value(), timer) {
            earlier.clear();
        }
    }

    fn save(self) {
        if let Some(timer) = self.timer.write_value().take() {
            timer.clear();
        }
        self.desk.write().save();
        self.parts.follow(&self.desk.read_untracked());
        self.saved.notify();
    }
}
