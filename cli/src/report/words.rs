//! The sentences that the text, Markdown and GitHub formats share.

use std::collections::HashSet;
use std::time::Duration;

use fixpick_core::failure::{Failure, simple_name};
use fixpick_core::text::counted;
use fixpick_engine::{Cause, FailedTest, LocatedBug, PassingPatch, Report, Suspect, TestCounts, TreeReport, Verdict};

/// Wraps text that comes from the user's project, so that an output format does not interpret it as markup.
pub type Quote = fn(&str) -> String;
/// The [`Quote`] that leaves text unchanged.
pub const PLAIN: Quote = str::to_string;

const LONGEST_MESSAGE: usize = 200;
const LONGEST_VALUE: usize = 80;
/// How many characters of two long values are shown before their first difference.
const SHARED_START: usize = 25;
/// The message for failing tests that have no suspicious line.
pub const NO_LINE: &str =
    "The failing tests run no line of the main sources. The fault may be in a test, a resource or an annotation.";

/// Truncates `text` to `most` characters, and adds "..." if anything was cut.
pub fn cut_to(most: usize, text: &str) -> String {
    text.char_indices().nth(most).map_or(text.into(), |(end, _)| format!("{}...", &text[..end]))
}

pub fn test_name(failure: &FailedTest) -> String {
    failure
        .test
        .as_ref()
        .map_or("A test that the output does not name".into(), |test| cut_to(LONGEST_MESSAGE, &test.to_string()))
}

/// The two values that an assertion compared. Long ones are shown from just before their first difference.
fn compared_values(FailedTest { error, message, .. }: &FailedTest) -> Option<[String; 2]> {
    let failure = Failure { error: error.clone(), message: message.clone(), ..Failure::default() };
    let (expected, actual) = failure.expected_and_actual()?;
    let same = expected.chars().zip(actual.chars()).take_while(|(a, b)| a == b).count();
    let skipped = if same > LONGEST_VALUE - SHARED_START { same - SHARED_START } else { 0 };
    Some([expected, actual].map(|value| {
        let rest: String = value.chars().skip(skipped).collect();
        format!("{}{}", if skipped > 0 { "..." } else { "" }, cut_to(LONGEST_VALUE, &on_one_line(&rest)))
    }))
}

fn on_one_line(text: &str) -> String {
    text.replace('\r', "\\r").replace('\n', "\\n")
}

/// A failure's exception class and message, on one line.
pub fn thrown(failure: &FailedTest) -> String {
    let message = on_one_line(failure.message.trim());
    let message = match compared_values(failure).filter(|_| message.chars().count() > LONGEST_MESSAGE) {
        Some([expected, actual]) => format!("expected <{expected}> but was <{actual}>"),
        None => cut_to(LONGEST_MESSAGE, &message),
    };
    format!("{}{}{message}", simple_name(&failure.error), if message.is_empty() { "" } else { ": " })
}

/// Picks at most `most` failures to show. Those that repeat an earlier exception and message come last.
pub fn most_informative(failures: &[FailedTest], most: usize) -> Vec<&FailedTest> {
    let mut seen = HashSet::new();
    let (new, repeated): (Vec<_>, Vec<_>) =
        failures.iter().partition(|failure| seen.insert((&failure.error, &failure.message)));
    new.into_iter().chain(repeated).take(most).collect()
}

/// A heading such as "2 tests fail". A count of 0 means that the test command failed without naming a test.
pub fn tests_fail(count: usize) -> String {
    match count {
        0 => "The test command fails".into(),
        1 => "1 test fails".into(),
        _ => format!("{count} tests fail"),
    }
}

/// Why a line is suspicious, as in "run by 2 of 2 failing tests and 3 of 905 passing; you changed it".
pub fn reason(suspect: &Suspect, bug: &LocatedBug) -> String {
    let mut reasons = Vec::new();
    if let (Some(TestCounts { failing, passing }), Some(red @ 1..), Some(green)) =
        (bug.test_counts, suspect.failing_tests, suspect.passing_tests)
    {
        reasons.push(format!("run by {red} of {} and {green} of {passing} passing", counted(failing, "failing test")));
    }
    reasons.extend(suspect.changed.then(|| "you changed it".into()));
    reasons.extend(suspect.threw.then(|| "it threw".into()));
    if !reasons.is_empty() {
        return reasons.join("; ");
    }
    let [execution, structure, meaning] = suspect.place.shares;
    match execution.max(structure).max(meaning) {
        0.0 if suspect.place.score > 0.0 => "you named it",
        0.0 => "nothing points to it",
        most if most == meaning => "its words match the failure's",
        most if most == structure => "the failing code calls or reads it",
        _ => "the stack traces or the coverage point to it",
    }
    .into()
}

/// The sentences that introduce the edits that broke the tests. They end in a colon, because the diff follows.
pub fn cause_heading(Cause { targets, base, hunks, commit, subject, .. }: &Cause, quote: Quote) -> String {
    let (tests, them) = if targets.len() == 1 { ("This test passes", "it") } else { ("These tests pass", "them") };
    let edits = match hunks.len() {
        1 => format!("This later edit broke {them}"),
        count => format!("These {count} later edits together broke {them}"),
    };
    let subject = quote(&format!("\"{}\"", cut_to(LONGEST_VALUE, subject)));
    match commit {
        Some(commit) => {
            format!("{tests} on the older code of commit {base:.7}.\n{edits}, in commit {commit:.7} ({subject}):")
        }
        None => format!("{tests} on the older code of commit {base:.7} ({subject}).\n{edits}:"),
    }
}

