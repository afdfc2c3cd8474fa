//! Prints the report of `fixpick repair` as text. The diagnosis is printed as soon as it is known. The patch and one
//! suggested next step follow after the search.

use std::collections::BTreeSet;
use std::path::Path;

use fixpick_core::history::OWN_TOOL;
use fixpick_core::history::Outcome;
use fixpick_core::history::{Goal, ToolKind};
use fixpick_core::line_ranges;
use fixpick_core::text::counted;
use fixpick_engine::{
    Applied, Conclusion, FaultyLines, Group, LocatedBug, Report, TimeSpent, Verdict, VerdictCounts, histories,
    listed_up_to,
};

use super::Arguments;
use crate::attempts::AttemptRow;
use crate::output::shell_line;
use crate::report::{text, words};
use crate::test_arguments::{named, note_tests};
use crate::{files, output};

/// Prints the parts of a repair report that follow the search.
pub struct ReportText<'a> {
    pub report: &'a Report,
    pub arguments: &'a Arguments,
    /// The project's folder, as the user named it.
    pub folder: &'a Path,
    /// Whether Fixpick found a Maven or Gradle build itself. If not, the user gave `--test`, and standard output gets
    /// only the diffs, so that scripts can read them.
    pub is_discovered: bool,
}

/// Prints the failures, causes and suspicious lines: to standard output if `is_the_result`, else to standard error.
pub fn print_diagnosis(bugs: &[LocatedBug], is_the_result: bool) {
    let diagnosis = text::diagnosis(&bugs.iter().collect::<Vec<_>>(), None);
    if is_the_result { output::line(diagnosis) } else { output::note(diagnosis) }
}

