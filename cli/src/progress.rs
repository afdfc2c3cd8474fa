//! The engine's events, on standard error.

use std::sync::{Arc, Mutex};

use fixpick_engine::generate::Candidate;
use fixpick_engine::{Event, Monitor, Validation, Verdict};

use crate::output::{self, Progress};
use crate::signals;

/// What the user follows: tools that run for long, or many patches.
#[derive(Clone, Copy, PartialEq)]
pub enum Following {
    Tools,
    Patches,
}

pub struct Reporter {
    pub monitor: Monitor,
    warnings: Arc<Mutex<Vec<String>>>,
}

impl Reporter {
    pub fn new(following: Following) -> Self {
        let (warnings, progress) = (Arc::<Mutex<Vec<String>>>::default(), Progress::new());
        let heard = warnings.clone();
        let show = move |event: Event| match (event, following) {
            (Event::CheckingUnpatched, _) => output::note("Checking that the tests fail without a patch."),
            (Event::Progress { task, done }, _) => progress.show(format_args!("{task}: {:.0}%", done * 100.0)),
            (Event::Located { file, line }, _) => output::note(format!("Located {file}:{line}")),
            (Event::Generating { tool }, Following::Tools) => output::note(format!("Running {tool}.")),
            (Event::Finished(trial), Following::Tools) => {
                output::note(format!("{}: {} ({}).", trial.tool, outcome_word(trial), trial.note.trim_end_matches('.')))
            }
            (Event::Tested { number, total, candidate, validation }, Following::Patches) => {
                output::note(format!("[{number}/{total}] {}", tested(candidate, validation)))
            }
            (Event::Warning(warning), _) => {
                output::note(format!("warning: {warning}"));
                heard.lock().expect("no holder panics").push(warning.to_string());
            }
            _ => {}
        };
        Self { monitor: Monitor::new(signals::interruption(), show), warnings }
    }

    /// All that were shown.
    pub fn warnings(&self) -> Vec<String> {
        self.warnings.lock().expect("no holder panics").clone()
    }
}

pub fn outcome_word(trial: &fixpick_engine::Trial) -> String {
    if trial.verdict == Some(Verdict::Inconclusive) { "not recorded".into() } else { trial.attempt.outcome.to_string() }
}

fn tested(candidate: &Candidate, validation: &Validation) -> String {
    let code = candidate.patch.as_ref().map_or("", |patch| &patch.after);
    let code = Vec::from_iter(code.split_whitespace()).join(" ");
    match validation.verdict {
        Verdict::Fails if validation.has_timed_out => format!("timed out: {code}"),
        Verdict::Inconclusive | Verdict::NotApplied => {
            format!("{}: {code}\n  {}", validation.verdict, validation.reason)
        }
        verdict => format!("{verdict}: {code}"),
    }
}
