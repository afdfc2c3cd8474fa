//! The signals that views share, and their connections to storage and the workers. Few values are stored; the rest are
//! derived from them.

mod advising;
mod baseline;
mod examples;
mod kept_files;
mod locating;
mod notice;
mod pause;
mod project_files;
mod recent;
mod scores;
mod store;
mod suggesting;
mod view;
mod workspace;

use std::sync::Arc;

use fixpick_core::features::Bug;
use fixpick_core::history::History;
use fixpick_core::lab::Experiment;
use fixpick_core::rank::{Options, Subset};
use fixpick_core::session::{Reverted, Session, Settings};
use leptos::prelude::*;

pub use advising::Advising;
pub use baseline::Baseline;
pub use examples::{Example, examples};
pub use locating::Locating;
pub use notice::{Notices, Tone};
pub use pause::after_pause;
pub use project_files::ProjectFiles;
pub use recent::ByPointer;
pub use scores::Scores;
pub use store::Store;
pub use suggesting::Suggesting;
pub use view::{Dialog, Page, Pane};
pub use workspace::{EditorCommand, Workspace, short_name};

use crate::browser::files::{Picked, read_all};
use crate::browser::storage::remembered;
use crate::worker::WorkerQueue;

/// All shared state. Any component can get it with [`State::get`].
#[derive(Clone, Copy)]
pub struct State {
    pub page: RwSignal<Page>,
    pub pane: RwSignal<Pane>,
    pub notices: Notices,
    pub store: Store,
    pub workspace: Workspace,
    pub project: ProjectFiles,
    pub locating: Locating,
    pub scores: Scores,
    pub advising: Advising,
    pub suggesting: Suggesting,
    pub baseline: Baseline,
    /// The dialog that is open, if any.
    pub detail: RwSignal<Option<Dialog>>,
    /// Setting this opens the Lab on the given replay.
    pub requested_experiment: RwSignal<Option<Experiment>>,
    /// Setting this opens the Lab's "Combine tools" section, restricted to these studies of the user's.
    pub studies_to_combine: RwSignal<Option<std::collections::BTreeSet<String>>>,
    /// The worker that replays the benchmark for the Ranking pane.
    pub benchmark_queue: WorkerQueue,
}

impl State {
    /// Creates the state and provides it as Leptos context. Call it once, in the root component.
    pub fn provide() -> Self {
        let notices = Notices::new();
        let store = Store::open(notices);
        let workspace = Workspace::new(store);
        let project = ProjectFiles::new(store, workspace, notices);
        let scores = Scores::new(store, workspace);
        let state = Self {
            page: remembered("page", Page::Explore),
            pane: remembered("pane", Pane::Ranking),
            notices,
            store,
            workspace,
            project,
            locating: Locating::new(store, project),
            scores,
            advising: Advising::new(store, scores),
            suggesting: Suggesting::new(store, project, scores),
            baseline: Baseline::new(store, scores),
            detail: RwSignal::new(None),
            requested_experiment: RwSignal::new(None),
            studies_to_combine: RwSignal::new(None),
            benchmark_queue: WorkerQueue::new(),
        };
        provide_context(state);
        state.open_link();
        view::follow_back_button(state.page);
        window_event_listener(leptos::ev::hashchange, move |_| state.open_link());
        state
    }

    pub fn get() -> Self {
        expect_context()
    }

    fn open_link(self) {
        let fragment = location().hash().unwrap_or_default();
        let mut is_link = false;
        self.store.act(|session| session.open_link(&fragment).inspect(|_| is_link = true).transpose());
        if is_link {
            self.page.set(Page::Explore);
            // Remove the fragment from the address, or the link would open again on every reload.
            let address = location().href().unwrap_or_default();
            _ = window().history().and_then(|history| {
                history.replace_state_with_url(&wasm_bindgen::JsValue::NULL, "", address.split('#').next())
            });
        }
    }

    /// Changes the settings.
    pub fn set(self, change: impl FnOnce(&mut Settings)) {
        self.store.change(|session| session.tune(change));
    }

    /// Opens a dialog with the past attempts behind one of the counts in the open bug's ranking.
    pub fn show_past_bugs(self, bug: &Bug, tool: String, subsets: Vec<Subset>) {
        let evidence = Arc::new(self.scores.evidence.get_untracked().without_peeking(bug).into_owned());
        let goal = Some(self.scores.ranking.read_untracked().goal);
        let options = Options { goal, ..self.store.settings.get_untracked().options };
        self.detail.set(Some(Dialog::PastBugs { tool, subsets, evidence, options }));
    }

    /// Reads a case file and shows it in the "CLI results" pane, whichever page is open.
    pub fn open_case(self, picked: Picked) {
        leptos::task::spawn_local(async move {
            match read_all(&[picked], fixpick_core::limits::CASE).await {
                Ok(files) if self.show_case(&files[0].name, &files[0].bytes) => {
                    // Scroll to the "What to do next" box, which is below the editor on a narrow screen.
                    crate::browser::focus(".answer");
                }
                Ok(_) => {}
                Err(message) => self.notices.error(message),
            }
        });
    }

    /// Opens a case and switches to its pane. Returns whether it opened.
    fn show_case(self, name: &str, bytes: &[u8]) -> bool {
        let is_open = self.project.open_case(name, bytes);
        if is_open {
            self.page.set(Page::Explore);
            self.pane.set(Pane::Case);
        }
        is_open
    }

    /// Opens an example. A worked example also switches to the pane that it demonstrates.
    pub fn open_example(self, example: &Example) {
        if example.is_project() {
            self.show_case("example", examples::PROJECT_CASE);
            return;
        }
        self.store.act(|session| session.open_code(example.code()));
        example.pane.into_iter().for_each(|pane| self.pane.set(pane));
    }

    /// A memo of one value from the settings.
    pub fn setting<T: PartialEq + Send + Sync + 'static>(
        self,
        read: impl Fn(&Settings) -> T + Send + Sync + 'static,
    ) -> Memo<T> {
        Memo::new(move |_| self.store.settings.with(&read))
    }

    /// Changes the user's history as one undoable step. Returns whether it worked.
    pub fn change_history(
        self,
        label: &str,
        change: impl FnOnce(&mut History, u64) -> fixpick_core::Result<()>,
    ) -> bool {
        self.store.act(|session| session.change_history(label, change)).is_some()
    }

    pub fn undo(self) {
        self.revert("Undone", Session::undo);
    }

    pub fn redo(self) {
        self.revert("Redone", Session::redo);
    }

    fn revert(self, word: &str, revert: fn(&mut Session) -> Option<fixpick_core::Result<Reverted>>) {
        let Some(Some(Reverted { label, place, .. })) = self.store.act(|session| revert(session).transpose()) else {
            return;
        };
        self.store.save_soon();
        self.notices.tell(format!("{word}: {label}"));
        if let Some((file, line)) = place {
            self.workspace.reveal(file, line);
        }
    }
}
