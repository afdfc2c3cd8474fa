//! The arguments that say how a project is tested, and the exit code that follows from its verdicts.

use std::process::ExitCode;

use anyhow::Result;
use fixpick_engine::{Baseline, Command, TestName, Tests, Verdict, seconds};

use crate::output;

#[derive(clap::Args)]
pub struct TestArguments {
    /// Runs all tests, and exits 0 when they pass. A shell reads it, in the copy's root
    #[arg(long, value_name = "COMMAND")]
    test: String,
    /// Runs first; a patch that does not compile is dropped
    #[arg(long, value_name = "COMMAND")]
    compile: Option<String>,
    /// Runs only the failing tests, before all of them
    #[arg(long, value_name = "COMMAND")]
    failing_test: Option<String>,
    /// A failing test that the patch must mend: Class, Class#method or pkg.Class#method [default: all that fail]
    #[arg(long, value_name = "TEST")]
    target: Vec<String>,
    /// Seconds for each command [default: until it is silent for five times the unpatched run, and at least 20]
    #[arg(long, value_name = "SECONDS")]
    timeout: Option<f64>,
}

impl TestArguments {
    pub fn tests(&self) -> Result<Tests> {
        let mut tests = Tests::new(Command::shell(&self.test));
        tests.compile = self.compile.as_deref().map(Command::shell);
        tests.failing = self.failing_test.as_deref().map(Command::shell);
        tests.targets = self.target.clone();
        tests.timeout = self.timeout.map(seconds).transpose()?;
        Ok(tests)
    }
}

pub fn note_tests<'a>(title: &str, tests: impl IntoIterator<Item = &'a TestName>) {
    const MOST_NAMED: usize = 5;
    let names: Vec<_> = tests.into_iter().map(TestName::to_string).collect();
    match names.len() {
        0 => {}
        count if count > MOST_NAMED => {
            output::note(format!("{title}: {} and {} more", names[..MOST_NAMED].join(", "), count - MOST_NAMED))
        }
        _ => output::note(format!("{title}: {}", names.join(", "))),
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
        ExitCode::from(crate::BAD_INPUT)
    } else {
        ExitCode::FAILURE
    }
}
