//! Shows the engine's progress events on standard error, as lines of text or on the progress bar.

use std::sync::Mutex;
use std::time::{Duration, Instant};

use fixpick_core::history::OWN_TOOL;
use fixpick_core::text::{counted, file_name};
use fixpick_engine::{Event, Monitor, MostCost, Proposal, Validation, Verdict};

use crate::attempts::outcome_word;
use crate::report::words;
use crate::test_arguments::note_tests;
use crate::{bar, files, git, output, signals};

/// How often a progress line is printed when no bar is drawn, as in a CI log.
const BETWEEN_NOTES: Duration = Duration::from_secs(30);

/// Which progress a command shows.
#[derive(Clone, Copy, PartialEq)]
pub enum ProgressStyle {
    /// A line when each repair tool starts and finishes.
    Tools,
    /// A line for each tested patch.
    Patches,
    /// A bar for the time budget, for a search that may test thousands of patches.
    Budget,
}

/// Creates a monitor that shows progress. After [`signals::catch`], Ctrl-C cancels it.
pub fn monitor(style: ProgressStyle) -> Monitor {
    monitor_with(style, |_| {})
}

/// Like [`monitor`], and also passes every event to `on_event`.
pub fn monitor_with(style: ProgressStyle, on_event: impl Fn(Event) + Send + Sync + 'static) -> Monitor {
    let budget = Mutex::new(BudgetBar::default());
    Monitor::new(signals::interruption(), move |event| {
        on_event(event);
        show(event, style);
        if style == ProgressStyle::Budget {
            budget.lock().expect("no holder panics").follow(event);
        }
    })
}

fn show(event: Event, style: ProgressStyle) {
    match (event, style) {
        (Event::CheckingUnpatched, _) => output::note("Checking that the tests fail without a patch."),
        (Event::Stage(stage), _) => begin(stage),
        (Event::Progress { task, done }, _) => bar::show(task, done),
        (Event::ReusingRun { age }, _) => output::note(format!(
            "Nothing has changed since the tests ran {}, so their results are reused. --fresh runs them again.",
            words::ago(age)
        )),
        (Event::FirstRun { passed, failed }, _) => {
            output::note(format!("{} passed, and {failed} failed.", counted(passed, "test")))
        }
        (Event::Targets { targets, already_red }, ProgressStyle::Tools | ProgressStyle::Patches) => {
            note_tests("Must pass", targets);
            note_tests("Already red, and not required to pass", already_red);
        }
        (Event::NoCause { commits_tried, is_shallow }, _) => {
            output::note(git::no_cause_message(commits_tried, is_shallow))
        }
        (Event::SplittingGroup, _) => {
            output::note("No single patch fixes all these tests. Trying them in smaller groups.")
        }
        (Event::Combining(count), _) => output::note(format!("Testing the {count} patches together.")),
        (Event::AskingModels(logs), ProgressStyle::Patches) => {
            output::note(format!("Prompts and answers are logged in {}.", files::name(logs)))
        }
        (Event::FirstRequest { model, host, cost }, _) => {
            output::note(format!("Sending code to {model} at {host}.{}", most_cost(cost)))
        }
        (Event::NotPlanned(tools), _) => {
            output::note(format!("Not in the plan: {}. To run one anyway, use --tool NAME.", tools.join(", ")))
        }
        (Event::Generating { tool }, ProgressStyle::Tools) => output::note(format!("Running {tool}.")),
        (Event::Tested { number, most, proposal, validation }, ProgressStyle::Patches) => {
            output::note(format!("[{number}/{}] {}", most.unwrap_or(number), tested(proposal, validation)))
        }
        (Event::Building { has_passed_once: true }, _) => begin("Confirming a patch with the real build"),
        (Event::Building { .. }, _) => bar::wait("Testing a patch with the real build"),
        (Event::Finished(trial), ProgressStyle::Tools) => {
            output::note(format!("{}: {} ({}).", trial.tool, outcome_word(trial), trial.note.trim_end_matches('.')))
        }
        (Event::Finished(trial), _) if trial.tool != OWN_TOOL => {
            output::note(format!("{}: {}.", trial.tool, trial.note.trim_end_matches('.')))
        }
        (Event::Warning(warning), _) => output::warn([warning]),
        _ => {}
    }
}

fn most_cost(cost: MostCost) -> String {
    match cost {
        MostCost::Free => String::new(),
        MostCost::Budget(dollars) => {
            format!(" That costs at most ${dollars:.2}, which is what is left of your budget.")
        }
        MostCost::DefaultCap(dollars) => {
            format!(" That costs at most ${dollars:.2}, since you gave no budget in dollars.")
        }
        MostCost::Requests { count, most_tokens } => {
            format!(
                " Its price is not known. It gets at most {count} requests, each for an answer of up to {most_tokens} tokens."
            )
        }
    }
}

fn begin(stage: &str) {
    if bar::is_drawn() { bar::wait(stage) } else { output::note(format!("{stage}.")) }
}

fn tested(proposal: &Proposal, validation: &Validation) -> String {
    let code = proposal.code();
    match validation.verdict {
        Verdict::Fails if validation.has_timed_out => format!("timed out: {code}"),
        Verdict::Inconclusive | Verdict::NotApplied => {
            format!("{}: {code}\n  {}", validation.verdict, validation.reason)
        }
        verdict => format!("{verdict}: {code}"),
    }
}

/// The progress bar of a patch search. It shows how much of the current test group's time budget is spent.
#[derive(Default)]
struct BudgetBar {
    tried: usize,
    /// The search in progress. `None` unless Fixpick's own patches are being tried.
    search: Option<RunningSearch>,
}

struct RunningSearch {
    start: Instant,
    share: Duration,
    last_note: Instant,
}

impl BudgetBar {
    fn follow(&mut self, event: Event) {
        match event {
            Event::Searching { share, budget } => self.begin(share, budget),
            Event::Tested { proposal, .. } => self.advance(proposal),
            Event::Finished(_) => self.search = None,
            _ => {}
        }
    }

    fn begin(&mut self, share: Duration, budget: Duration) {
        let seconds = |time: Duration| time.as_secs_f64().ceil();
        let of_budget = if seconds(share) < seconds(budget) {
            format!(" of the {} s budget", seconds(budget))
        } else {
            String::new()
        };
        output::note(format!(
            "Trying patches for up to {} s{of_budget}. Press Ctrl-C to stop and see the results so far.",
            seconds(share)
        ));
        bar::wait("Testing the first patch");
        self.search = Some(RunningSearch { start: Instant::now(), share, last_note: Instant::now() });
    }

    fn advance(&mut self, proposal: &Proposal) {
        self.tried += 1;
        let Some(RunningSearch { start, share, last_note }) = &mut self.search else { return };
        let tried = counted(self.tried, "patch");
        let progress = match start.elapsed() {
            elapsed if elapsed > *share => format!("The time is up. Waiting for the last tests: {tried} tried"),
            elapsed => format!("{} of {} s, {tried} tried", elapsed.as_secs(), share.as_secs_f64().ceil()),
        };
        bar::show(
            &format!("{progress}, at {}", file_name(&proposal.place())),
            start.elapsed().div_duration_f64(*share),
        );
        if !bar::is_drawn() && last_note.elapsed() >= BETWEEN_NOTES {
            *last_note = Instant::now();
            output::note(progress);
        }
    }
}
