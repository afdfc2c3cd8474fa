//! Checks that the warm JVM gives the same results as the real build on the unpatched code.

use std::sync::Arc;
use std::time::{Duration, Instant};

use fixpick_core::change::Change;
use strum::VariantArray;

use super::limits::UNPATCHED;
use super::test_jvm::{Isolation, JvmRunResult};
use super::worker::{WarmResult, WarmWorker};
use super::{Depth, NeedsRealBuild, WarmJudge, WarmPool};
use crate::jvm::{Classes, Compiled};
use crate::suite::TestStatus;
use crate::{Monitor, Warning};

/// Limits on the targets' neighbours, the passing tests of the same classes, which are run to check the warm JVM's
/// set-up. Only tests quicker than this are used.
const TIME_FOR_NEIGHBOURS: Duration = Duration::from_secs(1);
const MOST_NEIGHBOURS: usize = 10;

impl WarmJudge {
    /// Makes a judge with the least isolation under which the targets fail as they do in the build, and if possible
    /// their neighbours pass. If the targets differ under every isolation, it warns and returns `None`.
    pub fn for_targets(pool: &Arc<WarmPool>, targets: Vec<usize>, monitor: &Monitor) -> Option<Self> {
        let (isolation, overhead, memory) = (Isolation::Project, Duration::ZERO, Default::default());
        let mut judge = Self { pool: pool.clone(), targets, isolation, overhead, memory };
        let (mut objection, mut second_best) = (String::new(), None);
        for &isolation in Isolation::VARIANTS {
            judge.isolation = isolation;
            match pool.with_worker(|worker| judge.try_out(worker, monitor)) {
                Ok((overhead, true)) => return Some(Self { overhead, ..judge }),
                Ok((overhead, false)) => second_best = second_best.or(Some((isolation, overhead))),
                Err(reason) => objection = reason.to_string(),
            }
            if monitor.is_cancelled() {
                return None;
            }
        }
        if second_best.is_none() {
            monitor.warn(Warning::WarmJvmDisagrees(objection));
        }
        second_best.map(|(isolation, overhead)| Self { isolation, overhead, ..judge })
    }

    /// Tries the current isolation. Returns the time of one run of the targets, and whether their neighbours pass. The
    /// targets run twice, to reveal state that the first run leaves behind.
    fn try_out(&self, worker: &mut WarmWorker, monitor: &Monitor) -> Result<(Duration, bool), NeedsRealBuild> {
        let built = Classes::default();
        self.check_targets_fail_alike(worker, &built, monitor)?;
        let neighbours = worker.outcome(&built, &self.neighbours(), self.isolation, UNPATCHED, monitor)?;
        let start = Instant::now();
        self.check_targets_fail_alike(worker, &built, monitor)?;
        Ok((start.elapsed(), matches!(neighbours, WarmResult::Red(red) if red.is_empty())))
    }

    fn neighbours(&self) -> Vec<usize> {
        let all = &self.pool.suite.tests;
        let is_neighbour = |&test: &usize| {
            all[test].time < TIME_FOR_NEIGHBOURS
                && self.targets.iter().any(|&target| all[target].name.is_of_same_class(&all[test].name))
        };
        self.pool.suite.with_status(TestStatus::Passed).filter(is_neighbour).take(MOST_NEIGHBOURS).collect()
    }

