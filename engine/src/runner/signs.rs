//! What a build's console output gives away besides failed tests.

use std::sync::LazyLock;

use regex_lite::Regex;

/// Lines with which a command fails before any test could run.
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

/// A runner's closing count.
#[derive(Debug, Clone, Copy)]
pub(super) struct ClosingCount {
    pub run: usize,
    pub failed: usize,
}

fn short(line: &str) -> &str {
    let line = line.trim();
    &line[..line.floor_char_boundary(300)]
}

pub(super) fn broken_harness(output: &str) -> Option<&str> {
    let is_sign = |line: &&str| BROKEN_HARNESS.iter().any(|sign| line.contains(sign));
    // An exception that a test met may say the same, as in "FileNotFoundException: a.txt (No such file or directory)".
    output
        .lines()
        .filter(|line| !line.contains("NotFoundException") && !line.contains("IOException"))
        .find(is_sign)
        .map(short)
}

/// javac's word for an error depends on the locale.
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

/// The sum of all closing counts. Surefire's lines for single classes are left out, since it sums them itself.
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
