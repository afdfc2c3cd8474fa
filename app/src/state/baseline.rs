//! The baseline: pinned settings and history. The ranking shows how far each tool has moved from its place in it.

use fixpick_core::history::History;
use fixpick_core::rank::Standing;
use fixpick_core::session::Settings;
use leptos::prelude::*;

use super::recent::ByPointer;
use super::{Scores, Store};
use crate::browser::storage::remembered;

#[derive(Clone, Copy)]
pub struct Baseline {
    store: Store,
    pub settings: RwSignal<Settings>,
    history: RwSignal<ByPointer<History>>,
    pub standings: Memo<Vec<Standing>>,
}

impl Baseline {
    /// Creates the baseline. Until the user pins another, it has the settings that the tab opened with.
    pub fn new(store: Store, scores: Scores) -> Self {
        let settings = remembered("baseline", store.settings.get_untracked());
        let history = RwSignal::new(ByPointer(store.history.get_untracked()));
        let standings = Memo::new(move |_| scores.standings(&settings.read(), history.get()));
        Self { store, settings, history, standings }
    }

    /// Makes the current settings and history the baseline.
    pub fn pin(self) {
        self.settings.set(self.store.settings.get_untracked());
        self.history.set(ByPointer(self.store.history.get_untracked()));
    }

    /// Whether the user's history has changed since the baseline was pinned.
    pub fn has_other_history(self) -> bool {
        let (pinned, now) = (self.history.get(), ByPointer(self.store.history.get()));
        pinned != now && *pinned != *now
    }

    /// Restores the pinned settings. The theme, top K and the plan's own settings keep their current values.
    pub fn go_back(self) {
        let mut pinned = self.settings.get_untracked();
        self.store.change(|session| {
            session.tune(|now| {
                (pinned.theme, pinned.top_k) = (now.theme.clone(), now.top_k);
                (pinned.options.cost, pinned.options.budget) = (now.options.cost, now.options.budget);
                (pinned.jdk, pinned.for_benchmark) = (now.jdk, now.for_benchmark);
                *now = pinned;
            })
        });
    }
}
