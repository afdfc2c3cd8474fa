//! The arguments that say how a project is tested, and the exit code that follows from its verdicts.

use std::process::ExitCode;

use anyhow::Result;
use fixpick_engine::{Baseline, Command, Discovery, TestName, Tests, Verdict, seconds};

use crate::output;

#[derive(clap::Args)]
pub struct TestArguments {
    /// For any other build than Maven or Gradle: runs all tests, and exits 0 when they pass. A shell reads it
    #[arg(long, value_name = "COMMAND")]
    test: Option<String>,
    /// With --test: runs first, and a patch that does not compile is dropped
    #[arg(long, value_name = "COMMAND", requires = "test")]
    compile: Option<String>,
    /// With --test: runs only the failing tests, before all of them
    #[arg(long, value_name = "COMMAND", requires = "test")]
    failing_test: Option<String>,
    /// A failing test that the patch must mend: Class, Class#method or pkg.Class#method [default: all that fail]
    #[arg(long, value_name = "TEST")]
    pub target: Vec<String>,
    /// Seconds for each build or command [default: until it is silent for five times the unpatched run, and at least 20;
    /// an hour for the first run of Maven or Gradle]
    #[arg(long, value_name = "SECONDS")]
    timeout: Option<f64>,
    /// Test every patch with Maven or Gradle itself, and not in a warm JVM
    #[arg(long, conflicts_with = "test")]
    real_build: bool,
}

impl TestArguments {
    /// `None` if the build is to be discovered.
    pub fn commands(&self) -> Result<Option<Tests>> {
        let Some(all) = &self.test else { return Ok(None) };
        let mut tests = Tests::new(Command::shell(all));
        tests.compile = self.compile.as_deref().map(Command::shell);
        tests.failing = self.failing_test.as_deref().map(Command::shell);
        tests.targets = self.target.clone();
        tests.timeout = self.timeout.map(seconds).transpose()?;
        Ok(Some(tests))
    }

    pub fn discovery(&self) -> Result<Discovery> {
        let mut discovery = discovery(self.timeout)?;
        discovery.uses_warm_jvm = !self.real_build;
        Ok(discovery)
    }
}

pub fn discovery(timeout: Option<f64>) -> Result<Discovery> {
    let mut discovery = Discovery::default();
    discovery.timeout = timeout.map(seconds).transpose()?;
    discovery.longest_test = discovery.timeout.unwrap_or(discovery.longest_test);
    Ok(discovery)
}

/// The first few.
pub fn named<'a>(tests: impl IntoIterator<Item = &'a TestName>) -> String {
    joined(tests, ", ")
}

/// A heading for the lines behind these tests.
pub fn failing<'a>(tests: impl IntoIterator<Item = &'a TestName>) -> String {
    format!("Failing: {}", joined(tests, "\n         "))
}

fn joined<'a>(tests: impl IntoIterator<Item = &'a TestName>, separator: &str) -> String {
    const MOST_NAMED: usize = 5;
    let names: Vec<_> = tests.into_iter().map(TestName::to_string).collect();
    if names.len() > MOST_NAMED {
        format!("{} and {} more", names[..MOST_NAMED].join(separator), names.len() - MOST_NAMED)
    } else {
        names.join(separator)
    }
}

pub fn note_tests<'a>(title: &str, tests: impl IntoIterator<Item = &'a TestName>) {
    let names = named(tests);
    if !names.is_empty() {
        output::note(format!("{title}: {names}"));
    }
}

pub fn note_baseline(baseline: &Baseline) {
    note_tests("Must pass", &baseline.targets);
    note_tests("Already red, and may stay so", &baseline.already_red);
}

/// 0 if something passes, 2 if nothing could be judged, and otherwise 1. `None` stands for a tool with no patch.
pub fn exit_code(verdicts: &[Option<Verdict>]) -> ExitCode {
    if verdicts.contains(&Some(Verdict::Passes)) {
        ExitCode::SUCCESS
    } else if !verdicts.is_empty() && verdicts.iter().all(|verdict| *verdict == Some(Verdict::Inconclusive)) {
        ExitCode::from(crate::output::BAD_INPUT)
    } else {
        ExitCode::FAILURE
    }
}
