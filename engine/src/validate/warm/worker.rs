//! The pool of warm workers. Each worker serves one job at a time, with its own copy of the built project and its own
//! warm JVMs.

use std::collections::{BTreeMap, BTreeSet, HashMap, HashSet};
use std::path::{Path, PathBuf};
use std::sync::{Mutex, RwLock};
use std::time::{Duration, Instant};

use fixpick_core::change::Change;

use super::NeedsRealBuild;
use super::built_copy::{BuiltCopy, LazyBuiltCopy};
use super::test_jvm::{Isolation, JvmRunResult, Limits, TestJvm};
use crate::confinement::{WriteAccess, new_refusal};
use crate::jvm::{AgentJars, ClassPath, Classes, Compiled, Compiler, Strictness};
use crate::runner::signs;
use crate::suite::{LineCoverage, Suite, TestResult, TestStatus};
use crate::validate::TargetEffect;
use crate::workspace::{BuildOutputs, Built, WorkingCopy};
use crate::{Monitor, Result, files};

/// Resetting a copy may take one part in this many of a worker's time. So a large project is not reset before every
/// run.
const RESET_SHARE: u32 = 10;
const MOST_RED_KEPT: usize = 3;
const LONGEST_SECOND_OPINION: Duration = Duration::from_secs(20);

/// The idle workers, and what all jobs share: the first run's results, its coverage and the built project.
pub(crate) struct WarmPool {
    pub suite: Suite,
    pub coverage: LineCoverage,
    /// Keeps the real build from running at the same time as warm jobs, since tests may need a port or a file for
    /// themselves. Parallel jobs hold the read lock, and whatever must run alone holds the write lock.
    pub turns: RwLock<()>,
    agent_jars: AgentJars,
    /// Where the tests may write.
    access: WriteAccess,
    /// The paths that the tests are not allowed to write even without a patch.
    usually_refused: Mutex<BTreeSet<PathBuf>>,
    idle: Mutex<Vec<WorkerState>>,
    built: LazyBuiltCopy,
}

struct WorkerState {
    compiler: Option<Compiler>,
    /// The running test JVMs, by the index of their fork.
    jvms: HashMap<usize, TestJvm>,
    next_reset: Instant,
    copy: WorkingCopy,
}

pub(super) struct WarmWorker<'a> {
    pool: &'a WarmPool,
    state: WorkerState,
    /// The tests that failed in the last run.
    pub last_red: Vec<TestResult>,
    /// The paths that the last run was not allowed to write.
    last_refused: BTreeSet<PathBuf>,
    /// The resources and data files that this worker's runs see in place of the project's.
    changed_files: Change,
}

pub(super) enum WarmResult {
    /// The tests that did not pass, if any.
    Red(Vec<usize>),
    TimedOut,
    Exited,
}

impl WarmPool {
    /// `original` is the copy that the suite ran in. If that run comes from the cache, `outputs` holds the files that
    /// the build wrote.
    pub fn new(
        (suite, coverage): (Suite, LineCoverage),
        (original, outputs): (WorkingCopy, Option<BuildOutputs>),
        agent_jars: AgentJars,
        access: WriteAccess,
        monitor: &Monitor,
    ) -> Self {
        let built = BuiltCopy::lazy(original, outputs, &suite, monitor);
        let (turns, usually_refused, idle) = Default::default();
        Self { suite, coverage, turns, agent_jars, access, usually_refused, idle, built }
    }

    pub(super) fn built_copy(&self) -> Result<&BuiltCopy> {
        self.built.as_ref().map_err(Clone::clone)
    }

    /// Calls `work` with an idle worker, or with a new one if all are busy.
    pub(super) fn with_worker<T>(
        &self,
        work: impl FnOnce(&mut WarmWorker) -> Result<T, NeedsRealBuild>,
    ) -> Result<T, NeedsRealBuild> {
        let new_state = || {
            let mut copy = WorkingCopy::new(&self.built_copy()?.snapshot)?;
            copy.reset()?;
            Ok::<_, crate::Error>(WorkerState {
                compiler: None,
                jvms: HashMap::new(),
                next_reset: Instant::now(),
                copy,
            })
        };
        let idle = self.idle.lock().expect("no holder panics").pop();
        let mut worker = WarmWorker {
            pool: self,
            last_red: Vec::new(),
            last_refused: BTreeSet::new(),
            changed_files: Change::default(),
            state: idle.map_or_else(new_state, Ok)?,
        };
        let result = work(&mut worker);
        self.idle.lock().expect("no holder panics").push(worker.state);
        result
    }

    /// Whether one of the failed tests passes in a warm JVM, which has no coverage agent.
    pub fn passes_a_failed_test(&self, monitor: &Monitor) -> bool {
        let failed: Vec<_> =
            self.suite.with_status(TestStatus::Failed).filter(|&test| !self.suite.tests[test].is_endless()).collect();
        let limits = Limits { busy: LONGEST_SECOND_OPINION, total: LONGEST_SECOND_OPINION };
        let outcome = self
            .with_worker(|worker| worker.outcome(&Classes::default(), &failed, Isolation::Project, limits, monitor));
        matches!(outcome, Ok(WarmResult::Red(red)) if red.len() < failed.len())
    }