    fn check_targets_fail_alike(
        &self,
        worker: &mut WarmWorker,
        classes: &Classes,
        monitor: &Monitor,
    ) -> Result<(), NeedsRealBuild> {
        let (endless, ending): (Vec<_>, Vec<_>) =
            self.targets.iter().partition(|&&test| self.pool.suite.tests[test].is_endless());
        if let Some(&test) = endless.first()
            && !matches!(
                worker.run(classes, &[test], self.isolation, self.limits(&[test], Depth::FirstRedTest), monitor)?,
                JvmRunResult::TimedOut
            )
        {
            return Err(format!("{} hangs only in the real build", self.pool.suite.tests[test].name).into());
        }
        let JvmRunResult::Finished { results, has_patch_taken_effect } =
            worker.run(classes, &ending, self.isolation, UNPATCHED, monitor)?
        else {
            return Err("the targets do not finish in the warm JVM".into());
        };
        if !has_patch_taken_effect && !classes.files.is_empty() && endless.is_empty() {
            return Err("the targets never load that code when run alone, or a framework loads it from the disk".into());
        }
        for target in ending.iter().map(|&target| &self.pool.suite.tests[target]) {
            match results.iter().find(|result| (result.fork, &result.id) == (target.fork, &target.id)) {
                Some(result) if target.fails_like(result) => {}
                Some(result) if result.status == TestStatus::Failed => {
                    return Err(format!(
                        "{} fails differently in the warm JVM, with {}",
                        target.name,
                        result.trace.lines().next().unwrap_or_default()
                    )
                    .into());
                }
                Some(_) => return Err(format!("{} does not fail in the warm JVM", target.name).into()),
                None => return Err(format!("{} does not run in the warm JVM", target.name).into()),
            }
        }
        Ok(())
    }

    /// The classes of the changed files without the change, compiled by the warm compiler. `None` if the targets do not
    /// fail with them as in the build, which may compile them differently or rewrite them.
    pub(super) fn unpatched_classes(
        &self,
        worker: &mut WarmWorker,
        change: &Change,
        monitor: &Monitor,
    ) -> Result<Option<Arc<Classes>>, NeedsRealBuild> {
        let paths: Vec<_> = change.files().map(|(path, _)| path.to_string()).collect();
        if let Some(known) = self.memory().unpatched.get(&paths) {
            return Ok(known.clone());
        }
        let mut compile_and_check = || match worker
            .compile(change.files().map(|(path, file)| (path, super::text_of(&file.old))), monitor)?
        {
            Compiled::Rejected(complaint) => Err(complaint.into()),
            Compiled::Classes(classes) if has_lost_bytes(&classes) => Err("some strings are not valid UTF-8".into()),
            Compiled::Classes(classes) => {
                self.check_targets_fail_alike(worker, &classes, monitor).map(|()| Arc::new(classes))
            }
        };
        let classes = match compile_and_check() {
            // A taken port or a cancellation says nothing about the files, so do not cache it.
            Err(reason) if reason == NeedsRealBuild::PortTaken || monitor.is_cancelled() => return Err(reason),
            classes => classes,
        };
        let mut memory = self.memory();
        let first_finding = memory.unpatched.entry(paths.clone()).or_insert_with(|| {
            let warn = |reason: &NeedsRealBuild| {
                monitor.warn(Warning::WarmJvmDisagreesOnFiles { files: paths.clone(), reason: reason.to_string() })
            };
            classes.inspect_err(warn).ok()
        });
        Ok(first_finding.clone())
    }

    /// Filters passing tests down to those that also pass in the warm JVM without a patch. The others are left to the
    /// real build.
    pub(super) fn trusted_among(
        &self,
        worker: &mut WarmWorker,
        tests: &[usize],
        monitor: &Monitor,
    ) -> Result<Vec<usize>, NeedsRealBuild> {
        let unknown: Vec<_> = tests.iter().copied().filter(|test| !self.memory().trusted.contains(test)).collect();
        let red = match worker.outcome(&Classes::default(), &unknown, self.isolation, UNPATCHED, monitor)? {
            WarmResult::Red(red) => red,
            _ => unknown.clone(),
        };
        let mut memory = self.memory();
        let news: Vec<_> = red.iter().copied().filter(|&test| memory.distrusted.insert(test)).collect();
        if !news.is_empty() {
            monitor.warn(Warning::WarmJvmDisagreesOnTests(self.names(news).into_iter().collect()));
        }
        memory.trusted.extend(unknown.iter().filter(|test| !red.contains(test)));
        Ok(tests.iter().copied().filter(|test| memory.trusted.contains(test)).collect())
    }
}

/// Whether the classes contain U+FFFD, which suggests that their source was not valid UTF-8.
pub(super) fn has_lost_bytes(classes: &Classes) -> bool {
    let replacement = char::REPLACEMENT_CHARACTER.to_string();
    classes.files.iter().any(|(_, bytes)| memchr::memmem::find(bytes, replacement.as_bytes()).is_some())
}
