//! The attempts behind a count.

use super::reasons::size_of;
use super::{Formula, Options, evidence_warnings};
use crate::failure::{is_assertion, simple_name};
use crate::features::Bug;
use crate::history::{Case, Count, Evidence, Goal, Outcome, Tally};

/// Which past bugs a count is over.
#[derive(Debug, Clone, PartialEq)]
pub enum Subset {
    All,
    /// P-EPR's: those with a faulty line of this kind.
    Kind(String),
    /// P-EPR's: those whose BF4 is this error.
    Error(String),
    /// The plan's: those in which any test threw this error.
    Thrown(String),
    /// The plan's: those of a size, as in "one-line bugs".
    Size(&'static str),
    /// Those that some of these tools tried, and none fixed.
    MissedBy(Vec<String>),
    FixedBy(String),
}

/// One tool's attempts on a [`Subset`].
#[derive(Debug, Clone, Default, PartialEq)]
pub struct PastRuns {
    /// The fixes first.
    pub runs: Vec<PastRun>,
    /// With the tallied part.
    pub count: Count,
    /// The part that is from imported tallies, which name no bugs.
    pub tallied: Count,
}

#[derive(Debug, Clone, PartialEq)]
pub struct PastRun {
    pub bug: String,
    pub origin: String,
    pub outcome: Outcome,
    /// ToolRanker's formula counts a bug once for each line.
    pub times: u32,
    /// The kinds of its faulty lines, each once.
    pub kinds: Vec<String>,
    pub error: Option<String>,
}

impl Subset {
    /// Those that the reason of a plan's step may speak of. `earlier` are the tools that are supposed to have failed.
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

    /// How often a past bug counts.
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
    /// For the counts of an open bug, give the evidence [without peeking](Evidence::without_peeking).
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
        // Shorter names first, so that Math_9 stands before Math_10.
        let project = |run: &PastRun| run.bug.trim_end_matches(|c: char| c.is_ascii_digit()).to_string();
        past.runs
            .sort_by_cached_key(|run| (std::cmp::Reverse(run.outcome), project(run), run.bug.len(), run.bug.clone()));
        past
    }
}
