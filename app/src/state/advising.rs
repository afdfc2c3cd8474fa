//! The next steps for the open bug, which the answer and the plan both show.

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
    /// `None` unless some line is faulty.
    pub question: Memo<Option<AdviceQuestion>>,
    /// `None` until the worker first answers about this bug.
    pub advice: RwSignal<Option<Result<Advice, String>>>,
    /// Whether the advice is still for an earlier question.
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
            // The ranking is drawn first.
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

    /// What the advice draws on. That can be every built-in history, so it is read only when the user asks for past bugs.
    pub fn evidence(self) -> Arc<Evidence> {
        Arc::new(self.store.settings.get_untracked().for_advice().evidence(&self.store.history.get_untracked()))
    }
}
