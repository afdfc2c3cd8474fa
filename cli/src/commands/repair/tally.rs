//! Counts the tested patches as they come, and shows how much of the budget is spent.

use std::fs::File;
use std::io::Write;
use std::path::Path;
use std::sync::{Arc, Mutex, MutexGuard};
use std::time::{Duration, Instant};

use fixpick_core::case::TestedPatch;
use fixpick_engine::generate::Candidate;
use fixpick_engine::{Event, Validation, Verdict};
use serde::Serialize;

use super::case::tested_patch;
use crate::progress::patched_code;
use crate::{bar, output};

/// Where there is no bar, a line this often shows that the work goes on.
const BETWEEN_NOTES: Duration = Duration::from_secs(30);
const MOST_REJECTED_KEPT: usize = 30;

/// Its JSON keys are a contract.
#[derive(Serialize, Default, Clone, Copy)]
pub struct Counts {
    #[serde(skip)]
    pub tried: usize,
    pub passes: usize,
    pub fails: usize,
    pub no_compile: usize,
    pub not_applied: usize,
    pub inconclusive: usize,
}

#[derive(Default)]
pub struct PatchCounter(Arc<Mutex<State>>);

#[derive(Default)]
struct State {
    counts: Counts,
    log: Option<File>,
    spending: Option<Spending>,
    /// Whose patches come now.
    tool: String,
    rejected_of_tool: usize,
    rejected: Vec<TestedPatch>,
}

struct Spending {
    start: Instant,
    budget: Duration,
    last_note: Instant,
}

impl PatchCounter {
    fn state(&self) -> MutexGuard<'_, State> {
        self.0.lock().expect("no holder panics")
    }

    pub fn listener(&self) -> impl Fn(Event) + Send + Sync + use<> {
        let tally = Self(self.0.clone());
        move |event| match event {
            Event::Tested { candidate, validation, .. } => tally.state().add(candidate, validation),
            Event::Generating { tool } => {
                let mut state = tally.state();
                (state.tool, state.rejected_of_tool) = (tool.into(), 0);
            }
            _ => {}
        }
    }

    /// A log that cannot be written must not stop a repair.
    pub fn log_to(&self, path: &Path) {
        self.state().log = File::create(path).ok();
    }

    /// `budget` is one group's part of the `whole`.
    pub fn begin(&self, budget: Duration, whole: Duration) {
        let seconds = |time: Duration| time.as_secs_f64().ceil();
        let share =
            if budget < whole { format!(", their share of the {} s budget", seconds(whole)) } else { String::new() };
        output::note(format!(
            "Trying patches for up to {} s{share}. Ctrl-C stops, and shows what was found.",
            seconds(budget)
        ));
        bar::wait("Testing the first patch");
        self.state().spending = Some(Spending { start: Instant::now(), budget, last_note: Instant::now() });
    }

    /// Later patches are counted, but spend another budget.
    pub fn end(&self) {
        self.state().spending = None;
    }

    /// The first patches of each tool that did not pass, since this was last asked.
    pub fn take_rejected(&self) -> Vec<TestedPatch> {
        std::mem::take(&mut self.state().rejected)
    }

    pub fn counts(&self) -> Counts {
        self.state().counts
    }
}

impl State {
    fn add(&mut self, candidate: &Candidate, validation: &Validation) {
        if validation.verdict != Verdict::Passes && self.rejected_of_tool < MOST_REJECTED_KEPT {
            self.rejected_of_tool += 1;
            self.rejected.push(tested_patch(&self.tool, candidate, validation.verdict, &validation.reason));
        }
        let counts = &mut self.counts;
        counts.tried += 1;
        *match validation.verdict {
            Verdict::Passes => &mut counts.passes,
            Verdict::Fails => &mut counts.fails,
            Verdict::NoCompile => &mut counts.no_compile,
            Verdict::NotApplied => &mut counts.not_applied,
            _ => &mut counts.inconclusive,
        } += 1;
        let file = candidate.change.files().next().map_or("", |(path, _)| path);
        let place = format!("{file}:{}", candidate.parts.first().map_or(0, |part| part.patch.span.from.line));
        if let Some(log) = &mut self.log {
            let reason = validation.reason.lines().next().unwrap_or_default();
            _ = writeln!(log, "{}\t{place}\t{}\t{reason}", validation.verdict, patched_code(candidate));
        }
        let Some(Spending { start, budget, last_note }) = &mut self.spending else { return };
        let progress =
            format!("{} of {} s, {} patches tried", start.elapsed().as_secs(), budget.as_secs(), counts.tried);
        bar::show(
            &format!("{progress}, at {}", fixpick_core::text::file_name(&place)),
            start.elapsed().div_duration_f64(*budget),
        );
        if !bar::is_drawn() && last_note.elapsed() >= BETWEEN_NOTES {
            *last_note = Instant::now();
            output::note(progress);
        }
    }
}
