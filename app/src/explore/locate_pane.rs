//! The Locate pane: the inputs and settings for fault localization, and the resulting list of suspicious lines.

use fixpick_core::locate::{Fusion, SpectrumFormula, Stream};
use fixpick_core::session::{NamedBug, StoredFiles};
use fixpick_core::text::counted;
use leptos::prelude::*;
use strum::VariantArray;

use super::suspects::Suspects;
use super::text_boxes::{PlainBox, TestOutputBox};
use crate::state::State;
use crate::widgets::{Busy, Choice, Dropped, Toggle, answer, fold, sentence};
use crate::worker::Request;

fn fusion_title(fusion: Fusion) -> String {
    match fusion {
        Fusion::Supervised => "Trained ranker",
        Fusion::Ppo => "Adaptive weights (PPO)",
        Fusion::Fixed => "Equal weights",
        Fusion::Spectrum => "Plain formula (baseline)",
    }
    .into()
}

fn stream_meaning(stream: Stream) -> &'static str {
    match stream {
        Stream::Execution => "Which lines the failing tests ran, according to their stack traces and the coverage.",
        Stream::Structure => "How close a line is to other suspicious code, by calls and shared variables.",
        Stream::Meaning => "How well a line’s words match the tests’ names, their messages and the bug report.",
    }
}

#[component]
fn ProjectFiles() -> impl IntoView {
    let State { store, project, .. } = State::get();
    let missing = move |brought: &StoredFiles| match project.kept.is_lost(&brought.id) {
        true => format!("this browser does not have {}", brought.label),
        false => "reading…".to_string(),
    };
    let sources = Memo::new(move |_| {
        if project.is_reading.get() {
            return Some("reading…".to_string());
        }
        let brought = store.bug.read().sources.clone()?;
        Some(match project.sources() {
            Some(sources) => format!("{}: {}", brought.label, counted(sources.files().len(), "Java file")),
            None => missing(&brought),
        })
    });
    let coverage = Memo::new(move |_| {
        let brought = store.bug.read().coverage.clone()?;
        Some(if project.coverage_id.read().is_some() { brought.label } else { missing(&brought) })
    });
    let remove = move |label: &str, part: fn(&mut NamedBug) -> &mut Option<StoredFiles>| {
        store.act(|session| session.change_bug(label, |bug| Ok(part(bug).take())));
    };
    view! {
        <Dropped
            label="Sources"
            hint="your project’s folder or zip. Without it, only the open files are searched."
            held=sources
            take=move |files| project.load_sources(files)
            remove=move || remove("Removed the sources.", |bug| &mut bug.sources)
        />
        <Dropped
            label="Coverage"
            hint="which lines each test ran, from a tool such as JaCoCo or GZoltar"
            held=coverage
            take=move |files| project.load_coverage(files)
            remove=move || remove("Removed the coverage.", |bug| &mut bug.coverage)
        />
    }
}

#[component]
pub fn LocatePane() -> impl IntoView {
    let State { store, project, locating, workspace, .. } = State::get();
    Effect::new(move || {
        store.bug_id.track();
        let Some(input) = locating.input.get() else {
            locating.queue.abandon();
            return locating.found.set(None);
        };
        let (sources, coverage) =
            (project.files_for_worker(&input.sources), project.coverage_for_worker(&input.coverage));
        let request = Request::Locate { input: (*input).clone(), source_files: sources.len() };
        locating.queue.ask(&request, &[sources, coverage].concat(), move |found| {
            if locating.found.read_untracked().as_ref() != Some(&found) {
                locating.found.set(Some(found));
            }
            locating.answered.set(Some(input));
        });
    });
    let toggle = move |&stream: &Stream| {
        let set = move |on: bool| {
            locating.off.update(|off| if on { off.retain(|other| *other != stream) } else { off.push(stream) })
        };
        view! {
            <span class=format!("key part-{}", stream as usize)>
                <Toggle
                    label=sentence(&stream.to_string())
                    hint=stream_meaning(stream)
                    on=Signal::derive(move || !locating.off.read().contains(&stream))
                    set
                />
            </span>
        }
    };
    let more_settings = move || {
        view! {
            <div class="row fields">
                <Choice<Fusion> label="How the three are combined (fusion)" title=fusion_title value=locating.fusion set=move |fusion| locating.fusion.set(fusion) />
                <Choice<SpectrumFormula>
                    label="How coverage is scored (spectrum formula)"
                    title=|formula| sentence(&formula.to_string())
                    value=locating.formula
                    set=move |formula| locating.formula.set(formula)
                />
            </div>
        }
        .into_any()
    };
    view! {
        <div class="pair">
            <ProjectFiles />
            <TestOutputBox label="Failing tests’ output" placeholder="Paste or drop it" />
            <div class="stack">
                <PlainBox label="Bug report" placeholder="Paste or drop it" value=workspace.report part=|bug| &mut bug.report />
                <PlainBox
                    label="Your latest changes"
                    placeholder="Paste the output of git diff"
                    value=Memo::new(move |_| store.bug.read().recent_diff.clone())
                    part=|bug| &mut bug.recent_diff
                />
            </div>
        </div>
        <fieldset class="row">
            <legend>"What the lines are scored on"</legend>
            {Stream::VARIANTS.iter().map(toggle).collect_view()}
        </fieldset>
        {fold("locate-settings", "More settings", more_settings)}
        <Busy queue=locating.queue />
        <Show when=move || locating.input.read().is_none()>
            <p class="empty">
                "To get a list of suspicious lines, give test output, a bug report or coverage. Any one will do, and all three are best."
            </p>
        </Show>
        {answer(locating.found, |found| view! { <Suspects found /> }.into_any())}
    }
}
