//! The text format: the failing tests, the edit that broke them and the suspicious lines, cut to fit on one screen.

use annotate_snippets::{AnnotationKind, Level, Renderer, Snippet};
use fixpick_core::text::counted;
use fixpick_engine::{FailedTest, LocatedBug, Suspect, TreeReport, Verdict};

use super::tables;
use super::words::{self, PLAIN};
use crate::test_arguments::named;

const GROUPS_SHOWN: usize = 3;
const FAILURES_OF_A_CHECK: usize = 5;

/// Limits on how much is shown for one group of failing tests.
#[derive(Clone, Copy)]
struct GroupLimits {
    failures: usize,
    diff_lines: usize,
    suspects: usize,
    /// How many suspicious lines are shown if the breaking edit is known. Its diff already shows the code.
    suspects_of_a_cause: usize,
    /// Whether the lines before and after a suspicious line are shown too.
    has_neighbours: bool,
}

const FOR_THE_ONLY_GROUP: GroupLimits =
    GroupLimits { failures: 3, diff_lines: 12, suspects: 3, suspects_of_a_cause: 1, has_neighbours: true };
const FOR_ONE_OF_SEVERAL: GroupLimits =
    GroupLimits { failures: 1, diff_lines: 6, suspects: 1, suspects_of_a_cause: 0, has_neighbours: false };

/// Describes each group of failing tests: its failures, the breaking edit and the most suspicious lines. With
/// `table_rows`, no group is left out, and each lists that many lines in a table instead of as code snippets.
pub fn diagnosis(bugs: &[&LocatedBug], table_rows: Option<usize>) -> String {
    let room = if bugs.len() == 1 { FOR_THE_ONLY_GROUP } else { FOR_ONE_OF_SEVERAL };
    let (shown, others) = bugs.split_at(if table_rows.is_some() { bugs.len() } else { bugs.len().min(GROUPS_SHOWN) });
    let title = |number| if bugs.len() > 1 { format!("Group {number} of {}: ", bugs.len()) } else { String::new() };
    let mut parts: Vec<_> =
        shown.iter().zip(1..).map(|(bug, number)| title(number) + &group(bug, room, table_rows)).collect();
    if !others.is_empty() {
        let tests = others.iter().map(|bug| bug.targets.len()).sum();
        let (groups, tests) = (counted(others.len(), "more group"), counted(tests, "failing test"));
        parts.push(format!("Not shown: {groups}, with {tests}. fixpick locate --top 5 shows them all."));
    }
    parts.join("\n\n")
}

fn group(bug: &LocatedBug, room: GroupLimits, table_rows: Option<usize>) -> String {
    let failures = bug.failed_tests();
    let mut parts = vec![format!("{}.{}", words::tests_fail(failures.len()), failure_list(&failures, room.failures))];
    if let Some(cause) = &bug.cause {
        let lines = words::cause_lines(cause, room.diff_lines);
        parts.push(format!("{}\n  {}", words::cause_heading(cause, PLAIN), lines.join("\n  ")));
    }
    let suspects = if bug.cause.is_some() { room.suspects_of_a_cause } else { room.suspects };
    // The lines that a test runs say little if a build file or the test itself is the cause.
    let is_elsewhere = bug
        .cause
        .as_ref()
        .is_some_and(|cause| !bug.lines.first().is_some_and(|line| line.changed) || cause.is_in_tests);
    match table_rows {
        _ if bug.lines.is_empty() => parts.extend(bug.cause.is_none().then(|| words::NO_LINE.into())),
        Some(rows) => parts.push(tables::table(tables::first(&bug.lines, rows))),
        None if is_elsewhere => {}
        None => {
            parts.extend(bug.lines.iter().take(suspects).zip(1..).map(|(line, rank)| snippet(line, rank, bug, room)))
        }
    }
    parts.join(if room.has_neighbours { "\n\n" } else { "\n" })
}

/// Lists at most `most` failures. Each entry starts with a line break, so that the list can follow a heading.
fn failure_list(failures: &[FailedTest], most: usize) -> String {
    let shown = words::most_informative(failures, most);
    let entry = |failure: &&FailedTest| format!("\n  {}\n    {}", words::test_name(failure), words::thrown(failure));
    let more = (failures.len() > shown.len())
        .then(|| format!("\n  and {} more, which --json lists", failures.len() - shown.len()));
    shown.iter().map(entry).chain(more).collect()
}

fn snippet(suspect: &Suspect, rank: usize, bug: &LocatedBug, room: GroupLimits) -> String {
    let [before, line, after] = &suspect.excerpt;
    let is_shown = |neighbour: &&String| room.has_neighbours && !neighbour.trim().is_empty();
    let before = Some(before).filter(is_shown).map_or(String::new(), |before| format!("{before}\n"));
    let after = Some(after).filter(is_shown).map_or(String::new(), |after| format!("\n{after}"));
    let start = before.len() + line.len() - line.trim_start().len();
    let annotation = AnnotationKind::Primary.span(start..start + line.trim().len()).label(words::reason(suspect, bug));
    let snippet = Snippet::source(format!("{before}{line}{after}"))
        .path(&suspect.place.file)
        .line_start(suspect.place.line - usize::from(!before.is_empty()))
        .fold(false)
        .annotation(annotation);
    let method = suspect.method.as_deref().unwrap_or(fixpick_core::text::file_name(&suspect.place.file));
    let title = Level::NOTE.with_name(format!("Suspect {rank}")).primary_title(format!("in {method}"));
    let rendered = Renderer::plain().render(&[title.element(snippet)]);
    // Drop the empty gutter lines, which would take a third of the snippet's height.
    rendered.lines().filter(|line| line.trim() != "|").collect::<Vec<_>>().join("\n")
}

/// The result of `fixpick check` on the working tree: the verdict, and which tests the user's edits fixed or broke.
pub fn checked_tree(report: &TreeReport) -> String {
    let mut parts = vec![words::tree_verdict(report)];
    parts.extend((!report.reason.is_empty()).then(|| format!("Why: {}", report.reason)));
    if !report.mended.is_empty() {
        parts.push(format!("Fixed ({}): {}", report.mended.len(), named(&report.mended)));
    }
    for (heading, failures) in words::tree_failures(report) {
        parts.push(format!("{heading} ({}):{}", failures.len(), failure_list(&failures, FAILURES_OF_A_CHECK)));
    }
    if report.verdict == Verdict::Fails && !report.failures.is_empty() {
        parts.push(
            "Next: edit and run fixpick check again, or run fixpick locate to update the list of suspicious lines."
                .into(),
        );
    }
    parts.join("\n\n")
}