impl ReportText<'_> {
    /// Prints what follows the diagnosis: remarks on the search, the patches and the next step.
    pub fn print(&self) {
        let report = self.report;
        let mut remarks: Vec<_> = report.groups.iter().take(1).filter_map(revised_line).collect();
        if !report.already_red.is_empty() && self.is_discovered {
            remarks.push(format!("Already red, and not required to pass: {}", named(&report.already_red)));
        }
        remarks.extend(self.groups_without_a_try());
        remarks.into_iter().for_each(|remark| self.tell(format!("\n{remark}")));
        self.print_patches();
        self.next_step().into_iter().for_each(|step| self.tell(format!("\nNext: {step}")));
    }

    fn tell(&self, text: String) {
        if self.is_discovered { output::line(text) } else { output::note(text) }
    }

    fn groups_without_a_try(&self) -> Option<String> {
        let untried: Vec<_> = self.report.groups.iter().filter(|group| group.had_no_try()).collect();
        let first = untried.first()?.bug.targets.first().filter(|_| self.report.groups.len() > 1)?;
        let groups = counted(untried.len(), "group");
        Some(format!(
            "No patch was tried for {groups}, such as the one with {first}. Raise --budget, or pick one with --target."
        ))
    }

    fn print_patches(&self) {
        let Self { report, arguments, .. } = *self;
        for patch in if arguments.all { report.patches.iter().collect() } else { words::best_patches(report) } {
            if self.is_discovered {
                let tests = listed_up_to(1, "", &patch.targets);
                output::line(format!("\nThis patch fixes {tests}. Your own build ran with it, and no test broke."));
            }
            words::remarks_on(patch).into_iter().for_each(|remark| self.tell(remark));
            output::bytes(&patch.proposal.change.to_diff());
        }
    }

    /// Prints the closing summary: flaky tests, models' costs, patch counts and timings. It goes to standard error,
    /// whatever the output format.
    pub fn print_closing_notes(&self) {
        let report = self.report;
        note_tests("Flaky", &report.flaky);
        note_tests(
            "Still failing with the best patch",
            report.patches.iter().take(1).flat_map(|best| &best.still_failing),
        );
        for trial in report.trials().filter(|trial| trial.tool != OWN_TOOL) {
            let cost = AttemptRow::of(trial).cost();
            let separator = if cost.is_empty() { "" } else { "; " };
            output::note(format!("{}: {}{separator}{cost}.", trial.tool, trial.note.trim_end_matches('.')));
        }
        output::note(self.closing_line());
        let TimeSpent { build, coverage, cause, patches, confirm } = report.time;
        let [build, locating, patches, confirm] =
            [build, coverage + cause, patches, confirm].map(|time| time.as_secs_f64());
        let logs = report.logs.as_deref().map_or(String::new(), |logs| format!(" Logs: {}", files::name(logs)));
        output::note(format!(
            "Seconds: {build:.0} for the build, {locating:.0} for locating, {patches:.0} for patches, {confirm:.0} for confirming.{logs}"
        ));
    }

    fn closing_line(&self) -> String {
        let report = self.report;
        let passes: usize = report.trials().map(|trial| trial.passing.len()).sum();
        let advice = if passes > 1 && !self.arguments.all {
            " A patch that passes is unreviewed, and can still be wrong: read it. --json lists the others."
        } else if passes > 0 {
            " A patch that passes is unreviewed, and can still be wrong: read it."
        } else if report.trials().any(|trial| trial.verdict == Some(Verdict::Inconclusive)) {
            " Some could not be judged, so this run is inconclusive."
        } else {
            ""
        };
        let VerdictCounts { no_compile, .. } = report.verdicts;
        let not_compiled = if no_compile > 0 { format!(" ({no_compile} did not compile)") } else { String::new() };
        let ending = if report.was_interrupted { "Interrupted: " } else { "" };
        format!("{ending}{passes} of {} tried patches passed{not_compiled}.{advice}", report.verdicts.total())
    }

    /// The next step to suggest. `None` if no patch could be judged, because another tool's patch would meet the same
    /// problem.
    fn next_step(&self) -> Option<String> {
        let report = self.report;
        let has_good_patch = report.patches.first().is_some_and(|best| best.proposal.cautions.is_empty());
        let for_cause = report.groups.first().and_then(|group| words::step_for_cause(&group.bug, words::PLAIN));
        match (for_cause, report.patches.is_empty()) {
            (Some(step), _) if !has_good_patch => Some(step),
            (_, false) => self.step_to_take_patch(),
            _ if report.conclusion() == Conclusion::NothingJudged => None,
            _ if report.trials().any(|trial| trial.tool != OWN_TOOL && trial.attempt.outcome == Outcome::Crashed) => {
                Some(
                    "a model gave no usable answer. Fix the problem that its message names, then run fixpick again."
                        .into(),
                )
            }
            _ => self.step_with_another_tool(report.next_group()?),
        }
    }

    /// The step that tells the user how to apply the best patch. Without `--output`, this also saves the patch as
    /// `best.diff` in the log folder.
    fn step_to_take_patch(&self) -> Option<String> {
        let best = self.report.patches.first().filter(|_| !self.arguments.apply)?;
        let path = match &self.arguments.output {
            Some(path) => std::path::absolute(path).ok()?,
            None => self.report.logs.as_ref()?.join("best.diff"),
        };
        if self.arguments.output.is_none() {
            fixpick_engine::files::write(&path, &best.proposal.change.to_diff()).ok()?;
        }
        let mut command = vec!["git".to_string()];
        if self.folder != Path::new(".") {
            command.extend(["-C".into(), files::name(self.folder)]);
        }
        command.extend(["apply".into(), files::name(&path)]);
        Some(format!("read the patch. If it is right, apply it with\n  {}", shell_line(&command).ok()?))
    }

    fn step_with_another_tool(&self, group: &Group) -> Option<String> {
        let step = group.plan.first()?;
        let action = match step.kind {
            ToolKind::Model => {
                format!(
                    "ask a language model, such as {}. fixpick prompt prints a prompt to paste into a chat.",
                    step.tool_and_price()
                )
            }
            _ => format!("run {}. Needs: {}.", step.tool_and_price(), step.needs.as_deref().unwrap_or("not listed")),
        };
        let command = shell_line(&self.plan_command(group)).unwrap_or_default();
        Some(format!("{action}\n  {} For more tools:\n  {command}", step.chance_in_words(Goal::Correct)))
    }

    fn plan_command(&self, Group { bug, .. }: &Group) -> Vec<String> {
        let mut command = vec!["fixpick".to_string(), "plan".into()];
        for faulty in &bug.faulty {
            let path = self.folder.join(&faulty.file);
            let path = files::name(path.strip_prefix(".").unwrap_or(&path));
            command.push(format!("{path}:{}", line_ranges::format(&faulty.lines)));
        }
        for error in bug.errors.iter().collect::<BTreeSet<_>>() {
            command.extend(["--error".into(), error.clone()]);
        }
        if self.arguments.history.is_some() {
            for name in histories::with_own(histories::ALL, self.arguments.history.as_deref()) {
                command.extend(["--history".into(), name]);
            }
        }
        command.push("--any-project".into());
        command.extend(self.report.jdk.map(|jdk| format!("--jdk={jdk}")));
        command
    }
}

pub fn print_applied(applied: Applied) {
    match applied {
        Applied::Fully => output::note("Applied the patch to your files."),
        Applied::Partly => output::note("Applied the patch to your files. Some targets still fail."),
        Applied::HeldBack => output::note(
            "The patch has a caution, so it is not applied. Read it, and apply it yourself if it is right. To repair only some of the tests, name them with --target.",
        ),
        Applied::NoPatch => {}
    }
}

/// A remark that names the new most suspicious line, if the results of the tested patches changed which line is first.
fn revised_line(group: &Group) -> Option<String> {
    let (first, FaultyLines { file, lines }) = (group.bug.lines.first()?, group.bug.faulty.first()?);
    let has_moved = first.located_score.is_some() && (first.place.file != *file || !lines.contains(&first.place.line));
    (has_moved && !group.is_fixed && group.bug.faulty.len() == 1).then(|| {
        let code = words::cut_to(120, &first.code);
        format!(
            "Judging by the patches tested, the most suspicious line is {}:{}:\n  {code}",
            first.place.file, first.place.line
        )
    })
}
