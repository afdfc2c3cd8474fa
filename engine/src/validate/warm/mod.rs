//! Quick verdicts from warm JVMs. They can reject a change, but only the project's own build can pass one.

mod after_edit;
mod agreement;
mod built_copy;
mod experiment;
mod limits;
mod needs_real_build;
mod order;
mod selection;
mod test_jvm;
mod warm_test_run;
mod worker;

use std::collections::{BTreeSet, HashMap, HashSet};
use std::sync::{Arc, Mutex};
use std::time::Duration;

pub(crate) use after_edit::AfterEdit;
use fixpick_core::change::Change;
use needs_real_build::NeedsRealBuild;
use test_jvm::Isolation;
use warm_test_run::WarmTestRun;
pub(crate) use worker::WarmPool;
use worker::WarmWorker;

use super::Validation;
use super::judge::failure;
use crate::jvm::{Classes, Compiled};
use crate::{Monitor, TestName, Verdict, Warning};

/// How thoroughly to test a failing change: stop at the first failing test, or find them all.
#[derive(Debug, Clone, Copy, PartialEq)]
pub(crate) enum Depth {
    FirstRedTest,
    EveryRedTest,
}

/// Judges changes against one set of targets, in warm JVMs. On any internal error, the real build is used instead.
pub(crate) struct WarmJudge {
    pool: Arc<WarmPool>,
    /// The target tests. Throughout this module, a test is an index into the suite's tests.
    targets: Vec<usize>,
    isolation: Isolation,
    /// The time that one run of the targets took without a patch. It is added to every time estimate.
    overhead: Duration,
    memory: Mutex<JudgeCache>,
}

#[derive(Default)]
struct JudgeCache {
    /// The unpatched classes of each set of files. `None` if they behave differently from the build's classes.
    unpatched: HashMap<Vec<String>, Option<Arc<Classes>>>,
    /// The verdicts on changes that failed, by the hash of their bytecode.
    failures: HashMap<String, Validation>,
    /// How many changes each test has rejected.
    rejections: HashMap<usize, usize>,
    /// The build's passing tests that also pass in the warm JVM without a patch, and those that do not.
    trusted: HashSet<usize>,
    distrusted: HashSet<usize>,
    /// Whether parallel jobs have clashed over a network port. From then on, they run one at a time.
    needs_a_port: bool,
}

fn text_of(bytes: &Option<Vec<u8>>) -> String {
    fixpick_core::text::decode(bytes.as_deref().unwrap_or_default()).into()
}

impl WarmJudge {
    fn memory(&self) -> std::sync::MutexGuard<'_, JudgeCache> {
        self.memory.lock().expect("no holder panics")
    }

    /// Keeps all other jobs from running tests until the returned guard is dropped.
    pub fn pause(&self) -> std::sync::RwLockWriteGuard<'_, ()> {
        self.pool.turns.write().expect("no holder panics")
    }

    /// The warm JVM's verdict on a change. `None` if only the real build can judge it.
    pub fn judge(&self, change: &Change, depth: Depth, monitor: &Monitor) -> Option<Validation> {
        let attempt = || self.pool.with_worker(|worker| self.judge_on(worker, change, depth, monitor));
        let mut first = Err(NeedsRealBuild::PortTaken);
        if !self.memory().needs_a_port {
            let _side_by_side = self.pool.turns.read().expect("no holder panics");
            first = attempt();
        }
        let second = first.or_else(|reason| {
            self.memory().needs_a_port |= reason == NeedsRealBuild::PortTaken;
            let _alone = self.pause();
            if monitor.is_cancelled() { Err(reason) } else { attempt() }
        });
        second.unwrap_or_else(|reason| {
            if !monitor.is_cancelled() {
                monitor.warn(Warning::WarmJvmCannotJudge(reason.to_string()));
            }
            None
        })
    }

    fn judge_on(
        &self,
        worker: &mut WarmWorker,
        change: &Change,
        depth: Depth,
        monitor: &Monitor,
    ) -> Result<Option<Validation>, NeedsRealBuild> {
        // Leave a change that the targets do not run to the real build. It may still affect them, through state that
        // another test left behind.
        if !selection::is_plain_edit(change, &self.pool.coverage)
            || !selection::is_run_by(&self.targets, change, &self.pool.coverage)
        {
            return Ok(None);
        }
        let Some(unpatched) = self.unpatched_classes(worker, change, monitor)? else { return Ok(None) };
        let classes = match worker.compile(change.files().map(|(path, file)| (path, text_of(&file.new))), monitor)? {
            Compiled::Classes(classes) => classes,
            Compiled::Rejected(complaint) => return Ok(Some(Validation::new(Verdict::NoCompile, complaint))),
        };
        // A signature or a constant changed, so the classes that use it would have to be compiled again.
        if classes.shape != unpatched.shape {
            return Ok(None);
        }
        if classes.code == unpatched.code {
            let reason = "the patch does not change the compiled code".to_string();
            return Ok(Some(Validation { reason, ..self.rejection_by(&self.targets) }));
        }
        if let Some(known) = self.memory().failures.get(&classes.code) {
            return Ok(Some(known.clone()));
        }
        let mut affected = selection::affected_tests(change, &self.pool, depth);
        affected.retain(|test| !self.memory().distrusted.contains(test));
        let validation = WarmTestRun { judge: self, worker, classes: &classes, depth, monitor }.verdict(affected)?;
        if validation.verdict == Verdict::Fails && !monitor.is_cancelled() {
            self.memory().failures.insert(classes.code, validation.clone());
        }
        Ok(Some(validation))
    }

    /// A `Fails` verdict that names these tests. It also counts the rejection, so that they run earlier next time.
    fn rejection_by(&self, tests: &[usize]) -> Validation {
        for &test in tests {
            *self.memory().rejections.entry(test).or_default() += 1;
        }
        let (targets, others): (Vec<_>, Vec<_>) = tests.iter().partition(|test| self.targets.contains(test));
        failure(self.names(targets), self.names(others), "fail")
    }

    fn names(&self, tests: impl IntoIterator<Item = usize>) -> BTreeSet<TestName> {
        self.pool.suite.names(tests)
    }
}
