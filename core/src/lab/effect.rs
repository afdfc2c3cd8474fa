//! Measures how a change to P-EPR's settings affects the number of benchmark bugs fixed, at one K.

use serde::{Deserialize, Serialize};

use super::bootstrap::{compare, resample};
use super::folds::replicates;
use super::replay::Replay;
use super::report::{RESAMPLES_FOR_COMPARISONS, play};
use super::{Experiment, Metric, Protocol, StrategyName};
use crate::Result;
use crate::history::{Ablation, Evidence};
use crate::rank::Options;

/// P-EPR's result in one replay. If the replay has several splits, the counts are means over them.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Fixes {
    pub bugs: f64,
    pub fixed: f64,
    /// The number of bugs fixed by the best-first baseline.
    pub fixed_by_list: f64,
    /// Each bug's name and result. Empty unless the replay is a single pass over the bugs.
    #[serde(skip)]
    by_bug: Vec<(String, f64)>,
}

/// P-EPR's results before and after a change of settings.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Effect {
    pub before: Fixes,
    pub after: Fixes,
    /// The 95% paired bootstrap interval of the gain, if both had one pass over the same bugs.
    pub interval: Option<(f64, f64)>,
}

impl Experiment {
    /// Builds the two experiments that compare two settings of P-EPR, each with the best-first baseline. If either has
    /// a history ablation, both use the `splits` protocol, because ablations matter only when the history grows.
    pub fn pair(settings: [(Options, Ablation); 2]) -> [Self; 2] {
        let is_whole = settings.iter().all(|(_, ablation)| ablation.initial_history && ablation.dynamic_update);
        let protocol = if is_whole { Protocol::ByProject } else { Protocol::Splits };
        settings.map(|(options, Ablation { initial_history, dynamic_update })| Self {
            options: Options { cost: Default::default(), budget: None, ..options },
            initial_history,
            dynamic_update,
            seeds: 10,
            ..Self::new(protocol, &[StrategyName::Pepr, StrategyName::BestFirst])
        })
    }
}

impl Fixes {
    /// Replays the experiment at one K. The counts equal those from [`super::run`], but are much cheaper to compute.
    pub fn new(evidence: &Evidence, experiment: &Experiment, k: usize) -> Result<Self> {
        let replay = Replay::new(evidence, experiment)?;
        let replicates = replicates(&replay.cases, experiment)?;
        let results = |strategy| {
            let bugs = replicates.iter().flat_map(|folds| play(&replay, strategy, folds, &[k], 0, &mut None).remove(0));
            bugs.map(|metrics| metrics[Metric::of(replay.goal)]).collect::<Vec<_>>()
        };
        let (by_pepr, passes) = (results(StrategyName::Pepr), replicates.len() as f64);
        let mut by_bug = Vec::new();
        if let [folds] = &replicates[..] {
            let names = folds.iter().flat_map(|fold| &fold.test).map(|&case| replay.cases[case].name.clone());
            by_bug.extend(names.zip(by_pepr.iter().copied()));
        }
        Ok(Self {
            bugs: by_pepr.len() as f64 / passes,
            fixed: by_pepr.iter().sum::<f64>() / passes,
            fixed_by_list: results(StrategyName::BestFirst).iter().sum::<f64>() / passes,
            by_bug,
        })
    }
}

impl Effect {
    pub fn new(before: Fixes, after: Fixes) -> Self {
        let (old_names, old): (Vec<_>, Vec<_>) = before.by_bug.iter().cloned().unzip();
        let (new_names, new): (Vec<_>, Vec<_>) = after.by_bug.iter().cloned().unzip();
        let mut interval = None;
        if !old.is_empty() && old_names == new_names && old != new {
            let resamples = resample(old.len(), RESAMPLES_FOR_COMPARISONS);
            let gain = compare(StrategyName::Pepr, StrategyName::Pepr, &new, &old, &resamples);
            interval = Some((gain.low, gain.high));
        }
        Self { before, after, interval }
    }

    /// How many more bugs are fixed after the change.
    pub fn gain(&self) -> f64 {
        self.after.fixed - self.before.fixed
    }
}
