//! Experiments: runs of the failing tests on a mixture of old and new code, to find the edit that broke them. Unlike a
//! patch that the warm JVM judges, an experiment may change signatures, tests and resources.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;
use std::time::Instant;

use fixpick_core::change::Change;
use fixpick_core::java::{SourceFile, decode_source};
use strum::VariantArray;

use super::limits::UNPATCHED;
use super::test_jvm::{Isolation, JvmRunResult};
use super::worker::{WarmResult, WarmWorker};
use super::{Depth, NeedsRealBuild, WarmJudge, WarmPool};
use crate::jvm::{Classes, Compiled};
use crate::validate::ExperimentResults;
use crate::{Error, Monitor, Result, TestName};

impl WarmJudge {
    /// Makes a judge for those of `tests` that fail in a warm JVM as they do in the build. `None` if there are none.
    ///
    /// Some tests may fail for another reason, such as a missing database. They are left out, so that the rest can
    /// still use the warm JVM.
    pub fn for_experiments(pool: &Arc<WarmPool>, tests: &[usize], monitor: &Monitor) -> Option<Self> {
        let (endless, ending): (Vec<_>, Vec<_>) = tests.iter().partition(|&&test| pool.suite.tests[test].is_endless());
        let mut best: Option<Self> = None;
        for &isolation in Isolation::VARIANTS {
            let start = Instant::now();
            let ran =
                pool.with_worker(|worker| worker.run(&Classes::default(), &ending, isolation, UNPATCHED, monitor));
            let Ok(JvmRunResult::Finished { results, .. }) = ran else { continue };
            let fails_alike = |test: &usize| {
                let known = &pool.suite.tests[*test];
                results
                    .iter()
                    .any(|result| (result.fork, &result.id) == (known.fork, &known.id) && known.fails_like(result))
            };
            let targets: Vec<_> = ending.iter().copied().filter(fails_alike).chain(endless.iter().copied()).collect();
            let is_whole = targets.len() == tests.len();
            if targets.len() > best.as_ref().map_or(0, |best| best.targets.len()) {
                let (overhead, memory) = (start.elapsed(), Default::default());
                best = Some(Self { pool: pool.clone(), targets, isolation, overhead, memory });
            }
            if is_whole {
                break;
            }
        }
        best
    }

    pub fn target_names(&self) -> BTreeSet<TestName> {
        self.names(self.targets.iter().copied())
    }

    /// Runs `tests` with the change applied. `users` are further sources to compile with it. If the code does not
    /// compile, no test has a result.
    pub fn results_with(
        &self,
        change: &Change,
        users: &[&SourceFile],
        tests: &BTreeSet<TestName>,
        monitor: &Monitor,
    ) -> Result<ExperimentResults> {
        let mut sources: BTreeMap<_, _> = users.iter().map(|user| (user.name.as_str(), user.text.clone())).collect();
        let mut other_files = Change::default();
        for (path, file) in change.files() {
            match &file.new {
                _ if !path.ends_with(".java") || path.contains("/resources/") => {
                    other_files.set(path, file.old.clone(), file.new.clone())
                }
                Some(bytes) => _ = sources.insert(path, decode_source(bytes).into()),
                // A deleted source's class stays on the class path, but the old code does not use it.
                None => _ = sources.remove(path),
            }
        }
        let mut results = ExperimentResults::default();
        // An error here only means that this experiment shows nothing.
        let ran = self.pool.with_worker(|worker| {
            let classes = match worker.compile(sources.into_iter(), monitor)? {
                Compiled::Classes(classes) => classes,
                Compiled::Rejected(complaint) => return Err(complaint.into()),
            };
            worker.with_files(other_files, |worker| {
                self.add_results(worker, &classes, &self.pool.suite.failing_among(tests), &mut results, monitor)
            })
        });
        ran.err().into_iter().for_each(|reason| results.obstacle = reason.to_string());
        // Several runs of one method may share a name.
        results.passed = &results.passed - &results.failed;
        if monitor.is_cancelled() { Err(Error::Cancelled) } else { Ok(results) }
    }

    fn add_results(
        &self,
        worker: &mut WarmWorker,
        classes: &Classes,
        tests: &[usize],
        results: &mut ExperimentResults,
        monitor: &Monitor,
    ) -> Result<(), NeedsRealBuild> {
        let ran = worker.run(classes, tests, self.isolation, self.limits(tests, Depth::FirstRedTest), monitor);
        let Ok(JvmRunResult::Finished { results: seen, .. }) = &ran else {
            // One test that never ends, or that the old code lacks, spoils the whole run. So try each half separately.
            match (tests, ran) {
                ([_], Ok(_)) => results.failed.extend(self.names(tests.iter().copied())),
                ([_], Err(_)) | ([], _) => {}
                _ if monitor.is_cancelled() => {}
                _ => tests
                    .chunks(tests.len().div_ceil(2))
                    .try_for_each(|half| self.add_results(worker, classes, half, results, monitor))?,
            }
            return Ok(());
        };
        let has_run = |test: &usize| seen.iter().any(|result| result.is_same_test(&self.pool.suite.tests[*test]));
        let that_ran: Vec<_> = tests.iter().copied().filter(has_run).collect();
        if let (WarmResult::Red(red), _) = worker.outcome_of(tests, ran?, monitor)? {
            worker.last_red.first().into_iter().for_each(|result| results.obstacle.clone_from(&result.trace));
            results.passed.extend(self.names(tests.iter().copied().filter(|test| !red.contains(test))));
            results.failed.extend(self.names(red.into_iter().filter(|test| that_ran.contains(test))));
        }
        Ok(())
    }
}
