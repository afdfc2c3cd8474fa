//! The one run of the whole suite, with the agent watching.

use std::collections::BTreeSet;
use std::path::Path;
use std::sync::Arc;
use std::time::Duration;

use fixpick_core::change::{Change, Tree};

use super::{Discovery, diagnosis};
use crate::build::{self, BuildTool};
use crate::jvm::Toolkit;
use crate::process::{self, Ending};
use crate::runner::TestRun;
use crate::suite::{MainSources, Suite};
use crate::workspace::{LeftOut, Snapshot, Workspace};
use crate::{Command, Error, Event, Monitor, Result, TestName, files};

pub(super) const LONGEST_BUILD: Duration = Duration::from_secs(3_600);

pub(super) struct FirstRun {
    /// What runs the tests again.
    pub command: Command,
    pub run: TestRun,
    /// `None` if the agent did not hear of every test.
    pub noted: Option<(Suite, Toolkit)>,
    pub main_sources: MainSources,
    pub built: Workspace,
    pub snapshot: Arc<Snapshot>,
    /// The build counts these as errors, but no test of theirs has failed.
    crashed_classes: Vec<String>,
}

impl FirstRun {
    pub fn of(
        project: &Path,
        tool: &dyn BuildTool,
        discovery: &Discovery,
        log: &Path,
        monitor: &Monitor,
    ) -> Result<Self> {
        let mut left_out = LeftOut::for_arguments([tool.program().to_string()].iter());
        let (mut first, mut suite) = Self::attempt(project, &left_out, tool, discovery, log, monitor)?;
        // Some builds ask git for their version.
        if diagnosis::misses_git(&first.run) && project.join(".git").is_dir() {
            left_out.keeps_git = true;
            (first, suite) = Self::attempt(project, &left_out, tool, discovery, log, monitor)?;
        }
        if !monitor.is_cancelled()
            && let Some(mended) = tool.mended_for(&first.run.output)
        {
            (first, suite) = Self::attempt(project, &left_out, mended, discovery, log, monitor)?;
        }
        if first.run.ending == Ending::Cancelled {
            return Err(Error::Cancelled);
        }
        if !first.crashed_classes.is_empty() {
            let classes = first.crashed_classes.join(", ");
            monitor.warn(&format!("the test runner itself crashed on {classes}. That is left out; the log has why."));
        }
        if let Some(problem) = diagnosis::problem(&first.run, &suite, &first.main_sources, discovery) {
            let problem = problem.replace(&format!("{}/", files::name(first.built.folder())), "");
            let around = if suite.tests.is_empty() { build::build_around(project) } else { None };
            let advice = around.map_or(String::new(), |root| {
                format!("this may be one module of {root}: if so, run Fixpick there. By itself, ")
            });
            return Err(Error::Harness(format!(
                "{advice}{problem}\n{}'s whole output is in {}",
                tool.name(),
                files::name(log)
            )));
        }
        if !suite.unfinished.is_empty() {
            monitor.warn(&format!("{} ended its JVM, so the tests after it did not run.", suite.unfinished[0]));
        }
        Ok(first)
    }

    fn attempt(
        project: &Path,
        left_out: &LeftOut,
        tool: &dyn BuildTool,
        discovery: &Discovery,
        log: &Path,
        monitor: &Monitor,
    ) -> Result<(Self, Suite)> {
        let snapshot = Arc::new(Snapshot::take(project, left_out, monitor)?);
        let (mut built, main_sources) = (Workspace::new(&snapshot)?, MainSources::of(&snapshot));
        built.prepare(&Change::default())?;
        let program = build::program_for(tool, &built, monitor)?;
        let mut toolkit = match build::toolkit_for(tool, &program, &built, monitor) {
            Err(Error::Harness(problem)) => {
                monitor.warn(&format!("there is no coverage, and the real build tests every patch: {problem}"));
                None
            }
            other => Some(other?),
        };
        files::write(&built.notes_folder().join("includes"), main_sources.jacoco_includes().as_bytes())?;
        files::write(
            &built.notes_folder().join("patience"),
            discovery.longest_test.as_secs().max(1).to_string().as_bytes(),
        )?;

        monitor.tell(Event::Stage(&format!("Running the tests with {}, in a copy of the project", tool.name())));
        let limit = discovery.timeout.unwrap_or(LONGEST_BUILD);
        let finished = process::run(&tool.test(&program, toolkit.as_ref()), &built, limit.into(), Some(log), monitor);
        let suite = Suite::read(&built.notes_folder());
        let mut run = TestRun::from_reports(finished, &built);
        let crashed_classes = run.failed.iter().filter_map(TestName::crashed_class).map(String::from).collect();
        if has_followed(&suite, &run, &snapshot) {
            run = run.with_results_of(&suite);
        } else if toolkit.take().is_some() && run.passed.as_ref().is_some_and(|passed| !passed.is_empty()) {
            monitor.warn(
                "Fixpick's agent could not follow the tests, as when the build starts no JVM for them. So there is no \
                 coverage, and the real build tests every patch.",
            );
        }
        let command = tool.test(&program, toolkit.as_ref());
        let noted = toolkit.map(|toolkit| (suite.clone(), toolkit));
        Ok((Self { command, run, noted, main_sources, built, snapshot, crashed_classes }, suite))
    }
}

/// Whether the agent heard of every class that the build's reports name. These may also hold made-up names.
fn has_followed(suite: &Suite, reported: &TestRun, snapshot: &Snapshot) -> bool {
    let noted: BTreeSet<_> = suite.tests.iter().map(|test| test.name.source_ending()).collect();
    let reported: BTreeSet<_> =
        reported.passed.iter().flatten().chain(&reported.failed).map(TestName::source_ending).collect();
    let mut unheard = reported.difference(&noted);
    !noted.is_empty() && !unheard.any(|ending| snapshot.paths().iter().any(|path| path.ends_with(ending)))
}
