//! Explains a failing build: groups the failing tests by their likely cause, and finds each group's suspicious lines.

mod from_files;
mod options;
mod prompt;
mod user_evidence;

use std::collections::BTreeSet;
use std::path::Path;
use std::time::{Duration, Instant};

use fixedbitset::FixedBitSet;
use fixpick_core::failure::Failure;
use fixpick_core::java::SourceFile;
use fixpick_core::limits;
use fixpick_core::locate::Location;
pub use from_files::{UserSources, described, locate_in_files};
pub use options::LocateOptions;
pub use user_evidence::failures_of_targets;
use user_evidence::{UserEvidence, tests_of, with_names};

use crate::TestCounts;
use crate::cause::GitEvidence;
use crate::error::refuse;
use crate::suite::Similarity;
use crate::suite::TestStatus;
use crate::{
    Event, FaultyLines, Group, LocatedBug, MarkedBug, Monitor, Project, Report, Result, Suspect, TestName, Warning,
    advice, path_in,
};

/// The time limit on the search for the edit that broke the tests, unless a repair's budget sets another.
pub(crate) const TIME_FOR_CAUSES: Duration = Duration::from_secs(100);

/// Finds the suspicious lines behind a project's failing tests, and the edits that broke those tests. No patch is
/// tried.
pub fn locate(project: &Project, options: &LocateOptions, monitor: &Monitor) -> Result<Report> {
    let mut report = Report::of_first_run(project, &options.bug_report)?;
    let (explainer, start) = (Explainer::new(project, options, TIME_FOR_CAUSES, &mut report, monitor)?, Instant::now());
    for targets in explainer.groups()? {
        report.groups.push(Group::from(explainer.explain(targets)?));
    }
    explainer.warn_of_unrelated(&report.groups);
    report.time.coverage += start.elapsed();
    advice::add_plans(&mut report.groups, None, project.jdk())?;
    report.warnings = monitor.warnings();
    Ok(report)
}

/// Groups one project's targets, and locates the fault behind each group.
pub(crate) struct Explainer<'a> {
    project: &'a Project,
    options: &'a LocateOptions,
    monitor: &'a Monitor,
    git: GitEvidence,
}

impl<'a> Explainer<'a> {
    /// Searches the git history for causes, for up to `time` or the length of two test runs, whichever is longer. Adds
    /// to `report` the time that this took, and the tests that already failed at the base commit.
    pub fn new(
        project: &'a Project,
        options: &'a LocateOptions,
        time: Duration,
        report: &mut Report,
        monitor: &'a Monitor,
    ) -> Result<Self> {
        if project.is_discovered() {
            monitor.emit(Event::FirstRun { passed: project.passed_count(), failed: project.failing().len() });
        }
        let start = Instant::now();
        let mut git = GitEvidence::gather(project, &options.since, time.max(2 * project.time_of_tests()), monitor)?;
        if !project.typed_targets().is_empty() {
            git.red_at_base.clear();
        }
        report.time.cause = start.elapsed();
        report.already_red.extend(git.red_at_base.iter().cloned());
        Ok(Self { project, options, monitor, git })
    }

    /// The targets in groups by their known or likely cause, the most promising first.
    pub fn groups(&self) -> Result<Vec<BTreeSet<TestName>>> {
        let mut groups: Vec<_> = self.git.causes.iter().map(|cause| cause.targets.clone()).collect();
        let others = &(&self.project.targets()? - &self.git.explained()) - &self.git.red_at_base;
        if groups.is_empty() || !others.is_empty() {
            groups.extend(self.project.groups_of(&others, Similarity::Loose));
        }
        Ok(groups)
    }

    pub fn warn_of_unrelated(&self, groups: &[Group]) {
        if groups.len() > 1 && groups.iter().any(|group| group.bug.cause.is_none()) {
            self.monitor.warn(Warning::TargetsGrouped(groups.len()));
        }
    }

    /// Builds the bug for one group of targets. It uses the faulty lines that the user named, or else locates them.
    pub fn explain(&self, targets: BTreeSet<TestName>) -> Result<LocatedBug> {
        let Self { project, options, monitor, git } = self;
        if let Some(marked) = project.marked_bug() {
            return on_marked_lines(project, targets, marked);
        }
        let (failures, mut lines) = located_lines(project, &targets, options, monitor)?;
        if !options.is_plain_formula() {
            git.weigh(&mut lines, &targets);
        }
        let cause = git.cause_of(&targets).cloned();
        let mut bug = LocatedBug {
            cause,
            ..LocatedBug::new(targets, failures, &options.errors, lines, project.snapshot().sources())
        };
        bug.lines.iter_mut().for_each(|line| line.changed = git.latest.has(&line.place.file, line.place.line));
        count_tests_of_lines(project, &mut bug);
        bug.order_hunks();
        Ok(bug)
    }
}

