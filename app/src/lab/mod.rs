//! The Lab page, which runs experiments on recorded outcomes: tool combinations, replays, the P-EPR paper's figures and
//! the audit.

mod audit;
mod combine;
mod controls;
mod figures;
mod results;

use std::collections::BTreeSet;
use std::sync::Arc;

use fixpick_core::history::{Evidence, History};
use fixpick_core::lab::{Experiment, Figure, Metric, Protocol, StrategyName, Ties};
use fixpick_core::rank::Cost;
use fixpick_core::session::Settings;
use leptos::prelude::*;
use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};

use crate::browser::files::Picked;
use crate::browser::storage::remembered;
use crate::state::{Page, State};
use crate::widgets::Tabs;
use crate::worker::{LabJob, Request, WorkerQueue};

#[derive(Clone, Copy, PartialEq, Serialize, Deserialize, strum::Display, strum::VariantArray)]
enum LabSection {
    #[strum(serialize = "Combine tools")]
    Combine,
    Replay,
    #[strum(serialize = "Paper’s figures")]
    Figures,
    Calibration,
    #[strum(serialize = "Tool overlap")]
    Overlap,
    Audit,
}

/// The Lab's state. It outlives the Lab page, so that nothing is lost when the user switches pages.
#[derive(Clone, Copy)]
pub struct LabState {
    section: RwSignal<LabSection>,
    /// The experiment as the user set it up, before the protocol overrides any setting.
    experiment: RwSignal<Experiment>,
    /// The unit of cost for "Combine tools". With `None`, the unit is chosen from the data.
    combined_cost: RwSignal<Option<Cost>>,
    /// The user's studies that the Lab is restricted to, regardless of which are switched on for the ranking. If it is
    /// empty, the Lab uses the same studies as the ranking.
    focus: RwSignal<BTreeSet<String>>,
    /// The studies in `focus` that still exist.
    focused: Memo<BTreeSet<String>>,
    figure: RwSignal<Figure>,
    /// The metric that a replay shows. With `None`, it is the goal's metric.
    metric: RwSignal<Option<Metric>>,
    /// The protocol that runs. Only the Replay and Audit sections use the one that the user chose.
    protocol: Memo<Protocol>,
    /// The selection of studies and the user's history, from which `evidence` is built.
    sources: Memo<(Settings, Arc<History>)>,
    evidence: Memo<Arc<Evidence>>,
    /// The code to audit, and what to audit it against.
    audited: [RwSignal<Vec<Picked>, LocalStorage>; 2],
    /// The bugs in which the code audit found copies.
    copied_bugs: RwSignal<BTreeSet<String>>,
    queue: WorkerQueue,
    /// A second worker, for jobs that run alongside the main replay.
    side_queue: WorkerQueue,
    audit_queue: WorkerQueue,
}

