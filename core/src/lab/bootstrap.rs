//! Bootstrap confidence intervals, computed by resampling the bugs.

use rand::{Rng, SeedableRng};
use rand_chacha::ChaCha8Rng;
use serde::{Deserialize, Serialize};

use super::metrics::quantile;
use super::{Metrics, StrategyName};

/// How many more bugs one strategy fixes than another, averaged over K = 1 to at most 9.
/// `low` and `high` bound the 95% paired bootstrap interval.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Comparison {
    pub strategy: StrategyName,
    pub against: StrategyName,
    pub difference: f64,
    pub low: f64,
    pub high: f64,
}

/// Draws `count` bootstrap resamples. Each holds the number of times that each bug was drawn.
pub(super) fn resample(bugs: usize, count: usize) -> Vec<Vec<f64>> {
    let mut random = ChaCha8Rng::seed_from_u64(1);
    let mut draw = || {
        let mut weights = vec![0.0; bugs];
        (0..bugs).for_each(|_| weights[random.random_range(0..bugs as u32) as usize] += 1.0);
        weights
    };
    (0..count).map(|_| draw()).collect()
}

pub(super) fn weighted(bugs: &[Metrics], weights: &[f64]) -> Metrics {
    let mut total = Metrics::default();
    bugs.iter().zip(weights).filter(|(_, weight)| **weight > 0.0).for_each(|(bug, &weight)| total.add(bug, weight));
    total
}

/// Compares two strategies, given each one's result on every bug.
pub(super) fn compare(
    strategy: StrategyName,
    against: StrategyName,
    ours: &[f64],
    theirs: &[f64],
    resamples: &[Vec<f64>],
) -> Comparison {
    let gains: Vec<_> = ours.iter().zip(theirs).map(|(ours, theirs)| ours - theirs).collect();
    let mut sums: Vec<f64> =
        resamples.iter().map(|weights| weights.iter().zip(&gains).map(|(weight, gain)| weight * gain).sum()).collect();
    Comparison {
        strategy,
        against,
        difference: gains.iter().sum(),
        low: quantile(&mut sums, 0.025),
        high: quantile(&mut sums, 0.975),
    }
}
