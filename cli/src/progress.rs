//! The engine's events, on standard error.

use std::sync::{Arc, Mutex};

use fixpick_engine::generate::Candidate;
use fixpick_engine::{Event, Monitor, Validation, Verdict};

use crate::{bar, output, signals};

const LONGEST_CODE: usize = 120;

/// What the user follows: tools that run for long, each patch, or a budget that goes to thousands of patches.
#[derive(Clone, Copy, PartialEq)]
pub enum Following {
    Tools,
    Patches,
    Budget,
}

pub struct Reporter {
    pub monitor: Monitor,
    warnings: Arc<Mutex<Vec<String>>>,
}

impl Reporter {
    pub fn new(following: Following) -> Self {
        Self::also_telling(following, |_| {})
    }

    pub fn also_telling(following: Following, listener: impl Fn(Event) + Send + Sync + 'static) -> Self {
        let warnings = Arc::<Mutex<Vec<String>>>::default();
        let heard = warnings.clone();
        let show = move |event: Event| match (event, following) {
            (Event::CheckingUnpatched, _) => output::note("Checking that the tests fail without a patch."),
            (Event::Stage(stage), _) => begin(stage),
            (Event::Building { has_passed_once: true }, _) => begin("Confirming a patch with the real build"),
            (Event::Building { .. }, _) => bar::wait("Testing a patch with the real build"),
            (Event::Progress { task, done }, _) => bar::show(task, done),
            (Event::Located { file, line }, _) => output::note(format!("Located {file}:{line}")),
            (Event::Generating { tool }, Following::Tools) => output::note(format!("Running {tool}.")),
            (Event::Finished(trial), Following::Tools) => {
                output::note(format!("{}: {} ({}).", trial.tool, outcome_word(trial), trial.note.trim_end_matches('.')))
            }
            (Event::Tested { number, total, candidate, validation }, Following::Patches) => {
                output::note(format!("[{number}/{total}] {}", tested(candidate, validation)))
            }
            (Event::Warning(warning), _) => {
                let mut heard = heard.lock().expect("no holder panics");
                if !heard.iter().any(|earlier| earlier == warning) {
                    output::note(format!("warning: {warning}"));
                    heard.push(warning.to_string());
                }
            }
            _ => {}
        };
        let tell_both = move |event: Event| {
            show(event);
            listener(event);
        };
        Self { monitor: Monitor::new(signals::interruption(), tell_both), warnings }
    }

    /// All that were shown.
    pub fn warnings(&self) -> Vec<String> {
        self.warnings.lock().expect("no holder panics").clone()
    }
}

fn begin(stage: &str) {
    if bar::is_drawn() { bar::wait(stage) } else { output::note(format!("{stage}.")) }
}

pub fn outcome_word(trial: &fixpick_engine::Trial) -> String {
    if trial.verdict == Some(Verdict::Inconclusive) { "not recorded".into() } else { trial.attempt.outcome.to_string() }
}

/// On one line.
pub fn patched_code(candidate: &Candidate) -> String {
    let added = || {
        let diff = String::from_utf8_lossy(&candidate.change.to_diff()).into_owned();
        let lines = diff.lines().filter(|line| !line.starts_with("+++")).filter_map(|line| line.strip_prefix('+'));
        Vec::from_iter(lines).join(" ").replace(char::is_control, " ").chars().take(LONGEST_CODE).collect()
    };
    let code = candidate.parts.last().map_or_else(added, |part| part.patch.after.clone());
    Vec::from_iter(code.split_whitespace()).join(" ")
}

fn tested(candidate: &Candidate, validation: &Validation) -> String {
    let code = patched_code(candidate);
    match validation.verdict {
        Verdict::Fails if validation.has_timed_out => format!("timed out: {code}"),
        Verdict::Inconclusive | Verdict::NotApplied => {
            format!("{}: {code}\n  {}", validation.verdict, validation.reason)
        }
        verdict => format!("{verdict}: {code}"),
    }
}
