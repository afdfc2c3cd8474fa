//! The open bug's features, the evidence and the ranking, each derived from what it depends on and no more.

use std::collections::HashMap;
use std::sync::Arc;

use fixpick_core::failure::typed_errors;
use fixpick_core::features::{Analysis, Bug};
use fixpick_core::history::{Evidence, History};
use fixpick_core::rank::{Ranking, rank};
use fixpick_core::session::{OpenFile, Settings};
use leptos::prelude::*;

use super::{Store, Workspace};
use crate::worker::{Analysed, Lane, Request};

#[derive(Clone, Copy)]
pub struct Scores {
    /// `None` until the worker first answers.
    pub analysed: RwSignal<Option<Result<Analysed, String>>>,
    /// `None` unless some line is faulty.
    pub analysis: Memo<Option<Analysis>>,
    pub bug: Memo<Option<Bug>>,
    pub evidence: Memo<Arc<Evidence>>,
    pub ranking: Memo<Ranking>,
    /// Each tool's place before the last change of settings or history.
    pub earlier_places: RwSignal<HashMap<String, usize>>,
    pub lane: Lane,
}

/// The evidence for the last few choices of sources, so that a toggle need not index the history again.
#[derive(Default)]
struct RecentEvidence {
    own: Arc<History>,
    by_sources: Vec<(Settings, Arc<Evidence>)>,
}

impl RecentEvidence {
    const KEPT: usize = 4;

    fn evidence(&mut self, sources: Settings, own: Arc<History>) -> Arc<Evidence> {
        if !Arc::ptr_eq(&own, &self.own) {
            *self = Self { own, by_sources: Vec::new() };
        }
        let known =
            self.by_sources.iter().position(|known| known.0 == sources).map(|index| self.by_sources.remove(index).1);
        let evidence = known.unwrap_or_else(|| Arc::new(sources.evidence(&self.own)));
        self.by_sources.insert(0, (sources, evidence.clone()));
        self.by_sources.truncate(Self::KEPT);
        evidence
    }
}

impl Scores {
    pub fn new(store: Store, workspace: Workspace) -> Self {
        let (analysed, lane) = (RwSignal::new(None::<Result<Analysed, String>>), Lane::watched());
        let files = Memo::new(move |_| {
            Vec::from_iter(store.bug.read().files.iter().map(|file| OpenFile {
                name: file.open.name.clone(),
                text: file.open.text.clone(),
                lines: file.open.lines.clone(),
                saved_as: None,
            }))
        });
        Effect::new(move |analysed_bug: Option<String>| {
            let bug = store.bug_id.get();
            // An outcome must never be recorded for the bug that was open before.
            if analysed_bug.is_some_and(|other| other != bug) {
                analysed.set(None);
            }
            lane.ask(&Request::Analyse(files.get()), &[], move |answer| analysed.set(Some(answer)));
            bug
        });
        let settings = store.settings;
        let analysis = Memo::new(move |_| {
            let mut analysis = analysed.read().as_ref()?.as_ref().ok()?.analysis.clone();
            analysis.bug.errors = typed_errors(&workspace.errors.read());
            (!analysis.lines.is_empty()).then_some(analysis)
        });
        let bug = Memo::new(move |_| analysis.read().as_ref().map(|analysis| analysis.bug.clone()));
        let sources = Memo::new(move |_| settings.read().sources());
        let recent = StoredValue::new(RecentEvidence::default());
        let evidence = Memo::new_with_compare(
            move |_| recent.write_value().evidence(sources.get(), store.history.get()),
            |_, _| true,
        );
        let options = Memo::new(move |_| settings.read().options.clone());
        let ranking = Memo::new(move |_| {
            bug.read().as_ref().map(|bug| rank(bug, &evidence.get(), &options.read())).unwrap_or_default()
        });
        let earlier_places = RwSignal::new(HashMap::new());
        Effect::watch(
            move || bug.track(),
            move |_, _, _| earlier_places.maybe_update(|places| !std::mem::take(places).is_empty()),
            false,
        );
        Self { analysed, analysis, bug, evidence, ranking, earlier_places, lane }
    }

    pub fn remember_places(self) {
        self.earlier_places
            .set(self.ranking.read_untracked().tools.iter().map(|tool| (tool.name.clone(), tool.place)).collect());
    }
}
