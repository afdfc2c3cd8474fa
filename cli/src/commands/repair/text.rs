//! What a repair ends with, whether or not a patch passes.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};
use std::time::Duration;

use anyhow::Result;
use fixpick_core::line_ranges;
use fixpick_core::rank::Step;
use fixpick_engine::generate::{Candidate, Generator, Schemas};
use fixpick_engine::{TestName, Trial, Verdict};
use serde_json::{Value, json};

use super::effort::Effort;
use super::tally::Counts;
use crate::attempts::Row;
use crate::commands::plan::shell_line;
use crate::commands::suggest::to_json;
use crate::evidence::with_own;
use crate::testing::{failing, named, note_tests};
use crate::{files, output, signals, suspects};

const LINES_IN_JSON: usize = 100;
const LINES_SHOWN: usize = 10;
const LINES_SHOWN_WITH_A_PATCH: usize = 5;
const STEPS_SHOWN: usize = 3;

#[derive(Default)]
pub struct Seconds {
    pub build: Duration,
    pub coverage: Duration,
    pub patches: Duration,
    pub confirm: Duration,
}

/// The patches of several groups as one.
pub struct Combined {
    pub patch: Candidate,
    pub targets: BTreeSet<TestName>,
}

pub struct Summary {
    pub combined: Option<Combined>,
    pub efforts: Vec<Effort>,
    pub already_red: BTreeSet<TestName>,
    pub flaky: BTreeSet<TestName>,
    pub counts: Counts,
    pub seconds: Seconds,
    /// `None` with the user's own command.
    pub logs: Option<PathBuf>,
    pub warnings: Vec<String>,
}

impl Summary {
    /// Each passing patch with its targets: the combined one, then group by group, the best first.
    fn patches(&self, most_for_a_group: usize) -> Vec<(&Candidate, &BTreeSet<TestName>)> {
        let mut patches = Vec::from_iter(self.combined.iter().map(|combined| (&combined.patch, &combined.targets)));
        for effort in &self.efforts {
            patches.extend(effort.passing().iter().take(most_for_a_group).map(|patch| (patch, &effort.targets)));
        }
        patches
    }

    pub fn trials(&self) -> impl Iterator<Item = &Trial> + Clone {
        self.efforts.iter().flat_map(|effort| &effort.trials)
    }

    fn model_trials(&self) -> impl Iterator<Item = &Trial> {
        self.trials().filter(|trial| trial.tool != Schemas::default().name())
    }

    pub fn best(&self) -> Option<&Candidate> {
        self.patches(1).first().map(|(patch, _)| *patch)
    }

    fn print_patches(&self, all: bool) {
        let shown = self.patches(if all { usize::MAX } else { usize::from(self.combined.is_none()) });
        for (patch, targets) in shown {
            if self.logs.is_some() {
                output::line(format!("\nPasses {}, and breaks no other test:\n", named(targets)));
            }
            output::bytes(&patch.change.to_diff());
            patch.cautions().iter().for_each(|caution| output::note(format!("Caution: {caution}")));
        }
        if !all && self.efforts.iter().any(|effort| effort.passing().len() > 1) {
            output::note("Other patches pass too. --json lists them, and --all looks for more.");
        }
    }

    pub fn print(&self, history: Option<&Path>, all: bool, json: bool) -> Result<()> {
        let trials = self.trials();
        let flaky: BTreeSet<_> = trials.clone().flat_map(|trial| &trial.flaky).chain(&self.flaky).collect();
        let next = self.open_effort().map_or(Ok(Vec::new()), |effort| effort.next_steps(history))?;
        if json {
            output::json(&self.to_json(&flaky, &next));
        } else if self.logs.is_some() {
            output::line(self.account(&next, history));
        } else {
            // Scripts read only diffs here.
            output::note(self.account(&next, history));
        }
        if !json {
            self.print_patches(all);
        }
        note_tests("Flaky", flaky);
        let passes = self.efforts.iter().map(|effort| effort.passing().len()).sum::<usize>();
        let advice = if passes > 0 {
            " A patch that passes can still be wrong: read it."
        } else if trials.clone().any(|trial| trial.verdict == Some(Verdict::Inconclusive)) {
            " Some could not be judged, so this is inconclusive, and no outcome is recorded."
        } else {
            ""
        };
        let ending = if signals::interruption().is_cancelled() { "Interrupted: " } else { "" };
        output::note(format!("{ending}{passes} of {} tried patches passed.{advice}", self.counts.tried));
        Ok(())
    }

    fn is_mended(&self, effort: &Effort) -> bool {
        !effort.passing().is_empty()
            || self.trials().any(|trial| {
                !effort.targets.is_empty() && effort.targets.iter().all(|test| trial.also_mended.contains(test))
            })
    }

    /// The first group that still needs a patch, or else the first.
    fn open_effort(&self) -> Option<&Effort> {
        let located = self.efforts.iter().filter(|effort| !effort.suspects.is_empty());
        located.min_by_key(|effort| self.is_mended(effort))
    }

