//! Fits the patch ranker's weights on many general edits, then fine-tunes them on a smaller set of real bug fixes.

use fixpick_core::suggest::{Feature, Weights};
use ndarray::Array1;

use crate::listwise::{Fit, SparseList};

const STEPS: usize = 120;

/// The penalties on a weight's squared distance from its prior, by kind of weight. They are divided by the number of
/// examples, so they matter less with more data.
struct Penalty {
    shared: f64,
    of_move: f64,
    of_family: f64,
}

// These three constants gave the lowest loss on Cli, Closure and Jsoup, each held out in turn.
const IN_EDITS: Penalty = Penalty { shared: 2.0, of_move: 2.0, of_family: 30.0 };
const IN_FIXES: Penalty = Penalty { shared: 8.0, of_move: 1.0, of_family: 10.0 };
/// Scales down the weights learned from edits before fine-tuning. Fixes are harder to predict than general edits, so
/// those weights are overconfident.
const CARRIED_OVER: f64 = 0.8;

/// Fits the weights on general edits, leaving out the features named in `without`.
pub fn on_edits(edits: &[SparseList], without: &[&str]) -> Array1<f64> {
    // The prior gives each kind of change an equal probability, split among its candidates.
    let prior = Array1::from_shape_fn(Weights::names().count(), |input| -f64::from(input == Feature::Crowd as usize));
    fit(&Vec::from_iter(edits), prior, &IN_EDITS, without)
}

/// Fine-tunes the weights from [`on_edits`] on real bug fixes.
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