/// Builds a bug from the faulty lines that the user named. Every line gets the same score.
pub(crate) fn on_marked_lines(
    project: &Project,
    targets: BTreeSet<TestName>,
    marked: &MarkedBug,
) -> Result<LocatedBug> {
    let faulty = marked.lines_in(project.folder())?;
    let score = 1.0 / faulty.iter().map(|faulty| faulty.lines.len()).sum::<usize>() as f64;
    let mut places = Vec::new();
    for FaultyLines { file, lines } in &faulty {
        places.extend(lines.iter().map(|&line| Location {
            file: file.clone(),
            line,
            score,
            shares: [0.0; 3],
            baseline: 0.0,
        }));
    }
    let failures = [marked.failures.clone(), with_names(&project.failures(&targets))].concat();
    Ok(LocatedBug {
        lines: Suspect::all_of(places, project.snapshot().sources(), &failures),
        failures,
        targets,
        errors: marked.errors.clone(),
        faulty,
        features: Some(marked.analyse()?.bug),
        cause: None,
        test_counts: None,
    })
}

/// The targets' failures, and the lines that those and the coverage point to.
fn located_lines(
    project: &Project,
    targets: &BTreeSet<TestName>,
    options: &LocateOptions,
    monitor: &Monitor,
) -> Result<(Vec<Failure>, Vec<Location>)> {
    let own_failures = project.failures(targets);
    let clues = match project.has_coverage() {
        true => UserEvidence { coverage: &[], failures: &own_failures, targets: &[] },
        false if options.failures.is_empty() => {
            UserEvidence { coverage: &options.coverage, failures: &own_failures, targets: &[] }
        }
        false => {
            UserEvidence { coverage: &options.coverage, failures: &options.failures, targets: project.typed_targets() }
        }
    };
    let failures = clues.wanted_failures()?;
    let named_failures = with_names(&failures);
    // These targets run no main code, but other failing tests do. Text matching alone could still suggest lines, but
    // they would crowd out the lines of the groups that have coverage.
    if !project.runs_main_code(targets) && project.runs_main_code(&project.failing()) {
        return Ok((named_failures, Vec::new()));
    }

    let mut files = suspect_sources(project, options)?;
    let coverage = match project.coverage_of(targets, &mut files)? {
        Some(own) => Some(own),
        None => clues.readable_coverage(&options.bug_report, monitor)?,
    };
    let main_count = files.len();
    let tests: BTreeSet<_> = tests_of(&named_failures).chain(targets.iter().cloned()).collect();
    files.extend(project.snapshot().sources_of(&tests).into_iter().cloned());
    let mut lines = options.rank_lines(&files, coverage.as_ref(), &failures, monitor)?;
    // The locator falls back to the tests' own lines if it finds no main code. Drop those lines.
    lines.retain(|place| files[main_count..].iter().all(|test| test.name != place.file));
    Ok((named_failures, lines))
}

/// The main sources in the folders that the user named.
fn suspect_sources(project: &Project, options: &LocateOptions) -> Result<Vec<SourceFile>> {
    let folders: Vec<_> =
        options.source_folders.iter().map(|folder| path_in(project.folder(), folder)).collect::<Result<_>>()?;
    let is_wanted = |source: &&SourceFile| {
        folders.is_empty() || folders.iter().any(|folder| Path::new(&source.name).starts_with(folder))
    };
    let wanted = || project.snapshot().main_sources().iter().filter(is_wanted);
    if wanted().next().is_none() {
        let place = if folders.is_empty() { "the project".into() } else { folders.join(" or ") };
        refuse!("there is no .java file of the main code in {place}. Name the folder that holds the sources.");
    }
    limits::PROJECT.check(wanted().map(|source| source.text.len() as u64).sum())?;
    Ok(wanted().cloned().collect())
}

/// Records, for each of the bug's lines, how many targets and how many passing tests run it.
fn count_tests_of_lines(project: &Project, bug: &mut LocatedBug) {
    let Some(warm) = project.warm() else { return };
    let failing: FixedBitSet = warm.suite.failing_among(&bug.targets).into_iter().collect();
    let passing: FixedBitSet = warm.suite.with_status(TestStatus::Passed).collect();
    bug.test_counts = Some(TestCounts { failing: failing.count_ones(..), passing: passing.count_ones(..) });
    for suspect in &mut bug.lines {
        let line = warm.coverage.files.get(&suspect.place.file).and_then(|lines| lines.get(&suspect.place.line));
        suspect.failing_tests = line.map(|line| line.tests.intersection_count(&failing));
        suspect.passing_tests = line.map(|line| line.tests.intersection_count(&passing));
    }
}
