//! The core's desk as signals, and when it is saved.

use std::sync::Arc;
use std::time::Duration;

use fixpick_core::history::History;
use fixpick_core::session::{Desk, NamedBug, Settings};
use leptos::ev;
use leptos::prelude::*;

use super::{Notices, examples};
use crate::browser::now;
use crate::browser::storage::Area;

const SAVE_AFTER_TYPING: Duration = Duration::from_millis(400);
/// Only long enough for the page to draw the change first.
const SAVE_AFTER_STEP: Duration = Duration::from_millis(20);

/// A closure that changes the desk must read none of these memos, since they read the desk.
#[derive(Clone, Copy)]
pub struct Store {
    desk: RwSignal<Desk>,
    pub bug_id: Memo<String>,
    pub bug: Memo<Arc<NamedBug>>,
    pub history: Memo<Arc<History>>,
    pub settings: Memo<Settings>,
    /// Fires when storage may have changed.
    pub saved: Trigger,
    timer: StoredValue<Option<TimeoutHandle>>,
    notices: Notices,
}

fn is_other<T>(old: Option<&Arc<T>>, new: Option<&Arc<T>>) -> bool {
    old.zip(new).is_none_or(|(old, new)| !Arc::ptr_eq(old, new))
}

impl Store {
    pub fn open(notices: Notices) -> Self {
        let examples = examples().iter().map(|example| (example.title.clone(), example.code())).collect();
        let seed = (js_sys::Math::random() * f64::from(u32::MAX)) as u32;
        let desk = RwSignal::new(Desk::open(Arc::new(Area::Shared), Arc::new(Area::Tab), examples, now, seed));
        let store = Self {
            desk,
            bug_id: Memo::new(move |_| desk.read().open_id().to_string()),
            bug: Memo::new_with_compare(move |_| desk.read().bug().clone(), is_other),
            history: Memo::new_with_compare(move |_| desk.read().history().clone(), is_other),
            settings: Memo::new(move |_| desk.read().settings()),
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
        if desk.steps_taken() > steps_before {
            self.notices.withdraw_undo();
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
        self.saved.notify();
    }
}
