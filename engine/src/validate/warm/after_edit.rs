//! Works out the whole suite's results after the user's own edit, by running only the tests that the edit can affect.

use std::collections::{BTreeMap, BTreeSet, HashMap, HashSet};
use std::time::Duration;

use fixpick_core::change::{Change, FileChange};
use fixpick_core::text::file_name;

use super::agreement::has_lost_bytes;
use super::test_jvm::{Isolation, JvmRunResult};
use super::worker::WarmWorker;
use super::{Depth, NeedsRealBuild, WarmPool, limits, selection, text_of};
use crate::jvm::{Classes, Compiled, Strictness};
use crate::suite::{Suite, TestResult, TestStatus};
use crate::{Monitor, TestName};

/// What the warm JVM found out about the user's edit.
pub(crate) enum AfterEdit {
    /// A target still fails, or a passing test broke. The suite holds every test's result.
    Red(Suite),
    /// The edit does not compile. The value is the compiler's first error.
    DoesNotCompile(String),
    /// The targets pass. Only the real build can say that all tests do.
    NeedsRealBuild,
}

/// Test results, by the tests' indices in the suite.
type NewResults = BTreeMap<usize, TestResult>;

struct EditRun<'a, 'pool> {
    pool: &'a WarmPool,
    worker: &'a mut WarmWorker<'pool>,
    edit: &'a Change,
    isolation: Isolation,
    monitor: &'a Monitor,
}

impl WarmPool {
    /// Tests the user's edit in a warm JVM. `failing` are the tests that fail without the edit. The error says why the
    /// real build is needed instead.
    pub fn after_edit(
        &self,
        edit: &Change,
        failing: &BTreeSet<TestName>,
        is_target: &dyn Fn(&TestName) -> bool,
        monitor: &Monitor,
    ) -> Result<AfterEdit, NeedsRealBuild> {
        let failing = self.suite.failing_among(failing);
        let is_covered = edit.files().all(|(path, _)| !self.coverage.incomplete.contains(path));
        if !selection::is_plain_edit(edit, &self.coverage) || !is_covered {
            return Err("an annotation changed, or an edited file's coverage is not known".into());
        }
        if failing.iter().any(|&test| self.suite.tests[test].is_endless()) {
            return Err("a test had to be stopped in the previous run".into());
        }
        std::thread::scope(|scope| {
            // Compile in another thread, so that the compiler's JVM and the tests' JVM start in parallel.
            let compiling = scope.spawn(|| self.compile_both_versions(edit, monitor));
            self.with_worker(|worker| {
                let mut run = EditRun { pool: self, worker, edit, isolation: Isolation::Project, monitor };
                let agreement = run.find_isolation(&failing);
                match compiling.join().unwrap_or_else(|panic| std::panic::resume_unwind(panic))? {
                    (_, Compiled::Rejected(complaint)) => Ok(AfterEdit::DoesNotCompile(with_path(complaint, edit))),
                    (old, Compiled::Classes(new)) => {
                        agreement.and_then(|()| run.compare(&old, &new, &failing, is_target))
                    }
                }
            })
        })
    }

    /// Whether each of these tests fails in a warm JVM just as it did in the build.
    pub fn fails_as_before(&self, failing: &BTreeSet<TestName>, monitor: &Monitor) -> bool {
        let (failing, edit) = (self.suite.failing_among(failing), &Change::default());
        let run = |worker: &mut WarmWorker| {
            EditRun { pool: self, worker, edit, isolation: Isolation::Project, monitor }.find_isolation(&failing)
        };
        self.with_worker(run).is_ok()
    }

