//! The interface that all tool-ordering strategies implement, and helpers for sorting by score.

use std::sync::Arc;

use crate::features::Bug;
use crate::history::Run;

/// A way to order tools for a bug. `order` sees only the bug's features; outcomes arrive only through `learn`.
pub(crate) trait Strategy {
    fn learn(&mut self, bug: &Arc<Bug>, runs: &[Run]);

    /// Called once, after the training bugs are learned.
    fn prepare(&mut self) {}

    /// The tools with their scores, best first. It may stop after `wanted` tools.
    fn order(&mut self, bug: &Bug, tools: &[usize], wanted: usize) -> Vec<(usize, f64)>;

    /// An independent copy, which can go on learning without affecting this one.
    fn fork(&self) -> Box<dyn Strategy>;
}

/// Rounds a score to 12 decimals, so that floating-point sums of the same terms in a different order tie.
pub(crate) fn rounded(score: f64) -> f64 {
    (score * 1e12).round() / 1e12
}

/// Scores the tools and sorts them, best first. Equal scores keep their given order.
pub(crate) fn by_score(tools: &[usize], score: impl FnMut(usize) -> f64) -> Vec<(usize, f64)> {
    let mut scored: Vec<_> = tools.iter().copied().zip(tools.iter().copied().map(score)).collect();
    scored.sort_by(|a, b| b.1.total_cmp(&a.1));
    scored
}
