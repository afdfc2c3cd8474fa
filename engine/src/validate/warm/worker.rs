//! One job's copy of the built project, with its warm JVMs.

use std::collections::{BTreeMap, HashMap, HashSet};
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex, RwLock};
use std::time::{Duration, Instant};

use fixpick_core::text::decode;

use super::order::OrderedClasses;
use super::test_jvm::{Isolation, Limits, Ran, TestJvm};
use crate::jvm::{ClassPath, Classes, Compiled, Compiler, Toolkit};
use crate::suite::{LineCoverage, Status, Suite, TestResult};
use crate::validate::TargetEffect;
use crate::workspace::{Built, LeftOut, Snapshot, Workspace};
use crate::{Monitor, Result, files};

/// In a large project, undoing what tests wrote may take one part in this many of the time.
const RESET_SHARE: u32 = 10;
/// The error for tests that could not open their port.
pub(super) const PORT_TAKEN: &str = "a port that the tests need is taken";
const MOST_RED_KEPT: usize = 3;
const LONGEST_SECOND_OPINION: Duration = Duration::from_secs(20);

/// What all jobs share.
pub(crate) struct WarmPool {
    pub suite: Suite,
    pub coverage: LineCoverage,
    /// Jobs hold it to read. The real build holds it to write, since tests may need a port or a file for themselves.
    pub turns: RwLock<()>,
    ordered: OrderedClasses,
    toolkit: Toolkit,
    idle: Mutex<Vec<Parts>>,
    /// The copy that the suite ran in, as that left it.
    built: Arc<Snapshot>,
    /// That copy itself: built files may name its paths, and Gradle's daemon ends with it.
    _original: Workspace,
}

struct Parts {
    compiler: Option<Compiler>,
    /// By their fork.
    jvms: HashMap<usize, TestJvm>,
    next_reset: Instant,
    workspace: Workspace,
}

pub(super) struct Bench<'a> {
    pool: &'a WarmPool,
    parts: Parts,
    /// The tests that failed in the last run.
    pub last_red: Vec<TestResult>,
}

pub(super) enum WarmResult {
    /// The tests that did not pass, if any.
    Red(Vec<usize>),
    TimedOut,
    Exited,
}

impl WarmPool {
    pub fn new(
        suite: Suite,
        coverage: LineCoverage,
        toolkit: Toolkit,
        original: Workspace,
        monitor: &Monitor,
    ) -> Result<Self> {
        let built = Arc::new(Snapshot::take(original.folder(), &LeftOut::default(), monitor)?);
        Ok(Self {
            ordered: OrderedClasses::of(&suite, &built),
            suite,
            coverage,
            turns: RwLock::default(),
            toolkit,
            idle: Mutex::default(),
            built,
            _original: original,
        })
    }

    pub(super) fn with_bench<T>(&self, work: impl FnOnce(&mut Bench) -> Result<T, String>) -> Result<T, String> {
        let new_parts = || {
            let mut workspace = Workspace::new(&self.built)?;
            workspace.reset()?;
            Ok::<_, crate::Error>(Parts { compiler: None, jvms: HashMap::new(), next_reset: Instant::now(), workspace })
        };
        let idle = self.idle.lock().expect("no holder panics").pop();
        let mut bench = Bench {
            pool: self,
            last_red: Vec::new(),
            parts: idle.map_or_else(new_parts, Ok).map_err(|error| error.to_string())?,
        };
        let result = work(&mut bench);
        self.idle.lock().expect("no holder panics").push(bench.parts);
        result
    }

    /// Whether one of the failed tests passes in a warm JVM, which has no coverage agent.
    pub fn passes_a_failed_test(&self, monitor: &Monitor) -> bool {
        let failed = Vec::from_iter(self.suite.with_status(Status::Failed));
        let limits = Limits { busy: LONGEST_SECOND_OPINION, total: LONGEST_SECOND_OPINION };
        let outcome =
            self.with_bench(|bench| bench.outcome(&Classes::default(), &failed, Isolation::Project, limits, monitor));
        matches!(outcome, Ok(WarmResult::Red(red)) if red.len() < failed.len())
    }

    pub fn class_path(&self) -> Option<ClassPath> {
        Some(ClassPath::new(&self.suite.forks.first()?.java, &self.compile_class_path(), &self.toolkit))
    }

    pub fn built(&self) -> Built {
        let within = |entry: PathBuf| entry.strip_prefix(&self.built.project).map_or(entry.clone(), Path::to_path_buf);
        Built { snapshot: self.built.clone(), class_path: self.compile_class_path().into_iter().map(within).collect() }
    }

    /// Every module's. A patch that compiles only because of that is caught by the real build.
    fn compile_class_path(&self) -> Vec<PathBuf> {
        let all = self.suite.forks.iter().flat_map(|fork| &fork.class_path).chain(&self.suite.compiled_against);
        let mut seen = HashSet::new();
        all.filter(|entry| seen.insert(*entry)).cloned().collect()
    }
}

