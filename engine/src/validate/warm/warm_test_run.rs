//! Runs the tests on one change's classes: first the targets, then the passing tests that the change can affect.

use std::time::{Duration, Instant};

use fixpick_core::model::about_failures;

use super::limits::UNPATCHED;
use super::test_jvm::Limits;
use super::worker::{WarmResult, WarmWorker};
use super::{Depth, NeedsRealBuild, WarmJudge, limits, selection};
use crate::jvm::Classes;
use crate::suite::TestResult;
use crate::validate::TargetEffect;
use crate::{Monitor, Validation, Verdict};

pub(super) struct WarmTestRun<'a, 'pool> {
    pub judge: &'a WarmJudge,
    pub worker: &'a mut WarmWorker<'pool>,
    pub classes: &'a Classes,
    pub depth: Depth,
    pub monitor: &'a Monitor,
}

impl WarmTestRun<'_, '_> {
    pub fn verdict(&mut self, affected: Vec<usize>) -> Result<Validation, NeedsRealBuild> {
        let Self { judge, depth, .. } = *self;
        let (mut red, mut effect) = (Vec::new(), TargetEffect::Unknown);
        let mut targets_run = 0;
        for (tests, are_targets) in [(judge.targets.clone(), true), (affected, false)] {
            for batch in self.batches(tests) {
                let outcome = if are_targets { self.run_targets(&batch, &mut effect) } else { self.broken(&batch) };
                if are_targets {
                    targets_run += batch.len();
                }
                match outcome? {
                    WarmResult::Red(tests) => match self.worker.refused_write() {
                        Some(line) if !tests.is_empty() => {
                            return Ok(Validation::of_refused_write(&judge.names(tests), &line));
                        }
                        _ => red.extend(tests),
                    },
                    WarmResult::TimedOut => {
                        return Ok(Validation {
                            has_timed_out: true,
                            ..Validation::new(Verdict::Fails, "the tests time out")
                        });
                    }
                    WarmResult::Exited => {
                        return Ok(Validation::new(
                            Verdict::Fails,
                            "the tests' JVM ends early, as after System.exit or when its memory is full",
                        ));
                    }
                }
                if !red.is_empty() && depth == Depth::FirstRedTest {
                    let passing_targets = if are_targets { targets_run.saturating_sub(red.len()) as u32 } else { 0 };
                    let output =
                        about_failures(&self.worker.last_red.iter().map(TestResult::failure).collect::<Vec<_>>());
                    return Ok(Validation { effect, passing_targets, ..judge.rejection_by(&red).with_output(output) });
                }
            }
        }
        Ok(if red.is_empty() { Validation::new(Verdict::Passes, "") } else { judge.rejection_by(&red) })
    }

    fn batches(&self, tests: Vec<usize>) -> Vec<Vec<usize>> {
        let WarmJudge { pool, targets, .. } = self.judge;
        match self.depth {
            Depth::EveryRedTest => vec![tests],
            Depth::FirstRedTest => {
                selection::likely_failures_first(tests, &pool.suite, targets, &self.judge.memory().rejections)
            }
        }
    }

    fn run_targets(&mut self, targets: &[usize], effect: &mut TargetEffect) -> Result<WarmResult, NeedsRealBuild> {
        let limits = self.judge.limits(targets, self.depth);
        let ran = self.worker.run(self.classes, targets, self.judge.isolation, limits, self.monitor)?;
        let (outcome, seen) = self.worker.outcome_of(targets, ran, self.monitor)?;
        *effect = seen.max(*effect);
        Ok(outcome)
    }

    /// Finds which of these passing tests the change breaks. A test counts only if it passes without a patch, and fails
    /// again in a second run with it.
    fn broken(&mut self, tests: &[usize]) -> Result<WarmResult, NeedsRealBuild> {
        let mut outcome = self.run(tests, self.judge.limits(tests, self.depth))?;
        if !matches!(outcome, WarmResult::Red(_)) {
            // The limit may be too short: in the build, an earlier test may have paid for a shared set-up, such as
            // Spring's context. So measure the tests without a patch, and try again.
            let Some(time) = self.time_without_a_patch(tests)? else { return Ok(WarmResult::Red(Vec::new())) };
            outcome = self.run(tests, limits::for_usual_time(time, self.depth))?;
        }
        let WarmResult::Red(red) = outcome else { return Ok(outcome) };
        let trusted = self.judge.trusted_among(self.worker, &red, self.monitor)?;
        self.run(&trusted, self.judge.limits(&trusted, Depth::EveryRedTest))
    }

    /// How long the tests take in the warm JVM without a patch. `None` if they do not finish.
    fn time_without_a_patch(&mut self, tests: &[usize]) -> Result<Option<Duration>, NeedsRealBuild> {
        let start = Instant::now();
        let outcome = self.worker.outcome(&Classes::default(), tests, self.judge.isolation, UNPATCHED, self.monitor)?;
        Ok(matches!(outcome, WarmResult::Red(_)).then(|| start.elapsed()))
    }

    fn run(&mut self, tests: &[usize], limits: Limits) -> Result<WarmResult, NeedsRealBuild> {
        self.worker.outcome(self.classes, tests, self.judge.isolation, limits, self.monitor)
    }
}
