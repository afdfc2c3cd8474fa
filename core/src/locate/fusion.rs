//! Combines each line's signals into one score, using trained weights. The training code is in the `research` crate.

use std::sync::LazyLock;

use serde::{Deserialize, Serialize};
use strum::{Display, EnumString, VariantArray};

use super::{InputMix, SIGNALS, Signals, Stream, signal_families, weights};

/// The number of inputs to the PPO policy, which is the length of [`Streams::state`].
pub const POLICY_INPUTS: usize = 14;

/// How the three streams of signals are combined into one ranking.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize, Display, EnumString, VariantArray)]
#[serde(rename_all = "lowercase")]
#[strum(serialize_all = "lowercase")]
pub enum Fusion {
    /// One ranker over all signals.
    Supervised,
    /// A policy trained by proximal policy optimisation (PPO) weights the streams for each bug.
    Ppo,
    /// The streams count equally.
    Fixed,
    /// The baseline: the spectrum formula alone.
    Spectrum,
}

/// The trained weights. `joint` and `separate` have one row per [`InputMix`], and `policy` has one per [`Stream`].
#[derive(Debug, Clone, Serialize, Deserialize)]
pub struct Model {
    /// The fusion that scored best on held-out projects.
    pub default: Fusion,
    /// Signal weights that were trained on all signals together.
    #[serde(with = "weights")]
    pub joint: [[f64; SIGNALS]; 3],
    /// Signal weights that were trained for each stream on its own.
    #[serde(with = "weights")]
    pub separate: [[f64; SIGNALS]; 3],
    /// Maps the state to the logarithm of each stream's weight.
    pub policy: [[f64; POLICY_INPUTS]; 3],
}

/// Each line's score in each stream.
pub struct Streams(pub Vec<[f64; 3]>);

impl Streams {
    pub fn new(signals: &Signals, weights: &[f64; SIGNALS], off: &[Stream]) -> Self {
        let part = |row: &[f64; SIGNALS], stream: Stream| match off.contains(&stream) {
            true => 0.0,
            false => stream.signals().map(|signal| row[signal] * weights[signal]).sum(),
        };
        Self(signals.rows.iter().map(|row| std::array::from_fn(|stream| part(row, Stream::VARIANTS[stream]))).collect())
    }

    /// The policy's input: which kinds of evidence are available, how confident each stream is, and how much the
    /// streams agree.
    pub fn state(&self, signals: &Signals) -> [f64; POLICY_INPUTS] {
        let beliefs = [0, 1, 2].map(|stream| softmax(self.0.iter().map(|parts| parts[stream])));
        let size = (self.0.len() as f64 + 1.0).ln();
        let certainty =
            beliefs.each_ref().map(|belief| 1.0 + belief.iter().map(|p| p * p.max(1e-300).ln()).sum::<f64>() / size);
        let peak = beliefs.each_ref().map(|belief| belief.iter().copied().fold(0.0, f64::max).sqrt());
        let agreement = [(0, 1), (0, 2), (1, 2)]
            .map(|(a, b)| beliefs[a].iter().zip(&beliefs[b]).map(|(a, b)| (a * b).sqrt()).sum::<f64>() - 0.5);
        let near_frame = signal_families::position("near_frame").expect("a signal's name");
        let has_frames = signals.rows.iter().any(|row| row[near_frame] > 0.0);
        let inputs = [
            true,
            signals.input_mix == InputMix::CoverageAndReport,
            signals.input_mix == InputMix::NoCoverage,
            has_frames,
        ]
        .map(f64::from);
        let state = [&inputs[..], &[size / 6.0 - 1.0], &certainty, &peak, &agreement].concat();
        std::array::from_fn(|input| state[input])
    }

    pub fn weighted(&self, weights: [f64; 3]) -> Self {
        Self(self.0.iter().map(|parts| std::array::from_fn(|stream| parts[stream] * weights[stream])).collect())
    }

    pub fn totals(&self) -> Vec<f64> {
        self.0.iter().map(|parts| parts.iter().sum()).collect()
    }
}

pub(super) fn softmax(scores: impl Iterator<Item = f64> + Clone) -> Vec<f64> {
    let highest = scores.clone().fold(f64::MIN, f64::max);
    let odds: Vec<_> = scores.map(|score| (score - highest).exp()).collect();
    let total: f64 = odds.iter().sum();
    odds.into_iter().map(|odds| odds / total).collect()
}

impl Model {
    /// The built-in model. docs/evaluation.md says what it was trained on.
    pub fn shipped() -> &'static Self {
        static SHIPPED: LazyLock<Model> = LazyLock::new(|| {
            serde_json::from_str(include_str!("../../data/locate-model.json")).expect("tests locate with this model")
        });
        &SHIPPED
    }

    /// The policy's mean action: the logarithm of each stream's weight.
    pub fn action(&self, state: &[f64; POLICY_INPUTS]) -> [f64; 3] {
        self.policy.map(|row| row.iter().zip(state).map(|(weight, input)| weight * input).sum())
    }

    /// Each line's weighted score in each stream.
    pub fn fuse(&self, signals: &Signals, fusion: Fusion, off: &[Stream]) -> Streams {
        let separate = || Streams::new(signals, &self.separate[signals.input_mix as usize], off);
        match fusion {
            Fusion::Supervised => Streams::new(signals, &self.joint[signals.input_mix as usize], off),
            Fusion::Fixed => separate(),
            Fusion::Ppo => {
                let streams = separate();
                let weights = self.action(&streams.state(signals)).map(f64::exp);
                // Only their ratios were trained, so their mean is kept at 1.
                streams.weighted(weights.map(|weight| 3.0 * weight / weights.iter().sum::<f64>()))
            }
            Fusion::Spectrum => Streams(signals.baseline.iter().map(|&score| [score, 0.0, 0.0]).collect()),
        }
    }
}
