//! Why a tool has its place in a plan, in counts from the evidence in force.

use super::planner::{PastBug, Planner};
use crate::failure::{is_assertion, simple_name};
use crate::features::Bug;
use crate::history::{Evidence, Outcome};
use crate::text::counted;

/// A bug's features are named only if they moved the tool's chance by this factor.
const TELLING_LIFT: f64 = 1.15;
const FEW_LINES: usize = 5;

/// Past bugs that have something in common with the open one.
struct LikeBugs<'a> {
    title: String,
    bugs: Vec<&'a PastBug>,
}

pub(super) struct Reasons<'a> {
    planner: &'a Planner,
    evidence: &'a Evidence,
    kinds: Vec<LikeBugs<'a>>,
}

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

/// Repetitions that disagree make a count of fixes a fraction.
fn shown(fixed: f64) -> f64 {
    (fixed * 10.0).round() / 10.0
}

impl<'a> Reasons<'a> {
    /// The planner must have learned the evidence's bugs, in their order.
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

    pub fn of(&self, tool: usize, earlier: &[usize], lift: f64) -> String {
        let general = self.overlap(tool, earlier).unwrap_or_else(|| self.own_record(tool));
        match self.what_moved(tool, lift) {
            Some(particular) => format!("{general}; {particular}"),
            None => general,
        }
    }

    /// Where a tool's chance comes from. Empty if it has no attempt that counts.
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

    /// Whether the built-in studies have a run of this tool, or with `is_built_in` false, the user's history.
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
                format!("{}, so it starts from all tools' rate", lack())
            }
            (_, 0) => lack().into(),
            (fixed, tried) => format!("fixed {} of {}", shown(fixed), counted(tried, "bug")),
        }
    }

    /// Only the earlier tools that were tried on the same bugs can be said to miss any.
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

    /// The kind of bug on which its record differs most, in the direction in which its chance moved.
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
