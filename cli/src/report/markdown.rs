//! The Markdown format: a short comment for a pull request or a job summary.
//!
//! All text from the project goes into code spans and code blocks. There it cannot become a link, an image, HTML or a
//! mention.

use fixpick_core::text::{counted, decode};
use fixpick_engine::{FailedTest, LocatedBug, Report, TreeReport, Validation};

use super::words;
use crate::test_arguments::named;

const GROUPS_SHOWN: usize = 3;
const FAILURES_SHOWN: usize = 3;
const SUSPECTS_SHOWN: usize = 3;
const DIFF_LINES: usize = 30;
/// GitHub refuses a comment of more than 65,536 characters.
const LONGEST_BLOCK: usize = 10_000;

/// A fence of at least `least` backticks that is longer than any run of backticks in `text`.
fn fence(text: &str, least: usize) -> String {
    let longest_run = text.split(|c| c != '`').map(str::len).max().unwrap_or(0);
    "`".repeat(least.max(longest_run + 1))
}

fn code(text: &str) -> String {
    let (fence, text) = (fence(text, 1), text.replace(['\r', '\n'], " "));
    let padding = if fence.len() > 1 || text.is_empty() { " " } else { "" };
    format!("{fence}{padding}{text}{padding}{fence}")
}

fn block(language: &str, text: &str) -> String {
    let (fence, text) = (fence(text, 3), words::cut_to(LONGEST_BLOCK, text.trim_end()));
    format!("{fence}{language}\n{text}\n{fence}")
}

fn failure_list(failures: &[FailedTest]) -> String {
    let shown = words::most_informative(failures, FAILURES_SHOWN);
    let item =
        |failure: &&FailedTest| format!("- {}: {}", code(&words::test_name(failure)), code(&words::thrown(failure)));
    let more = (failures.len() > shown.len()).then(|| format!("- and {} more", failures.len() - shown.len()));
    shown.iter().map(item).chain(more).collect::<Vec<_>>().join("\n")
}

pub fn report(report: &Report) -> String {
    let mut parts = vec![format!("### Fixpick: {}", words::tests_fail(report.failed_tests().len()))];
    for (group, number) in report.groups.iter().take(GROUPS_SHOWN).zip(1..) {
        parts.extend((report.groups.len() > 1).then(|| format!("#### Group {number} of {}", report.groups.len())));
        parts.extend(diagnosis(&group.bug));
    }
    if report.groups.len() > GROUPS_SHOWN {
        parts.push(format!("Not shown: {}.", counted(report.groups.len() - GROUPS_SHOWN, "more group")));
    }
    if !report.already_red.is_empty() {
        parts.push(format!("Already red, and not required to pass: {}", code(&named(&report.already_red))));
    }
    for patch in words::best_patches(report).into_iter().take(GROUPS_SHOWN) {
        let tests = counted(patch.targets.len(), "failing test");
        parts.push(format!(
            "**This patch fixes {tests}.** The build ran with it, and no test broke. Nobody has reviewed it."
        ));
        parts.push(block("diff", &decode(&patch.proposal.change.to_diff())));
        parts.extend(words::remarks_on(patch).iter().map(|remark| format!("- {}", code(remark))));
    }
    if report.patches.is_empty() && report.trials().next().is_some() {
        parts.push(format!("No patch passed, of {} tried.", report.verdicts.total()));
    }
    let step = report.groups.first().and_then(|group| words::step_for_cause(&group.bug, code));
    parts
        .push(format!("**Next:** {}", step.as_deref().unwrap_or("change the code, and test it with `fixpick check`.")));
    parts.retain(|part| !part.is_empty());
    parts.join("\n\n")
}

fn diagnosis(bug: &LocatedBug) -> Vec<String> {
    let failures = failure_list(&bug.failed_tests());
    if let Some(cause) = &bug.cause {
        let diff = block("diff", &words::cause_lines(cause, DIFF_LINES).join("\n"));
        return vec![failures, words::cause_heading(cause, code), diff];
    }
    if bug.lines.is_empty() {
        return vec![failures, words::NO_LINE.into()];
    }
    let items = bug.lines.iter().take(SUSPECTS_SHOWN).zip(1..).map(|(suspect, rank)| {
        let place = code(&format!("{}:{}", suspect.place.file, suspect.place.line));
        let method = suspect.method.as_ref().map_or(String::new(), |method| format!(" in {}", code(method)));
        format!(
            "{rank}. {place}{method}: {}\\\n   {}",
            words::reason(suspect, bug),
            code(&words::cut_to(160, &suspect.code))
        )
    });
    vec![failures, "The most suspicious lines:".into(), items.collect::<Vec<_>>().join("\n")]
}

/// The result of `fixpick check` on the working tree: the verdict, and which tests the user's edits fixed or broke.
pub fn checked_tree(report: &TreeReport) -> String {
    let mut parts = vec![format!("### Fixpick: {}", words::tree_verdict(report).trim_end_matches('.'))];
    parts.extend((!report.reason.is_empty()).then(|| block("text", &report.reason)));
    if !report.mended.is_empty() {
        parts.push(format!("**Fixed ({}):** {}", report.mended.len(), code(&named(&report.mended))));
    }
    for (heading, failures) in words::tree_failures(report) {
        parts.push(format!("**{heading} ({}):**\n\n{}", failures.len(), failure_list(&failures)));
    }
    parts.join("\n\n")
}

/// Lists the verdict on each checked patch. `patches` pairs each patch's file name with its test result.
pub fn checked_patches<'a>(patches: impl Iterator<Item = (&'a String, &'a Validation)>) -> String {
    let item = |(file, Validation { verdict, reason, .. }): (&String, &Validation)| {
        let reason = reason.lines().next().map_or(String::new(), |reason| format!(": {}", code(reason)));
        format!("\n- {} **{verdict}**{reason}", code(file))
    };
    format!("### Fixpick: verdicts\n{}", patches.map(item).collect::<String>())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn no_text_can_end_its_code_span_or_its_block() {
        assert_eq!(code("a *b*\n# c"), "`a *b* # c`");
        assert_eq!(code("`<img src=x>`` @all"), "``` `<img src=x>`` @all ```");
        assert_eq!(block("diff", "-a\n````\n[x](y)\n"), "`````diff\n-a\n````\n[x](y)\n`````");
    }
}
