//! Picks each next tool by its chance given that the earlier ones failed. docs/method.md describes the method.
//!
//! There is no fitted model. Past bugs are weighted by their similarity to the current bug, and when a tool fails, the
//! past bugs that it fixes lose their weight.

use std::collections::HashMap;

use super::Options;
use crate::features::Bug;
use crate::history::{Evidence, Goal};

/// How strongly the planner relies on a bug's features. The lab chooses this separately within each fold.
#[derive(Debug, Clone, Copy, PartialEq)]
pub(crate) struct Tuning {
    /// How fast a past bug's weight falls with its distance. At 0, features play no part.
    pub sharpness: f64,
    /// How many similar bugs it takes to outweigh a tool's overall rate.
    pub caution: f64,
}

impl Tuning {
    /// The setting used outside the lab.
    pub const SHIPPED: Self = Self::GRID[1];
    /// The candidate settings, from the least reliance on features to the most.
    pub const GRID: [Self; 4] = [
        Self { sharpness: 0.0, caution: 1000.0 },
        Self { sharpness: 1.0, caution: 1000.0 },
        Self { sharpness: 1.0, caution: 300.0 },
        Self { sharpness: 1.0, caution: 100.0 },
    ];
}

/// The features used to measure the distance between two bugs.
#[derive(Clone)]
pub(super) struct Profile {
    /// The logarithms of the numbers of lines, hunks and tokens.
    size: [f64; 3],
    /// The hashes of the error classes, sorted and deduplicated.
    errors: Vec<u64>,
}

impl Profile {
    /// The bug's profile, or `None` if its code is unknown.
    pub fn of(bug: &Bug) -> Option<Self> {
        let mut errors: Vec<_> =
            bug.errors.iter().map(|error| xxhash_rust::xxh64::xxh64(error.as_bytes(), 0)).collect();
        errors.sort_unstable();
        errors.dedup();
        let size = [bug.lines().count() as f64, bug.hunks.len() as f64, bug.measure("tokens").max(0.0)].map(f64::ln_1p);
        (!bug.hunks.is_empty()).then_some(Self { size, errors })
    }

    pub fn distance(&self, other: &Self) -> f64 {
        let shared = self.errors.iter().filter(|error| other.errors.binary_search(error).is_ok()).count();
        let all = self.errors.len() + other.errors.len() - shared;
        let sizes: f64 = self.size.iter().zip(other.size).map(|(a, b)| (a - b).abs()).sum();
        sizes + 2.0 * (all - shared) as f64 / all.max(1) as f64
    }
}

/// A bug that the planner has learned, with each tool's result on it.
#[derive(Clone)]
pub(super) struct PastBug {
    pub profile: Option<Profile>,
    /// Each tool with the share of its attempts that met the goal, sorted by tool.
    /// It is a share because repetitions and studies may disagree.
    pub results: Vec<(usize, f64)>,
}

impl PastBug {
    pub fn result(&self, tool: usize) -> Option<f64> {
        self.results.binary_search_by_key(&tool, |result| result.0).ok().map(|at| self.results[at].1)
    }
}

/// Weighted counts of fixes and attempts.
#[derive(Clone, Copy, Default)]
pub(super) struct Sums {
    pub fixed: f64,
    pub tried: f64,
}

impl Sums {
    pub fn add(&mut self, result: f64, weight: f64) {
        self.fixed += weight * result;
        self.tried += weight;
    }
}

/// The past bugs and tool data from which plans are forecast.
#[derive(Clone)]
pub(crate) struct Planner {
    pub tuning: Tuning,
    pub(super) goal: Goal,
    /// For each tool, the index of the first tool of its family.
    pub(super) families: Vec<usize>,
    /// Each tool's rank by year, from 0 (oldest) to 1 (newest).
    /// Of two untried tools, the newer is expected to do better.
    pub(super) recency: Vec<f64>,
    pub(super) costs: Vec<Option<f64>>,
    pub(super) past: Vec<PastBug>,
    /// Each tool's counts over all past bugs.
    pub(super) totals: Vec<Sums>,
}

impl Planner {
    /// Creates a planner for the evidence's tools, without learning any attempts.
    pub fn untrained(evidence: &Evidence, options: &Options) -> Self {
        let tools = || evidence.tools.iter().map(|tool| &tool.1);
        let mut firsts = HashMap::new();
        let families = tools().zip(0..).map(|(tool, index)| {
            if tool.family.is_empty() { index } else { *firsts.entry(&tool.family).or_insert(index) }
        });
        let years: Vec<_> = tools().filter_map(|tool| tool.year).collect();
        let mid_rank = |year: u32| {
            years.iter().map(|&other| f64::from(other < year) + f64::from(other == year) / 2.0).sum::<f64>()
                / years.len() as f64
        };
        Self {
            tuning: Tuning::SHIPPED,
            goal: options.goal_for(evidence),
            families: families.collect(),
            recency: tools().map(|tool| tool.year.map_or(0.5, mid_rank)).collect(),
            costs: options.cost.of_each_tool(evidence),
            past: Vec::new(),
            totals: vec![Sums::default(); evidence.tools.len()],
        }
    }
}
