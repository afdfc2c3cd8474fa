//! What the ranking's settings do on the benchmark. A worker replays it, a moment after each change.

use std::time::Duration;

use fixpick_core::lab::{Effect as LabEffect, Experiment, Protocol};
use fixpick_core::session::Settings;
use leptos::prelude::*;
use strum::VariantArray;

use crate::state::{State, after_pause};
use crate::worker::{Request, Setup};

/// So that a drag of the slider asks once.
const PAUSE: Duration = Duration::from_millis(150);
pub const ALPHAS: [f64; 5] = [0.0, 0.5, 1.0, 1.5, 2.0];

/// A part of P-EPR that can be taken out.
#[derive(Clone, Copy, PartialEq, strum::Display, VariantArray)]
pub enum PeprPart {
    Patterns,
    #[strum(serialize = "Test error")]
    Error,
    #[strum(serialize = "Initial history")]
    History,
    #[strum(serialize = "My outcomes")]
    Update,
}

impl PeprPart {
    pub fn explanation(self) -> &'static str {
        match self {
            Self::Patterns => "Gives the bonus to tools that have a repair pattern which fits the faulty line.",
            Self::Error => "Counts how each tool did on past bugs whose test failed with the same exception.",
            Self::History => "Counts the past results that come with Fixpick, and any that you imported.",
            Self::Update => "Counts the outcomes that you record. The P-EPR paper calls this the dynamic update.",
        }
    }

    pub fn switch(self, settings: &mut Settings) -> &mut bool {
        match self {
            Self::Patterns => &mut settings.options.use_patterns,
            Self::Error => &mut settings.options.use_error,
            Self::History => &mut settings.use_built_in,
            Self::Update => &mut settings.dynamic_update,
        }
    }

    /// With every part but `left_out`.
    pub fn all_but(left_out: Option<Self>, mut settings: Settings) -> Settings {
        for &part in Self::VARIANTS {
            *part.switch(&mut settings) = Some(part) != left_out;
        }
        settings
    }
}

#[derive(Clone, Copy, PartialEq)]
pub enum Contrast {
    /// From the baseline to the settings in force.
    Change,
    Without(PeprPart),
    Alpha(f64),
}

#[derive(Clone, Copy)]
pub enum Side {
    Before,
    After,
}

#[derive(Clone, Copy)]
pub struct Benchmark {
    state: State,
    answers: RwSignal<Vec<(Contrast, Result<LabEffect, String>)>>,
    /// Whether the answers are still for earlier settings.
    pub is_stale: Memo<bool>,
    /// How many open views show its figures. With none, nothing is replayed.
    viewers: RwSignal<usize>,
}

impl Benchmark {
    pub fn new(state: State) -> Self {
        let State { store, baseline, benchmark_queue: queue, .. } = state;
        let (wanted, answered) = (RwSignal::new(0), RwSignal::new(0));
        let is_stale = Memo::new(move |_| wanted.get() != answered.get());
        let viewers = RwSignal::new(0);
        let is_shown = Memo::new(move |_| viewers.get() > 0);
        let benchmark = Self { state, answers: RwSignal::new(Vec::new()), is_stale, viewers };
        let ask = move |round: usize| {
            let parts = PeprPart::VARIANTS.iter().map(|&part| Contrast::Without(part));
            let contrasts: Vec<_> =
                [Contrast::Change].into_iter().chain(parts).chain(ALPHAS.map(Contrast::Alpha)).collect();
            let pairs = contrasts.iter().map(|&contrast| benchmark.setups(contrast)).collect();
            let request = Request::Effects { pairs, own_history: store.history.get().to_json(), k: benchmark.k() };
            queue.ask(&request, &[], move |answers: Result<Vec<_>, String>| {
                let answers = answers.unwrap_or_else(|message| vec![Err(message); contrasts.len()]);
                benchmark.answers.try_set(contrasts.into_iter().zip(answers).collect());
                answered.try_set(round);
            });
        };
        Effect::new(move || {
            if !is_shown.get() {
                return;
            }
            store.settings.track();
            store.history.track();
            baseline.settings.track();
            let round = wanted.get_untracked() + 1;
            wanted.set(round);
            after_pause(PAUSE, move || ask(round));
        });
        benchmark
    }

    /// Keeps the figures up to date while the view that calls this is drawn.
    pub fn follow(self) {
        *self.viewers.write() += 1;
        on_cleanup(move || _ = self.viewers.try_update(|viewers| *viewers -= 1));
    }

    pub fn k(self) -> usize {
        self.state.store.settings.read().top_k.max(1)
    }

    pub fn answer(self, contrast: Contrast) -> Option<Result<LabEffect, String>> {
        self.answers.read().iter().find(|answer| answer.0 == contrast).map(|answer| answer.1.clone())
    }

    pub fn uses_splits(self, contrast: Contrast) -> bool {
        self.setups(contrast)[0].experiment.protocol == Protocol::Splits
    }

    /// Before and after. The replay leaves the initial history out itself, since it needs those bugs to score.
    fn setups(self, contrast: Contrast) -> [Setup; 2] {
        let mut now = self.state.store.settings.get_untracked();
        let pair = match contrast {
            Contrast::Change => [self.state.baseline.settings.get_untracked(), now.clone()],
            Contrast::Without(part) => [None, Some(part)].map(|part| PeprPart::all_but(part, now.clone())),
            Contrast::Alpha(alpha) => {
                now.options.alpha = alpha;
                [now.clone(), now.clone()]
            }
        };
        let [before, after] = Experiment::pair(pair.each_ref().map(|own| (own.options.clone(), own.ablation())));
        let sources =
            |own: &Settings| Settings { use_built_in: true, dynamic_update: now.dynamic_update, ..own.sources() };
        [
            Setup { sources: sources(&pair[0]), experiment: before },
            Setup { sources: sources(&pair[1]), experiment: after },
        ]
    }

    /// A link that opens the Lab on one side of a contrast.
    pub fn link(
        self,
        contrast: Contrast,
        side: Side,
        label: String,
        text: impl Fn() -> String + Send + 'static,
    ) -> AnyView {
        let state = self.state;
        let open = move |event: leptos::ev::MouseEvent| {
            event.prevent_default();
            let experiment = self.setups(contrast)[side as usize].experiment.clone();
            if !state.store.settings.get_untracked().use_built_in {
                state.set(|settings| settings.use_built_in = true);
                state
                    .notices
                    .tell("The Lab needs the past bugs to score, so “Initial history” is on again in Explore.");
            }
            state.requested_experiment.set(Some(experiment));
        };
        view! { <a href="#lab" title=label on:click=open>{text}</a> }.into_any()
    }
}

/// A count of bugs, which over several splits is a mean.
pub fn bugs(count: f64) -> String {
    ((count * 10.0).round() / 10.0 + 0.0).to_string()
}

pub fn signed(gain: f64) -> String {
    match bugs(gain.abs()) {
        none if none == "0" => "±0".into(),
        size => format!("{}{size}", if gain > 0.0 { '+' } else { '−' }),
    }
}
