//! A random forest for labels of yes and no. Figure 5 grows 42,000 trees, which took a general library 20 s.

use rand::seq::SliceRandom;
use rand::{Rng, SeedableRng};
use rand_chacha::ChaCha8Rng;

const TREES: usize = 100;
/// A feature with more distinct values than this is cut at their quantiles.
const MOST_LEVELS: usize = 256;

/// Each tree grows on a bootstrap sample, by Gini impurity, until the √p features drawn for a node cannot split it.
pub(super) struct Forest {
    nodes: Vec<TreeNode>,
    roots: Vec<usize>,
}

enum TreeNode {
    /// The share of yes.
    Leaf(f64),
    /// The node for lower values follows this one.
    Split { feature: usize, threshold: f64, higher: usize },
}

/// One feature of all rows, as indices into its sorted values.
struct Levels {
    values: Vec<f64>,
    levels: Vec<u8>,
}

impl Levels {
    fn of(rows: &[Vec<f64>], feature: usize) -> Self {
        let mut values = Vec::from_iter(rows.iter().map(|row| row[feature]));
        values.sort_by(f64::total_cmp);
        values.dedup();
        let values = Vec::from_iter(values.iter().copied().step_by(values.len().div_ceil(MOST_LEVELS)));
        let level = |row: &Vec<f64>| (values.partition_point(|&value| value <= row[feature]).max(1) - 1) as u8;
        Self { levels: rows.iter().map(level).collect(), values }
    }
}

#[derive(Clone, Copy, Default)]
struct Votes {
    yes: u32,
    all: u32,
}

impl Votes {
    fn plus(self, other: Self) -> Self {
        Self { yes: self.yes + other.yes, all: self.all + other.all }
    }

    fn minus(self, other: Self) -> Self {
        Self { yes: self.yes - other.yes, all: self.all - other.all }
    }

    /// The split with the highest sum of this over its two sides has the lowest Gini impurity.
    fn purity(self) -> f64 {
        f64::from(self.yes) * f64::from(self.yes) / f64::from(self.all)
    }
}

/// A row, counted as often as the bootstrap drew it.
type Drawn = (usize, Votes);

struct Split {
    purity: f64,
    feature: usize,
    /// The levels on either side of it.
    between: (usize, usize),
    lower: Votes,
}

struct Grower {
    columns: Vec<Levels>,
    features: Vec<usize>,
    random: ChaCha8Rng,
    /// All 0 between uses.
    votes_by_level: [Votes; MOST_LEVELS],
    nodes: Vec<TreeNode>,
}

impl Forest {
    /// There must be at least one row.
    pub fn fit(rows: &[Vec<f64>], labels: &[bool]) -> Self {
        let features = Vec::from_iter(0..rows[0].len());
        let mut grower = Grower {
            columns: features.iter().map(|&feature| Levels::of(rows, feature)).collect(),
            features,
            random: ChaCha8Rng::seed_from_u64(1),
            votes_by_level: [Votes::default(); MOST_LEVELS],
            nodes: Vec::new(),
        };
        let roots = (0..TREES).map(|_| grower.add_tree(labels)).collect();
        Self { nodes: grower.nodes, roots }
    }

    /// The mean of the trees.
    pub fn chance(&self, row: &[f64]) -> f64 {
        let leaf_below = |mut node: usize| loop {
            match self.nodes[node] {
                TreeNode::Leaf(share) => return share,
                TreeNode::Split { feature, threshold, higher } => {
                    node = if row[feature] <= threshold { node + 1 } else { higher }
                }
            }
        };
        self.roots.iter().map(|&root| leaf_below(root)).sum::<f64>() / TREES as f64
    }
}

impl Grower {
    /// Returns its root.
    fn add_tree(&mut self, labels: &[bool]) -> usize {
        let mut sample = Vec::from_iter((0..labels.len()).map(|row| (row, Votes::default())));
        let mut total = Votes::default();
        for _ in labels {
            let row = self.random.random_range(0..labels.len() as u32) as usize;
            let vote = Votes { yes: labels[row].into(), all: 1 };
            sample[row].1 = sample[row].1.plus(vote);
            total = total.plus(vote);
        }
        sample.retain(|(_, votes)| votes.all > 0);
        let root = self.nodes.len();
        self.grow(&mut sample, total);
        root
    }

    /// Each split uses up a level of a feature, which bounds the depth.
    fn grow(&mut self, sample: &mut [Drawn], total: Votes) {
        let own = self.nodes.len();
        self.nodes.push(TreeNode::Leaf(f64::from(total.yes) / f64::from(total.all)));
        if total.yes == 0 || total.yes == total.all {
            return;
        }
        let Some(Split { feature, between, lower, .. }) = self.best_cut(sample, total) else { return };
        let column = &self.columns[feature];
        let threshold = (column.values[between.0] + column.values[between.1]) / 2.0;
        let mut lower_rows = 0;
        for index in 0..sample.len() {
            if usize::from(column.levels[sample[index].0]) <= between.0 {
                sample.swap(index, lower_rows);
                lower_rows += 1;
            }
        }
        self.grow(&mut sample[..lower_rows], lower);
        self.nodes[own] = TreeNode::Split { feature, threshold, higher: self.nodes.len() };
        self.grow(&mut sample[lower_rows..], total.minus(lower));
    }

    fn best_cut(&mut self, sample: &[Drawn], total: Votes) -> Option<Split> {
        let tried = self.features.len().isqrt();
        let mut best: Option<Split> = None;
        for &feature in &*self.features.partial_shuffle(&mut self.random, tried).0 {
            let (mut lowest, mut highest) = (MOST_LEVELS, 0);
            let levels = &self.columns[feature].levels;
            for &(row, votes) in sample {
                let level = usize::from(levels[row]);
                self.votes_by_level[level] = self.votes_by_level[level].plus(votes);
                (lowest, highest) = (lowest.min(level), highest.max(level));
            }
            let (mut lower, mut last) = (std::mem::take(&mut self.votes_by_level[lowest]), lowest);
            for level in lowest + 1..=highest {
                let votes = std::mem::take(&mut self.votes_by_level[level]);
                if votes.all == 0 {
                    continue;
                }
                let purity = lower.purity() + total.minus(lower).purity();
                if best.as_ref().is_none_or(|best| purity > best.purity) {
                    best = Some(Split { purity, feature, between: (last, level), lower });
                }
                (lower, last) = (lower.plus(votes), level);
            }
        }
        best
    }
}

#[cfg(test)]
mod tests {
    use super::Forest;

    #[test]
    fn it_learns_a_rule_on_two_features_among_noise() {
        let row = |index: usize| [index % 50, index % 2, index * 7 % 11, index * 13 % 601].map(|value| value as f64);
        let rows = Vec::from_iter((0..1_000).map(|index| row(index).to_vec()));
        let labels = Vec::from_iter(rows.iter().map(|row| row[0] > 30.0 && row[1] == 1.0));
        let forest = Forest::fit(&rows, &labels);
        assert!(forest.chance(&[40.5, 1.0, 3.0, 77.0]) > 0.9);
        assert!(forest.chance(&[40.5, 0.0, 3.0, 77.0]) < 0.1);
        assert!(forest.chance(&[10.5, 1.0, 3.0, 77.0]) < 0.1);
    }

    #[test]
    fn rows_that_are_all_alike_give_their_share() {
        let labels = Vec::from_iter((0..200).map(|index| index % 4 == 0));
        let chance = Forest::fit(&vec![vec![1.0, 2.0]; 200], &labels).chance(&[0.0, 9.0]);
        assert!((chance - 0.25).abs() < 0.02, "{chance}");
    }
}
