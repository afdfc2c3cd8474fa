//! Tests whether the failing tests pass at one base commit, and if so narrows down which edits since then broke them.

use std::cell::RefCell;
use std::collections::{BTreeSet, HashMap};

use fixpick_core::cause::{Edits, minimal_set};

use super::experiment::{Experiments, is_resource, needs_the_build};
use super::findings::Findings;
use crate::suite::Similarity;
use crate::validate::ExperimentResults;
use crate::{Result, TestName};

type Tests = BTreeSet<TestName>;

/// While edits are narrowed down, at most this many tests are run as a sample.
const MOST_SAMPLES: usize = 8;

/// The search for causes among the edits since one base commit.
pub(super) struct BaseSearch<'a> {
    pub experiments: &'a Experiments<'a>,
    pub edits: &'a Edits,
    /// Whether to run the real build to try undoing edits to build files and resources.
    pub tries_build_files: bool,
    pub by_real_build: bool,
    /// For each set of edits that was undone, the tests that were tried, and their results.
    pub tried: RefCell<HashMap<Vec<usize>, (Tests, ExperimentResults)>>,
}

impl BaseSearch<'_> {
    fn passing(&self, undone: &[usize], tests: &Tests) -> Result<Tests> {
        if undone.is_empty() || tests.is_empty() {
            return Ok(Tests::new());
        }
        let (mut tried, mut known) = self.tried.borrow_mut().remove(undone).unwrap_or_default();
        let untried = tests - &tried;
        if !untried.is_empty() {
            let ExperimentResults { passed, failed, .. } =
                self.experiments.run(self.edits, undone, &untried, self.by_real_build)?;
            known.passed.extend(passed);
            known.failed.extend(failed);
            tried.extend(untried);
        }
        let passing = tests & &known.passed;
        self.tried.borrow_mut().insert(undone.to_vec(), (tried, known));
        Ok(passing)
    }

    /// The targets that were seen to fail with these edits undone. A test that does not exist in the old code does not
    /// count.
    fn failing_with(&self, undone: &[usize], targets: &Tests) -> Tests {
        if undone.is_empty() {
            return targets.clone();
        }
        let mut failed = self.tried.borrow().get(undone).map(|(_, known)| known.failed.clone()).unwrap_or_default();
        // A warm JVM can still run a test's class after the undo has deleted its source.
        let (change, snapshot) = (self.edits.undoing(undone), self.experiments.project.snapshot());
        let is_new = |path: &str| change.files().any(|(changed, file)| changed == path && file.new.is_none());
        failed.retain(|test| !snapshot.sources_of([test]).iter().any(|source| is_new(&source.name)));
        failed
    }

    fn edits_where(&self, holds: impl Fn(usize) -> bool) -> Vec<usize> {
        self.edits.all().filter(|&edit| holds(edit)).collect()
    }

    fn is_in_tests(&self, edit: usize) -> bool {
        self.experiments.project.snapshot().belongs_to_tests(self.edits.path(edit))
    }

    /// Runs the search. Each cause is added to `findings` as soon as it is known, so that it is kept if the time runs
    /// out.
    pub fn run(&self, targets: &Tests, findings: &mut Findings) -> Result<()> {
        let is_quick = |edit| self.by_real_build || !needs_the_build(self.edits.path(edit));
        let unexplained = |findings: &Findings| targets - &findings.explained();
        // The main code comes first, since a test that is new or edited may pass on the old code too.
        let of_main_code = self.edits_where(|edit| is_quick(edit) && !self.is_in_tests(edit));
        let mut compilable = self.edits.with_needs(&of_main_code);
        compilable.retain(|&edit| is_quick(edit));
        let all = self.edits_where(is_quick);
        for undone in [&of_main_code, &compilable, &all] {
            self.isolate(undone, self.passing(undone, &unexplained(findings))?, targets, findings)?;
        }
        let red = &unexplained(findings) & &self.failing_with(&all, targets);
        if findings.causes.is_empty() && self.tries_build_files && !self.by_real_build {
            let of_build = self.edits_where(|edit| !is_quick(edit) || is_resource(self.edits.path(edit)));
            let slow = Self { by_real_build: true, tried: RefCell::default(), ..*self };
            slow.isolate(&of_build, slow.passing(&of_build, &red)?, targets, findings)?;
        }
        if !findings.causes.is_empty() {
            findings.red_at_base = &red - &findings.explained();
        }
        Ok(())
    }

    /// Narrows `undone` down to minimal causes. `green` are the tests that pass when all of `undone` is undone. A cause
    /// is credited with every one of `targets` that passes when it is undone.
    fn isolate(&self, undone: &[usize], mut green: Tests, targets: &Tests, findings: &mut Findings) -> Result<()> {
        while !green.is_empty() {
            let groups = self.experiments.project.groups_of(&green, Similarity::Close);
            let samples: Tests = groups.iter().filter_map(Tests::first).take(MOST_SAMPLES).cloned().collect();
            let Some(first) = groups.iter().find_map(Tests::first) else { break };
            // Edits whose undoing fixes all samples are likelier to be the root cause than edits that fix only one.
            // That set may hold several causes, though, so it is then narrowed for the first test.
            let for_all = self.minimal(self.narrowed_to_run(undone, &samples)?, &samples)?;
            let for_first = self.minimal(for_all, &Tests::from([first.clone()]))?;
            // Warm JVM runs are cheap, so run again to check that the pass was not a fluke.
            if !self.by_real_build {
                self.tried.borrow_mut().remove(&for_first);
            }
            let mended = self.passing(&for_first, &(targets - &findings.explained()))?;
            if mended.contains(first) && self.fails_as_it_is(first)? {
                self.add_cause(for_first, mended.clone(), &mut findings.causes)?;
            }
            // A test that did not pass a second time is flaky there, and has no cause.
            green = &(&green - &mended) - &Tests::from([first.clone()]);
        }
        Ok(())
    }

    /// Whether the test still fails with nothing undone. State left in a warm JVM by an earlier run could make it pass
    /// regardless of the edits.
    fn fails_as_it_is(&self, test: &TestName) -> Result<bool> {
        let tests = Tests::from([test.clone()]);
        Ok(self.by_real_build || self.experiments.run(self.edits, &[], &tests, false)?.failed.contains(test))
    }

    /// Adds a cause, or merges it with an earlier one. Two causes are merged if they share an edit or call the same new
    /// code, which may then hold the fault behind both.
    fn add_cause(&self, undone: Vec<usize>, targets: Tests, causes: &mut Vec<(Vec<usize>, Tests)>) -> Result<()> {
        let reach = self.edits.with_dependents(&undone);
        let is_related = |(edits, _): &&mut (Vec<usize>, _)| {
            self.edits.with_dependents(edits).iter().any(|edit| reach.contains(edit))
        };
        if let Some(earlier) = causes.iter_mut().find(is_related) {
            let (earlier_edits, earlier_targets) = &*earlier;
            let both = self.edits_where(|edit| undone.contains(&edit) || earlier_edits.contains(&edit));
            let all_targets = earlier_targets | &targets;
            if self.passing(&both, &all_targets)? == all_targets {
                *earlier = (both, all_targets);
                return Ok(());
            }
        }
        causes.push((undone, targets));
        Ok(())
    }

    /// Narrows `undone` to the edits that the tests execute, if undoing only those makes the tests pass. Otherwise
    /// returns all of `undone`.
    fn narrowed_to_run(&self, undone: &[usize], tests: &Tests) -> Result<Vec<usize>> {
        let is_run =
            |edit: &usize| self.experiments.project.runs_any(tests, self.edits.path(*edit), &self.edits.lines(*edit));
        let mut run = self.edits.with_needs(&undone.iter().copied().filter(is_run).collect::<Vec<_>>());
        run.retain(|edit| undone.contains(edit));
        Ok(if self.passing(&run, tests)? == *tests { run } else { undone.to_vec() })
    }

    fn minimal(&self, undone: Vec<usize>, tests: &Tests) -> Result<Vec<usize>> {
        minimal_set(undone, &|edits| self.edits.with_needs(edits), &mut |edits| {
            Ok(self.passing(edits, tests)? == *tests)
        })
    }
}