impl Bench<'_> {
    /// Each file must be in the coverage.
    pub fn compile<'a>(
        &mut self,
        sources: impl Iterator<Item = (&'a str, &'a Option<Vec<u8>>)>,
        monitor: &Monitor,
    ) -> Result<Compiled, String> {
        let (Self { pool, parts, .. }, mut class, mut texts) = (self, "", Vec::new());
        for (path, bytes) in sources {
            class = pool.coverage.files[path].values().next().map_or("", |line| &line.class);
            texts.push([
                files::name(&parts.workspace.folder().join(path)),
                decode(bytes.as_deref().unwrap_or_default()).into(),
            ]);
        }
        let start =
            || Compiler::start(&pool.suite.forks[0].java, &pool.compile_class_path(), &pool.toolkit, &parts.workspace);
        let mut compiler = parts.compiler.take().map_or_else(start, Ok)?;
        let compiled = compiler.compile(class, &texts, monitor)?;
        parts.compiler = Some(compiler);
        Ok(compiled)
    }

    pub fn run(
        &mut self,
        classes: &Classes,
        tests: &[usize],
        isolation: Isolation,
        limits: Limits,
        monitor: &Monitor,
    ) -> Result<Ran, String> {
        let Self { pool, parts, .. } = self;
        let mut ids_by_fork: BTreeMap<usize, Vec<&str>> = BTreeMap::new();
        for test in pool.ordered.with_forerunners(tests, &pool.suite).into_iter().map(|test| &pool.suite.tests[test]) {
            ids_by_fork.entry(test.fork).or_default().push(&test.id);
        }
        let (mut all, mut has_any_loaded_patch) = (Vec::new(), false);
        for (fork, ids) in ids_by_fork {
            parts.undo_what_tests_wrote()?;
            let start = || {
                let moved = pool.suite.forks[fork].moved(&pool.built.project, parts.workspace.folder());
                TestJvm::start(&moved, isolation, &pool.toolkit, &parts.workspace)
            };
            let mut jvm = parts.jvms.remove(&fork).filter(|jvm| jvm.isolation == isolation).map_or_else(start, Ok)?;
            let ran = jvm.run(classes, &ids, limits, monitor)?;
            if !jvm.is_spent {
                parts.jvms.insert(fork, jvm);
            }
            let Ran::Finished { results, has_loaded_patch } = ran else { return Ok(ran) };
            has_any_loaded_patch |= has_loaded_patch;
            all.extend(results.into_iter().map(|result| TestResult { fork, ..result }));
        }
        if all.iter().any(lacks_its_port) && !tests.iter().any(|&test| lacks_its_port(&pool.suite.tests[test])) {
            return Err(PORT_TAKEN.into());
        }
        Ok(Ran::Finished { results: all, has_loaded_patch: has_any_loaded_patch })
    }

    pub fn outcome(
        &mut self,
        classes: &Classes,
        tests: &[usize],
        isolation: Isolation,
        limits: Limits,
        monitor: &Monitor,
    ) -> Result<WarmResult, String> {
        let ran = self.run(classes, tests, isolation, limits, monitor)?;
        Ok(self.outcome_of(tests, ran, monitor)?.0)
    }

    /// With what the run did to those of the tests that failed without a patch.
    pub fn outcome_of(
        &mut self,
        tests: &[usize],
        ran: Ran,
        monitor: &Monitor,
    ) -> Result<(WarmResult, TargetEffect), String> {
        let results = match ran {
            _ if monitor.is_cancelled() => return Err("it was interrupted".into()),
            Ran::Finished { results, .. } => results,
            Ran::TimedOut => return Ok((WarmResult::TimedOut, TargetEffect::Unknown)),
            Ran::Exited => return Ok((WarmResult::Exited, TargetEffect::Unknown)),
        };
        let by_id: HashMap<_, _> = results.iter().map(|result| ((result.fork, &result.id), result)).collect();
        let (mut red, mut effect) = (Vec::new(), TargetEffect::Unknown);
        for &test in tests {
            let known = &self.pool.suite.tests[test];
            let result = by_id.get(&(known.fork, &known.id));
            if let (Status::Failed, Some(result)) = (known.status, result) {
                effect = effect.max(TargetEffect::on_target(known, result));
            }
            let is_green = match result {
                Some(result) => result.status == Status::Passed,
                None => known.is_set_up && passes_once_set_up(known, &results),
            };
            if !is_green {
                red.push(test);
            }
        }
        let is_red = |result: &TestResult| red.iter().any(|&test| self.pool.suite.tests[test].id == result.id);
        self.last_red = results.into_iter().filter(is_red).take(MOST_RED_KEPT).collect();
        Ok((WarmResult::Red(red), effect))
    }
}

fn lacks_its_port(result: &TestResult) -> bool {
    ["BindException", "Address already in use", "PortInUseException"].iter().any(|sign| result.trace.contains(sign))
}

fn passes_once_set_up(set_up: &TestResult, results: &[TestResult]) -> bool {
    let statuses =
        Vec::from_iter(results.iter().filter(|result| result.name.is_under(&set_up.name)).map(|result| result.status));
    statuses.contains(&Status::Passed) && !statuses.contains(&Status::Failed)
}

impl Parts {
    fn undo_what_tests_wrote(&mut self) -> Result<(), String> {
        let start = Instant::now();
        if start >= self.next_reset {
            self.workspace.reset().map_err(|error| error.to_string())?;
            self.next_reset = start + start.elapsed() * RESET_SHARE;
        }
        Ok(())
    }
}
