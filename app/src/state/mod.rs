//! Signals that views share, and how they reach storage and the worker. Little is stored; the rest is derived.

mod examples;
mod locating;
mod notice;
mod project;
mod scores;
mod store;
mod workspace;

use fixpick_core::history::History;
use fixpick_core::session::{Desk, Reverted, Settings};
use leptos::prelude::*;
use serde::{Deserialize, Serialize};

pub use examples::examples;
pub use locating::Locating;
pub use notice::{Notices, Tone};
pub use project::Project;
pub use scores::Scores;
pub use store::Store;
pub use workspace::{Wish, Workspace, short_name};

use crate::browser::storage::remembered;

#[derive(Clone, Copy, PartialEq, Serialize, Deserialize, strum::Display, strum::VariantArray)]
pub enum Page {
    Explore,
    History,
    Lab,
}

#[derive(Clone, Copy, PartialEq, Serialize, Deserialize, strum::Display, strum::VariantArray)]
pub enum Pane {
    Ranking,
    Plan,
    Locate,
    Patches,
}

#[derive(Clone, Copy)]
pub struct State {
    pub page: RwSignal<Page>,
    pub pane: RwSignal<Pane>,
    pub notices: Notices,
    pub store: Store,
    pub workspace: Workspace,
    pub project: Project,
    pub locating: Locating,
    pub scores: Scores,
}

impl State {
    pub fn provide() -> Self {
        let notices = Notices::new();
        let store = Store::open(notices);
        let workspace = Workspace::new(store);
        let project = Project::new(store, workspace, notices);
        let state = Self {
            page: remembered("page", Page::Explore),
            pane: remembered("pane", Pane::Ranking),
            notices,
            store,
            workspace,
            project,
            locating: Locating::new(store, project),
            scores: Scores::new(store, workspace),
        };
        provide_context(state);
        state.open_link();
        window_event_listener(leptos::ev::hashchange, move |_| state.open_link());
        state
    }

    pub fn get() -> Self {
        expect_context()
    }

    fn open_link(self) {
        let fragment = location().hash().unwrap_or_default();
        let mut is_link = false;
        self.store.act(|desk| desk.open_link(&fragment).inspect(|_| is_link = true).transpose());
        if is_link {
            self.page.set(Page::Explore);
            // Left in the address, the link would open again at each reload.
            let address = location().href().unwrap_or_default();
            _ = window().history().and_then(|history| {
                history.replace_state_with_url(&wasm_bindgen::JsValue::NULL, "", address.split('#').next())
            });
        }
    }

    pub fn set(self, change: impl FnOnce(&mut Settings)) {
        self.store.change(|desk| desk.tune(change));
    }

    /// Changes a setting, and shows which tools that moves.
    pub fn tune(self, change: impl FnOnce(&mut Settings)) {
        self.scores.remember_places();
        self.set(change);
    }

    pub fn setting<T: PartialEq + Send + Sync + 'static>(
        self,
        read: impl Fn(&Settings) -> T + Send + Sync + 'static,
    ) -> Memo<T> {
        Memo::new(move |_| self.store.settings.with(&read))
    }

    /// One step that can be undone. Returns whether it worked.
    pub fn change_history(
        self,
        label: &str,
        change: impl FnOnce(&mut History, u64) -> fixpick_core::Result<()>,
    ) -> bool {
        self.store.act(|desk| desk.change_history(label, change)).is_some()
    }

    pub fn undo(self) {
        self.revert("Undone", Desk::undo);
    }

    pub fn redo(self) {
        self.revert("Redone", Desk::redo);
    }

    fn revert(self, word: &str, revert: fn(&mut Desk) -> Option<fixpick_core::Result<Reverted>>) {
        let Some(Some(Reverted { label, place, .. })) = self.store.act(|desk| revert(desk).transpose()) else { return };
        self.store.save_soon();
        self.notices.tell(format!("{word}: {label}"));
        if let Some((file, line)) = place {
            self.workspace.reveal(file, line);
        }
    }
}
