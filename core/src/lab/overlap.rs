use super::Experiment;
use super::folds::replayable;
use crate::history::Evidence;

/// How many bugs each two tools both fix.
#[derive(Debug, Clone, Default, PartialEq, serde::Serialize, serde::Deserialize)]
pub struct ToolOverlap {
    /// Most fixes first.
    pub tools: Vec<String>,
    /// The diagonal holds each tool's own count.
    pub shared: Vec<Vec<usize>>,
}

impl ToolOverlap {
    pub fn new(evidence: &Evidence, experiment: &Experiment) -> Self {
        let goal = super::goal_of(evidence, experiment);
        let mut shared = vec![vec![0; evidence.tools.len()]; evidence.tools.len()];
        for case in replayable(evidence, experiment) {
            let fixers = || case.runs.iter().filter(|run| goal.is_met(run.outcome) == Some(true)).map(|run| run.tool);
            fixers().for_each(|a| fixers().for_each(|b| shared[a][b] += 1));
        }
        let mut order = experiment.options.tools_in(evidence);
        order.sort_by_key(|&tool| std::cmp::Reverse(shared[tool][tool]));
        Self {
            tools: order.iter().map(|&tool| evidence.tools[tool].0.clone()).collect(),
            shared: order.iter().map(|&a| order.iter().map(|&b| shared[a][b]).collect()).collect(),
        }
    }
}
