//! The result of `locate` and `repair`: one value that holds everything a front end shows.

use std::collections::{BTreeSet, HashSet};
use std::path::PathBuf;
use std::time::Duration;

use fixpick_core::case::TestedPatch;
use fixpick_core::rank::Step;

use crate::test_name::listed_up_to;
use crate::{
    Cause, FailedTest, LocatedBug, Project, Proposal, Result, Suspect, TestName, Trial, Verdict, VerdictCounts, Warning,
};

/// The findings of one run of `locate` or `repair`.
#[derive(Debug, Default)]
pub struct Report {
    /// The targets, grouped by their likely cause. The most promising group comes first.
    pub groups: Vec<Group>,
    /// The patches that pass, best first: the one that combines several groups' patches, and then each group's own.
    pub patches: Vec<PassingPatch>,
    /// The failing tests that are not targets, and are allowed to keep failing.
    pub already_red: BTreeSet<TestName>,
    /// The tests that both passed and failed on the same code.
    pub flaky: BTreeSet<TestName>,
    /// The version of the JDK that the tests ran on, if that is known.
    pub jdk: Option<u32>,
    /// The verdict counts of all tested patches, including those of an interrupted search.
    pub verdicts: VerdictCounts,
    pub time: TimeSpent,
    /// The log folder, if Fixpick ran Maven or Gradle itself.
    pub logs: Option<PathBuf>,
    pub bug_report: String,
    pub warnings: Vec<Warning>,
    pub was_interrupted: bool,
}

/// A set of targets that seem to share a cause, and the attempts to fix them.
#[derive(Debug, Default)]
pub struct Group {
    pub bug: LocatedBug,
    /// The attempts at this group: Fixpick's own first, then the models'. Attempts that never started or were
    /// interrupted are left out.
    pub trials: Vec<Trial>,
    /// Each tool's first patches that did not pass.
    pub rejected: Vec<TestedPatch>,
    /// Whether a patch makes its targets pass. That may be another group's patch.
    pub is_fixed: bool,
    /// The tools that are worth running next on the user's own project.
    pub plan: Vec<Step>,
}

/// A patch that makes its targets pass.
#[derive(Debug)]
pub struct PassingPatch {
    pub proposal: Proposal,
    /// The tool that made it, and the index of its group. `None` if it joins the best patches of several groups.
    pub origin: Option<(String, usize)>,
    pub targets: BTreeSet<TestName>,
    /// The other groups' targets that still fail with it.
    pub still_failing: BTreeSet<TestName>,
}

/// The time spent in each phase of a run.
#[derive(Debug, Clone, Copy, Default)]
pub struct TimeSpent {
    /// Running the tests without a patch.
    pub build: Duration,
    /// Reading the coverage and locating the fault.
    pub coverage: Duration,
    /// Finding the edits that broke the tests.
    pub cause: Duration,
    /// Generating and testing patches, excluding `confirm`.
    pub patches: Duration,
    /// Running the Maven or Gradle build on patched code.
    pub confirm: Duration,
}

/// The overall result of `repair`, `run` or `check`.
#[derive(Debug, Clone, Copy, PartialEq)]
pub enum Conclusion {
    PatchPasses,
    NoPatchPasses,
    /// Every verdict was inconclusive.
    NothingJudged,
}

impl Conclusion {
    /// Derives the conclusion from verdicts. `None` stands for a tool that offered no patch.
    pub(crate) fn of(verdicts: impl IntoIterator<Item = Option<Verdict>>) -> Self {
        let verdicts: Vec<_> = verdicts.into_iter().collect();
        if verdicts.contains(&Some(Verdict::Passes)) {
            Self::PatchPasses
        } else if !verdicts.is_empty() && verdicts.iter().all(|verdict| *verdict == Some(Verdict::Inconclusive)) {
            Self::NothingJudged
        } else {
            Self::NoPatchPasses
        }
    }
}

impl From<LocatedBug> for Group {
    fn from(bug: LocatedBug) -> Self {
        Self { bug, ..Self::default() }
    }
}

impl Group {
    /// How many patches were tested for this group.
    pub fn patches_tried(&self) -> usize {
        self.trials.iter().map(|trial| trial.tried).sum()
    }