    fn to_json(&self, flaky: &BTreeSet<&TestName>, next: &[Step]) -> Value {
        let (mut patches, mut groups) = (Vec::new(), Vec::new());
        for (candidate, targets) in self.patches(usize::MAX) {
            let mut patch = to_json(candidate);
            patch["tool"] = json!(
                self.trials()
                    .find(|trial| trial.passing.iter().any(|own| own.change == candidate.change))
                    .map(|trial| &trial.tool)
            );
            patch["targets"] = json!(targets);
            patch["cautions"] = json!(self.cautions(candidate, targets));
            patches.push(patch);
        }
        for effort in &self.efforts {
            let lines = &effort.suspects[..effort.suspects.len().min(LINES_IN_JSON)];
            groups.push(json!({ "targets": effort.targets, "lines": lines, "mended": self.is_mended(effort) }));
        }
        let lines = suspects::merged(self.efforts.iter().map(|effort| &effort.suspects));
        let Seconds { build, coverage, patches: testing, confirm } = self.seconds;
        json!({
            "patches": patches, "tried": self.counts.tried, "verdicts": self.counts,
            "targets": BTreeSet::from_iter(self.efforts.iter().flat_map(|effort| &effort.targets)),
            "already_red": self.already_red, "flaky": flaky, "groups": groups,
            "lines": lines[..lines.len().min(LINES_IN_JSON)],
            "seconds": {
                "build": build.as_secs_f64(), "coverage": coverage.as_secs_f64(),
                "patches": testing.as_secs_f64(), "confirm": confirm.as_secs_f64(),
            },
            "attempts": Vec::from_iter(self.trials().map(Row::of)),
            "next": next, "logs": self.logs.as_deref().map(files::name), "warnings": self.warnings,
        })
    }

    pub fn cautions(&self, patch: &Candidate, targets: &BTreeSet<TestName>) -> Vec<String> {
        let own = self.efforts.iter().filter(|effort| effort.targets.is_subset(targets));
        let also_mended = own.flat_map(|effort| &effort.trials).flat_map(|trial| &trial.also_mended).cloned().collect();
        let all: BTreeSet<_> = self.efforts.iter().flat_map(|effort| &effort.targets).cloned().collect();
        let still_red = &(&all - targets) - &also_mended;
        let mut cautions = Vec::from_iter(patch.cautions().iter().map(ToString::to_string));
        if !still_red.is_empty() {
            cautions.push(format!("It leaves these failing: {}.", named(&still_red)));
        }
        cautions
    }

    fn account(&self, next: &[Step], history: Option<&Path>) -> String {
        let mut parts = Vec::from_iter(self.efforts.iter().map(|effort| self.account_of(effort)));
        if !self.already_red.is_empty() && self.logs.is_some() {
            parts.push(format!("Already red, and may stay so: {}", named(&self.already_red)));
        }
        let Counts { tried, fails, no_compile, inconclusive, .. } = self.counts;
        let Seconds { build, coverage, patches, confirm } = self.seconds;
        let mut work = format!(
            "Tried {tried} {}: {fails} fail, {no_compile} do not compile, {inconclusive} are inconclusive.\n\
             Seconds: {:.0} for the build, {:.0} for locating, {:.0} for patches, {:.0} for confirming.",
            if tried == 1 { "patch" } else { "patches" },
            build.as_secs_f64(),
            coverage.as_secs_f64(),
            patches.as_secs_f64(),
            confirm.as_secs_f64()
        );
        for trial in self.model_trials() {
            let cost = Row::of(trial).cost();
            work += &format!(
                "\n{}: {}{}{cost}.",
                trial.tool,
                trial.note.trim_end_matches('.'),
                if cost.is_empty() { "" } else { "; " }
            );
        }
        if let Some(logs) = &self.logs {
            work += &format!("\nLogs: {}", files::name(logs));
        }
        parts.push(work);
        parts.extend(self.open_effort().map(|effort| self.advice(effort, next, history)));
        parts.join("\n\n")
    }

    fn account_of(&self, effort: &Effort) -> String {
        let heading =
            if effort.targets.is_empty() { "The test command fails.".to_string() } else { failing(&effort.targets) };
        let shown = if self.is_mended(effort) { LINES_SHOWN_WITH_A_PATCH } else { LINES_SHOWN };
        let lines = suspects::table(&effort.suspects[..effort.suspects.len().min(shown)]);
        let remark = if self.is_mended(effort) && effort.passing().is_empty() {
            "\nThe patch below mends this too."
        } else {
            ""
        };
        format!("{heading}\n{lines}{remark}")
    }

    fn advice(&self, effort: &Effort, next: &[Step], history: Option<&Path>) -> String {
        let steps =
            next.iter().take(STEPS_SHOWN).map(|step| format!("{} ({})", step.tool, output::percent(step.chance)));
        let mut command = vec!["fixpick".to_string(), "plan".into()];
        for file in &effort.planned.files {
            let path = files::name(file.path.strip_prefix(".").unwrap_or(&file.path));
            command.push(format!("{path}:{}", line_ranges::format(&file.lines)));
        }
        for error in BTreeSet::from_iter(&effort.planned.errors) {
            command.extend(["--error".into(), error.clone()]);
        }
        if history.is_some() {
            for name in with_own("pepr", history) {
                command.extend(["--history".into(), name]);
            }
        }
        command.push("--any-project".into());
        let subject = if effort.is_led_by_planned_line() {
            "a line's whole plan"
        } else {
            "the whole plan of the line that led before patches were tried"
        };
        format!(
            "Next{}: {}{}. For {subject}:\n  {}",
            if self.is_mended(effort) { ", if the patch is wrong" } else { "" },
            if self.model_trials().next().is_none() {
                "a language model (--model, or fixpick prompt), or "
            } else {
                ""
            },
            Vec::from_iter(steps).join(", then "),
            shell_line(&command).unwrap_or_default()
        )
    }
}
