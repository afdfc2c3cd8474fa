//! Fits the weights on many edits of any kind, then lets fewer fixes of failing tests correct them.

use fixpick_core::suggest::{Feature, Weights};
use ndarray::Array1;

use crate::listwise::{Fit, SparseList};

const STEPS: usize = 120;

/// The penalty on a weight's squared distance from its prior, in examples: the more there are, the less it counts.
struct Penalty {
    shared: f64,
    of_move: f64,
    of_family: f64,
}

// These three gave the least loss on Cli, Closure and Jsoup, each held out in turn.
const IN_EDITS: Penalty = Penalty { shared: 2.0, of_move: 2.0, of_family: 30.0 };
const IN_FIXES: Penalty = Penalty { shared: 8.0, of_move: 1.0, of_family: 10.0 };
/// Fixes are harder to foresee than edits of any kind, so the weights of edits are too sure of themselves.
const CARRIED_OVER: f64 = 0.8;

/// Leaves out the features that are named.
pub fn on_edits(edits: &[SparseList], without: &[&str]) -> Array1<f64> {
    // Before any data, each kind of change gets an equal share of belief, split among its candidates.
    let prior = Array1::from_shape_fn(Weights::names().count(), |input| -f64::from(input == Feature::Crowd as usize));
    fit(&Vec::from_iter(edits), prior, &IN_EDITS, without)
}

pub fn on_fixes(prior: &Array1<f64>, fixes: &[&SparseList], without: &[&str]) -> Weights {
    Weights(
        fit(fixes, prior * CARRIED_OVER, &IN_FIXES, without).mapv(|weight| (weight * 100.0).round() / 100.0).to_vec(),
    )
}

fn fit(lists: &[&SparseList], prior: Array1<f64>, doubt: &Penalty, without: &[&str]) -> Array1<f64> {
    let names = Vec::from_iter(Weights::names());
    let penalty = |name: &String| match name {
        _ if name.contains(':') => doubt.of_family,
        _ if name.contains('.') => doubt.of_move,
        _ => doubt.shared,
    };
    let penalties = Array1::from_iter(names.iter().map(penalty)) / lists.len().max(1) as f64;
    let is_used = |input: usize| !without.iter().any(|feature| names[input].rsplit(':').next() == Some(feature));
    Fit { prior, penalties, steps: STEPS }.weights(lists, is_used)
}
