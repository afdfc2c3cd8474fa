//! All that a front end shows of `locate` and `repair`, as one value.

use std::collections::{BTreeSet, HashSet};
use std::path::PathBuf;
use std::time::Duration;

use fixpick_core::case::TestedPatch;
use fixpick_core::rank::Step;

use crate::test_name::listed_up_to;
use crate::{
    Cause, FailedTest, LocatedBug, Project, Proposal, Result, Suspect, TestName, Trial, Verdict, VerdictCounts, Warning,
};

#[derive(Debug, Default)]
pub struct Report {
    /// The targets by their likely cause, the most promising group first.
    pub groups: Vec<Group>,
    /// The patches that pass, the best first: the one that joins several groups' patches, and then each group's own.
    pub patches: Vec<PassingPatch>,
    /// The failing tests that are not targets, and may stay red.
    pub already_red: BTreeSet<TestName>,
    /// The tests that both passed and failed on the same code.
    pub flaky: BTreeSet<TestName>,
    /// The version of the JDK that the tests ran on, if that is known.
    pub jdk: Option<u32>,
    /// Of every patch that was tested, also in a search that was interrupted.
    pub verdicts: VerdictCounts,
    pub time: TimeSpent,
    /// The folder of a discovered build's logs.
    pub logs: Option<PathBuf>,
    pub bug_report: String,
    pub warnings: Vec<Warning>,
    pub was_interrupted: bool,
}

/// The work on targets that seem to share a cause.
#[derive(Debug, Default)]
pub struct Group {
    pub bug: LocatedBug,
    /// Fixpick's own, and then the models'. One that was not begun, or was interrupted, is not among them.
    pub trials: Vec<Trial>,
    /// Each tool's first patches that did not pass.
    pub rejected: Vec<TestedPatch>,
    /// Whether a patch makes its targets pass. That may be another group's patch.
    pub is_mended: bool,
    /// The tools that are worth running next on the user's own project.
    pub plan: Vec<Step>,
}

#[derive(Debug)]
pub struct PassingPatch {
    pub proposal: Proposal,
    /// The tool that made it, and the index of its group. `None` if it joins the best patches of several groups.
    pub origin: Option<(String, usize)>,
    pub targets: BTreeSet<TestName>,
    /// The other groups' targets that still fail with it.
    pub still_failing: BTreeSet<TestName>,
}

#[derive(Debug, Clone, Copy, Default)]
pub struct TimeSpent {
    /// For the run without a patch.
    pub build: Duration,
    /// For reading the coverage and locating.
    pub coverage: Duration,
    /// For finding the edits that broke the tests.
    pub cause: Duration,
    pub patches: Duration,
    /// For a discovered build's runs with patches.
    pub confirm: Duration,
}

/// What a run of `repair`, `run` or `check` comes to.
#[derive(Debug, Clone, Copy, PartialEq)]
pub enum Conclusion {
    PatchPasses,
    NoPatchPasses,
    /// Every verdict was inconclusive.
    NothingJudged,
}

impl Conclusion {
    /// `None` stands for a tool that offered no patch.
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
    /// How many patches were tested for it.
    pub fn patches_tried(&self) -> usize {
        self.trials.iter().map(|trial| trial.tried).sum()
    }

    /// Whether it could have been patched, and no patch for it was tested.
    pub fn had_no_try(&self) -> bool {
        self.bug.can_be_patched() && !self.is_mended && self.patches_tried() == 0
    }

    /// The trial whose patch passes. It is the last, because no tool gets a turn after that.
    pub fn passing_trial(&self) -> Option<&Trial> {
        self.trials.last().filter(|trial| !trial.passing.is_empty())
    }
}

impl PassingPatch {
    /// A sentence that names the other groups' targets that still fail with it, if any do.
    pub fn tests_left_failing(&self) -> Option<String> {
        let tests = &self.still_failing;
        (!tests.is_empty()).then(|| format!("It leaves these failing: {}.", listed_up_to(5, ", ", tests)))
    }

    /// All that speaks against it, as sentences.
    pub fn cautions(&self) -> Vec<String> {
        self.proposal.cautions.iter().map(ToString::to_string).chain(self.tests_left_failing()).collect()
    }
}

impl Report {
    /// With no group yet.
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

    /// All groups' lines in one list, each line once: each group's first, then each group's second, and so on.
    pub fn lines(&self, most: usize) -> Vec<&Suspect> {
        let mut ranked: Vec<_> =
            self.groups.iter().flat_map(|group| group.bug.lines.iter().take(most).enumerate()).collect();
        ranked.sort_by(|a, b| a.0.cmp(&b.0).then(b.1.place.score.total_cmp(&a.1.place.score)));
        let mut seen = HashSet::new();
        let suspects = ranked.into_iter().map(|(_, suspect)| suspect);
        suspects.filter(|suspect| seen.insert((&suspect.place.file, suspect.place.line))).take(most).collect()
    }

    /// The group whose plan to follow: the first with lines that still needs a patch, or else the first with lines.
    pub fn next_group(&self) -> Option<&Group> {
        self.groups.iter().filter(|group| !group.bug.lines.is_empty()).min_by_key(|group| group.is_mended)
    }

    /// A patch that leaves some targets red is not enough.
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
