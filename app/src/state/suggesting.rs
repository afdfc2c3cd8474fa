//! Computes Fixpick's patches for the faulty lines, and the prompt for a language model. The "What to do next" box and
//! the Patches pane both offer them.

use std::sync::Arc;
use std::time::Duration;

use fixpick_core::history::{CatalogEntry, ToolKind};
use fixpick_core::session::NamedBug;
use leptos::prelude::*;

use super::{ProjectFiles, Scores, Store, after_pause};
use crate::browser::storage::remembered;
use crate::worker::{Request, SuggestInput, Suggestions, WorkerQueue};

const PAUSE_IN_TYPING: Duration = Duration::from_millis(300);

#[derive(Clone, Copy)]
pub struct Suggesting {
    /// The input for the worker. `None` if no line is marked as faulty.
    pub input: Memo<Option<Arc<SuggestInput>>>,
    /// The worker's result. `None` until the first one arrives for this bug.
    pub suggestions: RwSignal<Option<Result<Suggestions, String>>>,
    /// Whether the suggestions are for the code as it is now.
    pub is_current: Memo<bool>,
    pub queue: WorkerQueue,
    /// A second worker, so that a model's answer can be parsed while the patch search runs.
    pub model_queue: WorkerQueue,
    /// The name of the model that the user asks, as they typed it.
    pub typed_model: RwSignal<String>,
    pub is_model_box_open: RwSignal<bool>,
}

impl Suggesting {
    pub fn new(store: Store, project: ProjectFiles, scores: Scores) -> Self {
        let has_bug = Memo::new(move |_| scores.bug.read().is_some());
        let input = Memo::new(move |_| {
            let NamedBug { files, errors, report, test_output, .. } = &*store.bug.get();
            has_bug.get().then(|| {
                Arc::new(SuggestInput {
                    files: files.clone(),
                    errors: errors.clone(),
                    report: report.clone(),
                    test_output: test_output.clone(),
                    sources: project.sources_id.get(),
                })
            })
        });
        let (suggestions, answered, queue) = (RwSignal::new(None), RwSignal::new(None), WorkerQueue::new());
        Effect::new(move |earlier: Option<Option<Arc<SuggestInput>>>| {
            queue.track_run_again();
            let Some(now) = input.get() else {
                queue.abandon();
                suggestions.set(None);
                return None;
            };
            let is_typing = earlier.flatten().is_some_and(|earlier| !earlier.has_text_of(&now));
            let asked = now.clone();
            after_pause(if is_typing { PAUSE_IN_TYPING } else { Duration::ZERO }, move || {
                let files = project.files_for_worker(&asked.sources);
                queue.ask(&Request::Suggest((*asked).clone()), &files, move |answer| {
                    suggestions.set(Some(answer));
                    answered.set(Some(asked));
                });
            });
            Some(now)
        });
        Self {
            input,
            suggestions,
            is_current: Memo::new(move |_| answered.read().is_some() && *answered.read() == *input.read()),
            queue,
            model_queue: WorkerQueue::watched(),
            typed_model: remembered("model", String::new()),
            is_model_box_open: RwSignal::new(false),
        }
    }

    /// The name under which the model's outcome is recorded.
    pub fn model(self) -> String {
        match self.typed_model.read().trim() {
            "" => ToolKind::UNNAMED_MODEL.to_string(),
            typed => CatalogEntry::of(typed).map_or(typed, |listing| &listing.tool).to_string(),
        }
    }
}
