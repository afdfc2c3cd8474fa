//! Reads the notes that Fixpick's agent writes during a build: how each test JVM was configured, each test's result,
//! and the lines that each test ran.

mod coverage;
mod fork;
mod groups;
mod gzoltar;
mod sources;
mod test_result;

use std::collections::{BTreeMap, BTreeSet, HashMap};
use std::io::BufRead;
use std::path::{Path, PathBuf};

pub(crate) use coverage::{CoveredLine, LineCoverage};
pub(crate) use fixpick_core::failure::TestStatus;
pub(crate) use fork::Fork;
pub(crate) use groups::{Similarity, by_cause};
pub(crate) use gzoltar::Gzoltar;
use serde::{Deserialize, Serialize};
pub(crate) use sources::MainSources;
pub(crate) use test_result::TestResult;

use crate::TestName;
use crate::jvm::fields::Fields;

/// The test JVMs and test results of one run of the build.
#[derive(Debug, Clone, Default, Serialize, Deserialize)]
pub(crate) struct Suite {
    /// The test JVMs. Those with the same configuration count as one fork.
    pub forks: Vec<Fork>,
    pub tests: Vec<TestResult>,
    /// The tests that were still running when their JVM exited. They also count as failed.
    pub unfinished: Vec<TestName>,
    /// Whether the agent gave up waiting for a test.
    pub has_hung: bool,
    /// The last stack trace of a slow test's thread, if no test finished after it. It shows where the tests hang.
    pub hanging_trace: Option<String>,
    /// The compile class path as Gradle reports it, which may have entries that the tests do not get.
    pub compiled_against: Vec<PathBuf>,
}

impl Suite {
    /// Reads all the agent's notes in `folder`. The suite is empty if there are none.
    pub fn read(folder: &Path) -> Self {
        let mut paths: Vec<_> =
            std::fs::read_dir(folder).into_iter().flatten().flatten().map(|entry| entry.path()).collect();
        paths.sort();
        let (mut suite, mut places) = (Self::default(), HashMap::new());
        for path in paths {
            match path.extension().and_then(|ending| ending.to_str()) {
                Some("notes") => suite.add_jvm(path, &mut places),
                Some("compiled-against") => {
                    let entries = std::fs::read_to_string(path).unwrap_or_default();
                    suite.compiled_against.extend(entries.lines().map(PathBuf::from));
                }
                _ => {}
            }
        }
        suite
    }

    /// Adds one JVM's notes. `places` maps a fork and a test id to an index into `tests`. If the build reran a test,
    /// the last run counts.
    fn add_jvm(&mut self, path: PathBuf, places: &mut HashMap<(usize, String), usize>) {
        let Ok(file) = std::fs::File::open(&path) else { return };
        let lines = std::io::BufReader::new(file).lines().map_while(Result::ok);
        let lines: Vec<_> =
            lines.filter(|line| !line.starts_with("coverage")).filter_map(|line| Fields::read(&line)).collect();
        let described = Fork::of(&lines);
        let ids: Vec<_> = lines.iter().filter(|line| line.word == "started").map(|line| line.text(0)).collect();
        let is_its_fork = |(index, known): (usize, &Fork)| {
            // A test that runs again with other settings belongs to a separate fork, and is not a rerun.
            let repeats_a_test = || ids.iter().any(|id| places.contains_key(&(index, id.clone())));
            known.is_like(&described) && (known.has_settings_of(&described) || !repeats_a_test())
        };
        let fork = self.forks.iter().enumerate().position(is_its_fork).unwrap_or(self.forks.len());
        if fork == self.forks.len() {
            self.forks.push(described);
        }
        self.forks[fork].notes.push(path);

        let (mut running, mut results, mut stands) = (BTreeMap::new(), Vec::new(), None);
        for line in &lines {
            if line.word == "started" {
                running.insert(line.text(0), line);
            } else if line.word == "hung" {
                self.has_hung = true;
            } else if line.word == "stands" {
                stands = Some(line.text(0));
            } else if let Some(result) = TestResult::of(line) {
                stands = None;
                results.push(TestResult { is_set_up: running.remove(&result.id).is_none(), ..result });
            }
        }
        self.hanging_trace = stands.or(self.hanging_trace.take());
        for line in running.into_values() {
            let result = TestResult::with_status(line, TestStatus::Failed);
            self.unfinished.push(result.name.clone());
            results.push(result);
        }
        for result in results {
            let place = *places.entry((fork, result.id.clone())).or_insert(self.tests.len());
            let result = TestResult { fork, ..result };
            match self.tests.get_mut(place) {
                Some(earlier) => *earlier = result,
                None => self.tests.push(result),
            }
        }
    }

    /// The indices of the tests that have this status.
    pub fn with_status(&self, status: TestStatus) -> impl Iterator<Item = usize> {
        (0..self.tests.len()).filter(move |&test| self.tests[test].status == status)
    }

    pub fn names(&self, tests: impl IntoIterator<Item = usize>) -> BTreeSet<TestName> {
        tests.into_iter().map(|test| self.tests[test].name.clone()).collect()
    }

    /// The indices of the failed tests that have one of these names.
    pub fn failing_among(&self, names: &BTreeSet<TestName>) -> Vec<usize> {
        self.with_status(TestStatus::Failed).filter(|&test| names.contains(&self.tests[test].name)).collect()
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::jvm::fields::line;

    /// Each JVM has a value for one system property, and the result of one test.
    fn statuses_of(jvms: &[(&str, &str, &str)]) -> Vec<(usize, TestStatus)> {
        let folder = tempfile::tempdir().unwrap();
        for (number, &(value, test, status)) in jvms.iter().enumerate() {
            let notes = [line("property", ["small", value]), line("started", [test]), line(status, [test, "A", test])];
            std::fs::write(folder.path().join(format!("{number}.notes")), notes.concat()).unwrap();
        }
        Suite::read(folder.path()).tests.iter().map(|test| (test.fork, test.status)).collect()
    }

    #[test]
    fn a_rerun_replaces_a_result_but_an_execution_with_other_settings_does_not() {
        use TestStatus::*;
        assert_eq!(statuses_of(&[("49", "a", "failed"), ("49", "a", "passed")]), [(0, Passed)]);
        assert_eq!(statuses_of(&[("49", "a", "failed"), ("10", "a", "passed")]), [(0, Failed), (1, Passed)]);
        assert_eq!(statuses_of(&[("49", "a", "failed"), ("10", "b", "passed")]), [(0, Failed), (0, Passed)]);
    }
}
