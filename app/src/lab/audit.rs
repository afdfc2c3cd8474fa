//! The Lab's Audit section. It checks benchmarks for studies with different settings, leaked training data and
//! duplicated code.

use fixpick_core::audit::{CodeOverlap, review};
use fixpick_core::lab::{Experiment, LabReport, Metric};
use fixpick_core::text::counted;
use leptos::prelude::*;

use super::{LabState, live};
use crate::browser::files::{Picked, download};
use crate::widgets::{Busy, Dropped, Toggle, Warnings, answer, table};
use crate::worker::{LabJob, Request};

const MOST_COPIES_LISTED: usize = 200;

/// A warning that is shown above every Lab result while the audit excludes some bugs.
#[component]
pub fn DroppedBugs() -> impl IntoView {
    let lab = LabState::get();
    let names = lab.read(|experiment| experiment.dropped_bugs.clone());
    let dropped =
        Memo::new(
            move |_| if names.read().is_empty() { names.get() } else { lab.evidence.read().bugs_among(&names.read()) },
        );
    view! {
        <Show when=move || !dropped.read().is_empty()>
            <p class="row warning dropped">
                <span class="grow" title=move || Vec::from_iter(dropped.get()).join(", ")>
                    {move || format!("The audit leaves {} out of every result in the Lab.", counted(dropped.read().len(), "bug"))}
                </span>
                <button on:click=move |_| lab.experiment.write().dropped_bugs.clear()>"Bring them back"</button>
            </p>
        </Show>
    }
}

#[component]
pub fn Audit() -> impl IntoView {
    let lab = LabState::get();
    let review = Memo::new(move |_| review(&lab.evidence.get()));
    let studies = move || {
        let rows = review.get().studies.into_iter().map(|study| {
            let counts = [study.tools, study.bugs, study.correct, study.plausible].map(|count| count.to_string());
            let settings = study.settings;
            [study.name]
                .into_iter()
                .chain(counts)
                .chain([settings.localization, settings.correctness, settings.budget, settings.attempted])
                .collect()
        });
        table(
            "Studies",
            ["Study", "Tools", "Bugs", "Correct", "Passing", "Localization", "Correctness", "Budget", "Attempted"]
                .map(String::from)
                .into(),
            rows.collect(),
        )
    };
    let overlapping = Memo::new(move |_| {
        lab.evidence.read().bugs_among(&(&review.read().repeated_bugs() | &*lab.copied_bugs.read()))
    });
    let is_dropping = lab.read(|experiment| !experiment.dropped_bugs.is_empty());
    let drop_them =
        move |on: bool| lab.experiment.write().dropped_bugs = if on { overlapping.get() } else { Default::default() };
    Effect::watch(move || overlapping.track(), move |_, _, _| drop_them(is_dropping.get_untracked()), false);
    view! {
        <h3>"Studies and their settings"</h3>
        {studies}
        <Warnings list=Signal::derive(move || review.get().warnings) />
        <h3>"Duplicated code"</h3>
        <CodeAudit />
        <h3>"The effect of the overlap"</h3>
        {move || {
            view! {
                <Toggle
                    label=format!("Drop {} from every replay", counted(overlapping.read().len(), "overlapping bug"))
                    on=is_dropping
                    disabled=Signal::derive(move || overlapping.read().is_empty() && !is_dropping.get())
                    set=drop_them
                />
            }
        }}
        <Show when=move || is_dropping.get()>
            <OverlapEffect />
        </Show>
    }
}

