//! The small part of a case, which the page stores with the bug. These shapes are part of the file format.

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

#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
pub struct Findings {
    /// The name of its folder.
    pub project: String,
    /// Failing tests that seem to share a cause. There is at least one.
    pub groups: Vec<CaseGroup>,
    pub already_red: Vec<String>,
    pub warnings: Vec<String>,
    /// The JDK that the tests ran on.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub jdk: Option<u32>,
    /// How many failing tests of the groups the case has no room for.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub failures_left_out: Option<usize>,
}

#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
pub struct CaseGroup {
    pub failures: Vec<FailedTest>,
    /// The most suspicious first.
    pub lines: Vec<CaseLine>,
    /// The files and lines that stand for the bug in the plan and the history.
    pub faulty: Vec<(String, usize)>,
    /// Of those lines. Judgements are recorded under it, as `repair --history` records its runs.
    pub features: Option<Bug>,
    pub attempts: Vec<CaseAttempt>,
    /// All that pass, the best first, and then the first that do not.
    pub patches: Vec<TestedPatch>,
    pub plan: Vec<CaseStep>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub cause: Option<CaseCause>,
}

/// The edits whose undoing makes a group's tests pass.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct CaseCause {
    /// The commit at which they pass.
    pub base: String,
    pub hunks: Vec<Hunk>,
}

#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
pub struct FailedTest {
    /// As `pkg.Class#method`. Empty if the output names none.
    pub test: String,
    pub error: String,
    pub message: String,
    /// As Java prints them, without the `at`.
    pub frames: Vec<String>,
}

#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
pub struct CaseLine {
    pub file: String,
    pub line: usize,
    pub score: f64,
    pub code: String,
}

/// One tool's go at a group.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
pub struct CaseAttempt {
    pub tool: String,
    /// `None` if it was inconclusive.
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
    /// What the verdict rests on.
    pub reason: String,
    pub cautions: Vec<String>,
    pub diff: Content,
}

#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
pub struct CaseStep {
    pub tool: String,
    /// Given that the steps before it failed. `None` without evidence.
    pub chance: Option<f64>,
    pub reason: String,
}

impl Findings {
    /// Of all groups.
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

    /// In Defects4J's form, which has room for any test's name.
    pub fn as_output(&self) -> String {
        match self.test.as_str() {
            "" => self.trace(),
            test => format!("--- {}\n{}", test.replacen('#', "::", 1), self.trace()),
        }
    }

    /// A frame's file, as the end of a path, and its line.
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
    /// Its features, with its faulty lines' places but not their spans.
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

    /// The failures as text that can be read again.
    pub fn test_output(&self) -> String {
        self.failures.iter().map(FailedTest::as_output).collect()
    }
}

impl TestedPatch {
    pub fn passes(&self) -> bool {
        self.verdict == Verdict::Passes
    }
}
