//! The `github` format: workflow commands for GitHub Actions, which appear as annotations on a pull request's lines.

use std::path::{Path, PathBuf};

use fixpick_core::text::decode;
use fixpick_engine::{LocatedBug, Report, TreeReport, Validation, Verdict, path_in};

use super::words::{self, PLAIN};

/// GitHub shows at most this many errors for one step, and the same number of warnings.
const MOST_ANNOTATIONS: usize = 10;
const FAILURES_SHOWN: usize = 3;
const SUSPECTS_SHOWN: usize = 3;
const LONGEST_PATCH: usize = 4_000;

struct Annotation {
    /// `error`, `warning` or `notice`.
    level: &'static str,
    /// A file path relative to the project, and a line number.
    place: Option<(String, usize)>,
    title: String,
    message: String,
}

fn escaped(text: &str) -> String {
    text.replace('%', "%25").replace('\r', "%0D").replace('\n', "%0A")
}

fn escaped_property(text: &str) -> String {
    escaped(text).replace(':', "%3A").replace(',', "%2C")
}

/// Formats each annotation as a workflow command on its own line. GitHub expects paths relative to the repository's
/// root, and the project may be in a subfolder, so paths are converted.
fn commands(annotations: impl IntoIterator<Item = Annotation>, project: &Path) -> String {
    let root = std::env::var_os("GITHUB_WORKSPACE").map_or(PathBuf::from("."), PathBuf::from);
    let command = |Annotation { level, place, title, message }| {
        let place = place.map_or(String::new(), |(file, line): (String, usize)| {
            let file = path_in(&root, &project.join(&file)).unwrap_or(file);
            format!("file={},line={},", escaped_property(&file), line.max(1))
        });
        format!("::{level} {place}title={}::{}", escaped_property(&title), escaped(&message))
    };
    annotations.into_iter().map(command).collect::<Vec<_>>().join("\n")
}

/// The annotations for a `locate` or `repair` report. Every group's first annotation comes before any group's second,
/// so that GitHub's limit drops the least important ones.
pub fn report(report: &Report, project: &Path) -> String {
    let mut ranked: Vec<_> =
        report.groups.iter().flat_map(|group| of_bug(&group.bug).into_iter().enumerate()).collect();
    ranked.sort_by_key(|(rank, _)| *rank);
    let patches = words::best_patches(report).into_iter().map(|patch| {
        let diff = words::cut_to(LONGEST_PATCH, &decode(&patch.proposal.change.to_diff()));
        let message = [words::remarks_on(patch), vec![diff]].concat().join("\n");
        Annotation {
            level: "notice",
            place: None,
            title: "A patch that passes the tests, and is unreviewed".into(),
            message,
        }
    });
    commands(ranked.into_iter().map(|(_, annotation)| annotation).take(MOST_ANNOTATIONS).chain(patches), project)
}

fn of_bug(bug: &LocatedBug) -> Vec<Annotation> {
    let failures = bug.failed_tests();
    let shown = words::most_informative(&failures, FAILURES_SHOWN).into_iter();
    let listed: String =
        shown.map(|failure| format!("\n{}: {}", words::test_name(failure), words::thrown(failure))).collect();
    let failing = format!("{}.{listed}", words::tests_fail(failures.len()));
    if let Some(cause) = &bug.cause {
        let title =
            if cause.hunks.len() == 1 { "This edit broke the tests" } else { "One of the edits that broke the tests" };
        let step = words::step_for_cause(bug, PLAIN).map_or(String::new(), |step| format!("\nNext: {step}"));
        let commit = cause.commit.as_ref().map_or(String::new(), |commit| format!(" It is from commit {commit:.7}."));
        let message = format!("{failing}\nThey pass with this edit undone.{commit}{step}");
        let places = cause.hunks.iter().map(|hunk| Some((hunk.file.clone(), hunk.line)));
        return places
            .map(|place| Annotation { level: "error", place, title: title.into(), message: message.clone() })
            .collect();
    }
    if bug.lines.is_empty() {
        return vec![Annotation { level: "error", place: None, title: "Failing tests".into(), message: failing }];
    }
    let suspects = bug.lines.iter().take(SUSPECTS_SHOWN).zip(1..).map(|(suspect, rank)| Annotation {
        level: "warning",
        place: Some((suspect.place.file.clone(), suspect.place.line)),
        title: format!("Suspect {rank}: {}", words::reason(suspect, bug)),
        message: failing.clone(),
    });
    suspects.collect()
}

/// The annotations for `fixpick check` on the working tree: the verdict, then the failures.
pub fn checked_tree(report: &TreeReport, project: &Path) -> String {
    let level = if report.verdict == Verdict::Passes { "notice" } else { "error" };
    let message = format!("{} {}", words::tree_verdict(report), report.reason).trim_end().to_string();
    let verdict = Annotation { level, place: place_of_compile_error(report), title: "Fixpick".into(), message };
    let failures =
        words::most_informative(&report.failures, MOST_ANNOTATIONS - 1).into_iter().map(|failure| Annotation {
            level: if failure.test.as_ref().is_some_and(|test| report.already_red.contains(test)) {
                "warning"
            } else {
                "error"
            },
            place: failure.place.clone(),
            title: words::test_name(failure),
            message: words::thrown(failure),
        });
    commands([verdict].into_iter().chain(failures), project)
}

/// The file and line of a compile error. javac starts one with `File.java:12:`, and Maven with
/// `[ERROR] File.java:[12,5]`.
fn place_of_compile_error(report: &TreeReport) -> Option<(String, usize)> {
    let (file, rest) = report.reason.split_once(".java:").filter(|_| report.verdict == Verdict::NoCompile)?;
    let line = rest.trim_start_matches('[').split(|c: char| !c.is_ascii_digit()).next()?.parse().ok()?;
    Some((format!("{}.java", file.trim_start_matches("[ERROR] ")), line))
}

/// One annotation for each checked patch. `patches` pairs each patch's file name with its test result.
pub fn checked_patches<'a>(patches: impl Iterator<Item = (&'a String, &'a Validation)>) -> String {
    let annotation = |(file, Validation { verdict, reason, .. }): (&String, &Validation)| Annotation {
        level: if *verdict == Verdict::Passes { "notice" } else { "error" },
        place: None,
        title: file.clone(),
        message: format!("The patch's verdict: {verdict}. {reason}").trim_end().into(),
    };
    commands(patches.map(annotation), Path::new("."))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn no_text_can_start_another_command_or_set_a_property() {
        let place = Some(("/no such/a,line=1::b.java".to_string(), 7));
        let annotation =
            Annotation { level: "error", place, title: "a::b".into(), message: "5%\r\n::add-mask::x".into() };
        assert_eq!(
            commands([annotation], Path::new(".")),
            "::error file=/no such/a%2Cline=1%3A%3Ab.java,line=7,title=a%3A%3Ab::5%25%0D%0A::add-mask::x"
        );
    }
}