#[component]
fn CodeAudit() -> impl IntoView {
    let lab = LabState::get();
    let [ours, theirs] = lab.audited;
    let overlap = RwSignal::new(None::<Result<CodeOverlap, String>>);
    Effect::new(move || {
        let (ours, theirs) = (ours.get(), theirs.get());
        overlap.set(None);
        if ours.is_empty() {
            lab.audit_queue.abandon();
            lab.copied_bugs.maybe_update(|bugs| !std::mem::take(bugs).is_empty());
        } else {
            lab.audit_queue.ask(
                &Request::Audit { ours: ours.len() },
                &[ours, theirs].concat(),
                move |answer: Result<CodeOverlap, String>| {
                    lab.copied_bugs
                        .set(answer.as_ref().map(|overlap| overlap.overlapping_bugs.clone()).unwrap_or_default());
                    overlap.try_set(Some(answer));
                },
            );
        }
    });
    view! {
        <div class="pair">
            {zone("Code to check", "Java files or a zip; with a bugs.csv, only the faulty code counts", ours)}
            {zone("Against", "a training corpus or second benchmark; if empty, the code is compared with itself", theirs)}
        </div>
        <Busy queue=lab.audit_queue />
        {answer(overlap, copies)}
    }
}

fn zone(label: &'static str, hint: &'static str, files: RwSignal<Vec<Picked>, LocalStorage>) -> impl IntoView {
    let held = Memo::new(move |_| match &files.read()[..] {
        [] => None,
        [only] => Some(only.path.clone()),
        many => Some(counted(many.len(), "file")),
    });
    view! { <Dropped label hint held take=move |picked| files.set(picked) remove=move || files.set(Vec::new()) /> }
}

fn copies(overlap: CodeOverlap) -> AnyView {
    let (mut rows, csv) = (overlap.copy_rows(), overlap.to_csv());
    let status = match rows.len() {
        0 if !overlap.skipped_files.is_empty() => String::new(),
        0 => "No copy was found.".to_string(),
        count if count > MOST_COPIES_LISTED => format!("The first {MOST_COPIES_LISTED} of {count} copies are listed."),
        1 => "One copy was found.".to_string(),
        count => format!("All {count} are listed."),
    };
    rows.truncate(MOST_COPIES_LISTED);
    let mut warnings = overlap.warnings();
    warnings.splice(0..0, overlap.unreadable_side.map(|side| side.to_string()));
    view! {
        <Warnings list=warnings />
        {overlap.unreadable_side.is_none().then(|| table("Copies by level", ["Level", "Exact", "Renamed", "Near"].map(String::from).into(), overlap.count_rows()))}
        <div class="row">
            <p class="quiet grow">{status} " " {overlap.caveat()}</p>
            <button hidden=rows.is_empty() on:click=move |_| download("fixpick-copies.csv", csv.as_bytes())>
                "Download all copies"
            </button>
        </div>
        {(!rows.is_empty()).then(|| table("Copies", ["Level", "Likeness", "Code", "Copy"].map(String::from).into(), rows))}
    }
    .into_any()
}

#[component]
fn OverlapEffect() -> impl IntoView {
    let lab = LabState::get();
    let without =
        live::<LabReport>(lab.queue, move || Some((Experiment { max_k: 9, ..lab.in_force() }, LabJob::Replay)));
    let with = live::<LabReport>(lab.side_queue, move || {
        Some((Experiment { max_k: 9, dropped_bugs: Default::default(), ..lab.in_force() }, LabJob::Replay))
    });
    let compared = move |without: LabReport| {
        let Some(Ok(with)) = with.get() else { return ().into_any() };
        let metric = Metric::of(with.goal);
        let rows = with.rows.iter().filter(|row| row.k % 4 == 1).filter_map(|row| {
            let after = without.row(row.strategy, row.k)?.mean[metric];
            Some(vec![
                row.strategy.title().into(),
                row.k.to_string(),
                format!("{:.1}", row.mean[metric]),
                format!("{after:.1}"),
            ])
        });
        table(
            "Effect of the overlap",
            ["Strategy", "K", &format!("{}, with the overlap", metric.title()), "Without it"].map(String::from).into(),
            rows.collect(),
        )
    };
    view! {
        <Busy queue=lab.queue />
        {answer(without, compared)}
    }
}
