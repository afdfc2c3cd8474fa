//! Computes the advice for the open bug in a worker. The "What to do next" box and the Plan pane both show it.

use std::sync::Arc;
use std::time::Duration;

use fixpick_core::history::Evidence;
use fixpick_core::session::{Advice, AdviceQuestion, Settings};
use leptos::prelude::*;

use super::{Scores, Store, after_pause};
use crate::worker::{Request, WorkerQueue};

#[derive(Clone, Copy)]
pub struct Advising {
    store: Store,
    /// The input for the advice. `None` if no line is marked as faulty.
    pub question: Memo<Option<AdviceQuestion>>,
    /// The worker's result. `None` until the first one arrives for this bug.
    pub advice: RwSignal<Option<Result<Advice, String>>>,
    /// Whether `advice` is out of date, and a new one is being computed.
    pub is_busy: RwSignal<bool>,
}

impl Advising {
    pub fn new(store: Store, scores: Scores) -> Self {
        let settings = Memo::new(move |_| store.settings.with(Settings::for_advice));
        let question = Memo::new(move |_| {
            let (marked, filed) = (scores.bug.get()?, scores.filed.get()?);
            Some(AdviceQuestion::new(&store.bug.get(), marked, filed.features, &settings.read()))
        });
        let (advice, is_busy, queue) = (RwSignal::new(None), RwSignal::new(false), WorkerQueue::watched());
        Effect::new(move || {
            let history = store.history.get();
            is_busy.set(question.read().is_some());
            let Some(question) = question.get() else {
                queue.abandon();
                return advice.set(None);
            };
            // Defer the request, so that the ranking is drawn first.
            after_pause(Duration::ZERO, move || {
                let request = Request::Advise { question: Box::new(question), own_history: history.to_json() };
                queue.ask(&request, &[], move |answer| {
                    advice.set(Some(answer));
                    is_busy.set(false);
                });
            });
        });
        Self { store, question, advice, is_busy }
    }

    /// Builds the evidence behind the advice. That can load every built-in history, so call it only when the user asks
    /// to see past bugs.
    pub fn evidence(self) -> Arc<Evidence> {
        Arc::new(self.store.settings.get_untracked().for_advice().evidence(&self.store.history.get_untracked()))
    }
}
