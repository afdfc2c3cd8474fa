//! Evaluates one bug under every view, with the baselines and with models that were not trained on its project.

use std::collections::BTreeMap;

use anyhow::Result;
use fixpick_core::locate::{Fusion, Model, SpectrumFormula, Stream};
use strum::VariantArray;

use super::bugs::{ALL_INPUTS, Entry, Lines, VIEWS};
use crate::scoring::figures;

/// A ranking method to evaluate. All but `Supervised` and `Baseline` use all inputs.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Ranking {
    /// The supervised fusion, under the view at this index of [`VIEWS`].
    Supervised(usize),
    /// Ochiai, or without coverage the stack frames in order, under the view at this index of [`VIEWS`].
    Baseline(usize),
    /// The spectrum formula at this index, on its own.
    Formula(usize),
    Fixed,
    /// The PPO fusion, with the policy trained from the seed at this index.
    Ppo(usize),
    /// The supervised fusion without the stream at this index.
    Without(usize),
}

/// How many policies are trained, each with a different seed.
pub const SEEDS: usize = 5;

pub type Scores = BTreeMap<Ranking, [f64; 6]>;

/// Scores one bug with every ranking method. `models` differ only in the seed of their policy.
pub fn replay(entry: &Entry, models: &[Model]) -> Result<Scores> {
    let bug = entry.read()?;
    let views = VIEWS.map(|view| bug.lines(view, SpectrumFormula::Ochiai));
    let statements = views.iter().flatten().map(|lines| lines.signals.statements).max().unwrap_or(1);
    let score = |lines: &Option<Lines>, model: &Model, fusion: Fusion, off: &[Stream]| match lines {
        Some(Lines { signals, is_right }) => {
            figures(&model.fuse(signals, fusion, off).totals(), is_right, bug.faulty.len(), statements)
        }
        None => figures(&[], &[], 1, 1),
    };
    let (model, mut scores) = (&models[0], Scores::new());
    for (view, lines) in views.iter().enumerate() {
        scores.insert(Ranking::Supervised(view), score(lines, model, Fusion::Supervised, &[]));
        scores.insert(Ranking::Baseline(view), score(lines, model, Fusion::Spectrum, &[]));
    }
    for (index, &formula) in SpectrumFormula::VARIANTS.iter().enumerate() {
        scores.insert(Ranking::Formula(index), score(&bug.lines(ALL_INPUTS, formula), model, Fusion::Spectrum, &[]));
    }
    scores.insert(Ranking::Fixed, score(&views[0], model, Fusion::Fixed, &[]));
    for (seed, model) in models.iter().enumerate() {
        scores.insert(Ranking::Ppo(seed), score(&views[0], model, Fusion::Ppo, &[]));
    }
    for (index, &stream) in Stream::VARIANTS.iter().enumerate() {
        scores.insert(Ranking::Without(index), score(&views[0], model, Fusion::Supervised, &[stream]));
    }
    Ok(scores)
}