/// The first lines of the cause's diff, and then how many more there are.
pub fn cause_lines(cause: &Cause, most: usize) -> Vec<String> {
    let diff = cause.diff();
    let mut lines: Vec<_> = diff.lines().take(most).map(|line| cut_to(LONGEST_MESSAGE, line)).collect();
    let left_out = diff.lines().count() - lines.len();
    lines
        .extend((left_out > 0).then(|| format!("... and {}, listed by --json --full", counted(left_out, "more line"))));
    lines
}

/// The next step to suggest if the breaking edit is in a build file or a test, or looks deliberate. A patch cannot or
/// should not simply undo such an edit. `None` in all other cases.
pub fn step_for_cause(bug: &LocatedBug, quote: Quote) -> Option<String> {
    let cause = bug.cause.as_ref()?;
    if cause.is_in_build_file {
        return Some("undo that edit yourself, or adapt the code to it. Fixpick does not patch build files.".into());
    }
    if cause.is_in_tests {
        return Some(
            "that edit is to a test, which Fixpick does not patch. If it is right, change the main code to match."
                .into(),
        );
    }
    let values = |failure: &FailedTest| {
        let [expected, actual] = compared_values(failure)?.map(|value| quote(&format!("<{value}>")));
        Some(format!(" {} expects {expected}, and now gets {actual}.", quote(&test_name(failure))))
    };
    let values = bug.failed_tests().iter().find_map(values).unwrap_or_default();
    cause
        .looks_deliberate
        .then(|| format!("check whether the test is out of date, since the edit looks deliberate.{values}"))
}

/// The patches to show: the one that combines all groups' patches if there is one, or else each group's best.
pub fn best_patches(report: &Report) -> Vec<&PassingPatch> {
    let mut best: Vec<_> = report.patches.iter().collect();
    best.dedup_by_key(|patch| &patch.origin);
    best.truncate(if best.first().is_some_and(|first| first.origin.is_none()) { 1 } else { usize::MAX });
    best
}

/// Notes to read before applying the patch: whether it only undoes an edit, its cautions, and what still fails.
pub fn remarks_on(patch: &PassingPatch) -> Vec<String> {
    const UNDOES: &str =
        "This patch only undoes all or part of the edit that broke the tests. Your other edits are kept.";
    let undo = patch.proposal.undoes_change.then(|| UNDOES.to_string());
    let cautions = patch.proposal.cautions.iter().map(|caution| format!("Caution: {caution}"));
    undo.into_iter().chain(cautions).chain(patch.tests_left_failing()).collect()
}

/// The verdict on the user's own edits, as a sentence.
pub fn tree_verdict(report: &TreeReport) -> String {
    match (report.verdict, report.passed_count) {
        (Verdict::Passes, _) if !report.already_red.is_empty() => "The targets pass, and no other test broke.".into(),
        (Verdict::Passes, Some(count)) => format!("The build is green: {} passed.", counted(count, "test")),
        (Verdict::Passes, None) => "The tests pass.".into(),
        (Verdict::NoCompile, _) => "The project does not compile.".into(),
        (Verdict::Fails, _) => format!("The build is red: {}.", tests_fail(report.failures.len()).to_lowercase()),
        (Verdict::Inconclusive | Verdict::NotApplied, _) => "The result is inconclusive.".into(),
    }
}

/// Groups the failures of a checked working tree under headings. Headings with no failures are omitted.
pub fn tree_failures(report: &TreeReport) -> Vec<(&'static str, Vec<FailedTest>)> {
    let heading = |failure: &FailedTest| match &failure.test {
        Some(test) if report.broken_tests.contains(test) => "Broken by your edits",
        Some(test) if report.already_red.contains(test) => "Already red, and not a target",
        _ => "Failing",
    };
    let under =
        |wanted| (wanted, report.failures.iter().filter(|failure| heading(failure) == wanted).cloned().collect());
    let all: [(_, Vec<_>); 3] = ["Failing", "Broken by your edits", "Already red, and not a target"].map(under);
    all.into_iter().filter(|(_, failures)| !failures.is_empty()).collect()
}

/// Formats an age, as in "3 minutes ago".
pub fn ago(age: Duration) -> String {
    match age.as_secs() {
        seconds @ ..120 => format!("{} ago", counted(seconds as usize, "second")),
        seconds @ ..7_200 => format!("{} minutes ago", seconds / 60),
        seconds => format!("{} hours ago", seconds / 3_600),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn failure(message: String) -> FailedTest {
        FailedTest { test: None, error: "org.opentest4j.AssertionFailedError".into(), message, place: None }
    }

    #[test]
    fn a_long_message_is_shown_where_its_two_values_differ() {
        let start = "é".repeat(300);
        let shown = thrown(&failure(format!("expected: <{start}left> but was: <{start}right\n>")));
        let start = "é".repeat(SHARED_START);
        assert_eq!(shown, format!("AssertionFailedError: expected <...{start}left> but was <...{start}right\\n>"));
        assert_eq!(thrown(&failure(String::new())), "AssertionFailedError");
    }
}