    /// Compiles `sources`, each a path and a text. `compiler` is started in `copy` if it is not running.
    pub(super) fn compile<'a>(
        &self,
        compiler: &mut Option<Compiler>,
        copy: &WorkingCopy,
        sources: impl Iterator<Item = (&'a str, String)>,
        strictness: Strictness,
        monitor: &Monitor,
    ) -> Result<Compiled, NeedsRealBuild> {
        let mut texts = Vec::new();
        // The sources get the options with which the build compiled this line's class.
        let mut model = self.coverage.lines().next().map(|(.., line)| line);
        for (path, text) in sources {
            model = self.coverage.files.get(path).and_then(|lines| lines.values().next()).or(model);
            texts.push([files::name(&copy.folder().join(path)), text]);
        }
        if texts.is_empty() {
            return Ok(Compiled::Classes(Classes::default()));
        }
        let class = model.map_or("", |line| &line.class);
        let start = || Compiler::start(&self.suite.forks[0].java, &self.compile_class_path(), &self.agent_jars, copy);
        let mut running = compiler.take().map_or_else(start, Ok)?;
        let compiled = running.compile(class, &texts, strictness, monitor)?;
        *compiler = Some(running);
        Ok(compiled)
    }

    pub fn class_path(&self) -> Option<ClassPath> {
        self.built_copy().ok()?;
        Some(ClassPath::new(&self.suite.forks.first()?.java, &self.compile_class_path(), &self.agent_jars))
    }

    pub fn built(&self) -> Option<Built> {
        let snapshot = self.built_copy().ok()?.snapshot.clone();
        let within = |entry: PathBuf| entry.strip_prefix(&snapshot.project).map_or(entry.clone(), Path::to_path_buf);
        Some(Built { class_path: self.compile_class_path().into_iter().map(within).collect(), snapshot })
    }

    /// The class paths of all modules together. If a patch compiles only thanks to another module's entries, the real
    /// build catches that.
    fn compile_class_path(&self) -> Vec<PathBuf> {
        let all = self.suite.forks.iter().flat_map(|fork| &fork.class_path).chain(&self.suite.compiled_against);
        let mut seen = HashSet::new();
        all.filter(|entry| seen.insert(*entry)).cloned().collect()
    }
}