    /// Whether the group is unfixed and could be patched, but no patch was tested for it.
    pub fn had_no_try(&self) -> bool {
        self.bug.can_be_patched() && !self.is_fixed && self.patches_tried() == 0
    }

    /// The trial that produced a passing patch, if any. It is always the last, because no tool runs after a pass.
    pub fn passing_trial(&self) -> Option<&Trial> {
        self.trials.last().filter(|trial| !trial.passing.is_empty())
    }
}

impl PassingPatch {
    /// A sentence that names the other groups' targets that still fail with it, if any do.
    pub fn tests_left_failing(&self) -> Option<String> {
        let tests = &self.still_failing;
        (!tests.is_empty())
            .then(|| format!("These tests still fail with this patch: {}.", listed_up_to(5, ", ", tests)))
    }

    /// Every reason to doubt the patch, as sentences.
    pub fn cautions(&self) -> Vec<String> {
        self.proposal.cautions.iter().map(ToString::to_string).chain(self.tests_left_failing()).collect()
    }
}

impl Report {
    /// Starts a report from the results of the project's unpatched run. It has no groups yet.
    pub(crate) fn of_first_run(project: &Project, bug_report: &str) -> Result<Self> {
        Ok(Self {
            already_red: &project.failing() - &project.targets()?,
            flaky: project.flaky().clone(),
            time: TimeSpent { build: project.build_time, coverage: project.coverage_time(), ..TimeSpent::default() },
            jdk: project.jdk(),
            logs: project.logs().map(PathBuf::from),
            bug_report: bug_report.into(),
            ..Self::default()
        })
    }

    /// The targets of all groups.
    pub fn targets(&self) -> BTreeSet<TestName> {
        self.groups.iter().flat_map(|group| &group.bug.targets).cloned().collect()
    }

    /// The failures of all groups.
    pub fn failed_tests(&self) -> Vec<FailedTest> {
        self.groups.iter().flat_map(|group| group.bug.failed_tests()).collect()
    }

    pub fn causes(&self) -> Vec<&Cause> {
        self.groups.iter().filter_map(|group| group.bug.cause.as_ref()).collect()
    }

    pub fn trials(&self) -> impl Iterator<Item = &Trial> {
        self.groups.iter().flat_map(|group| &group.trials)
    }

    /// Up to `most` suspicious lines from all groups, without duplicates: each group's top line, then each group's
    /// second line, and so on.
    pub fn lines(&self, most: usize) -> Vec<&Suspect> {
        let mut ranked: Vec<_> =
            self.groups.iter().flat_map(|group| group.bug.lines.iter().take(most).enumerate()).collect();
        ranked.sort_by(|a, b| a.0.cmp(&b.0).then(b.1.place.score.total_cmp(&a.1.place.score)));
        let mut seen = HashSet::new();
        let suspects = ranked.into_iter().map(|(_, suspect)| suspect);
        suspects.filter(|suspect| seen.insert((&suspect.place.file, suspect.place.line))).take(most).collect()
    }

    /// The group whose plan to recommend: the first unfixed group with suspicious lines, or else the first with any.
    pub fn next_group(&self) -> Option<&Group> {
        self.groups.iter().filter(|group| !group.bug.lines.is_empty()).min_by_key(|group| group.is_fixed)
    }

    /// The overall result. A patch that leaves some targets failing does not count as passing.
    pub fn conclusion(&self) -> Conclusion {
        if self.patches.first().is_some_and(|best| !best.still_failing.is_empty()) {
            return Conclusion::NoPatchPasses;
        }
        Conclusion::of(self.trials().map(|trial| trial.verdict))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_a_run_in_which_nothing_could_be_judged_is_inconclusive() {
        let [passes, fails, inconclusive] = [Verdict::Passes, Verdict::Fails, Verdict::Inconclusive].map(Some);
        assert_eq!(Conclusion::of([inconclusive, fails, passes]), Conclusion::PatchPasses);
        assert_eq!(Conclusion::of([inconclusive, inconclusive]), Conclusion::NothingJudged);
        for verdicts in [&[inconclusive, fails][..], &[inconclusive, None], &[]] {
            assert_eq!(Conclusion::of(verdicts.iter().copied()), Conclusion::NoPatchPasses, "{verdicts:?}");
        }
    }
}
