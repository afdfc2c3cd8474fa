//! P-EPR's score (Zhong et al., ICSE 2024). The page, the command line and the lab all score through here.

use std::collections::BTreeMap;
use std::sync::Arc;

use rustc_hash::FxHashMap;

use super::strategy::{Strategy, rounded};
use super::{Formula, Options};
use crate::features::{Bug, Line, PATTERNS};
use crate::history::{Count, CustomPattern, Evidence, Goal, Run, Tally};

/// Each tool's counts under each feature.
type Counts = FxHashMap<String, Vec<Count>>;

/// One tool's score for one line, in parts.
#[derive(Debug, Clone, Copy, Default, PartialEq)]
pub struct LineScore {
    /// The counts behind the kind's rate; `None` for a line with no kind.
    pub kind_count: Option<Count>,
    pub error_count: Option<Count>,
    pub kind: f64,
    pub error: f64,
    pub bonus: f64,
}

impl LineScore {
    pub fn total(&self) -> f64 {
        self.kind + self.error + self.bonus
    }
}

/// P-EPR's model: each tool's success counts by line kind and by error, and the settings for scoring with them.
#[derive(Clone)]
pub(crate) struct Pepr {
    formula: Formula,
    alpha: f64,
    use_error: bool,
    goal: Goal,
    /// Whether to reproduce the authors' logs, which differ from both the paper and the released code.
    is_replica: bool,
    /// For each pattern, the tools that get its bonus.
    gainers: FxHashMap<String, Vec<usize>>,
    custom_patterns: BTreeMap<String, CustomPattern>,
    costs: Vec<(f64, f64)>,
    kinds: Counts,
    errors: Counts,
    overall: Vec<Count>,
    /// Each tool's totals as ToolRanker counts them: once for each faulty line that has a kind.
    line_totals: Vec<Count>,
}

impl Pepr {
    /// Creates a model for the evidence's tools, without learning any attempts.
    pub fn untrained(evidence: &Evidence, options: &Options) -> Self {
        let mut gainers: FxHashMap<String, Vec<usize>> = FxHashMap::default();
        let tools_with_patterns = if options.use_patterns { &evidence.tools[..] } else { &[] };
        for (index, (_, tool)) in tools_with_patterns.iter().enumerate() {
            let built_in = PATTERNS.iter().filter(|pattern| match options.formula {
                Formula::Paper => pattern.is_scored && tool.patterns.iter().any(|id| id == pattern.id),
                Formula::Toolranker => tool.keywords.iter().any(|word| Some(word.as_str()) == pattern.keyword),
            });
            let custom = tool.patterns.iter().filter(|id| evidence.patterns.contains_key(*id)).map(String::as_str);
            built_in
                .map(|pattern| pattern.id)
                .chain(custom)
                .for_each(|id| gainers.entry(id.into()).or_default().push(index));
        }
        Self {
            formula: options.formula,
            alpha: options.alpha,
            use_error: options.use_error,
            goal: options.goal_for(evidence),
            is_replica: false,
            gainers,
            custom_patterns: evidence.patterns.clone(),
            costs: evidence
                .tools
                .iter()
                .map(|(_, tool)| (tool.usd.unwrap_or(0.0), tool.seconds.unwrap_or(0.0)))
                .collect(),
            kinds: Counts::default(),
            errors: Counts::default(),
            overall: vec![Count::default(); evidence.tools.len()],
            line_totals: vec![Count::default(); evidence.tools.len()],
        }
    }

    pub fn trained(evidence: &Evidence, options: &Options) -> Self {
        let mut pepr = Self::untrained(evidence, options);
        evidence.cases.iter().for_each(|case| pepr.learn(&case.bug, &case.runs));
        let tools = evidence.tools.len();
        for (tool, tally) in &evidence.tallies {
            pepr.overall[*tool].add(tally.total);
            pepr.line_totals[*tool].add(tally.total);
            for (counts, tallied) in [(&mut pepr.kinds, &tally.kinds), (&mut pepr.errors, &tally.errors)] {
                tallied.iter().for_each(|(feature, count)| row(counts, feature, tools)[*tool].add(*count));
            }
        }
        pepr
    }

    /// A copy with new options and the same learned counts.
    /// The formula and the goal must be unchanged, because the counts depend on them.
    pub fn retuned(&self, evidence: &Evidence, options: &Options) -> Self {
        let Self { kinds, errors, overall, line_totals, .. } = self;
        let (kinds, errors, overall, line_totals) =
            (kinds.clone(), errors.clone(), overall.clone(), line_totals.clone());
        Self { kinds, errors, overall, line_totals, ..Self::untrained(evidence, options) }
    }

    /// Creates an untrained model that reproduces the scoring behind the paper's Table 4.
    pub fn replica(evidence: &Evidence, options: &Options) -> Self {
        let mut pepr = Self::untrained(evidence, &Options { formula: Formula::Toolranker, ..options.clone() });
        let cardumen = evidence.tool_named("Cardumen");
        pepr.gainers.values_mut().for_each(|tools| tools.retain(|&tool| Some(tool) != cardumen));
        Self { is_replica: true, ..pepr }
    }

