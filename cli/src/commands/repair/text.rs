//! A repair's report as text, whether or not a patch passes.

use std::collections::BTreeSet;
use std::path::Path;

use fixpick_core::history::{Goal, ToolKind};
use fixpick_core::line_ranges;
use fixpick_engine::{Applied, Conclusion, Group, Report, TimeSpent, Trial, Verdict, VerdictCounts, histories};

use crate::attempts::AttemptRow;
use crate::commands::plan::shell_line;
use crate::testing::{failing, named, note_tests};
use crate::{causes, files, output, suspects};

const LINES_SHOWN: usize = 10;
const LINES_SHOWN_WITH_A_PATCH: usize = 5;
const STEPS_SHOWN: usize = 3;
const UNDOES_CHANGE: &str =
    "It only takes back the edit that broke the tests, or a part of it. Any other edits of yours stay.";

pub struct ReportText<'a> {
    pub report: &'a Report,
    /// The project's folder and the history, as the user named them.
    pub folder: &'a Path,
    pub history: Option<&'a Path>,
    /// With the user's own test command, standard output gets only the diffs, which scripts read.
    pub is_discovered: bool,
}

impl ReportText<'_> {
    /// `all` prints every passing patch. Beside JSON, only the closing lines are printed.
    pub fn print(&self, all: bool, is_beside_json: bool) {
        if !is_beside_json {
            self.tell(self.account());
            self.print_patches(all);
            self.advice().into_iter().for_each(|advice| self.tell(format!("\n{advice}")));
        }
        note_tests("Flaky", &self.report.flaky);
        note_tests(
            "Still failing with the best patch",
            self.report.patches.iter().take(1).flat_map(|best| &best.still_failing),
        );
        output::note(self.closing_line());
    }

    fn tell(&self, text: String) {
        if self.is_discovered { output::line(text) } else { output::note(text) }
    }

    fn print_patches(&self, all: bool) {
        let Report { patches, groups, .. } = self.report;
        let mut shown: Vec<_> = patches.iter().collect();
        if !all {
            // The patch that joins all groups' stands for them. Without one, each group's best is shown.
            shown.dedup_by_key(|patch| &patch.origin);
            shown.truncate(if patches.first().is_some_and(|best| best.origin.is_none()) { 1 } else { usize::MAX });
        }
        for patch in shown {
            if self.is_discovered {
                output::line(format!("\nPasses {}, and breaks no other test that ran.", named(&patch.targets)));
            }
            let undo = patch.proposal.undoes_change.then(|| UNDOES_CHANGE.to_string());
            let cautions = patch.proposal.cautions.iter().map(|caution| format!("Caution: {caution}"));
            undo.into_iter().chain(cautions).chain(patch.tests_left_failing()).for_each(|remark| self.tell(remark));
            if self.is_discovered {
                output::line("");
            }
            output::bytes(&patch.proposal.change.to_diff());
        }
        if !all && groups.iter().filter_map(Group::passing_trial).any(|trial| trial.passing.len() > 1) {
            output::note("Other patches pass too. --json lists them, and --all looks for more.");
        }
    }

    fn closing_line(&self) -> String {
        let report = self.report;
        let passes: usize = report.trials().map(|trial| trial.passing.len()).sum();
        let advice = if passes > 0 {
            " A patch that passes is unreviewed, and can still be wrong: read it."
        } else if report.trials().any(|trial| trial.verdict == Some(Verdict::Inconclusive)) {
            " Some could not be judged, so this run is inconclusive."
        } else {
            ""
        };
        let ending = if report.was_interrupted { "Interrupted: " } else { "" };
        format!("{ending}{passes} of {} tried patches passed.{advice}", report.verdicts.total())
    }

    fn account(&self) -> String {
        let report = self.report;
        let mut parts: Vec<_> = report.groups.iter().map(lines_of).collect();
        if !report.already_red.is_empty() && self.is_discovered {
            parts.push(format!("Already red, and may stay so: {}", named(&report.already_red)));
        }
        parts.push(self.work());
        parts.join("\n\n")
    }

    fn model_trials(&self) -> impl Iterator<Item = &Trial> {
        self.report.trials().filter(|trial| trial.tool != Trial::OWN_TOOL)
    }

    fn work(&self) -> String {
        let (tried, VerdictCounts { passes, fails, no_compile, not_applied, inconclusive }) =
            (self.report.verdicts.total(), self.report.verdicts);
        let TimeSpent { build, coverage, cause, patches, confirm } = self.report.time;
        let not_applied = if not_applied > 0 { format!(", {not_applied} do not apply") } else { String::new() };
        let mut work = format!(
            "Tried {tried} {}: {passes} pass, {fails} fail, {no_compile} do not compile{not_applied}, {inconclusive} are inconclusive.\n\
             Seconds: {:.0} for the build, {:.0} for locating, {:.0} for patches, {:.0} for confirming.",
            if tried == 1 { "patch" } else { "patches" },
            build.as_secs_f64(),
            (coverage + cause).as_secs_f64(),
            patches.as_secs_f64(),
            confirm.as_secs_f64()
        );
        for trial in self.model_trials() {
            let cost = AttemptRow::of(trial).cost();
            let separator = if cost.is_empty() { "" } else { "; " };
            work += &format!("\n{}: {}{separator}{cost}.", trial.tool, trial.note.trim_end_matches('.'));
        }
        if let Some(logs) = &self.report.logs {
            work += &format!("\nLogs: {}", files::name(logs));
        }
        work
    }

    /// `None` if no patch could be judged, since another tool's patch would meet the same obstacle.
    fn advice(&self) -> Option<String> {
        let group = self.report.next_group().filter(|_| self.report.conclusion() != Conclusion::NothingJudged)?;
        let heading = if group.is_mended { "Next, if the patch is wrong:" } else { "Next:" };
        let steps = group.plan.iter().take(STEPS_SHOWN).zip(1..).map(|(step, number)| {
            let action = match step.kind {
                ToolKind::Model => {
                    format!("Ask a language model, with fixpick prompt or --model: {}.", step.tool_and_price())
                }
                _ => {
                    format!("Run {}. Needs: {}.", step.tool_and_price(), step.needs.as_deref().unwrap_or("not listed"))
                }
            };
            format!("\n  {number}. {action}\n     {}", step.chance_in_words(Goal::Correct))
        });
        let command = shell_line(&self.plan_command(group)).unwrap_or_default();
        Some(format!("{heading}{}\nMore tools to try:\n  {command}", steps.collect::<String>()))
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
        if self.history.is_some() {
            for name in histories::with_own(histories::ALL, self.history) {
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

fn lines_of(group: &Group) -> String {
    let Group { bug, is_mended, .. } = group;
    let heading = if bug.targets.is_empty() { "The test command fails.".to_string() } else { failing(&bug.targets) };
    let lines =
        suspects::table(suspects::first(&bug.lines, if *is_mended { LINES_SHOWN_WITH_A_PATCH } else { LINES_SHOWN }));
    let remark = if *is_mended && group.passing_trial().is_none() { "\nThe patch below mends this too." } else { "" };
    format!("{heading}\n{}{lines}{remark}", causes::text(bug))
}