impl LabState {
    pub fn new(state: State) -> Self {
        let strategies = [
            StrategyName::Pepr,
            StrategyName::BestFirst,
            StrategyName::GreedyCover,
            StrategyName::Random,
            StrategyName::Optimal,
        ];
        let section = remembered("lab-section", LabSection::Combine);
        let experiment =
            remembered("lab-experiment", Experiment { seeds: 10, ..Experiment::new(Protocol::ByProject, &strategies) });
        let figure = remembered("lab-figure", Figure::Ablations);
        let metric = remembered("lab-metric", None);
        let (combined_cost, focus) =
            (remembered("lab-cost", None), remembered("lab-studies", BTreeSet::<String>::new()));
        Effect::new(move || {
            if let Some(studies) = state.studies_to_combine.get() {
                experiment.update(|experiment| {
                    (experiment.options, experiment.dropped_bugs, experiment.protocol) =
                        (Default::default(), Default::default(), Protocol::ByProject);
                });
                focus.set(studies);
                combined_cost.set(None);
                section.set(LabSection::Combine);
                state.page.set(Page::Lab);
            }
        });
        let focused = Memo::new(move |_| {
            let mut studies = focus.get();
            if !studies.is_empty() {
                let own = state.store.history.get();
                let existing = own.attempts_by_origin();
                studies.retain(|study| existing.contains_key(study.as_str()));
            }
            studies
        });
        Effect::new(move || {
            if let Some(wish) = state.requested_experiment.get() {
                experiment.set(wish);
                focus.set(BTreeSet::new());
                section.set(LabSection::Replay);
                metric.set(None);
                state.page.set(Page::Lab);
            }
        });
        let protocol = Memo::new(move |_| match section.get() {
            LabSection::Replay | LabSection::Audit => experiment.read().protocol,
            LabSection::Figures => figure.get().protocol(),
            LabSection::Combine | LabSection::Calibration | LabSection::Overlap => Protocol::ByProject,
        });
        let only = Memo::new(move |_| protocol.get().overrides().history);
        let chosen = state.setting(Settings::sources);
        let sources = Memo::new(move |_| match only.get() {
            Some(name) => (Settings { built_in: [name.to_string()].into(), ..Settings::default() }, Arc::default()),
            None if focused.read().is_empty() => (chosen.get(), state.store.history.get()),
            None => {
                let own = state.store.history.get();
                (Settings::with_only(&focused.read(), &own), own)
            }
        });
        let evidence = move |_: Option<&_>| match only.get().is_some() || !focused.read().is_empty() {
            true => sources.with(|(settings, own)| Arc::new(settings.evidence(own))),
            false => state.scores.evidence.get(),
        };
        Self {
            section,
            experiment,
            combined_cost,
            focus,
            focused,
            figure,
            metric,
            protocol,
            sources,
            evidence: Memo::new_with_compare(evidence, |_, _| true),
            audited: [(); 2].map(|()| RwSignal::new_local(Vec::new())),
            copied_bugs: RwSignal::default(),
            queue: WorkerQueue::new(),
            side_queue: WorkerQueue::new(),
            audit_queue: WorkerQueue::new(),
        }
    }

    fn get() -> Self {
        expect_context()
    }

    /// The experiment that actually runs. Controls that the protocol overrides have no effect on it.
    fn in_force(self) -> Experiment {
        let mut experiment = Experiment { protocol: self.protocol.get(), ..self.experiment.get() };
        if experiment.protocol.overrides().ties.is_some() {
            experiment.ties = Ties::Cut;
        }
        experiment
    }

    fn read<T: PartialEq + Send + Sync + 'static>(
        self,
        read: impl Fn(&Experiment) -> T + Send + Sync + 'static,
    ) -> Memo<T> {
        Memo::new(move |_| self.experiment.with(&read))
    }
}

/// Runs a Lab job in the worker, and returns a signal with its result. While the view is shown, the job runs again
/// whenever it or the evidence changes.
fn live<T: DeserializeOwned + Send + Sync + 'static>(
    queue: WorkerQueue,
    job: impl Fn() -> Option<(Experiment, LabJob)> + 'static,
) -> RwSignal<Option<Result<T, String>>> {
    let sources = LabState::get().sources;
    let own_history = Memo::new(move |_| sources.read().1.to_json());
    let result = RwSignal::new(None);
    Effect::new(move || {
        let Some((experiment, job)) = job() else { return result.set(None) };
        result.maybe_update(|result| result.take_if(|result: &mut Result<T, String>| result.is_err()).is_some());
        let request = Request::Lab {
            sources: sources.get().0,
            own_history: own_history.get(),
            experiment: Box::new(experiment),
            job,
        };
        queue.ask(&request, &[], move |answer| drop(result.try_set(Some(answer))));
    });
    result
}

#[component]
pub fn LabPage() -> impl IntoView {
    let lab = LabState::get();
    on_cleanup(move || [lab.queue, lab.side_queue].into_iter().for_each(WorkerQueue::abandon));
    view! {
        <div class="page lab">
            <section class="card" aria-label="Experiment">
                <controls::Controls />
            </section>
            <section
                class="card"
                aria-label="Lab results"
                aria-busy=move || lab.queue.progress.get().is_some().to_string()
            >
                <Tabs label="Lab" current=lab.section />
                <audit::DroppedBugs />
                {move || match lab.section.get() {
                    LabSection::Combine => combine::Combine().into_any(),
                    LabSection::Replay => results::Results().into_any(),
                    LabSection::Figures => figures::PaperFigures().into_any(),
                    LabSection::Calibration => figures::Reliability().into_any(),
                    LabSection::Overlap => figures::Overlap().into_any(),
                    LabSection::Audit => audit::Audit().into_any(),
                }}
            </section>
        </div>
    }
}