    pub fn error<'a>(&self, bug: &'a Bug) -> Option<&'a str> {
        if self.use_error { self.formula.error(&bug.errors) } else { None }
    }

    /// Every pattern that a line matches, scored or not.
    pub fn patterns<'a>(&'a self, line: &'a Line, error: Option<&'a str>) -> impl Iterator<Item = &'a str> {
        let stored = if self.formula == Formula::Paper { &line.paper } else { &line.toolranker };
        let thrown = (self.formula == Formula::Paper && error.is_some()).then_some("P4");
        let custom = self.custom_patterns.iter().filter(move |(_, pattern)| pattern.matches(line, error));
        stored.iter().map(String::as_str).chain(thrown).chain(custom.map(|(id, _)| id.as_str()))
    }

    /// The tools that get the bonus for this pattern.
    pub fn gainers(&self, pattern: &str) -> &[usize] {
        self.gainers.get(pattern).map_or(&[], Vec::as_slice)
    }

    pub fn overall(&self, tool: usize) -> Count {
        self.overall[tool]
    }

    /// Returns each tool's score for the bug. Also calls `visit` with each tool's score for each line, in line order.
    pub fn score(&self, bug: &Bug, mut visit: impl FnMut(usize, LineScore)) -> Vec<f64> {
        let error = self.error(bug);
        let error_row = error.map(|error| self.errors.get(error));
        let rate = if self.formula == Formula::Paper { Count::rate } else { Count::smoothed_rate };
        let mut scores = vec![0.0; self.overall.len()];
        let mut bonuses = scores.clone();
        for hunk in &bug.hunks {
            let weight = if self.is_replica { 1.0 / (bug.hunks.len() * hunk.len()) as f64 } else { 1.0 };
            for line in hunk {
                let kind_row = line.kind.as_ref().map(|kind| self.kinds.get(kind));
                let takes_mean = self.formula == Formula::Toolranker && kind_row.is_some() && error_row.is_some();
                let share = if takes_mean { 0.5 } else { 1.0 };
                bonuses.fill(0.0);
                self.patterns(line, error).flat_map(|id| self.gainers(id)).for_each(|&tool| bonuses[tool] = self.alpha);
                for (tool, score) in scores.iter_mut().enumerate() {
                    let count = |row: Option<&Vec<Count>>| row.map(|row| row[tool]).unwrap_or_default();
                    let (kind_count, error_count) = (kind_row.map(count), error_row.map(count));
                    let (kind, error) = (share * kind_count.map_or(0.0, rate), share * error_count.map_or(0.0, rate));
                    let line_score =
                        LineScore { kind_count, error_count, kind, error, bonus: (kind + error) * bonuses[tool] };
                    *score += weight * line_score.total();
                    visit(tool, line_score);
                }
            }
        }
        scores
    }

    /// Sorts tools by score, best first. Ties are broken by cost, then overall rate, then name.
    pub fn sorted(&self, tools: &[usize], scores: &[f64]) -> Vec<(usize, f64)> {
        let mut order: Vec<_> = tools.iter().map(|&tool| (tool, rounded(scores[tool]))).collect();
        order.sort_unstable_by(|&(a, a_score), &(b, b_score)| {
            let by_cost = || self.costs[a].partial_cmp(&self.costs[b]).unwrap_or(std::cmp::Ordering::Equal);
            let by_rate = || self.overall[b].rate().total_cmp(&self.overall[a].rate());
            b_score.total_cmp(&a_score).then_with(by_cost).then_with(by_rate).then(a.cmp(&b))
        });
        order
    }

    pub fn tally(&self, tool: usize) -> Tally {
        let seen = |counts: &Counts| {
            counts
                .iter()
                .filter(|(_, row)| row[tool].total() > 0)
                .map(|(feature, row)| (feature.clone(), row[tool]))
                .collect()
        };
        Tally { total: self.line_totals[tool], kinds: seen(&self.kinds), errors: seen(&self.errors) }
    }
}

fn row<'a>(counts: &'a mut Counts, feature: &str, tools: usize) -> &'a mut Vec<Count> {
    if !counts.contains_key(feature) {
        counts.insert(feature.to_string(), vec![Count::default(); tools]);
    }
    counts.get_mut(feature).expect("it was just added")
}

impl Strategy for Pepr {
    fn learn(&mut self, bug: &Arc<Bug>, runs: &[Run]) {
        let mut results = Vec::with_capacity(runs.len());
        results.extend(runs.iter().filter_map(|run| Some((run.tool, Count::of(self.goal.is_met(run.outcome)?)))));
        let add_to = |row: &mut Vec<Count>, times: usize| {
            results.iter().for_each(|&(tool, count)| row[tool].add(count.times(times as u32)));
        };
        let mut kinds: Vec<&str> = bug.lines().filter_map(|line| line.kind.as_deref()).collect();
        kinds.sort_unstable();
        let times = |lines: usize| if self.formula == Formula::Paper { 1 } else { lines };
        let tools = self.overall.len();
        add_to(&mut self.overall, 1);
        add_to(&mut self.line_totals, kinds.len());
        for same in kinds.chunk_by(|a, b| a == b) {
            add_to(row(&mut self.kinds, same[0], tools), times(same.len()));
        }
        if times(kinds.len()) > 0
            && let Some(error) = self.formula.error(&bug.errors)
        {
            let row = row(&mut self.errors, error, tools);
            if self.is_replica {
                results.iter().for_each(|&(tool, count)| row[tool] = count);
            } else {
                add_to(row, times(kinds.len()));
            }
        }
    }

    fn order(&mut self, bug: &Bug, tools: &[usize], _wanted: usize) -> Vec<(usize, f64)> {
        self.sorted(tools, &self.score(bug, |_, _| {}))
    }

    fn fork(&self) -> Box<dyn Strategy> {
        Box::new(self.clone())
    }
}
