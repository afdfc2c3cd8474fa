//! Diagnoses why a build's first run is unusable, with a message that says what to fix.

use std::time::Duration;

use fixpick_core::failure;
use fixpick_core::text::file_name;

use crate::process::Ending;
use crate::runner::{TestRun, signs};
use crate::suite::{MainSources, Suite};

const UNREACHABLE: [&str; 7] = [
    "Could not resolve",
    "could not be resolved",
    "Could not transfer artifact",
    "Could not find artifact",
    "Non-resolvable",
    "Failed to collect dependencies",
    "was not found in any of the following sources",
];
const WRONG_JDK: [&str; 7] = [
    "invalid target release",
    "invalid source release",
    "not supported. Use",
    "is no longer supported",
    "release version",
    "Unsupported class file major version",
    "Cannot find a Java installation",
];

/// Whether the build failed with an error that mentions git, which suggests that it needs the repository.
pub(super) fn misses_git(run: &TestRun) -> bool {
    let complaint = signs::complaint(&run.output).to_lowercase();
    let is_about_git = complaint.split(|c: char| !c.is_alphanumeric()).any(|word| word.ends_with("git"));
    matches!(run.ending, Ending::Exited(1..)) && is_about_git
}

pub(super) struct Problem {
    pub message: String,
    /// The compiler's first error, if the project does not compile.
    pub compile_error: Option<String>,
}

impl From<String> for Problem {
    fn from(message: String) -> Self {
        Self { message, compile_error: None }
    }
}

/// Why this run is unusable. `None` if the tests ran to completion, whether they passed or failed.
pub(super) fn problem(run: &TestRun, suite: &Suite, sources: &MainSources, longest_test: Duration) -> Option<Problem> {
    if suite.has_hung || run.ending == Ending::TimedOut {
        return Some(hang(run, suite, sources, longest_test).into());
    }
    if let Some(failure) = run.failures.iter().find(|failure| failure.error.ends_with("TestSuiteExecutionException")) {
        return Some(
            format!("Gradle cannot start the tests. Fix this error, then run fixpick again: {}", failure.message)
                .into(),
        );
    }
    let has_run_tests = run.count.unwrap_or(0) > 0;
    if run.ending == Ending::Exited(0) {
        let advice = "the build ran no test. Check that it does not skip them, or pass your own test command to repair \
                      or check with --test.";
        return (!has_run_tests).then(|| advice.to_string().into());
    }
    let complaint = signs::complaint(&run.output);
    let says_any = |signs: &[&str]| signs.iter().any(|sign| complaint.contains(sign));
    let message = if let Ending::NotStarted(reason) = &run.ending {
        reason.clone()
    } else if run.ending.may_be_by_signal() {
        "the build was stopped by a signal.".into()
    } else if let Some(trouble) = signs::machine_trouble(&run.output).filter(|_| run.failed.is_empty()) {
        format!("the build failed for a reason outside the project's code: {trouble}")
    } else if says_any(&WRONG_JDK) {
        format!("the project does not compile with this JDK. Set JAVA_HOME to the one that it needs.{complaint}")
    } else if says_any(&UNREACHABLE) {
        format!(
            "the build cannot resolve a dependency. Check its name, the network and the repositories' settings.{complaint}"
        )
    } else if complaint.to_lowercase().contains("compilation") {
        let first = signs::compile_error(&run.output).unwrap_or_default();
        let message = format!(
            "the project does not compile, so no test can run. Fix this error, then run fixpick again: \
             {first}{complaint}"
        );
        return Some(Problem { message, compile_error: Some(if first.is_empty() { complaint } else { first.into() }) });
    } else if run.failed.is_empty() {
        format!("the build fails, and not because of a test. Fix this error, then run fixpick again.{complaint}")
    } else {
        return None;
    };
    Some(message.into())
}

fn hang(run: &TestRun, suite: &Suite, sources: &MainSources, longest_test: Duration) -> String {
    let seconds = if suite.has_hung { longest_test } else { run.time }.as_secs();
    let what = match suite.unfinished.first() {
        Some(test) => format!("{test} was still running"),
        None if suite.has_hung => "no test had begun or ended".to_string(),
        None => "the build was still running".to_string(),
    };
    let failures = suite.hanging_trace.as_deref().and_then(|trace| failure::parse(trace).ok()).unwrap_or_default();
    let paths = sources.paths();
    let mut frames =
        failures.iter().flat_map(|failure| &failure.frames).filter(|frame| !frame.class.starts_with("java."));
    let place = frames.find(|frame| paths.iter().any(|path| file_name(path) == frame.file));
    let place = place.map_or(String::new(), |frame| format!(", at {}:{}", frame.file, frame.line));
    format!(
        "the tests hang or time out: after {seconds} s, {what}{place}. If they are only slow, raise \
         --timeout. Fixpick could not stop the test, so if it never ends, give the test a time limit of its own, so that it fails. \
         JUnit 5's @Timeout needs threadMode = SEPARATE_THREAD for that."
    )
}
