//! A case's findings: everything except its sources, coverage and bug report. The page stores them with the bug. These
//! types are part of the case file format.

use serde::{Deserialize, Serialize};

use super::Content;
use crate::Verdict;
use crate::cause::Hunk;
use crate::failure::{Failure, split_test_name};
use crate::features::{Analysis, Bug, LineReport};
use crate::history::Outcome;
use crate::rank::Step;

const LONGEST_MESSAGE: usize = 2_000;
const MOST_FRAMES: usize = 50;

/// What one `repair` or `locate` run found.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
pub struct Findings {
    /// The name of the project's folder.
    pub project: String,
    /// The groups of failing tests. There is at least one.
    pub groups: Vec<CaseGroup>,
    /// Tests that fail without a patch and are not targets.
    pub already_red: Vec<String>,
    pub warnings: Vec<String>,
    /// The JDK that the tests ran on.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub jdk: Option<u32>,
    /// How many of the groups' failing tests were left out because of the case's limits.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub failures_left_out: Option<usize>,
}

/// Failing tests that seem to share a cause, with the lines, patches and plan found for them.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
pub struct CaseGroup {
    pub failures: Vec<FailedTest>,
    /// The ranked lines, the most suspicious first.
    pub lines: Vec<CaseLine>,
    /// The file paths and line numbers that identify the bug in the plan and the history.
    pub faulty: Vec<(String, usize)>,
    /// The features of the faulty lines. Judgements are recorded under them, as the runs of `repair --history` are.
    pub features: Option<Bug>,
    pub attempts: Vec<CaseAttempt>,
    /// All patches that pass, the best first, followed by the first few that do not.
    pub patches: Vec<TestedPatch>,
    pub plan: Vec<CaseStep>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub cause: Option<CaseCause>,
}

/// The edits whose undoing makes a group's tests pass.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct CaseCause {
    /// The commit at which the tests pass.
    pub base: String,
    pub hunks: Vec<Hunk>,
}

#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
pub struct FailedTest {
    /// The test's name, as `pkg.Class#method`. Empty if the output names no test.
    pub test: String,
    pub error: String,
    pub message: String,
    /// The stack frames as Java prints them, without the `at`.
    pub frames: Vec<String>,
}

#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
pub struct CaseLine {
    pub file: String,
    pub line: usize,
    pub score: f64,
    pub code: String,
}

/// One tool's attempt to repair a group.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
pub struct CaseAttempt {
    pub tool: String,
    /// `None` if the attempt was inconclusive.
    pub outcome: Option<Outcome>,
    /// How many of its patches were tested.
    pub tried: usize,
    pub seconds: Option<f64>,
    pub usd: Option<f64>,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct TestedPatch {
    pub tool: String,
    pub verdict: Verdict,
    /// The reason for the verdict.
    pub reason: String,
    pub cautions: Vec<String>,
    pub diff: Content,
}

/// One step of a group's plan: a tool to try next.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
pub struct CaseStep {
    pub tool: String,
    /// The chance that the tool fixes the bug, given that the earlier steps failed. `None` if there is no evidence.
    pub chance: Option<f64>,
    pub reason: String,
}

impl Findings {
    /// The number of failing tests in all groups, including those that were left out.
    pub fn failure_count(&self) -> usize {
        let held: usize = self.groups.iter().map(|group| group.failures.len()).sum();
        held.saturating_add(self.failures_left_out.unwrap_or(0))
    }
}

impl From<&Step> for CaseStep {
    fn from(step: &Step) -> Self {
        let chance = (step.chance > 0.0).then_some(step.chance);
        Self { tool: step.tool.clone(), chance, reason: step.reason.clone() }
    }
}

impl From<&Failure> for FailedTest {
    fn from(failure: &Failure) -> Self {
        let test = match split_test_name(failure.test.as_deref().unwrap_or_default()) {
            (name, "") | ("", name) => name.to_string(),
            (class, method) => format!("{class}#{method}"),
        };
        let frames = failure.own_frames().take(MOST_FRAMES);
        let frames = frames.map(|frame| format!("{}.{}({}:{})", frame.class, frame.method, frame.file, frame.line));
        let message = failure.message.chars().take(LONGEST_MESSAGE).collect();
        Self { test, error: failure.error.clone(), message, frames: frames.collect() }
    }
}

impl FailedTest {
    /// The error and its frames, as Java prints them.
    pub fn trace(&self) -> String {
        let separator = if self.message.is_empty() { "" } else { ": " };
        let frames: String = self.frames.iter().map(|frame| format!("\tat {frame}\n")).collect();
        format!("{}{separator}{}\n{frames}", self.error, self.message)
    }

    /// The failure as test output in Defects4J's format, which can hold any test name.
    pub fn as_output(&self) -> String {
        match self.test.as_str() {
            "" => self.trace(),
            test => format!("--- {}\n{}", test.replacen('#', "::", 1), self.trace()),
        }
    }

    /// Parses a frame into a path suffix, such as `shop/Cart.java`, and a line number.
    pub fn place_of(frame: &str) -> Option<(String, usize)> {
        let (method, place) = frame.strip_suffix(')')?.rsplit_once('(')?;
        let (file, line) = place.rsplit_once(':')?;
        let mut parts: Vec<_> = method.split('.').collect();
        parts.truncate(parts.len().saturating_sub(2));
        parts.push(file);
        Some((parts.join("/"), line.parse().ok()?))
    }
}

impl CaseGroup {
    /// The group's features as an [`Analysis`]. Its lines have only a file and a line number, without any syntax
    /// details.
    pub fn analysis(&self) -> Option<Analysis> {
        let line = |(file, line): &(String, usize)| LineReport {
            file: file.clone(),
            line: *line,
            element: None,
            paper: Vec::new(),
            toolranker: Vec::new(),
        };
        Some(Analysis {
            bug: self.features.clone()?,
            lines: self.faulty.iter().map(line).collect(),
            warnings: Vec::new(),
        })
    }

    /// The failures as test output that Fixpick can parse again.
    pub fn test_output(&self) -> String {
        self.failures.iter().map(FailedTest::as_output).collect()
    }
}

impl TestedPatch {
    pub fn passes(&self) -> bool {
        self.verdict == Verdict::Passes
    }
}
