//! Measures how the ranking's settings perform on the benchmark. A worker replays the benchmark shortly after each
//! change.

use std::time::Duration;

use fixpick_core::lab::{Effect as LabEffect, Experiment, Protocol};
use fixpick_core::session::Settings;
use leptos::prelude::*;
use strum::VariantArray;

use crate::state::{State, after_pause};
use crate::worker::{Request, Setup};

/// The delay before a replay, so that dragging the slider starts only one.
const PAUSE: Duration = Duration::from_millis(150);
/// The values of the pattern bonus (EMα) at which the benchmark is replayed.
pub const ALPHAS: [f64; 5] = [0.0, 0.5, 1.0, 1.5, 2.0];

/// A part of P-EPR that an ablation can switch off.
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

    /// The setting that switches this part on or off.
    pub fn switch(self, settings: &mut Settings) -> &mut bool {
        match self {
            Self::Patterns => &mut settings.options.use_patterns,
            Self::Error => &mut settings.options.use_error,
            Self::History => &mut settings.use_built_in,
            Self::Update => &mut settings.dynamic_update,
        }
    }

    /// Returns `settings` with every part switched on, except `left_out`.
    pub fn all_but(left_out: Option<Self>, mut settings: Settings) -> Settings {
        for &part in Self::VARIANTS {
            *part.switch(&mut settings) = Some(part) != left_out;
        }
        settings
    }
}

/// A pair of settings to compare on the benchmark.
#[derive(Clone, Copy, PartialEq)]
pub enum Contrast {
    /// Compares the baseline with the current settings.
    Change,
    /// Compares all parts on with this part off.
    Without(PeprPart),
    /// Measures the current settings at this pattern bonus. Both sides are the same.
    Alpha(f64),
}

/// One of the two settings of a [`Contrast`].
#[derive(Clone, Copy)]
pub enum Side {
    Before,
    After,
}

/// The benchmark results for every [`Contrast`] that the Ranking pane shows.
#[derive(Clone, Copy)]
pub struct Benchmark {
    state: State,
    answers: RwSignal<Vec<(Contrast, Result<LabEffect, String>)>>,
    /// Whether the results are still those for earlier settings.
    pub is_stale: Memo<bool>,
    /// How many open views show the results. If there are none, nothing is replayed.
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

    /// How many of the top-ranked tools a replay runs on each bug.
    pub fn k(self) -> usize {
        self.state.store.settings.read().top_k.max(1)
    }

    pub fn answer(self, contrast: Contrast) -> Option<Result<LabEffect, String>> {
        self.answers.read().iter().find(|answer| answer.0 == contrast).map(|answer| answer.1.clone())
    }

    pub fn uses_splits(self, contrast: Contrast) -> bool {
        self.setups(contrast)[0].experiment.protocol == Protocol::Splits
    }

    /// The replays for both sides of a contrast. Their sources always include the built-in histories, because those
    /// supply the bugs to score. To ablate the initial history, the experiment itself does not learn from them.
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
                    .tell("The Lab needs past bugs to replay, so “Initial history” was switched back on in Explore.");
            }
            state.requested_experiment.set(Some(experiment));
        };
        view! { <a href="#lab" title=label on:click=open>{text}</a> }.into_any()
    }
}

/// Formats a number of bugs to at most one decimal. It can be a fraction, because it is a mean over splits.
pub fn bugs(count: f64) -> String {
    ((count * 10.0).round() / 10.0 + 0.0).to_string()
}

/// Formats a change in the number of bugs with its sign, such as "+2" or "±0".
pub fn signed(gain: f64) -> String {
    match bugs(gain.abs()) {
        none if none == "0" => "±0".into(),
        size => format!("{}{size}", if gain > 0.0 { '+' } else { '−' }),
    }
}
