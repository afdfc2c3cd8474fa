//! Selects signals and fits their weights, using only the training bugs.

use fixpick_core::locate::{Fusion, InputMix, Model, POLICY_INPUTS, SIGNALS, Stream, Streams};
use ndarray::{Array1, Axis};
use strum::VariantArray;

use super::examples::Examples;
use crate::listwise::{Fit, List};
use crate::ppo::{self, Episode};

/// The L2 penalty on a signal's effect. It is divided by the number of bugs, so it matters less with more data.
const L2_PENALTY: f64 = 25.0;
/// A signal is chosen if one standard deviation of it moves the score by this much.
const LEAST_EFFECT: f64 = 0.04;
const STEPS: usize = 100;

/// Trains the joint and the per-stream rankers. The returned model's policy weights the streams equally.
pub fn rankers(bugs: &[&Examples]) -> Model {
    let mut model = Model {
        default: Fusion::Supervised,
        joint: [[0.0; SIGNALS]; 3],
        separate: [[0.0; SIGNALS]; 3],
        policy: [[0.0; POLICY_INPUTS]; 3],
    };
    for &case in InputMix::VARIANTS {
        let of_case = |bug: &&Examples| bug.lists.iter().any(|list| list.0 == case);
        let lists = bugs.iter().flat_map(|bug| &bug.lists).filter(|list| list.0 == case).map(|list| &list.1);
        let (joint, separate) = weights(&Vec::from_iter(lists), bugs.iter().copied().filter(of_case).count());
        model.joint[case as usize] = std::array::from_fn(|signal| joint[signal]);
        model.separate[case as usize] = std::array::from_fn(|signal| separate[signal]);
    }
    model
}

/// Selects the signals, and returns two sets of weights for them: one fitted jointly, and one fitted stream by stream.
fn weights(lists: &[&List], bugs: usize) -> (Array1<f64>, Array1<f64>) {
    let spread = spread_within(lists);
    // The floor keeps a signal that hardly varies from getting a huge weight.
    let penalties = (&spread + 0.02).pow2() * L2_PENALTY / bugs.max(1) as f64;
    let fit = Fit { prior: Array1::zeros(spread.len()), penalties, steps: STEPS };
    let effects = (fit.weights(lists, |signal| spread[signal] > 1e-9) * &spread).abs();
    let is_chosen = |signal: usize| effects[signal] >= LEAST_EFFECT;
    let mut separate = Array1::zeros(spread.len());
    for stream in Stream::VARIANTS {
        separate += &fit.weights(lists, |signal| is_chosen(signal) && stream.signals().contains(&signal));
    }
    (fit.weights(lists, is_chosen), separate)
}

/// Each signal's standard deviation within a list, pooled over all lists.
fn spread_within(lists: &[&List]) -> Array1<f64> {
    let (mut squares, mut lines) = (Array1::zeros(SIGNALS), 0.0);
    for list in lists {
        squares.scaled_add(list.inputs.nrows() as f64, &list.inputs.var_axis(Axis(0), 0.0));
        lines += list.inputs.nrows() as f64;
    }
    (squares / f64::max(lines, 1.0)).sqrt()
}

/// A copy of `model` with a policy trained by PPO.
pub fn with_policy(model: &Model, bugs: &[&Examples], seed: u64) -> Model {
    let episodes = bugs.iter().flat_map(|bug| &bug.episodes).map(|lines| {
        let streams = Streams::new(&lines.signals, &model.separate[lines.signals.input_mix as usize], &[]);
        Episode { state: streams.state(&lines.signals), streams, is_right: &lines.is_right }
    });
    Model { policy: ppo::train(&Vec::from_iter(episodes), seed), ..model.clone() }
}

#[cfg(test)]
mod tests {
    use rand::{Rng, SeedableRng};

    use super::*;

    #[test]
    fn a_signal_that_marks_the_fault_is_chosen_and_noise_is_not() {
        let mut random = rand_chacha::ChaCha8Rng::seed_from_u64(1);
        let mut list = || {
            let mut rows = vec![vec![0.0; SIGNALS]; 5];
            rows.iter_mut().for_each(|row| row[1] = random.random());
            rows[0][0] = 1.0;
            List::new(rows, SIGNALS, vec![true, false, false, false, false])
        };
        let lists: Vec<_> = (0..200).map(|_| list()).collect();
        let (joint, _) = weights(&Vec::from_iter(&lists), lists.len());
        assert!(joint[0] > 1.0, "{joint}");
        assert!(joint.iter().skip(1).all(|&weight| weight == 0.0), "{joint}");
    }
}
