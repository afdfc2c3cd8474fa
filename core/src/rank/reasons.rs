//! Explains each tool's position in a plan, using counts from the evidence.

use super::planner::{PastBug, Planner};
use crate::failure::{is_assertion, simple_name};
use crate::features::Bug;
use crate::history::{Evidence, Outcome};
use crate::text::counted;

/// A reason mentions the bug's features only if they changed the tool's chance by at least this factor.
const TELLING_LIFT: f64 = 1.15;
const FEW_LINES: usize = 5;

/// Past bugs that share a feature with the current one.
struct LikeBugs<'a> {
    title: String,
    bugs: Vec<&'a PastBug>,
}

/// Writes the explanations for the steps of one plan.
pub(super) struct Reasons<'a> {
    planner: &'a Planner,
    evidence: &'a Evidence,
    kinds: Vec<LikeBugs<'a>>,
}

/// The bug's size class as a plural phrase, such as "one-line bugs".
pub(super) fn size_of(bug: &Bug) -> &'static str {
    match (bug.hunks.len(), bug.lines().count()) {
        (0, _) => "bugs of unknown code",
        (1, 1) => "one-line bugs",
        (1, ..=FEW_LINES) => "bugs of a few adjacent lines",
        (1, _) => "bugs of many adjacent lines",
        _ => "bugs in several places",
    }
}

/// How many of these bugs the tool fixed, and on how many it was tried.
fn record<'a>(bugs: impl IntoIterator<Item = &'a PastBug>, tool: usize) -> (f64, usize) {
    let results = bugs.into_iter().filter_map(|bug| bug.result(tool));
    results.fold((0.0, 0), |(fixed, tried), result| (fixed + result, tried + 1))
}

/// Rounds a count of fixes to one decimal. The count is fractional when repetitions disagree.
fn shown(fixed: f64) -> f64 {
    (fixed * 10.0).round() / 10.0
}

impl<'a> Reasons<'a> {
    /// `planner` must have learned exactly the bugs of `evidence`, in the same order.
    pub fn new(bug: &Bug, planner: &'a Planner, evidence: &'a Evidence) -> Self {
        let kind = |title: String, is_alike: &dyn Fn(&Bug) -> bool| {
            let alike = evidence.cases.iter().zip(&planner.past).filter(|(case, _)| is_alike(&case.bug));
            LikeBugs { title, bugs: alike.map(|(_, past)| past).collect() }
        };
        let mut kinds = vec![kind(size_of(bug).into(), &|other| size_of(other) == size_of(bug))];
        if let Some(error) = bug.errors.iter().find(|error| !is_assertion(error)) {
            kinds.push(kind(format!("{} bugs", simple_name(error)), &|other| other.errors.contains(error)));
        }
        Self { planner, evidence, kinds }
    }

    /// Explains why the tool follows the `earlier` ones. `lift` is its chance on this bug divided by its usual rate.
    pub fn of(&self, tool: usize, earlier: &[usize], lift: f64) -> String {
        let general = self.overlap(tool, earlier).unwrap_or_else(|| self.own_record(tool));
        match self.what_moved(tool, lift) {
            Some(particular) => format!("{general}; {particular}"),
            None => general,
        }
    }

    /// Describes the data behind a tool's chance. Empty if none of its attempts counts as evidence.
    pub fn basis(&self, tool: usize) -> String {
        let (fixed, tried) = record(&self.planner.past, tool);
        if tried == 0 {
            return String::new();
        }
        let source = match (self.has_runs(tool, true), self.has_runs(tool, false)) {
            (true, false) => "a benchmark",
            (true, true) => "a benchmark and your history",
            _ => "your history",
        };
        format!("{source}, where it fixed {fixed:.0} of {}", counted(tried, "bug"))
    }

    /// Whether the tool has a run in a built-in study or, if `is_built_in` is false, in the user's history.
    pub fn has_runs(&self, tool: usize, is_built_in: bool) -> bool {
        self.evidence.runs().any(|run| run.tool == tool && run.is_built_in == is_built_in)
    }

    fn own_record(&self, tool: usize) -> String {
        let Planner { past, families, totals, .. } = self.planner;
        let has_tried_relative =
            (0..totals.len()).any(|other| families[other] == families[tool] && totals[other].tried > 0.0);
        let is_unjudged = || self.evidence.runs().any(|run| run.tool == tool && run.outcome == Outcome::Plausible);
        let lack = || if is_unjudged() { "has only unjudged patches" } else { "has no record" };
        match record(past, tool) {
            (_, 0) if has_tried_relative => {
                format!("{}, so it starts from its family's ({})", lack(), self.evidence.tools[tool].1.family)
            }
            (_, 0) if totals.iter().any(|other| other.tried > 0.0) => {
                format!("{}, so it starts from the average rate of all tools", lack())
            }
            (_, 0) => lack().into(),
            (fixed, tried) => format!("fixed {} of {}", shown(fixed), counted(tried, "bug")),
        }
    }

    /// Says how many past bugs the tool fixes that the earlier tools miss.
    /// An earlier tool counts only if it was tried on some of the same bugs.
    fn overlap(&self, tool: usize, earlier: &[usize]) -> Option<String> {
        let tried: Vec<_> = self.planner.past.iter().filter(|bug| bug.result(tool).is_some()).collect();
        if self.planner.totals[tool].fixed == 0.0 {
            return None;
        }
        let mut rivals = earlier.to_vec();
        rivals.retain(|&other| tried.iter().any(|bug| bug.result(other).is_some()));
        let is_missed = |bug: &PastBug| {
            let mut results = rivals.iter().filter_map(|&other| bug.result(other)).peekable();
            results.peek().is_some() && results.all(|result| result == 0.0)
        };
        let beyond = tried.iter().filter(|bug| bug.result(tool) > Some(0.0) && is_missed(bug)).count();
        let name = |other: usize| &self.evidence.tools[other].0;
        let missing = match rivals[..] {
            [] => return None,
            [only] => format!("{} misses", name(only)),
            [first, second] => format!("{} and {} miss", name(first), name(second)),
            _ if rivals.len() == earlier.len() => format!("the {} tools before it miss", rivals.len()),
            _ => format!("{} of the tools before it miss", rivals.len()),
        };
        Some(match beyond {
            0 => format!("{}, but none that {missing}", self.own_record(tool)),
            _ => format!("fixes {} that {missing}", counted(beyond, "bug")),
        })
    }

    /// Names the group of similar bugs that best explains why the tool's chance is above or below its usual rate.
    fn what_moved(&self, tool: usize, lift: f64) -> Option<String> {
        let totals = self.planner.totals[tool];
        if lift.ln().abs() < TELLING_LIFT.ln() || totals.fixed == 0.0 {
            return None;
        }
        let surprise = |&(_, (fixed, tried)): &(&LikeBugs, (f64, usize))| {
            let expected = tried as f64 * totals.fixed / totals.tried;
            (fixed - expected) / expected.max(1.0).sqrt() * lift.ln().signum()
        };
        let records = self.kinds.iter().map(|kind| (kind, record(kind.bugs.iter().copied(), tool)));
        let telling = records.filter(|record| surprise(record) >= 1.0);
        let (kind, (fixed, tried)) = telling.max_by(|a, b| surprise(a).total_cmp(&surprise(b)))?;
        let direction = if lift > 1.0 { "better" } else { "worse" };
        Some(format!("{direction} on {} ({} of {tried})", kind.title, shown(fixed)))
    }
}
