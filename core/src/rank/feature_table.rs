//! Each tool's success counts by feature, for the heat map and for exporting ToolRanker's files.

use std::collections::BTreeMap;

use super::pepr::Pepr;
use super::{Formula, Options};
use crate::history::{Count, Evidence, Goal, Tally, write_toolranker};
use crate::text::FileNames;

const MOST_KINDS: usize = 14;
const MOST_ERRORS: usize = 8;

/// A table of success counts, with a row for each tool and a column for each of the commonest node kinds and errors.
#[derive(Debug, Clone, PartialEq)]
pub struct FeatureTable {
    pub features: Vec<String>,
    pub rows: Vec<(String, Vec<Count>)>,
}

fn tallies(evidence: &Evidence, formula: Formula, goal: Option<Goal>) -> Vec<Tally> {
    let pepr = Pepr::trained(evidence, &Options { formula, goal, ..Options::default() });
    (0..evidence.tools.len()).map(|tool| pepr.tally(tool)).collect()
}

fn commonest<'a>(counts: impl Iterator<Item = (&'a String, &'a Count)>, most: usize) -> impl Iterator<Item = String> {
    let mut totals: BTreeMap<&String, u64> = BTreeMap::new();
    counts.for_each(|(feature, count)| *totals.entry(feature).or_default() += u64::from(count.total()));
    let mut totals = Vec::from_iter(totals);
    totals.sort_by_key(|total| std::cmp::Reverse(total.1));
    totals.into_iter().take(most).map(|total| total.0.clone())
}

impl FeatureTable {
    /// Builds the table, with the tools sorted by success rate, best first.
    pub fn new(evidence: &Evidence, goal: Option<Goal>) -> Self {
        let tallies = tallies(evidence, Formula::Paper, goal);
        let kinds = commonest(tallies.iter().flat_map(|tally| &tally.kinds), MOST_KINDS);
        let features: Vec<_> =
            kinds.chain(commonest(tallies.iter().flat_map(|tally| &tally.errors), MOST_ERRORS)).collect();
        let counts = |tally: &Tally| {
            features
                .iter()
                .map(|feature| tally.kinds.get(feature).or(tally.errors.get(feature)).copied().unwrap_or_default())
                .collect()
        };
        let mut tools: Vec<_> = evidence.tools.iter().zip(&tallies).collect();
        tools.sort_by(|a, b| b.1.total.rate().total_cmp(&a.1.total.rate()));
        Self { rows: tools.into_iter().map(|(tool, tally)| (tool.0.clone(), counts(tally))).collect(), features }
    }
}

/// The name and contents of a ToolRanker file for each tool. The names are safe on any file system.
pub fn toolranker_files(evidence: &Evidence) -> Vec<(String, String)> {
    let mut names = FileNames::default();
    let tools = evidence.tools.iter().zip(tallies(evidence, Formula::Toolranker, Some(Goal::Correct)));
    tools.map(|((name, tool), tally)| (names.next(name, "json"), write_toolranker(name, tool, &tally))).collect()
}
