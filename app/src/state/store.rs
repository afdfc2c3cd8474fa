//! Exposes the core's `Session` as signals, and decides when to save it.

use std::sync::Arc;
use std::time::Duration;

use fixpick_core::history::History;
use fixpick_core::session::{NamedBug, Session, Settings};
use leptos::ev;
use leptos::prelude::*;

use super::{ByPointer, Notices, examples};
use crate::browser::now;
use crate::browser::storage::{Area, ask_to_keep};

const SAVE_AFTER_TYPING: Duration = Duration::from_millis(400);
/// The delay before saving an undoable step: just long enough for the page to draw the change first.
const SAVE_AFTER_STEP: Duration = Duration::from_millis(20);

/// Owns the session: the user's bugs, history and settings. Every change to them goes through this type.
#[derive(Clone, Copy)]
pub struct Store {
    session: RwSignal<Session>,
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

/// The parts of the session that views subscribe to. Each is set only when it changes, so that moving a slider does not
/// update every view of the bug or the history.
#[derive(Clone, Copy)]
struct Parts {
    bug_id: RwSignal<String>,
    bug: RwSignal<ByPointer<NamedBug>>,
    history: RwSignal<ByPointer<History>>,
    settings: RwSignal<Settings>,
}

fn publish<T: PartialEq + Send + Sync + 'static>(part: RwSignal<T>, value: T) {
    if *part.read_untracked() != value {
        part.set(value);
    }
}

impl Parts {
    fn of(session: &Session) -> Self {
        Self {
            bug_id: RwSignal::new(session.open_id().into()),
            bug: RwSignal::new(ByPointer(session.bug().clone())),
            history: RwSignal::new(ByPointer(session.history().clone())),
            settings: RwSignal::new(session.settings()),
        }
    }

    fn follow(self, session: &Session) {
        publish(self.bug_id, session.open_id().into());
        publish(self.bug, ByPointer(session.bug().clone()));
        publish(self.history, ByPointer(session.history().clone()));
        publish(self.settings, session.settings());
    }
}

impl Store {
    pub fn open(notices: Notices) -> Self {
        let examples = examples().iter().filter(|example| !example.is_project());
        let examples = examples.map(|example| (example.title.clone(), example.code())).collect();
        let seed = (js_sys::Math::random() * f64::from(u32::MAX)) as u32;
        let session = Session::open(Arc::new(Area::Shared), Arc::new(Area::Tab), examples, now, seed);
        let parts = Parts::of(&session);
        let store = Self {
            session: RwSignal::new(session),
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
        // A phone may close a hidden tab without firing any other event.
        window_event_listener(ev::visibilitychange, move |_| store.save());
        window_event_listener(ev::beforeunload, move |event| {
            store.save();
            if store.session.read_untracked().has_unsaved_work() {
                event.prevent_default();
            }
        });
        store
    }

    pub fn read<T>(self, read: impl FnOnce(&Session) -> T) -> T {
        self.session.with(read)
    }

    /// Changes the session without showing a notice, as for typing, and schedules a save.
    pub fn change<T>(self, change: impl FnOnce(&mut Session) -> T) -> T {
        self.notices.clear_error();
        self.save_after(SAVE_AFTER_TYPING);
        let mut session = self.session.write();
        let steps_before = session.steps_taken();
        let result = change(&mut session);
        self.parts.follow(&session);
        if session.steps_taken() > steps_before {
            self.notices.withdraw_undo();
            // Firefox prompts the user about persistent storage, so ask only after their first action.
            if steps_before == 0 {
                ask_to_keep();
            }
        }
        result
    }

    /// Changes the session, and shows any error. If the change is an undoable step, shows a notice with an Undo button.
    pub fn act<T>(self, act: impl FnOnce(&mut Session) -> fixpick_core::Result<T>) -> Option<T> {
        self.try_act(act).map_err(|error| self.notices.error(error)).ok()
    }

    /// Like [`Self::act`], but returns the error for a form to show.
    pub fn try_act<T>(self, act: impl FnOnce(&mut Session) -> fixpick_core::Result<T>) -> fixpick_core::Result<T> {
        let steps_before = self.session.read_untracked().steps_taken();
        let result = self.change(act);
        let session = self.session.read_untracked();
        if let Some(label) = session.next_undo()
            && session.steps_taken() > steps_before
        {
            self.notices.offer_undo(label);
            self.save_after(SAVE_AFTER_STEP);
        }
        result
    }

    pub fn save_soon(self) {
        self.save_after(SAVE_AFTER_STEP);
    }

    /// Schedules a save. Typing does not postpone a pending save, so that continuous typing still gets saved.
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
        self.session.write().save();
        self.parts.follow(&self.session.read_untracked());
        self.saved.notify();
    }
}
