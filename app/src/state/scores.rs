//! Derives the open bug's features, the evidence and the ranking. Each is recomputed only when its own inputs change.

use std::sync::Arc;

use fixpick_core::failure::typed_errors;
use fixpick_core::features::{Analysis, Bug};
use fixpick_core::history::{Evidence, Goal, History};
use fixpick_core::rank::{Formula, Ranker, Ranking, Standing};
use fixpick_core::session::{FiledBug, OpenFile, Settings};
use leptos::prelude::*;

use super::recent::{ByPointer, Recent, recall};
use super::{Store, Workspace};
use crate::worker::{Analysed, Request, WorkerQueue};

#[derive(Clone, Copy)]
pub struct Scores {
    /// The worker's analysis of the open files. `None` until the first result arrives for this bug.
    pub analysed: RwSignal<Option<Result<Analysed, String>>>,
    /// The analysis of the faulty lines, with the test errors added. `None` if no line is marked as faulty.
    pub analysis: Memo<Option<Analysis>>,
    pub bug: Memo<Option<Bug>>,
    pub evidence: Memo<Arc<Evidence>>,
    pub ranker: Memo<Option<ByPointer<Ranker>>>,
    pub ranking: Memo<Ranking>,
    /// The bug that outcomes are recorded under. It stays the same when the marks or the code change.
    pub filed: Memo<Option<FiledBug>>,
    trainer: Trainer,
    pub queue: WorkerQueue,
}

/// The settings that decide what P-EPR learns.
type Training = (Formula, Option<Goal>);

/// Builds evidence and rankers, and caches the recent ones.
#[derive(Clone, Copy)]
struct Trainer {
    bug: Memo<Option<Bug>>,
    evidences: Recent<(ByPointer<History>, Settings), Evidence>,
    rankers: Recent<(ByPointer<Evidence>, Training, Bug), Ranker>,
}

impl Scores {
    pub fn new(store: Store, workspace: Workspace) -> Self {
        let (analysed, queue) = (RwSignal::new(None::<Result<Analysed, String>>), WorkerQueue::watched());
        let files = Memo::new(move |_| {
            store
                .bug
                .read()
                .files
                .iter()
                .map(|file| OpenFile {
                    name: file.open.name.clone(),
                    text: file.open.text.clone(),
                    lines: file.open.lines.clone(),
                    saved_as: None,
                })
                .collect::<Vec<_>>()
        });
        Effect::new(move |analysed_bug: Option<String>| {
            let (bug, files) = (store.bug_id.get(), files.read());
            // Clear the analysis when another bug opens, so that an outcome is never recorded for the previous bug.
            if analysed_bug.is_some_and(|other| other != bug) {
                analysed.set(None);
            }
            let request = Request::Analyse(files.iter().map(|file| (file.name.clone(), file.lines.clone())).collect());
            queue.ask_about_texts(&request, files.iter().map(|file| file.text.clone()).collect(), move |answer| {
                analysed.set(Some(answer))
            });
            bug
        });
        let settings = store.settings;
        let analysis = Memo::new(move |_| {
            let mut analysis = analysed.read().as_ref()?.as_ref().ok()?.analysis.clone();
            analysis.bug.errors = typed_errors(&workspace.errors.read());
            (!analysis.lines.is_empty()).then_some(analysis)
        });
        let bug = Memo::new(move |_| analysis.read().as_ref().map(|analysis| analysis.bug.clone()));
        let trainer = Trainer { bug, evidences: Recent::default(), rankers: Recent::default() };
        let sources = Memo::new(move |_| settings.read().sources());
        let own = Memo::new(move |_| ByPointer(store.history.get()));
        let in_force = Memo::new(move |_| trainer.evidence(sources.get(), own.get()));
        // Build the evidence eagerly, while the worker is parsing the code.
        Effect::new(move || in_force.with(|_| ()));
        let options = Memo::new(move |_| settings.read().options.clone());
        let training = Memo::new(move |_| (options.read().formula, options.read().goal));
        let ranker = Memo::new(move |_| trainer.ranker(in_force.get(), training.get()));
        let ranking =
            Memo::new(move |_| ranker.get().map(|ranker| ranker.ranking(&options.read())).unwrap_or_default());
        let filed = Memo::new(move |_| store.bug.read().filed(&own.read(), analysis.read().as_ref()));
        Effect::new(move || {
            own.track();
            let Some(marked) = analysis.get() else { return };
            let is_current = queue.progress.read_untracked().is_none();
            if is_current && untrack(|| store.read(|session| session.has_unclaimed_outcomes(&marked))) {
                store.change(|session| session.claim_outcomes(&marked));
            }
        });
        let evidence = Memo::new_with_compare(move |_| in_force.get().0, |_, _| true);
        Self { analysed, analysis, bug, evidence, ranker, ranking, filed, trainer, queue }
    }

    /// The open bug's ranking under other settings, or another history of the user's own.
    pub fn standings(self, settings: &Settings, own: ByPointer<History>) -> Vec<Standing> {
        let evidence = self.trainer.evidence(settings.sources(), own);
        let ranker = self.trainer.ranker(evidence, (settings.options.formula, settings.options.goal));
        ranker.map(|ranker| ranker.standings(&settings.options)).unwrap_or_default()
    }
}

impl Trainer {
    fn evidence(self, sources: Settings, own: ByPointer<History>) -> ByPointer<Evidence> {
        recall(self.evidences, (own, sources), |(own, sources)| sources.evidence(own))
    }

    fn ranker(self, evidence: ByPointer<Evidence>, training: Training) -> Option<ByPointer<Ranker>> {
        let train = |(evidence, (formula, goal), bug): &(ByPointer<Evidence>, Training, Bug)| {
            Ranker::new(bug, evidence.0.clone(), *formula, *goal)
        };
        Some(recall(self.rankers, (evidence, training, self.bug.get()?), train))
    }
}
