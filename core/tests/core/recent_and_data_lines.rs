//! Recently changed lines and static data are suspects too.

use fixpick_core::failure::Failure;
use fixpick_core::java::SourceFile;
use fixpick_core::locate::{ChangedLines, Location, with_data_lines};

use crate::support::assert_refused;

const PATH: &str = "src/main/java/shop/Units.java";
const DIFF: &str = "diff --git a/app/src/main/java/shop/Units.java b/app/src/main/java/shop/Units.java
--- a/app/src/main/java/shop/Units.java
+++ b/app/src/main/java/shop/Units.java
@@ -1,2 +1,3 @@
 one
+two
 three
@@ -19,3 +20,2 @@
 twenty
-gone
 next
";

fn located(scores: &[(usize, f64)]) -> Vec<Location> {
    let place = |&(line, score)| Location { file: PATH.into(), line, score, shares: [0.0; 3], baseline: 0.0 };
    scores.iter().map(place).collect()
}

fn order(lines: &[Location]) -> Vec<usize> {
    lines.iter().map(|place| place.line).collect()
}

fn changed(diff: &str) -> fixpick_core::Result<ChangedLines> {
    ChangedLines::of_diff(diff, [PATH, "src/main/java/other/Units.java"].into_iter())
}

#[test]
fn a_pasted_diff_gives_the_added_lines_and_the_line_after_a_removal() {
    let mut expected = ChangedLines::default();
    expected.add(PATH, [2, 21]);
    for diff in [DIFF.into(), DIFF.replace('\n', "\r\n"), format!("$ git diff\n{DIFF}$ "), DIFF.trim_end().into()] {
        assert_eq!(changed(&diff).unwrap(), expected, "{diff}");
    }
    assert_refused(changed("Units.java | 2 +-"), &["not a unified diff"]);
}

#[test]
fn a_changed_line_rises_and_a_cause_comes_first_even_if_no_test_runs_it() {
    let mut lines = located(&[(10, 0.5), (11, 0.3), (2, 0.15), (3, 0.05)]);
    changed(DIFF).unwrap().favour(&mut lines, ChangedLines::SHARE_OF_LATEST);
    assert_eq!(order(&lines), [2, 10, 11, 3]);
    assert!((lines.iter().map(|line| line.score).sum::<f64>() - 1.0).abs() < 1e-9);

    let mut cause = ChangedLines::default();
    cause.add(PATH, [40]);
    cause.put_first(&mut lines);
    assert_eq!(order(&lines), [40, 2, 10, 11, 3]);
}

#[test]
fn the_table_row_and_the_pattern_that_suspicious_lines_read_are_listed_and_a_lone_brace_is_not() {
    let text = r#"class Units {
        static final String[] NAMES = {
            "metre",
            "mile",
        };
        static final Pattern WORD = Pattern.compile("[a-z]");
        static final int UNREAD = 3;
        String name(int index) {
            check(WORD);
            return NAMES[index];
        }
    }"#;
    let files = [SourceFile { name: PATH.into(), text: text.into() }];
    let failures = [Failure { message: "expected:<yard> but was:<mile>".into(), ..Failure::default() }];
    let lines = with_data_lines(located(&[(10, 0.6), (11, 0.2), (9, 0.1)]), &files, &failures);
    assert_eq!(order(&lines), [10, 4, 3, 9, 6]);
}
