//! P-EPR's ranking of one bug, with everything needed to explain it.

use serde::Serialize;

use super::pepr::{LineScore, Pepr};
use super::{Options, evidence_warnings};
use crate::failure::is_known;
use crate::features::{Bug, PATTERNS};
use crate::history::{Count, Evidence, Goal, Outcome, Tool};

/// A rate from fewer attempts than this is mostly noise.
pub const THIN_EVIDENCE: u32 = 10;

/// The tools ranked for one bug. P-EPR scores each tool independently of the others.
#[derive(Debug, Clone, Default, PartialEq)]
pub struct Ranking {
    /// Best first.
    pub tools: Vec<RankedTool>,
    /// For each faulty line, the patterns that it matches.
    pub lines: Vec<Vec<MatchedPattern>>,
    /// The test error that was scored (the paper's BF4).
    pub error: Option<String>,
    pub goal: Goal,
    /// The outcomes that built-in histories record for this same bug. They are left out of the scores.
    pub known: Vec<KnownOutcome>,
    /// Remarks about the evidence as a whole, mainly of interest to researchers.
    pub notes: Vec<String>,
    /// Problems that the user may need to fix, such as a misspelt error class.
    pub warnings: Vec<String>,
}

/// One tool's score and the arithmetic behind it.
#[derive(Debug, Clone, PartialEq)]
pub struct RankedTool {
    pub name: String,
    pub about: Tool,
    pub score: f64,
    /// The place, counted from 1. Equal scores share a place.
    pub place: usize,
    pub is_tied: bool,
    pub overall: Count,
    pub lines: Vec<LineScore>,
}

impl RankedTool {
    /// The score split into kind, error and pattern bonus.
    pub fn parts(&self) -> [f64; 3] {
        self.lines
            .iter()
            .fold([0.0; 3], |[kind, error, bonus], line| [kind + line.kind, error + line.error, bonus + line.bonus])
    }

    pub fn has_thin_evidence(&self) -> bool {
        self.thin_parts().contains(&true)
    }

    /// Whether the score's kind part and its error part, in that order, rest on fewer than [`THIN_EVIDENCE`] attempts.
    pub fn thin_parts(&self) -> [bool; 2] {
        let is_thin =
            |count: Option<Count>, rate| rate > 0.0 && count.is_some_and(|count| count.total() < THIN_EVIDENCE);
        let lines = || self.lines.iter();
        [
            lines().any(|line| is_thin(line.kind_count, line.kind)),
            lines().any(|line| is_thin(line.error_count, line.error)),
        ]
    }
}

/// A pattern that a line matches, and the tools that get the bonus for it.
#[derive(Debug, Clone, PartialEq)]
pub struct MatchedPattern {
    pub id: String,
    pub gainers: Vec<String>,
}

/// A published outcome for the bug being ranked.
#[derive(Debug, Clone, PartialEq, Serialize)]
pub struct KnownOutcome {
    pub bug: String,
    pub origin: String,
    pub tool: String,
    pub outcome: Outcome,
}

/// Scores every tool that the user can run.
pub fn rank(bug: &Bug, evidence: &Evidence, options: &Options) -> Ranking {
    let bug = &evidence_warnings::with_known_error_names(bug, evidence);
    let options = &Options { goal: Some(options.goal_for(evidence)), ..options.clone() };
    ranking_by(&Pepr::trained(&evidence.without_peeking(bug), options), bug, evidence, options)
}

/// For each entry of a sorted list of scores: its place, counted from 1, and whether it is tied.
pub(super) fn shared_places(order: &[(usize, f64)]) -> Vec<(usize, bool)> {
    let mut places = Vec::new();
    for tied in order.chunk_by(|a, b| a.1 == b.1) {
        places.resize(places.len() + tied.len(), (places.len() + 1, tied.len() > 1));
    }
    places
}

pub(super) fn ranking_by(pepr: &Pepr, bug: &Bug, evidence: &Evidence, options: &Options) -> Ranking {
    let mut lines = vec![Vec::new(); evidence.tools.len()];
    let scores = pepr.score(bug, |tool, line| lines[tool].push(line));
    let available = options.tools_in(evidence);
    let order = pepr.sorted(&available, &scores);
    let mut tools = Vec::new();
    for (&(tool, score), (place, is_tied)) in order.iter().zip(shared_places(&order)) {
        let (name, about) = evidence.tools[tool].clone();
        let lines = std::mem::take(&mut lines[tool]);
        tools.push(RankedTool { name, about, score, place, is_tied, overall: pepr.overall(tool), lines });
    }
    let error = pepr.error(bug);
    let matched = |id: &str| {
        let gainers = pepr.gainers(id).iter().filter(|tool| available.contains(tool));
        MatchedPattern { id: id.to_string(), gainers: gainers.map(|&tool| evidence.tools[tool].0.clone()).collect() }
    };
    let patterns_of = |line| {
        let mut ids: Vec<_> = pepr.patterns(line, error).collect();
        ids.sort_by_key(|id| PATTERNS.iter().position(|pattern| pattern.id == *id).unwrap_or(PATTERNS.len()));
        ids.into_iter().map(matched).collect()
    };
    let known = evidence.runs_on(bug).filter(|(_, run)| run.is_built_in).map(|(case, run)| KnownOutcome {
        bug: case.name.clone(),
        origin: evidence.origins[run.origin].0.clone(),
        tool: evidence.tools[run.tool].0.clone(),
        outcome: run.outcome,
    });
    let mut ranking = Ranking {
        tools,
        lines: bug.lines().map(patterns_of).collect(),
        error: error.map(String::from),
        goal: options.goal_for(evidence),
        known: known.collect(),
        notes: evidence_warnings::about_evidence(bug, evidence, options),
        warnings: Vec::new(),
    };
    ranking.warnings.extend(about_ranking(&ranking, bug, evidence));
    ranking
}

fn about_ranking(ranking: &Ranking, bug: &Bug, evidence: &Evidence) -> Vec<String> {
    let mut warnings = Vec::from_iter(evidence.repeated_tallies());
    if !evidence.tallies.is_empty() && ranking.goal == Goal::Plausible {
        warnings.push(
            "Imported tallies count only correct patches, so they understate the chance of a test-passing one.".into(),
        );
    }
    match ranking.error.as_deref() {
        Some(error) if !error.contains('.') => warnings
            .push(format!("No single error class on record is called {error}. Give its full name, with the package.")),
        Some(error) if !is_known(error) && !evidence.errors().contains(error) => warnings.push(format!(
            "No error class on record is called {error}, so the error adds nothing. If it was typed, check its spelling."
        )),
        _ => {}
    }
    if ranking.tools.is_empty() {
        warnings.push("There is no tool to rank. Add a history to the evidence, or allow more tools.".into());
    } else if ranking.tools.iter().all(|tool| tool.score == 0.0) {
        let reason = if ranking.tools.iter().all(|tool| tool.overall.total() == 0) {
            "there is no history to learn from"
        } else if ranking.error.is_none() && bug.lines().all(|line| line.kind.is_none()) {
            "no statement or expression starts and ends on the faulty lines, and there is no test error to go by. Try a line next to them"
        } else {
            "no tool has fixed a bug with this kind of line or error"
        };
        warnings.push(format!("Every score is 0: {reason}. Tools are in order of cost, then overall rate, then name."));
    }
    warnings
}
