//! Quick verdicts from warm JVMs. They can reject a change, but only the project's own build can pass one.

mod agreement;
mod bench;
mod order;
mod selection;

use std::collections::{BTreeSet, HashMap, HashSet};
use std::sync::{Arc, Mutex};
use std::time::{Duration, Instant};

use fixpick_core::change::Change;

pub(crate) use bench::WarmPool;
use bench::{Bench, Outcome, PORT_TAKEN};

use super::judge::failure;
use super::{Validation, Verdict};
use crate::jvm::{Classes, Compiled, Isolation, Limits};
use crate::{Monitor, TestName};

/// For tests without a patch, whose time here is not known yet.
const LONGEST_TRIAL: Duration = Duration::from_secs(120);

/// How much a failure must tell.
#[derive(Debug, Clone, Copy, PartialEq)]
pub(crate) enum Depth {
    FirstRedTest,
    EveryRedTest,
}

/// Judges changes for one set of targets. An error inside it is a reason to use the real build instead.
pub(crate) struct Screen {
    pool: Arc<WarmPool>,
    /// Indices into the suite's tests, as everywhere here.
    targets: Vec<usize>,
    isolation: Isolation,
    /// What running the targets costs beyond their own time.
    overhead: Duration,
    memory: Mutex<Memory>,
}

#[derive(Default)]
struct Memory {
    /// For each set of files, its classes without a patch. `None` if they do not behave as the build's.
    unpatched: HashMap<Vec<String>, Option<Arc<Classes>>>,
    /// By the hash of their code.
    failures: HashMap<String, Validation>,
    /// How many changes each test has rejected.
    rejections: HashMap<usize, usize>,
    /// Green tests that pass here without a patch, and those that do not.
    trusted: HashSet<usize>,
    distrusted: HashSet<usize>,
    /// Once jobs have clashed over one, they take turns.
    needs_a_port: bool,
    /// Those that the user has been told of.
    breakdowns: HashSet<String>,
}

