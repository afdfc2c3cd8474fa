//! Samples each bug's lines into training examples, because all lines of all bugs would not fit in memory.

use std::sync::LazyLock;

use anyhow::Result;
use fixpick_core::locate::Model;
use fixpick_core::locate::{Fusion, InputMix, SIGNALS, SpectrumFormula};

use super::bugs::{Entry, Lines, VIEWS, View};
use crate::listwise::List;

/// A list keeps the faulty lines, this many top-scoring lines, and a sample of about as many of the rest.
const KEPT_LINES: usize = 120;
/// The most lines in a PPO episode. The policy needs unsampled lists, so it trains only on the shorter ones.
const LONGEST_EPISODE: usize = 3_000;

pub struct Examples {
    pub lists: Vec<(InputMix, List)>,
    pub episodes: Vec<Lines>,
}

impl Examples {
    /// Builds one bug's examples. Views without coverage are slow, because every statement is a candidate, so each bug
    /// uses only one of them, chosen by `turn`.
    pub fn of(entry: &Entry, turn: usize) -> Result<Self> {
        let bug = entry.read()?;
        let (mut views, slow_views): (Vec<View>, Vec<View>) = VIEWS.into_iter().partition(|view| view.coverage);
        views.push(slow_views[turn % slow_views.len()]);
        let mut examples = Self { lists: Vec::new(), episodes: Vec::new() };
        for view in views {
            let Some(lines) = bug.lines(view, SpectrumFormula::Ochiai) else { continue };
            if lines.is_right.contains(&true) {
                examples.lists.push((lines.signals.input_mix, sample(&lines)));
                if lines.is_right.len() <= LONGEST_EPISODE && (view.test_code || !view.coverage) {
                    examples.episodes.push(lines);
                }
            }
        }
        Ok(examples)
    }
}

/// Keeps the faulty and top-scoring lines, and every `stride`th other line. An offset makes each of those count
/// `stride` times.
fn sample(Lines { signals, is_right }: &Lines) -> List {
    let salience = SAMPLING_WEIGHTS.fuse(signals, Fusion::Supervised, &[]).totals();
    let mut order = Vec::from_iter(0..salience.len());
    order.sort_by(|&a, &b| salience[b].total_cmp(&salience[a]));
    let stride = order.len().saturating_sub(KEPT_LINES).div_ceil(KEPT_LINES).max(1);
    let is_certain = |place: usize| place < KEPT_LINES || is_right[order[place]];
    let kept: Vec<_> = (0..order.len()).filter(|&place| is_certain(place) || place % stride == 0).collect();
    let rows = kept.iter().map(|&place| signals.rows[order[place]].to_vec()).collect();
    let list = List::new(rows, SIGNALS, kept.iter().map(|&place| is_right[order[place]]).collect());
    let offset = |&place: &usize| if is_certain(place) { 0.0 } else { (stride as f64).ln() };
    List { offsets: kept.iter().map(offset).collect(), ..list }
}

/// Fixed weights for a few signals. They only decide which lines of a long list are sampled for training.
static SAMPLING_WEIGHTS: LazyLock<Model> = LazyLock::new(|| {
    serde_json::from_str(include_str!("../../data/sampling-weights.json")).expect("the file holds valid weights")
});

#[cfg(test)]
mod tests {
    use fixpick_core::locate::Stream;

    #[test]
    fn each_sampling_weight_is_read_into_its_stream() {
        let weights = super::SAMPLING_WEIGHTS.joint[0];
        let used = |stream: Stream| stream.signals().filter(|&signal| weights[signal] != 0.0).count();
        assert_eq!([Stream::Execution, Stream::Structure, Stream::Meaning].map(used), [7, 8, 10]);
    }
}
