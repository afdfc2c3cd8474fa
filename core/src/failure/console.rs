//! Reads failures from the console output of test runners.

use super::dialects::{DIALECTS, Recognised};
use super::log::lines_of;
use super::{Failure, qualify, unnamed};
use crate::error::{Result, bail};

const CRASH_ADVICE: &str = "It crashed, ran out of memory or called System.exit, so it left no error or trace to read.";

#[derive(Default)]
pub(super) struct Console {
    pub failures: Vec<Failure>,
    pub warnings: Vec<String>,
    /// Whether a runner reported that its tests passed.
    pub is_green: bool,
}

pub(super) fn read(output: &str) -> Result<Console> {
    let (lines, mut findings) = (lines_of(output), Recognised::default());
    for dialect in DIALECTS {
        dialect(&lines, &mut findings);
    }
    let Recognised { named, crash, compile_error, passed_up_to, unfinished } = findings;
    // If a runner has named the failed tests, any trace without a test name is only log output.
    if !named.failures.is_empty() {
        let warning = crash.map(|crash| format!("The tests' JVM ended early ({crash}). {CRASH_ADVICE}"));
        return Ok(Console { failures: named.failures, warnings: Vec::from_iter(warning), is_green: false });
    }
    if let Some(crash) = crash {
        bail!("the tests' JVM ended before a failure was reported ({crash}). {CRASH_ADVICE}");
    }
    if let Some(line) = compile_error {
        bail!("this is a compile error, not a test failure ({line}). Make the code compile, then run its tests.");
    }
    let mut failures = unnamed::failures(&lines[passed_up_to..]);
    let is_one_name = !output.is_empty() && output.chars().all(|c| c.is_alphanumeric() || "._$".contains(c));
    if failures.is_empty() && is_one_name {
        failures.push(Failure { error: qualify(output, &[]), ..Failure::default() });
    }
    if let (true, Some(class)) = (failures.is_empty(), unfinished) {
        bail!(
            "no failed test was found: the output ends while {class} is running. It may hang, or the run was stopped."
        );
    }
    Ok(Console { failures, warnings: Vec::new(), is_green: passed_up_to > 0 })
}