impl Screen {
    fn memory(&self) -> std::sync::MutexGuard<'_, Memory> {
        self.memory.lock().expect("no holder panics")
    }

    /// No job runs a test for as long as the result is held.
    pub fn pause(&self) -> std::sync::RwLockWriteGuard<'_, ()> {
        self.pool.turns.write().expect("no holder panics")
    }

    /// `None` if only the real build can tell.
    pub fn judge(&self, change: &Change, depth: Depth, monitor: &Monitor) -> Option<Validation> {
        let attempt = || self.pool.with_bench(|bench| self.judge_on(bench, change, depth, monitor));
        let mut first = Err(PORT_TAKEN.to_string());
        if !self.memory().needs_a_port {
            let _side_by_side = self.pool.turns.read().expect("no holder panics");
            first = attempt();
        }
        let second = first.or_else(|reason| {
            self.memory().needs_a_port |= reason == PORT_TAKEN;
            let _alone = self.pause();
            if monitor.is_cancelled() { Err(reason) } else { attempt() }
        });
        second.unwrap_or_else(|reason| {
            if !monitor.is_cancelled() && self.memory().breakdowns.insert(reason.clone()) {
                monitor.warn(&format!("the warm JVM cannot judge some patches ({reason}), so the real build does."));
            }
            None
        })
    }

    fn judge_on(
        &self,
        bench: &mut Bench,
        change: &Change,
        depth: Depth,
        monitor: &Monitor,
    ) -> Result<Option<Validation>, String> {
        // What the targets do not run can still reach them, through what another test left.
        if !selection::is_plain_edit(change, &self.pool.coverage)
            || !selection::is_run_by(&self.targets, change, &self.pool.coverage)
        {
            return Ok(None);
        }
        let Some(unpatched) = self.unpatched_classes(bench, change, monitor)? else { return Ok(None) };
        let classes = match bench.compile(change.files().map(|(path, file)| (path, &file.new)), monitor)? {
            Compiled::Classes(classes) => classes,
            Compiled::Rejected(complaint) => return Ok(Some(Validation::new(Verdict::NoCompile, complaint))),
        };
        // The classes that use them would have to be compiled again.
        if classes.shape != unpatched.shape {
            return Ok(None);
        }
        if classes.code == unpatched.code {
            let reason = "it compiles to the same code as without it".to_string();
            return Ok(Some(Validation { reason, ..self.red(&self.targets) }));
        }
        if let Some(known) = self.memory().failures.get(&classes.code) {
            return Ok(Some(known.clone()));
        }
        let validation = self.test(bench, change, &classes, depth, monitor)?;
        if validation.verdict == Verdict::Fails && !monitor.is_cancelled() {
            self.memory().failures.insert(classes.code, validation.clone());
        }
        Ok(Some(validation))
    }

    fn test(
        &self,
        bench: &mut Bench,
        change: &Change,
        classes: &Classes,
        depth: Depth,
        monitor: &Monitor,
    ) -> Result<Validation, String> {
        let mut red = Vec::new();
        for batch in self.batches(self.targets.clone(), depth) {
            match self.run(bench, classes, &batch, depth, monitor)? {
                Outcome::Red(tests) => red.extend(tests),
                unfinished => return Ok(self.unfinished(&unfinished)),
            }
            if !red.is_empty() && depth == Depth::FirstRedTest {
                return Ok(self.red(&red));
            }
        }
        let mut affected = selection::affected_tests(change, &self.pool, depth);
        affected.retain(|test| !self.memory().distrusted.contains(test));
        for batch in self.batches(affected, depth) {
            match self.broken(bench, classes, &batch, depth, monitor)? {
                Outcome::Red(tests) => red.extend(tests),
                unfinished => return Ok(self.unfinished(&unfinished)),
            }
            if !red.is_empty() && depth == Depth::FirstRedTest {
                break;
            }
        }
        Ok(if red.is_empty() { Validation::new(Verdict::Passes, "") } else { self.red(&red) })
    }

    fn batches(&self, tests: Vec<usize>, depth: Depth) -> Vec<Vec<usize>> {
        match depth {
            Depth::EveryRedTest => vec![tests],
            Depth::FirstRedTest => {
                selection::likely_failures_first(tests, &self.pool.suite, &self.targets, &self.memory().rejections)
            }
        }
    }

    /// Those of these green tests that the classes break: they fail again by themselves, and pass without a patch.
    fn broken(
        &self,
        bench: &mut Bench,
        classes: &Classes,
        tests: &[usize],
        depth: Depth,
        monitor: &Monitor,
    ) -> Result<Outcome, String> {
        let mut outcome = self.run(bench, classes, tests, depth, monitor)?;
        if !matches!(outcome, Outcome::Red(_)) {
            // In the build, another test may have paid for a set-up that these share, such as Spring's context.
            let (start, limits) = (Instant::now(), Limits { busy: LONGEST_TRIAL, total: LONGEST_TRIAL });
            let Outcome::Red(_) = bench.outcome(&Classes::default(), tests, self.isolation, limits, monitor)? else {
                return Ok(Outcome::Red(Vec::new()));
            };
            outcome = bench.outcome(classes, tests, self.isolation, limits_for(start.elapsed(), depth), monitor)?;
        }
        let Outcome::Red(red) = outcome else { return Ok(outcome) };
        let trusted = self.trusted_among(bench, &red, monitor)?;
        self.run(bench, classes, &trusted, Depth::EveryRedTest, monitor)
    }

    fn run(
        &self,
        bench: &mut Bench,
        classes: &Classes,
        tests: &[usize],
        depth: Depth,
        monitor: &Monitor,
    ) -> Result<Outcome, String> {
        bench.outcome(classes, tests, self.isolation, self.limits(tests, depth), monitor)
    }

    /// A target stopped early without the fix, so the slowest test of its class shows how long it may need.
    fn limits(&self, tests: &[usize], depth: Depth) -> Limits {
        let all = &self.pool.suite.tests;
        let time_of = |&test: &usize| {
            let others = all.iter().filter(|other| other.name.is_of_same_class(&all[test].name));
            if self.targets.contains(&test) {
                others.map(|other| other.time).max().unwrap_or_default()
            } else {
                all[test].time
            }
        };
        limits_for(self.overhead + tests.iter().map(time_of).sum::<Duration>(), depth)
    }

    fn red(&self, tests: &[usize]) -> Validation {
        for &test in tests {
            *self.memory().rejections.entry(test).or_default() += 1;
        }
        let (targets, others): (Vec<_>, Vec<_>) = tests.iter().partition(|test| self.targets.contains(test));
        failure(self.names(targets), self.names(others), "fail")
    }

    fn unfinished(&self, outcome: &Outcome) -> Validation {
        match outcome {
            Outcome::TimedOut => {
                Validation { has_timed_out: true, ..Validation::new(Verdict::Fails, "the tests time out") }
            }
            _ => Validation::new(Verdict::Fails, "the tests' JVM ends or runs out of memory"),
        }
    }

    fn names(&self, tests: impl IntoIterator<Item = usize>) -> BTreeSet<TestName> {
        self.pool.suite.names(tests)
    }
}

/// Many of a search's patches loop for ever, so it waits less than `check` does.
fn limits_for(expected: Duration, depth: Depth) -> Limits {
    let (least_busy, least_total) = if depth == Depth::FirstRedTest { (500, 5_000) } else { (10_000, 20_000) };
    Limits {
        busy: Duration::from_millis(least_busy) + expected * 3,
        total: Duration::from_millis(least_total) + expected * 6,
    }
}
