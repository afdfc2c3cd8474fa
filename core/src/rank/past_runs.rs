//! Lists the past attempts behind a count in a ranking or plan, so that the user can inspect them.

use super::reasons::size_of;
use super::{Formula, Options, evidence_warnings};
use crate::failure::{is_assertion, simple_name};
use crate::features::Bug;
use crate::history::{Case, Count, Evidence, Goal, Outcome, Tally};

/// Selects the past bugs that a count covers.
#[derive(Debug, Clone, PartialEq)]
pub enum Subset {
    All,
    /// Bugs with a faulty line of this kind. Used by P-EPR.
    Kind(String),
    /// Bugs whose scored error (the paper's BF4) is this one. Used by P-EPR.
    Error(String),
    /// Bugs in which any test threw this error. Used by plans.
    Thrown(String),
    /// Bugs of one size class, such as "one-line bugs". Used by plans.
    Size(&'static str),
    /// Bugs that at least one of these tools tried, and none of them fixed.
    MissedBy(Vec<String>),
    FixedBy(String),
}

/// One tool's attempts on a [`Subset`].
#[derive(Debug, Clone, Default, PartialEq)]
pub struct PastRuns {
    /// The attempts, best outcome first.
    pub runs: Vec<PastRun>,
    /// The total count, including `tallied`.
    pub count: Count,
    /// The part of `count` that comes from imported tallies, which have no individual attempts to list.
    pub tallied: Count,
}

/// One past attempt, with the features of its bug.
#[derive(Debug, Clone, PartialEq)]
pub struct PastRun {
    pub bug: String,
    pub origin: String,
    pub outcome: Outcome,
    /// How many times the attempt counts. ToolRanker's formula counts it once for each faulty line.
    pub times: u32,
    /// The distinct kinds of the bug's faulty lines.
    pub kinds: Vec<String>,
    pub error: Option<String>,
}

impl Subset {
    /// The subsets that a plan step's reason can refer to. `earlier` lists the tools assumed to have failed before it.
    pub fn of_step(bug: &Bug, evidence: &Evidence, earlier: Vec<String>) -> Vec<Self> {
        let mut subsets = if earlier.is_empty() { Vec::new() } else { vec![Self::MissedBy(earlier)] };
        subsets.extend([Self::All, Self::Size(size_of(bug))]);
        let errors = evidence_warnings::with_known_error_names(bug, evidence).errors;
        subsets.extend(errors.into_iter().find(|error| !is_assertion(error)).map(Self::Thrown));
        subsets
    }

    pub fn title(&self) -> String {
        match self {
            Self::All => "all bugs".into(),
            Self::Kind(kind) => format!("bugs with a faulty {}", crate::features::kind_in_words(kind)),
            Self::Error(error) | Self::Thrown(error) => format!("{} bugs", simple_name(error)),
            Self::Size(size) => size.to_string(),
            Self::MissedBy(tools) => format!("bugs missed by {}", tools.join(", ")),
            Self::FixedBy(tool) => format!("bugs that {tool} fixes"),
        }
    }

    /// How many times a past bug counts in this subset, or 0 if it is not in the subset.
    fn times(&self, case: &Case, evidence: &Evidence, formula: Formula, goal: Goal) -> usize {
        let kinds = || case.bug.lines().filter_map(|line| line.kind.as_ref());
        let for_lines = |lines: usize| if formula == Formula::Paper { 1 } else { lines };
        let results_of = |tools: &[String]| {
            let runs = case.runs.iter().filter(|run| tools.contains(&evidence.tools[run.tool].0));
            runs.filter_map(|run| goal.is_met(run.outcome)).collect::<Vec<_>>()
        };
        match self {
            Self::All => 1,
            Self::Kind(kind) => match kinds().filter(|other| *other == kind).count() {
                0 => 0,
                lines => for_lines(lines),
            },
            Self::Error(error) if formula.error(&case.bug.errors) == Some(error) => for_lines(kinds().count()),
            Self::Error(_) => 0,
            Self::Thrown(error) => case.bug.errors.contains(error).into(),
            Self::Size(size) => (size_of(&case.bug) == *size).into(),
            Self::MissedBy(tools) => (results_of(tools).into_iter().max() == Some(false)).into(),
            Self::FixedBy(tool) => results_of(std::slice::from_ref(tool)).contains(&true).into(),
        }
    }

    fn tallied(&self, tally: &Tally) -> Option<Count> {
        match self {
            Self::All => Some(tally.total),
            Self::Kind(kind) => tally.kinds.get(kind).copied(),
            Self::Error(error) => tally.errors.get(error).copied(),
            _ => None,
        }
    }
}

impl PastRuns {
    /// Collects a tool's attempts on a subset.
    /// To match the counts shown for the current bug, pass the evidence from [`Evidence::without_peeking`].
    pub fn new(tool: &str, subset: &Subset, evidence: &Evidence, options: &Options) -> Self {
        let (tool, goal, mut past) = (evidence.tool_named(tool), options.goal_for(evidence), Self::default());
        for case in &evidence.cases {
            let times = subset.times(case, evidence, options.formula, goal) as u32;
            for run in case.runs.iter().filter(|run| Some(run.tool) == tool && times > 0) {
                let Some(is_fixed) = goal.is_met(run.outcome) else { continue };
                past.count.add(Count::of(is_fixed).times(times));
                let kinds = case.bug.lines().filter_map(|line| line.kind.clone());
                past.runs.push(PastRun {
                    bug: case.name.clone(),
                    origin: evidence.origins[run.origin].0.clone(),
                    outcome: run.outcome,
                    times,
                    kinds: std::collections::BTreeSet::from_iter(kinds).into_iter().collect(),
                    error: options.formula.error(&case.bug.errors).map(String::from),
                });
            }
        }
        let tallies = evidence.tallies.iter().filter(|(other, _)| Some(*other) == tool);
        tallies.filter_map(|(_, tally)| subset.tallied(tally)).for_each(|count| past.tallied.add(count));
        past.count.add(past.tallied);
        // Sort shorter names first, so that Math_9 comes before Math_10.
        let project = |run: &PastRun| run.bug.trim_end_matches(|c: char| c.is_ascii_digit()).to_string();
        past.runs
            .sort_by_cached_key(|run| (std::cmp::Reverse(run.outcome), project(run), run.bug.len(), run.bug.clone()));
        past
    }
}
