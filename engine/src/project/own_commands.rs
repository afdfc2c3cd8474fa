//! The first run of a project that is tested with the user's own commands.

use std::collections::BTreeSet;
use std::path::Path;
use std::sync::Arc;
use std::time::Duration;

use fixpick_core::change::Change;

use super::first_run::{FirstRun, snapshot_of};
use super::{ProjectOptions, targets};
use crate::confinement::Confinement;
use crate::error::refuse;
use crate::output::tail;
use crate::process::{self, Ending};
use crate::runner::{TestRun, chain, signs};
use crate::validate::{Harness, LONGEST_RUN};
use crate::workspace::{LeftOut, WorkingCopy};
use crate::{Error, Event, Monitor, Result, TestCommands, Warning, files};

/// Copies the project, and runs every command without a patch. Fails unless the tests run and some of them fail.
pub(super) fn first_run(
    folder: &Path,
    mut commands: TestCommands,
    options: &ProjectOptions,
    confinement: Option<Arc<Confinement>>,
    monitor: &Monitor,
) -> Result<FirstRun> {
    if !options.targets.is_empty() || commands.failing.is_some() {
        commands.all.keep_going();
    }
    chain::watch_last_step(&mut commands.all);
    options.unpatched_log.iter().try_for_each(|log| files::check_writable(log))?;
    let run_on = |snapshot| {
        let harness = Harness::new(Arc::new(snapshot), commands.clone(), options.timeout, None, confinement.clone());
        run_in(harness, options, monitor)
    };
    let snapshot = snapshot_of(folder, &LeftOut::for_arguments(commands.arguments()), options, monitor)?;
    let is_partial = snapshot.is_partial;
    monitor.emit(Event::CheckingUnpatched);
    let mut first = run_on(snapshot);
    let is_doubtful = match &first {
        Ok(first) => first.run.failed.is_empty() && first.time.is_some(),
        Err(error) => *error != Error::Cancelled,
    };
    // The commands may need a folder that the snapshot left out, so try again with a full copy.
    if is_partial && is_doubtful {
        first = run_on(snapshot_of(folder, &LeftOut::default(), options, monitor)?);
    }
    let first = first?;
    let output = tail(&first.run.output);
    if first.time.is_none() {
        monitor.warn(Warning::UnpatchedTimeOut(options.timeout.unwrap_or(LONGEST_RUN)));
    } else if first.run.failures.is_empty() && first.run.failed.is_empty() && !output.is_empty() {
        monitor.warn(Warning::NoFailedTestNamed { output });
    }
    Ok(first)
}

fn run_in(mut harness: Harness, options: &ProjectOptions, monitor: &Monitor) -> Result<FirstRun> {
    if let Some(log) = &options.unpatched_log {
        files::write(log, b"")?;
    }
    let (Runs { compile_time, of_targets, all }, maven_repository) = harness.in_copy(&Change::default(), |copy| {
        let runs = Runs::of(&harness.unconfined_commands(), copy, options, monitor)?;
        Ok((runs, harness.commands.maven_repository(copy, &*harness.snapshot)))
    })?;
    harness.maven_repository = maven_repository;
    let runs = || of_targets.iter().chain([&all]);
    let has_finished = runs().all(|run| run.ending != Ending::TimedOut);
    let time = has_finished.then(|| runs().map(|run| run.time).fold(compile_time, Duration::max));
    let default_targets = match &of_targets {
        Some(of_targets) if options.targets.is_empty() => targets::failing_under_both(&of_targets.failed, &all.failed)?,
        _ => all.failed.clone(),
    };
    let (flaky, coverage_time) = (BTreeSet::new(), Duration::ZERO);
    Ok(FirstRun {
        harness,
        run: all,
        time,
        default_targets,
        flaky,
        not_run: Vec::new(),
        warm: None,
        coverage_time,
        logs: None,
        made: None,
    })
}

/// One run of each command.
struct Runs {
    compile_time: Duration,
    of_targets: Option<TestRun>,
    all: TestRun,
}

impl Runs {
    fn of(commands: &TestCommands, copy: &WorkingCopy, options: &ProjectOptions, monitor: &Monitor) -> Result<Self> {
        let (limit, log) = (options.timeout.unwrap_or(LONGEST_RUN).into(), options.unpatched_log.as_deref());
        let mut compile_time = Duration::ZERO;
        if let Some(compile) = &commands.compile {
            let run = process::run(compile, copy, limit, log, monitor);
            match run.ending {
                Ending::Exited(0) => compile_time = run.time,
                Ending::Cancelled => return Err(Error::Cancelled),
                Ending::TimedOut => return Err(broken("the compile command times out", &run.output)),
                _ => return Err(does_not_compile(&run.output)),
            }
        }
        let of_targets = commands.failing.as_ref().map(|failing| TestRun::of(failing, copy, limit, log, monitor));
        if let Some(run) = &of_targets {
            check_has_run(run, "the --failing-test command")?;
            if run.is_green() {
                refuse!("the --failing-test command passes without any patch. Check that it runs the tests that fail.");
            }
        }
        let all = TestRun::of(&commands.all, copy, limit, log, monitor);
        check_has_run(&all, "the test command")?;
        if all.is_green() {
            return Err(Error::NothingToRepair);
        }
        Ok(Self { compile_time, of_targets, all })
    }
}

fn broken(problem: &str, output: &str) -> Error {
    Error::Harness(format!("{problem} without a patch, so no patch can be judged.{}", tail(output)))
}

fn does_not_compile(output: &str) -> Error {
    Error::DoesNotCompile {
        message: broken("the project does not compile", output).to_string(),
        complaint: signs::compile_error(output).map_or_else(|| tail(output), String::from),
    }
}

/// Fails unless the tests actually ran. Otherwise every patch would wrongly seem to fail.
fn check_has_run(run: &TestRun, command: &str) -> Result<()> {
    if run.ending == Ending::Cancelled {
        return Err(Error::Cancelled);
    }
    if let Some(harness_failure) = run.harness_failure() {
        let harness_failure = harness_failure.trim_end_matches('.');
        return Err(Error::Harness(format!(
            "{command} {harness_failure}. No patch can be judged.{}",
            tail(&run.output)
        )));
    }
    match run.compile_error() {
        Some(_) => Err(does_not_compile(&run.output)),
        None => Ok(()),
    }
}
