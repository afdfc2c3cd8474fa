//! Trains a ranker by conditional logistic regression: within each list of candidates, it maximises the probability of
//! the correct ones.

use ndarray::{Array1, Array2};

/// A training example: one list of candidates that contributes to the loss.
pub trait Example: Sync {
    /// Adds this example's gradient to `sum`. Adds nothing if no candidate is correct.
    fn add_gradient(&self, weights: &Array1<f64>, sum: &mut Array1<f64>);
}

/// The gradient of the loss for each score: the candidate's softmax probability, minus its probability among only the
/// correct candidates.
fn excess(scores: Array1<f64>, is_right: &[bool]) -> Array1<f64> {
    let highest = scores.fold(f64::MIN, |a, &b| a.max(b));
    let odds = scores.mapv(|score| (score - highest).exp() + 1e-300);
    let right = &odds * &Array1::from_iter(is_right.iter().map(|&is_right| f64::from(is_right)));
    if right.sum() == 0.0 { right } else { &odds / odds.sum() - &right / right.sum() }
}

/// A list of candidates whose inputs are mostly 0.
#[derive(Default)]
pub struct SparseList {
    /// For each candidate, the index and value of each non-zero input.
    pub inputs: Vec<Vec<(u16, f32)>>,
    pub offsets: Vec<f64>,
    pub is_right: Vec<bool>,
    /// The list's weight in the loss. It is below 1 if several lists represent the same bug.
    pub share: f64,
}

impl Example for SparseList {
    fn add_gradient(&self, weights: &Array1<f64>, sum: &mut Array1<f64>) {
        let score = |(row, offset): (&Vec<(u16, f32)>, &f64)| {
            offset + row.iter().map(|&(place, value)| weights[usize::from(place)] * f64::from(value)).sum::<f64>()
        };
        let scores = self.inputs.iter().zip(&self.offsets).map(score).collect();
        for (row, pull) in self.inputs.iter().zip(excess(scores, &self.is_right) * self.share) {
            row.iter().for_each(|&(place, value)| sum[usize::from(place)] += pull * f64::from(value));
        }
    }
}

/// The candidates of one bug.
pub struct List {
    /// One row per candidate.
    pub inputs: Array2<f64>,
    /// A fixed term that is added to each candidate's score.
    pub offsets: Array1<f64>,
    pub is_right: Vec<bool>,
}

impl List {
    pub fn new(rows: Vec<Vec<f64>>, width: usize, is_right: Vec<bool>) -> Self {
        let inputs = Array2::from_shape_vec((rows.len(), width), rows.concat()).expect("rows are equally long");
        Self { offsets: Array1::zeros(inputs.nrows()), inputs, is_right }
    }
}

impl Example for List {
    fn add_gradient(&self, weights: &Array1<f64>, sum: &mut Array1<f64>) {
        let pulls = excess(self.inputs.dot(weights) + &self.offsets, &self.is_right);
        self.inputs.rows().into_iter().zip(pulls).for_each(|(row, pull)| sum.scaled_add(pull, &row));
    }
}

/// The Adam optimiser (Kingma and Ba).
pub struct Adam {
    mean: Array1<f64>,
    square: Array1<f64>,
    steps: i32,
}

impl Adam {
    pub fn new(size: usize) -> Self {
        Self { mean: Array1::zeros(size), square: Array1::zeros(size), steps: 0 }
    }

    /// Returns the update to add to the weights, given the gradient of the loss.
    pub fn step(&mut self, gradient: &Array1<f64>, rate: f64) -> Array1<f64> {
        self.steps += 1;
        self.mean = 0.9 * &self.mean + 0.1 * gradient;
        self.square = 0.999 * &self.square + 0.001 * gradient * gradient;
        let spread = (&self.square / (1.0 - 0.999_f64.powi(self.steps))).sqrt() + 1e-8;
        -rate * &self.mean / (1.0 - 0.9_f64.powi(self.steps)) / spread
    }
}

/// Minimises the mean of -ln(probability of the right candidates), plus each weight's penalty times its squared
/// distance from `prior`.
pub struct Fit {
    pub prior: Array1<f64>,
    pub penalties: Array1<f64>,
    pub steps: usize,
}

impl Fit {
    /// Fits the weights. Inputs for which `used` returns false keep a weight of 0.
    pub fn weights(&self, lists: &[&impl Example], used: impl Fn(usize) -> bool) -> Array1<f64> {
        let Self { prior, penalties, steps } = self;
        let mask = Array1::from_shape_fn(prior.len(), |input| f64::from(used(input)));
        let (mut weights, mut adam) = (prior * &mask, Adam::new(prior.len()));
        for step in 0..*steps {
            let mut sum = Array1::zeros(prior.len());
            lists.iter().for_each(|list| list.add_gradient(&weights, &mut sum));
            let gradient = (sum / lists.len().max(1) as f64 + 2.0 * penalties * (&weights - prior)) * &mask;
            weights += &adam.step(&gradient, 0.1 * (1.0 - step as f64 / *steps as f64));
        }
        weights.mapv(|weight| (weight * 1e4).round() / 1e4)
    }
}
