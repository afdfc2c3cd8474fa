//! Detects summary lines in which a runner reports that its tests passed. Traces above such a line are only log output.

use super::common::Recognised;
use crate::failure::log::LogLine;
use crate::failure::{Frame, pattern};

const IDE_SUCCESS: &str = "Process finished with exit code 0";

pattern!(
    COUNTS = r"[Tt]ests run: \d+,(?: Passes: \d+,)? +Failures: (\d+)(?:, Errors: (\d+))?|^\[ +(\d+) (?:tests|containers) failed"
);

pub(super) fn read(lines: &[LogLine], findings: &mut Recognised) {
    let verdict = |line: &LogLine| has_passed(&line.text).or((line.text == IDE_SUCCESS).then_some(true));
    let mut verdicts: Vec<_> = lines.iter().map(verdict).collect();
    // Exit code 0 is trusted only if a trace shows a test. An ordinary program may print an exception and still
    // succeed.
    let is_in_test = |line: &LogLine| Frame::parse(&line.text).is_some_and(|frame| frame.is_in_test());
    if lines.iter().any(|line| line.text == IDE_SUCCESS) && !lines.iter().any(is_in_test) {
        verdicts.clear();
    }
    if !verdicts.contains(&Some(false)) {
        findings.passed_up_to = verdicts.iter().rposition(Option::is_some).map_or(0, |last| last + 1);
    }
}

fn has_passed(line: &str) -> Option<bool> {
    if line.starts_with("OK (") || line.starts_with("BUILD SUCCESS") {
        return Some(true);
    }
    if !line.contains("ests run: ") && !line.contains("s failed") {
        return None;
    }
    Some(COUNTS.captures(line)?.iter().skip(1).flatten().all(|count| count.as_str() == "0"))
}
