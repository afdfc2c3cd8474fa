//! Per-test line coverage: which tests ran each line of the main sources.

use std::collections::{BTreeMap, BTreeSet, HashMap};
use std::io::BufRead;
use std::path::Path;
use std::time::Duration;

use fixedbitset::FixedBitSet;
use fixpick_core::locate::CodeLine;
use serde::{Deserialize, Serialize};

use super::{MainSources, Suite, TestStatus};
use crate::error::InFile;
use crate::jvm::AgentJars;
use crate::jvm::fields::{self, Fields};
use crate::workspace::WorkingCopy;
use crate::{Command, Monitor, Result, Warning, files, process};

const LONGEST_ANALYSIS: Duration = Duration::from_secs(1_800);

#[derive(Debug, Clone, Serialize, Deserialize)]
pub(crate) struct CoveredLine {
    /// The line's class, as in `shop/Cart$Item`.
    pub class: String,
    /// The line's method, as in `total(int)`.
    pub method: String,
    /// The tests that ran the line, as indices into the suite's tests.
    pub tests: FixedBitSet,
}

impl CoveredLine {
    /// Converts this line, which has the given number, to the type that the core's fault localization uses.
    pub fn as_code_line(&self, number: usize) -> CodeLine {
        let (package, class) = self.class.rsplit_once('/').unwrap_or(("", &self.class));
        let method = self.method.split('(').next().unwrap_or_default().replace("<init>", class);
        CodeLine { package: package.replace('/', "."), class: class.into(), method, line: number }
    }

    /// Whether the line belongs to a static initialiser.
    pub fn is_static_set_up(&self) -> bool {
        self.method.starts_with("<clinit>")
    }
}

/// The coverage of every line that has code, by file path (relative to the project) and line number.
#[derive(Debug, Clone, Default, Serialize, Deserialize)]
pub(crate) struct LineCoverage {
    pub files: BTreeMap<String, BTreeMap<usize, CoveredLine>>,
    /// The files whose coverage is partly unknown. For these, `files` holds only the lines that are known to have run.
    pub incomplete: BTreeSet<String>,
}

impl LineCoverage {
    /// Turns the JaCoCo data in the agent's notes into line coverage. `built` is the copy that the suite ran in.
    pub fn measure(
        suite: &Suite,
        sources: &MainSources,
        built: &WorkingCopy,
        agent_jars: &AgentJars,
        monitor: &Monitor,
    ) -> Result<Self> {
        let list_of = |fork: usize| built.notes_folder().join(format!("fork-{fork}"));
        let mut command = Command::of([files::name(&suite.forks[0].java)]);
        command = command.with_arguments(&[
            "-XX:TieredStopAtLevel=1",
            "-cp",
            &files::name(&agent_jars.agent()),
            "fixpick.Lines",
        ]);
        for (index, fork) in suite.forks.iter().enumerate() {
            let notes = fork.notes.iter().map(|notes| fields::line("notes", [files::name(notes)]));
            let project = fork.class_path.iter().filter(|entry| entry.starts_with(built.folder()));
            let classes = project.map(|entry| fields::line("classes", [files::name(entry)]));
            files::write(&list_of(index), notes.chain(classes).collect::<String>().as_bytes())?;
            command.arguments.push(files::name(&list_of(index)));
        }
        process::run(&command, built, LONGEST_ANALYSIS.into(), None, monitor)
            .succeeded("JaCoCo cannot read the coverage.")?;
        let mut coverage = Self::default();
        for fork in 0..suite.forks.len() {
            coverage.add(&list_of(fork).with_extension("lines"), fork, suite, sources)?;
        }
        coverage.add_lines_that_threw(suite);
        coverage.share_static_set_up();
        for (_, lines) in coverage.files.iter_mut().filter(|(path, _)| coverage.incomplete.contains(*path)) {
            lines.retain(|_, line| !line.tests.is_clear());
        }
        coverage.files.retain(|_, lines| !lines.is_empty());
        if !coverage.incomplete.is_empty() {
            monitor.warn(Warning::CoverageLost(coverage.incomplete.iter().cloned().collect()));
        }
        Ok(coverage)
    }

    fn add(&mut self, rows: &Path, fork: usize, suite: &Suite, sources: &MainSources) -> Result<()> {
        let mut by_id: HashMap<String, Vec<usize>> = HashMap::new();
        for (index, test) in suite.tests.iter().enumerate().filter(|(_, test)| test.fork == fork) {
            by_id.entry(test.id.clone()).or_default().push(index);
            by_id.entry(format!("class:{}", test.name.class())).or_default().push(index);
        }
        let (mut tests_by_number, mut class) = (Vec::new(), None);
        for line in std::io::BufReader::new(files::open(rows)?).lines() {
            let Some(row) = Fields::read(&line.in_file(rows)?) else { continue };
            match (row.word.as_str(), &class) {
                ("test", _) => tests_by_number.push(by_id.get(&row.text(0)).map_or(&[][..], Vec::as_slice)),
                ("class", _) => class = sources.find(&row.text(0), &row.text(1), &row.text(2)).zip(Some(row.text(0))),
                ("lost", Some((path, _))) => _ = self.incomplete.insert(path.to_string()),
                ("line", Some((path, class))) => {
                    let lines = self.files.entry(path.to_string()).or_default();
                    let line = lines.entry(row.number(0)).or_insert_with(|| CoveredLine {
                        class: class.clone(),
                        method: row.text(1),
                        tests: FixedBitSet::with_capacity(suite.tests.len()),
                    });
                    let bits = row.bytes(2).iter().flat_map(|byte| (0..8).map(move |bit| byte >> bit & 1 == 1));
                    for (tests, _) in tests_by_number.iter().zip(bits).filter(|(_, has_run)| *has_run) {
                        line.tests.extend(tests.iter().copied());
                    }
                }
                _ => {}
            }
        }
        Ok(())
    }

    /// Adds the lines in each failed test's stack trace. JaCoCo counts a line only once it has completed, so it misses
    /// those that threw an exception.
    fn add_lines_that_threw(&mut self, suite: &Suite) {
        let mut files_by_class = HashMap::new();
        for (path, _, line) in self.lines() {
            files_by_class.insert(line.class.replace('/', "."), path.clone());
        }
        for test in suite.with_status(TestStatus::Failed) {
            for frame in suite.tests[test].failure().frames {
                let lines = files_by_class.get(&frame.class).and_then(|path| self.files.get_mut(path));
                if let Some(line) = lines.and_then(|lines| lines.get_mut(&frame.line)) {
                    line.tests.insert(test);
                }
            }
        }
    }

    /// Counts a static initialiser as run by every test that uses its file. Only the first such test really runs it,
    /// but all of them depend on it.
    fn share_static_set_up(&mut self) {
        for lines in self.files.values_mut() {
            let mut users = FixedBitSet::new();
            lines.values().for_each(|line| users.union_with(&line.tests));
            for line in lines.values_mut().filter(|line| line.is_static_set_up() && !line.tests.is_clear()) {
                line.tests.union_with(&users);
            }
        }
    }

    pub fn lines(&self) -> impl Iterator<Item = (&String, usize, &CoveredLine)> {
        self.files.iter().flat_map(|(path, lines)| lines.iter().map(move |(number, line)| (path, *number, line)))
    }
}