    /// Compiles the edited files before and after the edit. The build's own compiler options are not known, so an edit
    /// that only a strict build would reject is left to the real build.
    fn compile_both_versions(&self, edit: &Change, monitor: &Monitor) -> Result<(Classes, Compiled), NeedsRealBuild> {
        let (compiler, built) = (&mut None, self.built_copy()?);
        if !edit.is_empty() && built.has_compiler_plug_in() {
            return Err("the build has a compiler plug-in, such as Error Prone".into());
        }
        let mut compile = |version: fn(&FileChange) -> &Option<Vec<u8>>, strictness| {
            let sources = edit.files().map(|(path, file)| (path, text_of(version(file))));
            self.compile(compiler, &built.original, sources, strictness, monitor)
        };
        let Compiled::Classes(old) = compile(|file| &file.old, Strictness::Strict)? else {
            return Err("plain javac cannot compile the files, even without the edit".into());
        };
        let Compiled::Classes(new) = compile(|file| &file.new, Strictness::Strict)? else {
            return match compile(|file| &file.new, Strictness::Lenient)? {
                Compiled::Classes(_) => Err("the edit uses a part of the JDK that the build may not allow".into()),
                rejected => Ok((old, rejected)),
            };
        };
        let count = |classes: &Classes, kind| classes.warnings.iter().filter(|warning| *warning == kind).count();
        if new.warnings.iter().any(|kind| count(&new, kind) > count(&old, kind)) {
            return Err("javac warns about the edit, which the build may treat as an error".into());
        }
        if new.shape != old.shape {
            return Err("a signature or a constant changed".into());
        }
        if has_lost_bytes(&new) {
            return Err("an edited file is not UTF-8".into());
        }
        Ok((old, Compiled::Classes(new)))
    }
}

impl EditRun<'_, '_> {
    /// Picks the least isolation under which the failing tests still fail as before without the edit.
    fn find_isolation(&mut self, failing: &[usize]) -> Result<(), NeedsRealBuild> {
        self.check_are_as_in_build(&Classes::default(), failing).or_else(|_| {
            self.isolation = Isolation::ProjectAndLibraries;
            self.check_are_as_in_build(&Classes::default(), failing)
        })
    }

    fn compare(
        &mut self,
        old: &Classes,
        new: &Classes,
        failing: &[usize],
        is_target: &dyn Fn(&TestName) -> bool,
    ) -> Result<AfterEdit, NeedsRealBuild> {
        let known = &self.pool.suite.tests;
        let targets: Vec<_> = failing.iter().copied().filter(|&test| is_target(&known[test].name)).collect();
        // An edit can affect the targets without showing in their coverage, as through a program that they start.
        if !targets.is_empty() && !self.edit.is_empty() && !self.is_run_by(&targets) {
            return Err("the failing tests do not seem to run the edited files".into());
        }
        let mut results = self.run(new, failing)?;
        let is_red = |result: &TestResult| result.status == TestStatus::Failed;
        let has_red_target = targets.iter().any(|test| is_red(&results[test]));
        if !has_red_target && !targets.is_empty() {
            return Ok(AfterEdit::NeedsRealBuild);
        }
        let green = self.results_of_green_tests(new)?;
        if !has_red_target && !green.values().any(is_red) {
            return Ok(AfterEdit::NeedsRealBuild);
        }
        results.extend(green);

        // Blame the edit only for a difference that disappears without it, and comes back with it.
        let differing: Vec<_> =
            results.keys().copied().filter(|&test| !is_like(&known[test], &results[&test])).collect();
        self.check_are_as_in_build(old, &differing)?;
        if self.run(new, &differing)?.iter().any(|(test, again)| again.status != results[test].status) {
            return Err("a test both passed and failed with the edit".into());
        }
        let mut suite = self.pool.suite.clone();
        for (index, test) in suite.tests.iter_mut().enumerate() {
            match results.remove(&index) {
                Some(result) => *test = result,
                // This test failed only while coverage was being measured.
                None if is_red(test) => test.status = TestStatus::Passed,
                None => {}
            }
        }
        Ok(AfterEdit::Red(suite))
    }

