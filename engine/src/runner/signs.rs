//! Finds signs in a build's console output: compile errors, test counts, refused writes and a broken environment.

use std::sync::LazyLock;

use regex_lite::Regex;

use crate::output::tail;

/// Messages that show that a command failed before any test could run.
const BROKEN_HARNESS: [&str; 24] = [
    "Could not find or load main class",
    "Could not create the Java Virtual Machine",
    "Error occurred during initialization of VM",
    "Unable to access jarfile",
    "UnsupportedClassVersionError",
    "JAVA_HOME",
    "Could not find class [",
    "Could not resolve",
    "could not be resolved",
    "Could not transfer artifact",
    "Non-resolvable parent POM",
    "there is no POM in this directory",
    "Unknown lifecycle phase",
    "No tests were executed",
    "No tests matching pattern",
    "No tests found",
    "does not contain a Gradle build",
    "not found in root project",
    "build.xml does not exist",
    "does not exist in the project",
    "command not found",
    "No such file or directory",
    "Permission denied",
    "No space left on device",
];

/// Messages that show a problem with the machine or the compiler, at any point in a run.
const MACHINE_TROUBLE: [&str; 5] = [
    "No space left on device",
    "Disk quota exceeded",
    "There is insufficient memory for the Java Runtime Environment",
    "An exception has occurred in the compiler",
    "The system is out of resources",
];

/// The totals in a test runner's closing summary.
#[derive(Debug, Clone, Copy)]
pub(super) struct ClosingCount {
    pub run: usize,
    pub failed: usize,
}

fn short(line: &str) -> &str {
    let line = line.trim();
    &line[..line.floor_char_boundary(300)]
}

/// The first line that shows that the command could not start its tests.
pub(super) fn broken_harness(output: &str) -> Option<&str> {
    let is_sign = |line: &&str| BROKEN_HARNESS.iter().any(|sign| line.contains(sign));
    // A test's own exception may use the same words: "FileNotFoundException: a.txt (No such file or directory)".
    output
        .lines()
        .filter(|line| !line.contains("NotFoundException") && !line.contains("IOException"))
        .find(is_sign)
        .map(short)
}

/// The first line that reports a full disk, a lack of memory or a compiler crash.
pub(crate) fn machine_trouble(output: &str) -> Option<&str> {
    output.lines().find(|line| MACHINE_TROUBLE.iter().any(|sign| line.contains(sign))).map(short)
}

/// The first line in which the JVM, javac or a shell command reports that a write was refused.
pub(crate) fn refused_write(output: &str) -> Option<&str> {
    let is_sign = |line: &&str| {
        // Linux uses the first wording, and macOS the second. A test's own message may contain these words too, so they
        // count only after a colon or in brackets, on a line about a file.
        let has_systems_words = ["Permission denied", "Operation not permitted"].iter().any(|words| {
            let is_about_a_file = line.contains('/') || line.contains("java.io.IOException");
            is_about_a_file && (line.contains(&format!(": {words}")) || line.contains(&format!("({words})")))
        });
        has_systems_words
            || line.contains("java.nio.file.AccessDeniedException")
            || line.contains("error while writing")
    };
    output.lines().find(is_sign).map(|line| short(line).trim_start_matches("Suppressed: "))
}

/// Whether Maven or Gradle reports that the test JVM exited before the tests had finished.
pub(crate) fn has_test_jvm_ended(output: &str) -> bool {
    let is_gradles = |line: &str| line.contains("Gradle Test Executor") && line.contains("non-zero exit value");
    output.lines().any(|line| line.contains("forked VM terminated") || is_gradles(line))
}

/// The lines in which Maven or Gradle says why it gave up.
pub(crate) fn complaint(output: &str) -> String {
    const MOST_LINES: usize = 10;
    let lines = output.lines().rev().take(2_000).collect::<Vec<_>>().into_iter().rev();
    let is_start = |line: &str| line.starts_with("* What went wrong") || line.starts_with("[ERROR] Failed to execute");
    let is_end = |line: &str| line.starts_with("* Try:") || line.contains("[Help 1]") && !is_start(line);
    let mut own: Vec<_> = lines.clone().skip_while(|line| !is_start(line)).take_while(|line| !is_end(line)).collect();
    if own.is_empty() {
        own = lines.filter(|line| line.starts_with("[ERROR]") || line.starts_with("[FATAL]")).collect();
    }
    own.retain(|line| line.trim() != "[ERROR]" && !line.to_lowercase().contains("re-run maven"));
    own.truncate(MOST_LINES);
    if own.is_empty() { tail(output) } else { tail(&own.join("\n")) }
}

/// The first compile error in the output. The pattern covers several languages, since javac translates "error".
pub(crate) fn compile_error(output: &str) -> Option<&str> {
    static JAVAC: LazyLock<Regex> = LazyLock::new(|| {
        Regex::new(r"\.java:\d+: (error|Fehler|エラー|错误)|ERROR.*\.java:\[\d+").expect("a fixed pattern")
    });
    let is_build_tools = |line: &&str| {
        ["COMPILATION ERROR", "Compilation failed", "Compile failed;"].iter().any(|sign| line.contains(sign))
    };
    let from_javac = output.lines().find(|line| line.contains(".java:") && JAVAC.is_match(line));
    let without_folders =
        |line: &'_ str| line.find(".java:").and_then(|end| line[..end].rfind('/')).map_or(0, |slash| slash + 1);
    from_javac.map(|line| &line[without_folders(line)..]).or_else(|| output.lines().find(is_build_tools)).map(short)
}

/// The sum of all test summaries in the output. Surefire's lines for single classes are skipped if it prints a total
/// too.
pub(super) fn summary(output: &str) -> Option<ClosingCount> {
    static COUNTS: LazyLock<Regex> = LazyLock::new(|| {
        let runners = [
            r"[Tt]ests run: (\d+),(?: Passes: \d+,)? +Failures: (\d+)(?:, Errors: (\d+))?",
            r"(\d+) tests? completed, (\d+) failed",
            r"OK \((\d+) tests?\)",
        ];
        Regex::new(&runners.join("|")).expect("a fixed pattern")
    });
    let lines: Vec<_> = output
        .lines()
        .filter(|line| ["ests run: ", " completed, ", "OK ("].iter().any(|part| line.contains(part)))
        .collect();
    let has_totals = lines.iter().any(|line| !line.contains("Time elapsed"));
    let counted = lines.iter().filter(|line| !has_totals || !line.contains("Time elapsed"));
    let summaries = counted.filter_map(|line| {
        let found = COUNTS.captures(line)?;
        let mut numbers = found.iter().skip(1).flatten().filter_map(|number| number.as_str().parse::<u32>().ok());
        Some(ClosingCount { run: numbers.next()? as usize, failed: numbers.map(|number| number as usize).sum() })
    });
    summaries.reduce(|sum, next| ClosingCount { run: sum.run + next.run, failed: sum.failed + next.failed })
}