impl WarmWorker<'_> {
    /// The line or path that shows that a test of the last run failed because the confinement refused a write.
    pub fn refused_write(&self) -> Option<String> {
        let in_build = |result: &TestResult| self.pool.suite.tests.iter().find(|known| known.is_same_test(result));
        let is_first_refusal =
            |result: &&TestResult| in_build(result).is_none_or(|known| signs::refused_write(&known.trace).is_none());
        let fails_as_before = |result: &TestResult| {
            in_build(result).is_some_and(|known| known.status == TestStatus::Failed && known.fails_like(result))
        };
        let in_trace =
            self.last_red.iter().filter(is_first_refusal).find_map(|result| signs::refused_write(&result.trace));
        let silent = new_refusal(&self.last_refused, &self.pool.usually_refused.lock().expect("no holder panics"));
        let silent = silent.filter(|_| !self.last_red.iter().any(fails_as_before));
        in_trace.filter(|_| self.pool.access.is_limited()).map(String::from).or(silent)
    }

    /// Runs `work` with these resources and data files in place of the project's.
    pub fn with_files<T>(&mut self, files: Change, work: impl FnOnce(&mut Self) -> T) -> T {
        self.changed_files = files;
        let result = work(self);
        if !std::mem::take(&mut self.changed_files).is_empty() {
            self.state.next_reset = Instant::now();
        }
        result
    }

    /// Compiles `sources`, each a path and a text, without warnings.
    pub fn compile<'a>(
        &mut self,
        sources: impl Iterator<Item = (&'a str, String)>,
        monitor: &Monitor,
    ) -> Result<Compiled, NeedsRealBuild> {
        self.pool.compile(&mut self.state.compiler, &self.state.copy, sources, Strictness::Lenient, monitor)
    }

    /// Runs `tests`, and any earlier tests that they depend on, with `classes` in place of the built ones.
    pub fn run(
        &mut self,
        classes: &Classes,
        tests: &[usize],
        isolation: Isolation,
        limits: Limits,
        monitor: &Monitor,
    ) -> Result<JvmRunResult, NeedsRealBuild> {
        let Self { pool, state, changed_files, last_refused, .. } = self;
        last_refused.clear();
        let built = pool.built_copy()?;
        let mut ids_by_fork: BTreeMap<usize, Vec<&str>> = BTreeMap::new();
        for test in built.ordered.with_earlier_tests(tests, &pool.suite).into_iter().map(|test| &pool.suite.tests[test])
        {
            ids_by_fork.entry(test.fork).or_default().push(&test.id);
        }
        let (mut all, mut has_any_taken_effect) = (Vec::new(), false);
        for (fork, ids) in ids_by_fork {
            state.undo_what_tests_wrote()?;
            let start = || {
                let moved = pool.suite.forks[fork].moved(&built.snapshot.project, state.copy.folder());
                TestJvm::start(&moved, isolation, &pool.agent_jars, &state.copy, &pool.access)
            };
            let mut jvm = state.jvms.remove(&fork).filter(|jvm| jvm.isolation == isolation).map_or_else(start, Ok)?;
            if let Some(resources) = state.copy.apply_to_built_copy(changed_files)? {
                jvm.load_first(&resources);
            }
            let ran = jvm.run(classes, &ids, limits, monitor)?;
            last_refused.extend(pool.access.take_refused(&state.copy));
            if classes.files.is_empty() {
                pool.usually_refused.lock().expect("no holder panics").append(last_refused);
            }
            if !jvm.is_spent {
                state.jvms.insert(fork, jvm);
            }
            let JvmRunResult::Finished { results, has_patch_taken_effect } = ran else { return Ok(ran) };
            has_any_taken_effect |= has_patch_taken_effect;
            all.extend(results.into_iter().map(|result| TestResult { fork, ..result }));
        }
        let is_new_here = |has_sign: fn(&TestResult) -> bool| {
            all.iter().any(has_sign) && !tests.iter().any(|&test| has_sign(&pool.suite.tests[test]))
        };
        if is_new_here(lacks_its_port) {
            return Err(NeedsRealBuild::PortTaken);
        }
        if is_new_here(|result| signs::machine_trouble(&result.trace).is_some()) {
            return Err("the disk or the memory is full".into());
        }
        Ok(JvmRunResult::Finished { results: all, has_patch_taken_effect: has_any_taken_effect })
    }

    /// Like [`Self::run`], but returns only which of `tests` did not pass.
    pub fn outcome(
        &mut self,
        classes: &Classes,
        tests: &[usize],
        isolation: Isolation,
        limits: Limits,
        monitor: &Monitor,
    ) -> Result<WarmResult, NeedsRealBuild> {
        let ran = self.run(classes, tests, isolation, limits, monitor)?;
        Ok(self.outcome_of(tests, ran, monitor)?.0)
    }

    /// Reduces a run to the `tests` that did not pass, and to its effect on those that failed without a patch.
    pub fn outcome_of(
        &mut self,
        tests: &[usize],
        ran: JvmRunResult,
        monitor: &Monitor,
    ) -> Result<(WarmResult, TargetEffect), NeedsRealBuild> {
        let results = match ran {
            _ if monitor.is_cancelled() => return Err("it was interrupted".into()),
            JvmRunResult::Finished { results, .. } => results,
            JvmRunResult::TimedOut => return Ok((WarmResult::TimedOut, TargetEffect::Unknown)),
            JvmRunResult::Exited => return Ok((WarmResult::Exited, TargetEffect::Unknown)),
        };
        let by_id: HashMap<_, _> = results.iter().map(|result| ((result.fork, &result.id), result)).collect();
        let (mut red, mut effect) = (Vec::new(), TargetEffect::Unknown);
        for &test in tests {
            let known = &self.pool.suite.tests[test];
            let result = by_id.get(&(known.fork, &known.id));
            if let (TestStatus::Failed, Some(result)) = (known.status, result) {
                effect = effect.max(TargetEffect::on_target(known, result));
            }
            let is_green = match result {
                Some(result) => result.status == TestStatus::Passed,
                None => known.is_set_up && passes_once_set_up(known, &results),
            };
            if !is_green {
                red.push(test);
            }
        }
        let is_red = |result: &TestResult| red.iter().any(|&test| self.pool.suite.tests[test].is_same_test(result));
        self.last_red = results.into_iter().filter(is_red).take(MOST_RED_KEPT).collect();
        Ok((WarmResult::Red(red), effect))
    }
}

fn lacks_its_port(result: &TestResult) -> bool {
    ["BindException", "Address already in use", "PortInUseException"].iter().any(|sign| result.trace.contains(sign))
}

fn passes_once_set_up(set_up: &TestResult, results: &[TestResult]) -> bool {
    let statuses: Vec<_> =
        results.iter().filter(|result| result.name.is_under(&set_up.name)).map(|result| result.status).collect();
    statuses.contains(&TestStatus::Passed) && !statuses.contains(&TestStatus::Failed)
}

impl WorkerState {
    fn undo_what_tests_wrote(&mut self) -> Result<(), NeedsRealBuild> {
        let start = Instant::now();
        if start >= self.next_reset {
            self.copy.reset()?;
            self.next_reset = start + start.elapsed() * RESET_SHARE;
        }
        Ok(())
    }
}