    /// Runs the previously passing tests that the edit can affect.
    ///
    /// Coverage credits a shared set-up only to the first test that uses it. So all cases of a parameterised test run
    /// together, and once a test breaks, the rest of its class runs too.
    fn results_of_green_tests(&mut self, new: &Classes) -> Result<NewResults, NeedsRealBuild> {
        let (suite, test_sources) = (&self.pool.suite, self.pool.built_copy()?.snapshot.test_sources());
        let green_like = |tests: Vec<usize>, key: fn(&TestName) -> TestName| -> Vec<usize> {
            let keys: HashSet<_> = tests.iter().map(|&test| key(&suite.tests[test].name)).collect();
            suite.with_status(TestStatus::Passed).filter(|&test| keys.contains(&key(&suite.tests[test].name))).collect()
        };
        let mut reached = selection::reachable_tests(self.edit, self.pool, test_sources);
        reached.extend(selection::tests_without_coverage(self.pool).filter(|_| !self.edit.is_empty()));
        let mut results = self.run(new, &green_like(reached, TestName::without_varying_parts))?;
        let broken = results.iter().filter(|(_, result)| result.status == TestStatus::Failed).map(|(&test, _)| test);
        let mut classmates = green_like(broken.collect(), TestName::whole_class);
        classmates.retain(|test| !results.contains_key(test));
        results.extend(self.run(new, &classmates)?);
        Ok(results)
    }

    fn is_run_by(&self, tests: &[usize]) -> bool {
        selection::is_run_by(tests, self.edit, &self.pool.coverage)
    }

    fn check_are_as_in_build(&mut self, classes: &Classes, tests: &[usize]) -> Result<(), NeedsRealBuild> {
        let known = &self.pool.suite.tests;
        match self.run(classes, tests)?.into_iter().find(|(test, result)| !is_like(&known[*test], result)) {
            Some((_, result)) => {
                Err(format!("{} has a different result than before, even without the edit", result.name).into())
            }
            None => Ok(()),
        }
    }

    /// Runs these tests with `classes` in place of the built ones. Fails if one of them gets no result, or if a test
    /// runs that the build did not run.
    fn run(&mut self, classes: &Classes, tests: &[usize]) -> Result<NewResults, NeedsRealBuild> {
        let known = &self.pool.suite.tests;
        let usual: Duration = tests.iter().map(|&test| known[test].time).sum();
        let limits = limits::for_usual_time(usual, Depth::EveryRedTest);
        let JvmRunResult::Finished { results, has_patch_taken_effect } =
            self.worker.run(classes, tests, self.isolation, limits, self.monitor)?
        else {
            return Err("the tests do not end in the warm JVM".into());
        };
        if !has_patch_taken_effect && !classes.files.is_empty() && self.is_run_by(tests) {
            return Err("a framework loads the edited classes from the disk".into());
        }
        let indices: HashMap<_, _> =
            known.iter().enumerate().map(|(index, test)| ((test.fork, &test.id), index)).collect();
        let indexed = |result: TestResult| Some((*indices.get(&(result.fork, &result.id))?, result));
        let all: Option<NewResults> = results.into_iter().map(indexed).collect();
        let wanted = all.and_then(|mut all| tests.iter().map(|test| all.remove_entry(test)).collect());
        wanted.ok_or_else(|| "the set of tests differs from the previous run".into())
    }
}

fn is_like(before: &TestResult, now: &TestResult) -> bool {
    if before.status == TestStatus::Failed { before.fails_like(now) } else { before.status == now.status }
}

/// Replaces the bare file name at the start of a compiler error with the file's path in the project.
fn with_path(complaint: String, edit: &Change) -> String {
    let Some((name, rest)) = complaint.split_once(':') else { return complaint };
    let mut paths = edit.files().map(|(path, _)| path).filter(|path| file_name(path) == name);
    match (paths.next(), paths.next()) {
        (Some(path), None) => format!("{path}:{rest}"),
        _ => complaint,
    }
}
