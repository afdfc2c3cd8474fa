//! Trains the fusion policy by proximal policy optimisation (Schulman et al., 2017).
//!
//! An episode is one bug: the policy sees the state, draws the logarithms of the three streams' weights from a Gaussian,
//! and is rewarded with the reciprocal rank of the first faulty line.

use fixpick_core::locate::{POLICY_INPUTS, Streams};
use ndarray::{Array1, Array2};
use rand::SeedableRng;
use rand::seq::SliceRandom;
use rand_chacha::ChaCha8Rng;
use rand_distr::{Distribution, StandardNormal};

use crate::listwise::Adam;

const ITERATIONS: usize = 40;
const DRAWS_PER_BUG: usize = 4;
const EPOCHS: usize = 4;
const BATCH: usize = 256;
const CLIP: f64 = 0.2;
const SPREAD: f64 = 0.4;
const LEARNING_RATE: f64 = 0.003;
const WEIGHT_DECAY: f64 = 0.05;

pub struct Episode<'a> {
    pub state: [f64; POLICY_INPUTS],
    pub streams: Streams,
    pub is_right: &'a [bool],
}

impl Episode<'_> {
    fn reward(&self, action: &Array1<f64>) -> f64 {
        let scores = self.streams.weighted([0, 1, 2].map(|stream| action[stream].exp())).totals();
        let best = scores.iter().zip(self.is_right).filter(|line| *line.1).map(|line| *line.0).fold(f64::MIN, f64::max);
        let wrong = scores.iter().zip(self.is_right).filter(|line| !*line.1);
        1.0 / (1.0 + wrong.map(|(&score, _)| f64::from(score > best) + f64::from(score == best) / 2.0).sum::<f64>())
    }
}

struct Sample {
    state: Array1<f64>,
    action: Array1<f64>,
    log_density: f64,
    advantage: f64,
}

fn log_density(action: &Array1<f64>, mean: &Array1<f64>) -> f64 {
    -(action - mean).mapv(|gap| gap * gap).sum() / (2.0 * SPREAD * SPREAD)
}

/// Trains the policy, starting from equal stream weights. A state's value is the mean reward of its own draws, so no
/// critic is needed.
pub fn train(episodes: &[Episode], seed: u64) -> [[f64; POLICY_INPUTS]; 3] {
    let mut random = ChaCha8Rng::seed_from_u64(seed);
    let mut policy = Array2::<f64>::zeros((3, POLICY_INPUTS));
    let mut adam = Adam::new(policy.len());
    for _ in 0..ITERATIONS {
        let mut samples: Vec<_> = episodes.iter().flat_map(|episode| roll_out(episode, &policy, &mut random)).collect();
        let scale = (samples.iter().map(|sample| sample.advantage.powi(2)).sum::<f64>() / samples.len() as f64)
            .sqrt()
            .max(1e-9);
        for _ in 0..EPOCHS {
            samples.shuffle(&mut random);
            for batch in samples.chunks(BATCH) {
                let gradient = WEIGHT_DECAY * &policy - surrogate_gradient(batch, &policy) / scale;
                let step = adam.step(&Array1::from_iter(gradient), LEARNING_RATE);
                policy.iter_mut().zip(step).for_each(|(weight, change)| *weight += change);
            }
        }
    }
    std::array::from_fn(|stream| std::array::from_fn(|input| (policy[(stream, input)] * 1e4).round() / 1e4))
}

fn roll_out(episode: &Episode, policy: &Array2<f64>, random: &mut ChaCha8Rng) -> Vec<Sample> {
    let state = Array1::from_iter(episode.state);
    let mean = policy.dot(&state);
    let mut draw = || {
        let action = mean.mapv(|mean| mean + SPREAD * Distribution::<f64>::sample(&StandardNormal, random));
        Sample {
            state: state.clone(),
            log_density: log_density(&action, &mean),
            advantage: episode.reward(&action),
            action,
        }
    };
    let mut samples: Vec<_> = (0..DRAWS_PER_BUG).map(|_| draw()).collect();
    let value = samples.iter().map(|sample| sample.advantage).sum::<f64>() / DRAWS_PER_BUG as f64;
    samples.iter_mut().for_each(|sample| sample.advantage -= value);
    samples
}

/// The gradient of PPO's clipped objective. A sample adds nothing once the policy has moved far enough in the direction
/// of its advantage.
fn surrogate_gradient(batch: &[Sample], policy: &Array2<f64>) -> Array2<f64> {
    let mut gradient = Array2::zeros(policy.dim());
    for sample in batch {
        let mean = policy.dot(&sample.state);
        let ratio = (log_density(&sample.action, &mean) - sample.log_density).exp();
        if (sample.advantage > 0.0 && ratio < 1.0 + CLIP) || (sample.advantage < 0.0 && ratio > 1.0 - CLIP) {
            for (mut row, gap) in gradient.rows_mut().into_iter().zip(&sample.action - &mean) {
                row.scaled_add(ratio * sample.advantage * gap / (SPREAD * SPREAD), &sample.state);
            }
        }
    }
    gradient / batch.len() as f64
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_policy_learns_which_stream_to_trust_in_which_state() {
        let is_right = [true, false];
        let episode = |trusts_first: bool| {
            let mut state = [0.0; POLICY_INPUTS];
            state[0] = if trusts_first { 1.0 } else { -1.0 };
            let (good, bad) = ([1.0, 0.0, 0.0], [0.0, 0.0, 1.0]);
            Episode {
                state,
                streams: Streams(if trusts_first { vec![good, bad] } else { vec![bad, good] }),
                is_right: &is_right,
            }
        };
        let policy = train(&(0..40).map(|index| episode(index % 2 == 0)).collect::<Vec<_>>(), 1);
        assert!(policy[0][0] > 0.2 && policy[2][0] < -0.2, "{policy:?}");
    }
}
